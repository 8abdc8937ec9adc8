//! Caps and cancelling.

use std::thread;
use std::time::Duration;

use pliant::{CandidateKind, Caps, Cause, Rayon, Scene};
use pliant_oracle::{Body, Cells};

use crate::support::bodies::{Place, block, cloud, sheet};
use crate::support::{Ask, Mirror};

fn cause(ask: Ask, scene: &mut Scene) -> Option<Cause> {
    ask.of(scene).err().map(|error| error.cause())
}

#[test]
fn the_cap_on_results_lets_exactly_so_many_through() {
    // On the lattice, a vertex lies in many tets, but counts once.
    let mut mirror = Mirror::of([block([3; 3]), block([2; 3]), cloud(40, 3.0)]);
    for ask in Ask::all(false, 0.0) {
        mirror.scene.set_caps(Caps::default());
        let expected = mirror.check(ask);
        for cap in [0, expected.len() - 1] {
            mirror.scene.set_caps(Caps::default().with_results(cap));
            assert_eq!(cause(ask, &mut mirror.scene), Some(Cause::TooManyResults { cap }));
        }
        mirror.scene.set_caps(Caps::default().with_results(expected.len()));
        assert_eq!(ask.of(&mut mirror.scene), Ok(expected));
    }
}

#[test]
fn a_collapsed_mesh_ends_in_an_error_and_can_recover() {
    let bodies = [block([6; 3]), sheet(20).shifted([0.5; 3])];
    for threads in [1, 3] {
        let mut mirror = Mirror::of(bodies.clone());
        mirror.scene.set_executor(Rayon::with_threads(threads).unwrap());
        let caps = Caps::default().with_overlaps(100_000).with_results(20_000);
        mirror.scene.set_caps(caps);
        let sound: Vec<_> = Ask::all(false, 0.0).map(|ask| ask.of(&mut mirror.scene)).collect();
        assert!(sound.iter().all(Result::is_ok));

        for id in mirror.ids() {
            mirror.set_positions(id, mirror.body(id).positions.clone().map(|_| [1.0; 3]));
        }
        let too_many = [
            Some(Cause::TooManyOverlaps { cap: caps.overlaps }),
            Some(Cause::TooManyResults { cap: caps.results }),
        ];
        for ask in Ask::all(false, 0.0) {
            assert!(too_many.contains(&cause(ask, &mut mirror.scene)), "{ask:?}");
        }

        for (id, body) in mirror.ids().into_iter().zip(&bodies) {
            mirror.set_positions(id, body.positions.clone());
        }
        assert!(Ask::all(false, 0.0).map(|ask| ask.of(&mut mirror.scene)).eq(sound));
    }
}

/// Parallel slanted triangles, whose boxes all overlap although none meets another.
pub fn deck(cards: u32) -> Body {
    let corners = (0..cards).map(|i| f64::from(i) / f64::from(cards));
    let corners = corners.flat_map(|z| [[0.0, 0.0, z], [1.0, 0.0, z + 2.0], [0.0, 1.0, z]]);
    let triangles = (0..cards).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    Body::new(corners.collect(), Cells::Triangles(triangles.collect()))
}

#[test]
fn the_cap_on_overlaps_lets_exactly_so_many_through() {
    // The larger deck has so many overlaps that they are counted before they are tested.
    for cards in [100, 3000] {
        let needle =
            Body::new(vec![[0.25, 0.25, -1.0], [0.25, 0.25, 9.0]], Cells::Segments(vec![[0, 1]]));
        let mut scene = Mirror::of([deck(cards), needle]).scene;
        let overlaps = u64::from(cards * (cards + 1) / 2);
        scene.set_caps(Caps::default().with_overlaps(overlaps));
        let found = Ask::INTERSECTIONS.of(&mut scene).unwrap();
        assert!(found.iter().map(|record| record.pair).eq((0..cards).map(|i| (0, i, 1, 0))));

        let cap = overlaps - 1;
        scene.set_caps(Caps::default().with_overlaps(cap));
        assert_eq!(cause(Ask::INTERSECTIONS, &mut scene), Some(Cause::TooManyOverlaps { cap }));
    }
}

