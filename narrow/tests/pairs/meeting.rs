//! Where primitives meet.

use std::array::from_fn;

use fastrand::Rng;
use pliant_narrow::{locate_segment_triangle, locate_triangles};
use pliant_oracle::{self as oracle, Point, distance};

use crate::cases::{CASES, Case, Points, lattice};

/// What rounding may move a point by: a share of the pair's width, and a few ulps.
fn tolerance(points: &Points) -> f64 {
    let width = points.map(|p| from_fn(|k| p[k] - points.0[0][k])).magnitude();
    // The oracle reads a coordinate under 1e-90 as zero, in a result too.
    1e-10 * width + 4.0 * f64::EPSILON * points.magnitude() + 2e-90
}

/// Checks whether there are meeting points, and if `measured`, that they lie on both primitives.
pub fn check_meetings(case: &Case, measured: bool) {
    let ([p, q], (a, b)) = (case.points.take(0), case.points.triangles());
    let meetings = [
        (locate_segment_triangle([p, q], b), case.segment_meets, [p, q, q]),
        (locate_triangles(a, b), case.triangles_meet, a),
    ];
    for (ends, meets, own) in meetings {
        assert_eq!(ends.is_some(), meets, "{case:?}");
        for end in ends.into_iter().flatten().filter(|_| measured) {
            let gap = distance::point_triangle(end, own).max(distance::point_triangle(end, b));
            assert!(gap.sqrt() <= tolerance(&case.points), "{end:?} in {case:?}");
        }
    }
}

#[test]
fn meeting_points_lie_on_both_primitives() {
    // Exact distances are slow.
    CASES.iter().enumerate().for_each(|(number, case)| check_meetings(case, number % 8 == 0));
}

/// The points of a grid on `own` that `other` holds too. On a lattice they are exact.
fn witnesses(own: [Point; 3], other: [Point; 3]) -> impl Iterator<Item = Point> {
    let grid = (0..=4).flat_map(|i| (0..=4 - i).map(move |j| [i, j, 4 - i - j].map(f64::from)));
    grid.map(move |w| from_fn(|k| (w[0] * own[0][k] + w[1] * own[1][k] + w[2] * own[2][k]) / 4.0))
        .filter(move |&point| oracle::segment_meets_triangle([point; 2], other))
}

#[test]
fn no_two_common_points_are_farther_apart_than_the_ends() {
    let length = |[p, q]: [Point; 2]| (0..3).map(|k| (p[k] - q[k]).powi(2)).sum::<f64>().sqrt();
    for seed in 0..1500 {
        let points = lattice(&mut Rng::with_seed(seed));
        let ([p, q], (a, b)) = (points.take(0), points.triangles());
        let meetings =
            [(locate_segment_triangle([p, q], b), [p, q, q]), (locate_triangles(a, b), a)];
        for (ends, own) in meetings {
            let common: Vec<Point> = witnesses(own, b).chain(witnesses(b, own)).collect();
            for pair in common.iter().flat_map(|&p| common.iter().map(move |&q| [p, q])) {
                let long_enough = |ends| length(ends) >= length(pair) - tolerance(&points);
                assert!(ends.is_some_and(long_enough), "{ends:?} against {pair:?} in {points:?}");
            }
        }
    }
}
