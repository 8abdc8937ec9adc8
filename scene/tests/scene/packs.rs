//! Heaps of small bodies, which the scene searches as one without that ever showing.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pliant::{CandidateOptions, Caps, Cause, Executor, Scope, Serial, Strategy};
use pliant_oracle::Body;

use crate::support::bodies::{Place, block, noise, sheet};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror};
use crate::surfaces::search::Search;

#[test]
fn every_query_of_a_heap_matches_the_oracle_after_any_edits() {
    let mut results = 0;
    for seed in 0..24 {
        let mut generator = Generator::new(seed);
        let bodies = [vec![generator.body()], generator.heap(10), vec![generator.body()]];
        // Only the default strategy packs.
        let mut mirror = Mirror::on(&Strategy::ALL[2..3], bodies.concat());
        for round in 0..3 {
            mirror.label = format!("seed {seed}, round {round}");
            for ask in generator.asks().into_iter().take(3) {
                results += mirror.check(ask).len();
            }
            let (ids, distance) = (mirror.ids(), generator.length());
            let (all, each) = (Search::within(distance), Scope::Among(&ids));
            let (each, scene) = (Search { scope: each, ..all }, &mut mirror.scene);
            assert_eq!(all.proximities(scene), each.proximities(scene), "seed {seed}");
            if round == 1 {
                assert_eq!(all.impacts(scene, false), each.impacts(scene, false), "seed {seed}");
            }
            let moved = generator.nudged(&mirror.body(ids[5]).positions);
            mirror.set_positions(ids[5], moved);
            generator.edit(&mut mirror);
        }
    }
    assert!(results > 100_000, "{results}");
}

#[test]
fn bodies_that_coincide_collide_with_each_other_and_not_with_themselves() {
    let mut mirror = Mirror::of(vec![block([2, 1, 1]); 9]);
    assert_eq!(mirror.check(Ask::Contacts).len(), 9 * 8 * 12);
    assert!(mirror.pairs(Ask::INTERSECTIONS).iter().all(|pair| pair.0 != pair.2));
}

/// Sheets whose boxes overlap, but few of whose triangles' do. The last lies far from the others.
fn slanted_sheets() -> Mirror {
    Mirror::on(
        &[],
        (0..12).map(|i| {
            let height = if i == 11 { 1e3 } else { 0.9 * f64::from(i) };
            Body { self_collision: false, ..sheet(12).map(|[x, y, _]| [x, y, x + height]) }
        }),
    )
}

#[test]
fn overlaps_within_a_body_without_self_collision_do_not_count_towards_the_cap() {
    let mut mirror = slanted_sheets();
    let ids = mirror.ids();
    let mut least_cap = |scope: Scope<'_>| {
        (1..100).find(|thousands| {
            mirror.scene.set_caps(Caps::default().with_overlaps(1000 * thousands));
            Ask::INTERSECTIONS.within(&mut mirror.scene, scope).is_ok()
        })
    };
    let caps = [Scope::All, Scope::Among(&ids)].map(&mut least_cap);
    assert!(caps[0] == caps[1] && caps[0] > Some(1), "{caps:?}");
}

#[test]
fn kept_candidates_outlive_a_body_that_they_do_not_name() {
    let mut mirror = slanted_sheets();
    let kept = mirror.scene.surface_candidates(CandidateOptions::new().margin(0.35)).unwrap();
    let (search, ids) = (Search { among: Some(&kept), ..Search::within(0.7) }, mirror.ids());
    let expected = Search::within(0.7).proximities(&mut mirror.scene).unwrap();
    mirror.remove(ids[11]);
    assert!(!expected.is_empty() && search.proximities(&mut mirror.scene) == Ok(expected));
    mirror.remove(ids[10]);
    assert_eq!(search.proximities(&mut mirror.scene).unwrap_err().cause(), Cause::WrongCandidates);
}

#[test]
fn a_pool_that_panics_leaves_every_body_in_its_place() {
    struct Broken;
    impl Executor for Broken {
        fn threads(&self) -> usize {
            2
        }

        fn run(&self, _: usize, _: &(dyn Fn() + Sync)) {
            panic!("the pool is broken");
        }
    }
    let heap = (0..64).map(|i| block([3; 3]).shifted(noise(1, i).map(|x| 6.0 * x)));
    let mut scene = Mirror::on(&[], heap).scene;
    let before = Ask::Contacts.of(&mut scene).unwrap();
    scene.set_executor(Broken);
    assert!(catch_unwind(AssertUnwindSafe(|| scene.contacts().is_ok())).is_err());
    scene.set_executor(Serial);
    assert!(!before.is_empty() && Ask::Contacts.of(&mut scene) == Ok(before));
}
