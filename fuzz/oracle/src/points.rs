//! Points against a surface, by trying every triangle.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use crate::depth::crossing;
use crate::number::read;
use crate::{Point, triangles_meet};

/// How a surface's edges pair up, going by their positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closure {
    /// As many triangles run along each edge one way as the other.
    Wound,
    /// Each edge has an even number of triangles.
    Even,
    /// Some edge has an odd number.
    Open,
}

/// Which of those `triangles` are.
pub fn closure(triangles: &[[Point; 3]]) -> Closure {
    let mut counts = BTreeMap::new();
    for corners in triangles.iter().map(|own| own.map(|p| p.map(|x| read(x).to_bits()))) {
        (0..3).for_each(|i| *counts.entry([corners[i], corners[(i + 1) % 3]]).or_insert(0) += 1);
    }
    let excess = || counts.iter().map(|(&[a, b], count)| count - counts.get(&[b, a]).unwrap_or(&0));
    match (excess().all(|own| own == 0), excess().all(|own: i32| own % 2 == 0)) {
        (true, _) => Closure::Wound,
        (_, true) => Closure::Even,
        _ => Closure::Open,
    }
}

/// The triangles that some ray from `point` passes from behind, less those from the front; `None`
/// if it lies on one. Directions are tried until one meets no edge.
pub fn crossings(triangles: &[[Point; 3]], point: Point) -> Option<i32> {
    if triangles.iter().any(|&triangle| triangles_meet([point; 3], triangle)) {
        return None;
    }
    (1..).find_map(|attempt: u32| {
        let direction =
            [2.0, 3.0, 5.0].map(|prime: f64| (f64::from(attempt) * prime.sqrt()).fract() - 0.5);
        let hits = triangles.iter().filter_map(|&triangle| crossing(point, direction, triangle));
        hits.map(|(hit, outward)| {
            (!hit.weights.contains(&0.0)).then_some(if outward { 1 } else { -1 })
        })
        .sum()
    })
}

/// The generalized winding number, in floats: the sum of the triangles' spherical excesses.
pub fn winding_number(triangles: &[[Point; 3]], point: Point) -> f64 {
    let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let cross =
        |a: Point, b: Point| [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
    let excess = |triangle: &[Point; 3]| {
        let ways = triangle.map(|corner| [0, 1, 2].map(|k| read(corner[k]) - read(point[k])));
        let [a, b, c] = ways.map(|way| way.map(|x| x / way[0].hypot(way[1]).hypot(way[2])));
        // The quaternions that turn each corner into the next multiply to a turn by the excess.
        let turn = |from: Point, to: Point| (1.0 + dot(from, to), cross(from, to));
        let times = |(s, u): (f64, Point), (t, v): (f64, Point)| {
            (s * t - dot(u, v), [0, 1, 2].map(|k| s * v[k] + t * u[k] + cross(u, v)[k]))
        };
        let (cosine, axis) = times(turn(c, a), times(turn(b, c), turn(a, b)));
        2.0 * dot(axis, a).atan2(cosine)
    };
    triangles.iter().map(excess).sum::<f64>() / (4.0 * PI)
}
