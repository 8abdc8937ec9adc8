//! Moving pairs of primitives.

use std::array;

use fastrand::Rng;
use pliant_oracle::PairKind::{EdgeEdge, VertexEdge, VertexFace, VertexVertex};
use pliant_oracle::{
    PairKind, Point, Time, distance_at, first_touch, first_within, segment_meets_triangle,
};

use crate::{TRIANGLE, lattice_points, scaled};

const KINDS: [PairKind; 4] = [VertexFace, EdgeEdge, VertexEdge, VertexVertex];

fn exactly(t: f64) -> Option<Time> {
    Some(Time { floor: t, ceil: t })
}

/// When a point moving past `TRIANGLE` first comes within `separation` of it.
fn past_triangle(from: Point, to: Point, separation: f64) -> Option<Time> {
    let [a, b, c] = TRIANGLE;
    first_within(VertexFace, &[from, a, b, c], &[to, a, b, c], separation)
}

/// Lattice motion for half of the seeds; for the others it is disturbed by rounding or by noise.
fn random_motion(rng: &mut Rng) -> ([Point; 4], [Point; 4]) {
    let (factor, noise) = [(1.0, 0.0), (1.0, 0.0), (0.1, 0.0), (1.0, 1.0)][rng.usize(..4)];
    let points = scaled::<8>(lattice_points(rng), factor).map(|p| p.map(|x| x + noise * rng.f64()));
    (array::from_fn(|i| points[i]), array::from_fn(|i| points[if rng.bool() { i } else { i + 4 }]))
}

#[test]
fn a_point_meets_a_triangle_at_any_time_in_the_closed_step() {
    let at = |z| [0.25, 0.25, z];
    let gap = 2f64.powi(-30);
    for (from, to, t) in [(1.0, -1.0, 0.5), (0.0, 1.0, 0.0), (1.0, 0.0, 1.0), (gap, gap - 1.0, gap)]
    {
        assert_eq!(past_triangle(at(from), at(to), 0.0), exactly(t));
    }
    let (from, to) = ([-999.75, -999.75, -1000.0], [1000.25, 1000.25, 1000.0]);
    assert_eq!(past_triangle(from, to, 0.0), exactly(0.5));
    let third = Time { floor: 1.0 / 3.0, ceil: (1f64 / 3.0).next_up() };
    assert_eq!(past_triangle(at(1.0), at(-2.0), 0.0), Some(third));
    assert_eq!(past_triangle([-1.0, 0.5, 0.0], [3.0, 0.5, 0.0], 0.0), exactly(0.25));
}

#[test]
fn sliding_just_above_a_triangle_is_a_miss() {
    for (x, z) in [(0.25, 2f64.powi(-30)), (0.125, 2f64.powi(-40))] {
        assert_eq!(past_triangle([x, 0.25, z], [0.75 - x, 0.25, z], 0.0), None);
    }
}

#[test]
fn a_still_pair_is_within_reach_from_the_start_or_never() {
    let point = [0.25, 0.25, 1.0 / 1024.0];
    assert_eq!(past_triangle(point, point, 1.0 / 512.0), Some(Time::ZERO));
    assert_eq!(past_triangle(point, point, 1.0 / 1024.0), Some(Time::ZERO));
    assert_eq!(past_triangle(point, point, 1.0 / 2048.0), None);
}

#[test]
fn parallel_edges_keep_a_euclidean_separation() {
    let edges = |h| [[0.0; 3], [1.0, 0.0, 0.0], [0.0, h, h], [1.0, h, h]];
    let time = first_within(EdgeEdge, &edges(1.0), &edges(0.0), 0.25).unwrap();
    assert_eq!(time.floor.next_up(), time.ceil);
    assert!([time.floor, time.ceil].contains(&(1.0 - 2f64.sqrt() / 8.0)));
    assert_eq!(distance_at(EdgeEdge, &edges(1.0), &edges(0.0), 0.5), 0.5f64.sqrt());
    assert_eq!(first_touch(EdgeEdge, &edges(1.0), &edges(0.0)), exactly(1.0));
}

