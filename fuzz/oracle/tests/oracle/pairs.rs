//! Still pairs of primitives.

use fastrand::Rng;
use pliant_oracle::{
    Point, distance, neighbours_intersect, point_in_tet, segment_meets_triangle, triangles_meet,
};

use crate::{TET, TRIANGLE, lattice_points, scaled};

/// Checks `(triangles_meet, neighbours_intersect)` in all corner orders, both ways round.
#[track_caller]
fn check(a: [Point; 3], b: [Point; 3], expected: (bool, bool)) {
    const ORDERS: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    for a in ORDERS.map(|order| order.map(|i| a[i])) {
        for b in ORDERS.map(|order| order.map(|i| b[i])) {
            for (a, b) in [(a, b), (b, a)] {
                let found = (triangles_meet(a, b), neighbours_intersect(a, b));
                assert_eq!(found, expected, "{a:?} {b:?}");
            }
        }
    }
}

const APART: (bool, bool) = (false, false);
const JOINED: (bool, bool) = (true, false);
const CROSSING: (bool, bool) = (true, true);

#[test]
fn a_tet_holds_points_at_any_scale_and_orientation_unless_flat() {
    let [a, b, c, d] = TET;
    let (p, tiny) = ([0.125, 0.25, 0.5], 2f64.powi(-200));
    assert_eq!(point_in_tet(p, TET), Some([0.125, 0.125, 0.25, 0.5]));
    assert_eq!(point_in_tet(p, [a, b, d, c]), Some([0.125, 0.125, 0.5, 0.25]));
    assert_eq!(point_in_tet(p.map(|x| x * tiny), scaled(TET, tiny)), point_in_tet(p, TET));
    assert_eq!(
        point_in_tet([1.0, 0.0, 2.0], scaled(TET, 3.0)),
        Some([0.0, 1.0 / 3.0, 0.0, 2.0 / 3.0])
    );
    assert_eq!(point_in_tet([0.5, 0.5, 1e-80], TET), None);
    assert_eq!(point_in_tet([0.5, 0.5, -1e-91], TET), Some([0.0, 0.5, 0.5, 0.0]));
    assert_eq!(point_in_tet([0.25, 0.25, 0.0], [a, b, c, [1.0, 1.0, 0.0]]), None);
}

#[test]
fn near_misses_stay_misses_at_any_scale() {
    let gap = 2f64.powi(-10);
    for factor in [1.0, 2f64.powi(-20)] {
        for (z, expected) in [(gap, APART), (-gap, CROSSING)] {
            let other = [[0.25, 0.25, z], [0.5, 0.25, 1.0], [2.0, 2.0, -gap / 4.0]];
            check(scaled(TRIANGLE, factor), scaled(other, factor), expected);
        }
    }
    let tilted = [[0.1, 0.2, 0.7], [0.4, 0.5, 0.1], [0.1, 0.5, 0.4]];
    check(tilted, tilted.map(|[x, y, z]| [y, x, z]), APART);
}

#[test]
fn neighbours_intersect_only_beyond_what_they_share() {
    let [a, b, _] = TRIANGLE;
    let (middle, far) = ([0.5, 0.0, 0.0], [2.0, 0.0, 0.0]);
    check(TRIANGLE, [a, [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]], CROSSING);
    check(TRIANGLE, [a, [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]], JOINED);
    check(TRIANGLE, [[-0.0, 1e-91, 0.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]], JOINED);
    check(TRIANGLE, [a, [0.25, 0.25, 1.0], [0.25, 0.25, -1.0]], CROSSING);
    check(TRIANGLE, [a, middle, [0.0, 0.0, 1.0]], CROSSING);
    check(TRIANGLE, [a, b, [0.5, 0.5, 1e-80]], JOINED);
    check(TRIANGLE, [a, b, [5.0, 0.5, 0.0]], CROSSING);
    check(TRIANGLE, TRIANGLE, CROSSING);
    check(TRIANGLE, [a, b, far], JOINED);
    check(TRIANGLE, [a; 3], JOINED);
    check(TRIANGLE, [middle; 3], CROSSING);
    check([a, b, far], [a, b, far], JOINED);
    check([a, middle, b], [a, middle, far], CROSSING);
}

#[test]
fn triangles_meet_exactly_when_a_side_of_one_meets_the_other() {
    let side_meets = |[p, q, r]: [Point; 3], other| {
        [[p, q], [q, r], [r, p]].into_iter().any(|side| segment_meets_triangle(side, other))
    };
    for seed in 0..5000 {
        let [p, q, r, u, v, w] = lattice_points(&mut Rng::with_seed(seed));
        let (a, b) = ([p, q, r], [u, v, w]);
        assert_eq!(triangles_meet(a, b), side_meets(a, b) || side_meets(b, a), "seed {seed}");
    }
}

#[test]
fn clipping_finds_a_common_point_exactly_when_the_distance_is_zero() {
    for seed in 0..5000 {
        let [p, q, r, s] = lattice_points(&mut Rng::with_seed(seed));
        let touching =
            [distance::point_triangle(p, [q, r, s]), distance::segment_segment([p, q], [r, s])];
        let meeting =
            [triangles_meet([p; 3], [q, r, s]), segment_meets_triangle([p, q], [r, s, s])];
        assert_eq!(touching.map(|d| d == 0.0), meeting, "seed {seed}");
    }
}

#[test]
fn distances_are_squared_and_reach_every_feature() {
    assert_eq!(distance::point_point([1.0, 2.0, 3.0], [0.5, 0.0, 0.0]), 13.25);
    assert_eq!(distance::point_segment([1.0, 0.0, 0.0], [[0.0; 3], [1.0; 3]]), 2.0 / 3.0);
    for (p, squared) in [([0.25, 0.25, 3.0], 9.0), ([1.0; 3], 1.5), ([3.0, -1.0, 0.0], 5.0)] {
        assert_eq!(distance::point_triangle(p, TRIANGLE), squared);
    }
    let edge = [[0.0; 3], [2.0, 0.0, 0.0]];
    assert_eq!(distance::segment_segment(edge, [[1.0, -1.0, 0.5], [1.5, 1.0, 0.5]]), 0.25);
    assert_eq!(distance::segment_segment(edge, [[1.0, 1.0, 0.0]; 2]), 1.0);
    assert_eq!(distance::segment_segment(edge, [[1.0, 1.0, 0.0], [3.0, 1.0, 0.0]]), 1.0);
    assert_eq!(distance::point_triangle([0.5, 1.0, 0.0], [edge[0], TRIANGLE[1], edge[1]]), 1.0);
}
