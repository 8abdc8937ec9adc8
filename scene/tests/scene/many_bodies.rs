//! Heaps of small bodies, which share an index without that ever showing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pliant::{CandidateOptions, Caps, Cause, Executor, Scope, Serial, Strategy};
use pliant_oracle::{Body, Cells};

use crate::support::bodies::{Place, block, cloud, noise, rod, sheet};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror};
use crate::surfaces::search::Search;

#[test]
fn every_query_of_a_heap_matches_the_oracle_after_any_edits() {
    let mut results = 0;
    for seed in 0..24 {
        let mut generator = Generator::new(seed);
        let bodies = [vec![generator.body()], generator.heap(10), vec![generator.body()]];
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
            (0..3).for_each(|_| generator.rearrange(&mut mirror));
        }
    }
    assert!(results > 100_000, "{results}");
}

/// Small bodies of one kind on the lattice, in all of which `vary` changes something.
fn varied(seed: u64, count: usize, mut vary: impl FnMut(usize, &mut Body)) -> Mirror {
    let shape = [block([1; 3]), sheet(2), rod(3), cloud(4, 1.0)][seed as usize % 4].clone();
    let bodies = (0..count).map(|i| {
        let mut body = shape.clone().shifted(noise(seed, i).map(|x| (x * 8.0).floor() / 2.0));
        body.end = Some(
            body.positions.clone().shifted(noise(seed + 1, i).map(|x| (x * 3.0).floor() / 2.0)),
        );
        vary(i, &mut body);
        body
    });
    // A large body in their midst has numbers between theirs.
    let mut bodies = Vec::from_iter(bodies);
    let mut large = sheet(3).shifted([0.25, 0.5, 1.0]);
    large.positions.resize(3000, [0.0; 3]);
    large.thickness.resize(3000, 0.0);
    bodies.insert(count / 2, large);
    Mirror::on(&Strategy::ALL[1..2], bodies)
}

#[test]
fn bodies_that_share_an_index_keep_their_own_settings_in_any_scope() {
    type Vary = fn(usize, &mut Body);
    let variations: [Vary; 7] = [
        |i, body| body.thickness.fill(0.05 * (i % 4) as f64),
        |i, body| body.self_collision = i % 3 == 0,
        |i, body| (body.group, body.mask) = (1 << (i % 5), !(1 << (i % 5))),
        |i, body| (body.group, body.mask) = (1 << (i % 2), 1 << (i % 2)),
        |_, body| (body.group, body.mask) = (2, 1),
        |i, body| body.is_static = i % 2 == 0,
        |i, body| {
            body.vertex_masks =
                (i % 2 == 0).then(|| (0..body.positions.len() as u32).map(|v| v % 2).collect())
        },
    ];
    for (seed, vary) in (0..).zip(variations.into_iter().cycle().take(14)) {
        let (mut mirror, mut generator) = (varied(seed, 24, vary), Generator::new(4 * seed));
        let (ids, mut results) = (mirror.ids(), 0);
        mirror.label = format!("seed {seed}");
        mirror.exclude(ids[1], ids[2]);
        mirror.exclude_vertices(ids[3], vec![0, 1], ids[12], vec![5, 6]);
        for scope in [
            Scope::All,
            Scope::Among(&ids[3..20]),
            Scope::Involving(&ids[9..19]),
            Scope::Involving(&ids[..1]),
        ] {
            for ask in generator.asks().into_iter().take(3) {
                results += mirror.check_within(ask, scope).len();
            }
            let search = Search { scope, ring: seed as u32 % 2, ..Search::within(0.25) };
            results += search.check_proximities(&mut mirror).len();
            results += Search { distance: 0.0, ..search }.check_impacts(&mut mirror).len();
        }
        assert!(results > 0, "seed {seed}");
    }
}

#[test]
fn bodies_that_are_out_of_scope_near_nothing_or_blind_to_each_other_are_not_searched() {
    let apart = |i: u32| sheet(6).shifted([f64::from(i.saturating_sub(9)) * 10.0, 0.0, 0.0]);
    let lonely = (0..200).map(|i| Body { self_collision: false, ..apart(i) });
    let blind = (0..200).map(|i| {
        if i < 10 {
            sheet(6)
        } else {
            Body { group: 2, mask: 4, self_collision: false, ..sheet(6) }
        }
    });
    let scenes = [
        (Vec::from_iter(lonely), 200),
        (Vec::from_iter(blind), 200),
        (Vec::from_iter((0..200).map(apart)), 10),
    ];
    for (bodies, chosen) in scenes {
        let mut mirror = Mirror::on(&[], bodies);
        let ids = mirror.ids();
        // Ten sheets in one place have 49,000 overlaps, and each further one has 400 by itself.
        mirror.scene.set_caps(Caps::default().with_overlaps(60_000));
        let found = Ask::INTERSECTIONS.within(&mut mirror.scene, Scope::Among(&ids[..chosen]));
        assert!(found.unwrap().len() > 10_000);
    }
}