#[test]
fn degenerate_primitives_have_a_distance() {
    let (origin, two, above) = ([0.0; 3], [2.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
    for (kind, points) in [
        (EdgeEdge, [origin, two, above, above]),
        (EdgeEdge, [origin, two, above, [3.0, 1.0, 0.0]]),
        (VertexFace, [[0.5, 1.0, 0.0], origin, [1.0, 0.0, 0.0], two]),
    ] {
        assert_eq!(distance_at(kind, &points, &points, 0.3), 1.0);
        assert_eq!(first_within(kind, &points, &points, 1.0), Some(Time::ZERO));
        assert_eq!(first_within(kind, &points, &points, 1f64.next_down()), None);
    }
}

#[test]
fn grazing_counts() {
    // With u = 4t - 1, the edge lies on the line y = ux and the vertex is at (u, -lift).
    let turning = |u: f64, lift: f64| [[u, -lift, 0.0], [-8.0, -8.0 * u, 0.0], [8.0, 8.0 * u, 0.0]];
    assert_eq!(first_touch(VertexEdge, &turning(-1.0, 0.0), &turning(3.0, 0.0)), exactly(0.25));
    assert_eq!(first_touch(VertexEdge, &turning(-1.0, 1e-80), &turning(3.0, 1e-80)), None);

    let (start, end) = ([[0.0; 3], [-1.0, 1.0, 0.0]], [[0.0; 3], [3.0, 1.0, 0.0]]);
    assert_eq!(first_within(VertexVertex, &start, &end, 1.0), exactly(0.25));
    assert_eq!(first_within(VertexVertex, &start, &end, 1f64.next_down()), None);
}

#[test]
fn a_point_touches_a_still_triangle_exactly_when_its_path_meets_it() {
    for seed in 0..2000 {
        let [from, to, a, b, c] = lattice_points(&mut Rng::with_seed(seed));
        let time = first_touch(VertexFace, &[from, a, b, c], &[to, a, b, c]);
        assert_eq!(time.is_some(), segment_meets_triangle([from, to], [a, b, c]), "seed {seed}");
    }
}

#[test]
fn collapsed_primitives_behave_as_the_simpler_kind() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (start, end) = random_motion(&mut rng);
        let separation = f64::from(rng.u8(..3)) / 4.0;
        let time = |kind, order: [usize; 4]| {
            first_within(kind, &order.map(|i| start[i]), &order.map(|i| end[i]), separation)
        };
        let expected = time(VertexEdge, [0, 1, 2, 3]);
        assert_eq!(time(VertexFace, [0, 2, 1, 2]), expected, "seed {seed}");
        assert_eq!(time(EdgeEdge, [1, 2, 0, 0]), expected, "seed {seed}");
        assert_eq!(time(VertexFace, [0, 1, 1, 1]), time(VertexVertex, [0, 1, 2, 3]), "seed {seed}");
    }
}

#[test]
fn the_first_time_is_at_the_separation_and_no_earlier_time_is_within_it() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let (start, end) = random_motion(&mut rng);
        let (kind, separation) = (KINDS[rng.usize(..4)], f64::from(rng.u8(..4)) / 4.0);
        let time = first_within(kind, &start, &end, separation);
        let excess = |t| distance_at(kind, &start, &end, t) - separation;
        if time == Some(Time::ZERO) {
            assert!(excess(0.0) <= 0.0, "seed {seed}");
            continue;
        }
        let clear_until = time.map_or(1.0, |time| time.floor);
        assert!(time.is_none() || excess(clear_until).abs() < 1e-13, "seed {seed}");
        for step in 0..=16 {
            assert!(excess(clear_until * f64::from(step) / 16.0) >= 0.0, "seed {seed}");
        }
    }
}
