//! An allocator that refuses, and the cap on a scene's bytes.

use pliant::{Cause, Scene, Serial, Transform};
use pliant_oracle::Body;

use crate::scarce::{QUERIES, ask, failing};
use crate::support::Mirror;
use crate::support::bodies::{Place, block, describe, rod, sheet};
use crate::support::generate::Generator;
use crate::surfaces::search::Search;

/// Bodies that have their own index, some that share one, and a large one that is placed.
fn scene() -> Scene {
    let mut scene = Scene::new();
    scene.set_executor(Serial);
    let strands = (0..9).map(|i| rod(2).shifted([0.3, 0.1 * f64::from(i), 0.05 * f64::from(i)]));
    for body in [block([2; 3]), block([1; 3]).shifted([0.4; 3])].into_iter().chain(strands) {
        let id = scene.add(describe(&body).world(3)).unwrap();
        scene
            .set_step(id, &body.positions, &body.positions.clone().shaken(id.to_bits(), 0.3))
            .unwrap();
    }
    let ground =
        scene.add(describe(&sheet(46).shifted([-44.5, -44.5, 0.2])).is_static(true)).unwrap();
    scene.set_transform(ground, Transform::IDENTITY).unwrap();
    scene
}

#[test]
fn any_allocation_of_any_query_may_fail() {
    for query in 0..QUERIES {
        let (mut fresh, mut expected) = (scene(), Ok(0));
        let allocations = failing(0..0, &mut || expected = ask(&mut fresh, query, 0.1));
        assert!(allocations > 10 && expected.is_ok_and(|count| count > 0), "query {query}");
        for first in 0..allocations {
            let (mut scene, mut found) = (scene(), Ok(0));
            // After a single failure, the second attempt gets through.
            let end = if first % 4 == 0 { first + 1 } else { usize::MAX };
            failing(first..end, &mut || found = ask(&mut scene, query, 0.1));
            let refused = Err(Cause::OutOfMemory { cap: None });
            assert_eq!(
                found,
                if end == usize::MAX { refused } else { expected },
                "query {query}, {first}"
            );
            assert_eq!(ask(&mut scene, query, 0.1), expected, "query {query}, {first}");
        }
    }
}

#[test]
fn an_edit_that_runs_out_of_memory_changes_nothing() {
    for seed in 0..48 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        let mut rng = fastrand::Rng::with_seed(seed);
        mirror.obstruct = Some(Box::new(move |edit| {
            let first = rng.usize(..16) >> rng.u8(..5);
            failing(first..usize::MAX, edit);
        }));
        for round in 0..8 {
            mirror.label = format!("seed {seed}, round {round}");
            (0..3).for_each(|_| generator.rearrange(&mut mirror));
            mirror.check(generator.asks()[0]);
            Search::within(generator.length()).check_proximities(&mut mirror);
        }
    }
}

#[test]
fn the_cap_holds_and_is_met_by_freeing_what_earlier_queries_left() {
    let alone = |query: usize| {
        let mut scene = scene();
        (ask(&mut scene, query, 0.1), scene.memory())
    };
    let needs = Vec::from_iter((0..QUERIES).map(alone));
    let (mut scene, most) = (scene(), needs.iter().map(|own| own.1).max().unwrap());
    let cap = most + most / 4;
    scene.set_memory_cap(cap);
    for (query, (expected, _)) in needs.iter().enumerate() {
        assert!(ask(&mut scene, query, 0.1) == *expected && scene.memory() <= cap, "query {query}");
    }
    scene.set_memory_cap(None);
    (0..QUERIES).for_each(|query| _ = ask(&mut scene, query, 0.1));
    assert!(scene.memory() > cap);

    scene.set_memory_cap(0);
    assert_eq!(ask(&mut scene, 4, 0.1), Err(Cause::OutOfMemory { cap: Some(0) }));
    let bodies = scene.memory();
    scene.set_memory_cap(bodies + 1000);
    let (large, refused): (Body, _) = (sheet(60), Cause::OutOfMemory { cap: Some(bodies + 1000) });
    assert_eq!(ask(&mut scene, 4, 0.1), Err(refused));
    assert_eq!(scene.add(describe(&large)).unwrap_err().cause(), refused);
    assert!(scene.memory() <= bodies + 1000);
    scene.set_memory_cap(cap);
    assert_eq!(ask(&mut scene, 4, 0.1), needs[4].0);
}
