//! Caps, cancelling and bad options.

use std::thread;
use std::time::Duration;

use pliant::{CandidateOptions, Caps, Cause, Error, Rayon, Scene, Scope};
use pliant_oracle::Body;

use super::search::Search;
use crate::limits::deck;
use crate::support::Mirror;
use crate::support::bodies::{Place, block, cloud, rod, sheet};

/// The numbers of proximities, of impacts and of earliest impacts.
fn counts(search: Search<'_>, scene: &mut Scene) -> [Result<usize, Cause>; 3] {
    [0, 1, 2].map(|query| count(search, scene, query))
}

fn count(search: Search<'_>, scene: &mut Scene, query: usize) -> Result<usize, Cause> {
    let found = match query {
        0 => search.proximities(scene).map(|found| found.len()),
        _ => search.impacts(scene, query == 2).map(|found| found.len()),
    };
    found.map_err(|error: Error| error.cause())
}

fn all_kinds() -> Mirror {
    Mirror::on(&[], [block([2; 3]), sheet(3).shifted([0.1; 3]), rod(3), cloud(90, 2.0)])
}

#[test]
fn the_cap_on_results_lets_exactly_so_many_through_of_all_kinds_together() {
    let (mut scene, search) = (all_kinds().scene, Search::within(0.3));
    for (query, all) in counts(search, &mut scene).map(Result::unwrap).into_iter().enumerate() {
        for cap in [0, all - 1] {
            scene.set_caps(Caps::default().with_results(cap));
            assert_eq!(count(search, &mut scene, query), Err(Cause::TooManyResults { cap }));
        }
        scene.set_caps(Caps::default().with_results(all));
        assert_eq!(count(search, &mut scene, query), Ok(all));
    }
}

#[test]
fn a_collapsed_mesh_ends_in_an_error_and_can_recover() {
    let (body, search, cap) = (sheet(60), Search::within(0.8), 200_000);
    let mut mirror = Mirror::on(&[], [body.clone()]);
    mirror.scene.set_caps(Caps::default().with_overlaps(cap * 4).with_results(cap as usize / 4));
    let sound = counts(search, &mut mirror.scene);
    assert!(sound.iter().all(|count| count.is_ok_and(|count| count > 0)), "{sound:?}");
    mirror.set_positions(mirror.ids()[0], body.positions.clone().map(|_| [1.0; 3]));
    for found in counts(search, &mut mirror.scene) {
        assert!(matches!(found, Err(Cause::TooManyOverlaps { .. } | Cause::TooManyResults { .. })));
    }
    mirror.set_positions(mirror.ids()[0], body.positions);
    assert_eq!(counts(search, &mut mirror.scene), sound);
}

#[test]
fn cancelling_between_queries_ends_the_next_one_alone() {
    for mut scene in [Scene::new(), all_kinds().scene] {
        let kept = scene.surface_candidates(CandidateOptions::new()).unwrap();
        for among in [None, Some(&kept[..]), Some(&kept[..0])] {
            let search = Search { among, ..Search::default() };
            for (query, whole) in counts(search, &mut scene).into_iter().enumerate() {
                scene.canceller().cancel();
                assert_eq!(count(search, &mut scene, query), Err(Cause::Cancelled), "{search:?}");
                assert_eq!(count(search, &mut scene, query), whole);
            }
        }
    }
}

#[test]
fn another_thread_can_cancel_a_running_query() {
    // Left alone, each query would test billions of pairs.
    let deck = deck(60_000);
    let mut scene = Mirror::on(&[], [Body { end: Some(deck.positions.clone()), ..deck }]).scene;
    scene.set_caps(Caps::default().with_overlaps(u64::MAX));
    for (query, threads) in [(0, 1), (1, 3), (2, 1)] {
        scene.set_executor(Rayon::with_threads(threads).unwrap());
        let canceller = scene.canceller();
        let other = thread::spawn(move || {
            thread::sleep(Duration::from_millis(200));
            canceller.cancel();
        });
        assert_eq!(count(Search::default(), &mut scene, query), Err(Cause::Cancelled));
        other.join().unwrap();
    }
}

#[test]
fn bad_options_are_errors() {
    let (mut mirror, plain) = (all_kinds(), Search::default());
    let gone = [mirror.ids()[0]];
    mirror.remove(gone[0]);
    let mut cases = vec![(Search { scope: Scope::Among(&gone), ..plain }, Cause::StaleBody)];
    for bad in [-1.5, f64::NAN, 1e31] {
        cases.push((Search::within(bad), Cause::BadDistance { vertex: None }));
        cases.push((Search { cosine: Some(bad), ..plain }, Cause::BadCosine));
    }
    for (search, cause) in cases {
        assert_eq!(counts(search, &mut mirror.scene), [Err(cause); 3], "{search:?}");
    }
    for fraction in [0.0, 1.0, f64::NAN].map(Some) {
        assert_eq!(
            count(Search { fraction, ..plain }, &mut Scene::new(), 1),
            Err(Cause::BadFraction)
        );
    }
}
