//! Kinds of motion and distance that have broken other collision libraries.

use pliant::{Caps, Cause, Impact, ImpactStatus, PairKind, Rayon};
use pliant_oracle::{Body, Cells, Point};

use super::search::Search;
use crate::hard_cases::{T, flying, point, triangles};
use crate::support::bodies::Place;
use crate::support::{Mirror, with_cell_size};

fn edge(ends: [Point; 2]) -> Body {
    Body::new(ends.into(), Cells::Segments(vec![[0, 1]]))
}

fn over_triangle(from: Point, to: Point, search: Search<'_>) -> Vec<Impact> {
    search.check_impacts(&mut Mirror::of([flying(from, to), triangles(&[T])]))
}

fn assert_one_hit(found: &[Impact], time: f64) {
    let [Impact { status: ImpactStatus::Hit, time: own, .. }] = found else { panic!("{found:?}") };
    assert!((time * (1.0 - 1e-6)..=time).contains(own), "{found:?}");
}

#[test]
fn a_long_flight_hits_halfway_on_any_strategy() {
    let bullet = flying([-999.75, -999.75, -1000.0], [1000.25, 1000.25, 1000.0]);
    let mut mirror = Mirror::of([bullet, triangles(&[T])]);
    mirror.scene.set_caps(Caps::default().with_overlaps(16));
    for strategy in [Default::default()].into_iter().chain(with_cell_size(0.1)) {
        mirror.scene.set_strategy(strategy);
        let found = Search::default().check_impacts(&mut mirror);
        assert_one_hit(&found, 0.5);
        assert_eq!(found[0].normal, [0.0, 0.0, -1.0]);
        assert!(
            found[0].weights.iter().zip([1.0, 0.5, 0.25, 0.25]).all(|(a, b)| (a - b).abs() < 1e-6)
        );
    }
}

#[test]
fn a_single_triangle_is_hit_and_none_is_not() {
    let mut mirror = Mirror::of([flying([0.25, 0.25, 1.0], [0.25, 0.25, -1.0]), triangles(&[T])]);
    assert_one_hit(&mirror.scene.impacts().unwrap(), 0.5);
    mirror.remove(mirror.ids()[1]);
    assert!(mirror.scene.impacts().unwrap().is_empty());
}

#[test]
fn four_hundred_proximities_come_whole_or_as_an_error_on_any_threads() {
    let above = (0..400).map(|i| [i / 20 + 1, i % 20 + 1].map(|n| f64::from(n) / 64.0));
    let points = Body::new(above.map(|[x, y]| [x, y, 1.0 / 1024.0]).collect(), Cells::Particles);
    let (mut mirror, search) = (Mirror::of([points, triangles(&[T])]), Search::within(1.0 / 512.0));
    let expected = search.check_proximities(&mut mirror);
    assert_eq!(Vec::from_iter(expected.iter().map(|near| near.distance)), [1.0 / 1024.0; 400]);
    for threads in [1, 2, 16] {
        mirror.scene.set_executor(Rayon::with_threads(threads).unwrap());
        assert!((0..100).all(|_| search.proximities(&mut mirror.scene).unwrap() == expected));
    }
    mirror.scene.set_caps(Caps::default().with_results(256));
    let error = search.proximities(&mut mirror.scene).unwrap_err();
    assert_eq!(error.cause(), Cause::TooManyResults { cap: 256 });
}

#[test]
fn triangles_can_be_removed_down_to_none() {
    let both = [T, T.map(|[x, y, z]| [x + 2.0, y, z])];
    let mut mirror = Mirror::of([point([2.25, 0.25, 1.0 / 1024.0]), triangles(&both)]);
    for (removed, faces) in [&[1][..], &[0], &[]].into_iter().enumerate() {
        mirror.replace(mirror.ids()[1], triangles(&both[removed..]));
        let found = Search::within(1.0 / 512.0).check_proximities(&mut mirror);
        assert_eq!(Vec::from_iter(found.iter().map(|near| near.element_b)), faces);
        assert!(found.iter().all(|near| near.weights == [1.0, 0.5, 0.25, 0.25]));
    }
}

