//! Exact **squared** Euclidean distances, rounded to the nearest f64.

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::Point;
use crate::algebra::Vector;
use crate::number::{Unit, ratio, round};
use crate::projection::projections;

/// The squared distance between two points.
pub fn point_point(p: Point, q: Point) -> f64 {
    rounded(&[p], &[q])
}

/// The squared distance from a point to a segment.
pub fn point_segment(p: Point, segment: [Point; 2]) -> f64 {
    rounded(&[p], &segment)
}

/// The squared distance from a point to a triangle.
pub fn point_triangle(p: Point, triangle: [Point; 3]) -> f64 {
    rounded(&[p], &triangle)
}

/// The squared distance between two segments.
pub fn segment_segment(a: [Point; 2], b: [Point; 2]) -> f64 {
    rounded(&a, &b)
}

fn rounded(a: &[Point], b: &[Point]) -> f64 {
    let unit = Unit::of_points(a, b);
    round(&unit.unscale_squared(squared(&unit.vectors(a), &unit.vectors(b))))
}

/// The squared distance between two simplices.
pub(crate) fn squared(a: &[Vector<IBig>], b: &[Vector<IBig>]) -> RBig {
    projections(a, b)
        .into_iter()
        .filter(|p| !p.denominator.is_zero() && p.weights.iter().all(|w| *w >= IBig::ZERO))
        .map(|p| ratio(p.squared_distance, p.denominator))
        .min()
        .expect("two corners always project onto each other")
}