#[test]
fn neighbours_count_as_overlaps_even_where_they_are_skipped() {
    let fan = Body::new(vec![[0.0; 3], [1.0; 3]], Cells::Segments(vec![[0, 1]; 1000]));
    let (mut scene, cap) = (Mirror::of([fan]).scene, 100_000);
    scene.set_caps(Caps::default().with_overlaps(cap));
    let found = cause(Ask::still(CandidateKind::EdgeEdge), &mut scene);
    assert_eq!(found, Some(Cause::TooManyOverlaps { cap }));
}

#[test]
fn cancelling_between_queries_ends_the_next_one_alone() {
    for mut mirror in [Mirror::default(), Mirror::of([block([2; 3]), block([1; 3])])] {
        for ask in Ask::all(false, 0.0) {
            mirror.scene.canceller().cancel();
            assert_eq!(cause(ask, &mut mirror.scene), Some(Cause::Cancelled));
            mirror.check(ask);
        }
    }
}

#[test]
fn another_thread_can_cancel_a_running_query() {
    // Left alone, the query would test five billion pairs.
    let mut mirror = Mirror::of([deck(100_000)]);
    mirror.scene.set_caps(Caps::default().with_overlaps(u64::MAX));
    for threads in [1, 3] {
        mirror.scene.set_executor(Rayon::with_threads(threads).unwrap());
        let canceller = mirror.scene.canceller();
        let other = thread::spawn(move || {
            thread::sleep(Duration::from_millis(200));
            canceller.cancel();
        });
        assert_eq!(cause(Ask::INTERSECTIONS, &mut mirror.scene), Some(Cause::Cancelled));
        other.join().unwrap();
    }
    mirror.replace(mirror.ids()[0], sheet(4).shaken(0, 1.0));
    assert!(!mirror.check(Ask::INTERSECTIONS).is_empty());
}

#[test]
fn thousands_of_bodies_find_the_same_neighbours_as_a_few() {
    use pliant::{Body, Scene, Scope};
    // Tets along three axes, which no single sweep axis separates. Each touches the next.
    let mut scene = Scene::new();
    let mut ids = Vec::new();
    for i in 0..3000 {
        let mut corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        corners.iter_mut().for_each(|corner| corner[i / 1000] += (i % 1000 + 5) as f64);
        let body = Body::solid(&corners, &[[0, 1, 2, 3]]).is_static(i / 1000 == 2 && i < 2500);
        ids.push(scene.add(body).unwrap());
    }
    let touching = |i: usize| i % 1000 < 999 && !(2000..2499).contains(&i);
    let mut pairs = |scope| -> Vec<_> {
        let contacts = scene.contacts_with(pliant::ContactOptions::new().scope(scope)).unwrap();
        let pairs = contacts.iter().map(|c| (c.body.index(), c.other_body.index()));
        pairs.filter(|(a, b)| a < b).collect()
    };
    let all: Vec<_> = (0..3000).filter(|&i| touching(i)).map(|i| (i, i + 1)).collect();
    assert_eq!(pairs(Scope::All), all);
    let even: Vec<_> = ids.iter().copied().filter(|id| id.index() % 4 == 0).collect();
    let some: Vec<_> = all.into_iter().filter(|(a, b)| a % 4 == 0 || b % 4 == 0).collect();
    assert_eq!(pairs(Scope::Involving(&even)), some);
}

#[test]
fn sheets_stacked_closer_than_f32_resolves_do_not_count_as_overlapping() {
    use pliant::{Body, Caps, Scene};
    let corners = |i: u32| {
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|[x, y]| [x, y, 1e3 + 1e-8 * f64::from(i)])
    };
    let positions: Vec<[f64; 3]> = (0..2000).flat_map(corners).collect();
    let triangles: Vec<[u32; 3]> = (0..2000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mut scene = Scene::new();
    scene.add(Body::shell(&positions, &triangles)).unwrap();
    scene.set_caps(Caps::default().with_overlaps(2000));
    assert!(scene.intersections().unwrap().is_empty());
}