#[test]
fn a_tiny_gap_is_no_hit_until_it_closes() {
    let (low, lower) = (2_f64.powi(-30), 2_f64.powi(-40));
    let capped = Search { fraction: Some(0.1), ..Search::within(1e-3) };
    for search in [Search::default(), capped] {
        assert_eq!(over_triangle([0.25, 0.25, low], [0.5, 0.25, low], search), []);
        assert_eq!(over_triangle([0.125, 0.25, lower], [0.625, 0.25, lower], search), []);
    }
    assert_one_hit(
        &over_triangle([0.25, 0.25, low], [0.25, 0.25, low - 1.0], Search::default()),
        low,
    );
}

#[test]
fn parallel_edges_meet_at_a_euclidean_separation_or_thickness() {
    let still = edge([T[0], T[1]]);
    let moving =
        Body { end: Some(still.positions.clone()), ..still.clone().shifted([0.0, 1.0, 1.0]) };
    for (separation, thickness) in [(0.25, [0.0; 2]), (0.0, [0.25; 2]), (0.125, [0.0, 0.125])] {
        let mut mirror =
            Mirror::of([Body { thickness: thickness.into(), ..still.clone() }, moving.clone()]);
        let found = Search::within(separation).check_impacts(&mut mirror);
        assert_one_hit(&found, 1.0 - 0.25 / 2_f64.sqrt());
    }
}

#[test]
fn a_still_pair_that_starts_too_close_is_touching() {
    let place = [0.25, 0.25, 1.0 / 1024.0];
    for body in [point(place), flying(place, place)] {
        let mut mirror = Mirror::of([body, triangles(&[T])]);
        let found = Search::within(1.0 / 512.0).check_impacts(&mut mirror);
        assert!(matches!(found[..], [Impact { status: ImpactStatus::Touching, time: 0.0, .. }]));
        assert_eq!(Search::within(1.0 / 2048.0).check_impacts(&mut mirror), []);
    }
}

#[test]
fn parallel_and_collapsed_primitives_have_a_distance_and_finite_weights() {
    let (line, beside) = ([T[0], T[1], [2.0, 0.0, 0.0]], [1.0, 1.0, 0.0]);
    for (kind, bodies) in [
        (PairKind::EdgeEdge, [edge([line[0], line[2]]), edge([beside; 2])]),
        (PairKind::EdgeEdge, [edge([line[0], line[2]]), edge([beside, [3.0, 1.0, 0.0]])]),
        (PairKind::VertexFace, [point([0.5, 1.0, 0.0]), triangles(&[line])]),
    ] {
        let found = Search::within(1.0).check_proximities(&mut Mirror::of(bodies));
        let [near] = found[..] else { panic!("{found:?}") };
        assert_eq!((near.kind, near.distance, near.normal[1].abs()), (kind, 1.0, 1.0));
        assert_eq!(near.weights.iter().sum::<f64>(), 2.0);
    }
}

#[test]
fn the_least_distances_read_as_documented() {
    // Particles 5e-91 and 1.9e-90 from the first.
    let points = [0.0, 5e-91, -1.9e-90].map(|x| [1e-88 + x, 0.0, 0.0]);
    let mut mirror = Mirror::on(&[], [Body::new(points.into(), Cells::Particles)]);
    for (distance, reach, count) in [(9e-91, 0.0, 0), (1e-90, 2e-90, 2), (3e-90, 3e-90, 3)] {
        assert_eq!(Search::within(distance).check_proximities(&mut mirror).len(), count);
        let twins = Mirror::on(&[], [Body::new(vec![[0.0; 3]; 2], Cells::Particles)]);
        assert_eq!(Search::within(distance).pairs(&twins, false)[0].reach, reach);
    }
}