#[test]
fn one_array_moves_many_bodies_or_on_an_error_none() {
    let mut mirror = Mirror::on(&[], [block([1; 3]), cloud(3, 1.0), rod(1)]);
    let (ids, before) = (mirror.ids(), mirror.check(Ask::Contacts));
    let (order, mut all) = ([ids[1], ids[2], ids[0]], vec![[9.0; 3]; 13]);
    all[4][1] = f64::NAN;
    let error = mirror.scene.set_many_positions(&order, &all).unwrap_err();
    assert_eq!((error.body(), error.cause()), (Some(ids[2]), Cause::NonFinite { vertex: 1 }));
    let error = mirror.scene.set_many_steps(&order, &[[9.0; 3]; 13], &all[..12]).unwrap_err();
    assert_eq!(
        (error.body(), error.cause()),
        (None, Cause::WrongCount { expected: 13, found: 12 })
    );
    assert!(!before.is_empty() && mirror.check(Ask::Contacts) == before);
}

#[test]
fn a_body_without_vertices_may_step_while_others_come_and_go() {
    let mut mirror = Mirror::on(
        &[],
        [Body { end: Some(vec![]), ..cloud(0, 1.0) }, cloud(2100, 1.0), block([1; 3])],
    );
    assert_eq!(mirror.check(Ask::Contacts).len(), 2100);
    mirror.remove(mirror.ids()[1]);
    mirror.set_transforms(mirror.ids()[0], [pliant::Transform::IDENTITY.rows(); 2]);
    mirror.add(cloud(3, 1.0));
    assert_eq!(mirror.check(Ask::Contacts).len(), 3);
}

#[test]
fn replacing_a_small_body_takes_no_second_copy_of_a_large_one() {
    let mut mirror = Mirror::on(
        &[],
        [
            rod(1),
            block([2; 3]),
            Body { is_static: true, ..cloud(100_000, 1.0).shifted([9.0; 3]) },
            rod(3),
        ],
    );
    mirror.scene.contacts().unwrap();
    mirror.replace(mirror.ids()[1], block([1; 3]));
    mirror.scene.set_memory_cap(mirror.scene.memory() + 500_000);
    assert_eq!(mirror.scene.contacts().unwrap().len(), 4);
}

#[test]
fn a_solid_with_a_repeated_tet_keeps_its_boundary() {
    let (once, mut twice) = (block([2; 3]), block([2; 3]));
    let Cells::Tets(tets) = &mut twice.cells else { unreachable!() };
    tets.extend(once.tets().iter().step_by(2).map(|&[a, b, c, d]| [b, d, a, c]));
    let mirror = Mirror::on(&[], [once, twice]);
    let [once, twice] = [0, 1].map(|at| mirror.scene.triangles(mirror.ids()[at]).unwrap());
    assert!(once.len() == 48 && once == twice);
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

#[test]
fn a_pool_that_panics_while_positions_are_set_leaves_no_stale_box() {
    struct BreaksLate(AtomicUsize);
    impl Executor for BreaksLate {
        fn threads(&self) -> usize {
            2
        }

        fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
            Serial.run(count, worker);
            assert_eq!(self.0.fetch_add(1, Relaxed), 0, "the pool breaks after the check");
        }
    }
    for is_placed in [false, true] {
        let dust = cloud(40_000, 1.0);
        let mut mirror = Mirror::on(
            &[],
            [block([1; 3]), Body { self_collision: false, ..dust.clone().shifted([5.0; 3]) }],
        );
        let (id, scene) = (mirror.ids()[1], &mut mirror.scene);
        is_placed.then(|| scene.set_transform(id, pliant::Transform::IDENTITY).unwrap());
        assert!(scene.contacts().unwrap().is_empty());
        scene.set_executor(BreaksLate(0.into()));
        assert!(
            catch_unwind(AssertUnwindSafe(|| scene.set_positions(id, &dust.positions))).is_err()
        );
        scene.set_executor(Serial);
        assert_eq!(scene.contacts().unwrap().len(), 40_000);
    }
}
