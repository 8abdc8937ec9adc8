//! Signed volumes and areas, with exact signs.

use glam::{DVec2, DVec3};
use robust::{Coord, Coord3D};

use crate::int::{Int, decompose};

/// 2²⁰⁰. `robust` assumes that nothing underflows, its error bounds included. Scaled by this,
/// coordinates are multiples of 2⁻¹⁵¹ below 2³⁰⁰, so nothing does, and nothing overflows.
const LIFT: f64 = f64::from_bits((1023 + 200) << 52);

/// -1, 0 or 1.
pub(crate) type Sign = i8;

pub(crate) fn sign(x: f64) -> Sign {
    Sign::from(x > 0.0) - Sign::from(x < 0.0)
}

/// Whether there is both a positive and a negative sign.
pub(crate) fn mixed(signs: &[Sign]) -> bool {
    signs.contains(&1) && signs.contains(&-1)
}

/// The sign of det(b - a, c - a, d - a).
pub(crate) fn side(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> Sign {
    // These zeros are common, and `robust` takes long over them.
    let is_flat = (a.cmpeq(b) & a.cmpeq(c) & a.cmpeq(d)).any();
    if is_flat || a == b || a == c || a == d || b == c || b == d || c == d {
        return 0;
    }
    let lift = |p: DVec3| Coord3D { x: p.x * LIFT, y: p.y * LIFT, z: p.z * LIFT };
    sign(robust::orient3d(lift(b), lift(c), lift(d), lift(a)))
}

/// The sign of det(b - a, c - a).
pub(crate) fn turn(a: DVec2, b: DVec2, c: DVec2) -> Sign {
    let lift = |p: DVec2| Coord { x: p.x * LIFT, y: p.y * LIFT };
    sign(robust::orient2d(lift(b), lift(c), lift(a)))
}

/// The points as seen along `axis`.
pub(crate) fn project<const N: usize>(points: [DVec3; N], axis: usize) -> [DVec2; N] {
    points.map(|p| DVec2::new(p[(axis + 1) % 3], p[(axis + 2) % 3]))
}

/// The signs of a triangle's normal: all zero if it has no area.
pub(crate) fn normal_signs(triangle: [DVec3; 3]) -> [Sign; 3] {
    [0, 1, 2].map(|axis| {
        let [a, b, c] = project(triangle, axis);
        turn(a, b, c)
    })
}

/// det(b - a, c - a, d - a), with a relative error under 2⁻³⁷.
#[inline(always)]
pub(crate) fn volume(a: DVec3, b: DVec3, c: DVec3, d: DVec3) -> f64 {
    let (rounded, terms) = rounded_determinant(b - a, c - a, d - a);
    if rounded.abs() * 4096.0 >= terms { rounded } else { exact_volume([a, b, c, d]) }
}

/// det(u, v, w), and the sum of the magnitudes of its six terms.
///
/// Each term is rounded at most eight times, differences included: an error of about 2⁻⁵⁰ of that sum.
#[inline(always)]
pub(crate) fn rounded_determinant(u: DVec3, v: DVec3, w: DVec3) -> (f64, f64) {
    let rounded = u.dot(v.cross(w));
    let (u, v, w) = (u.abs(), v.abs(), w.abs());
    let terms = DVec3::new(v.y * w.z + v.z * w.y, v.z * w.x + v.x * w.z, v.x * w.y + v.y * w.x);
    (rounded, u.dot(terms))
}

/// det(b - a, c - a), as accurate as [`volume`].
pub(crate) fn area(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    volume(a.extend(0.0), b.extend(0.0), c.extend(0.0), a.extend(1.0))
}

#[cold]
fn exact_volume([a, b, c, d]: [DVec3; 4]) -> f64 {
    if side(a, b, c, d) == 0 { 0.0 } else { exact_determinant([[a, b], [a, c], [a, d]]) }
}

/// The determinant of three vectors, each given by its tail and its head, rounded once.
#[cold]
pub(crate) fn exact_determinant(vectors: [[DVec3; 2]; 3]) -> f64 {
    let ends = vectors.map(|ends| ends.map(|end| end.to_array()));
    let exponents = ends.as_flattened().as_flattened().iter().filter_map(|&x| decompose(x));
    let unit = exponents.map(|(_, exponent)| exponent).min().unwrap_or(0);
    // A difference has at most 452 bits, or 8 limbs, and a product of two 15.
    let int = |x: f64| Int::<24>::from_f64(x, unit);
    let [u, v, w] = ends.map(|[tail, head]| [0, 1, 2].map(|k| int(head[k]) - int(tail[k])));
    let term = |i: usize, j: usize, k: usize| &u[i] * &(&v[j] * &w[k] - &v[k] * &w[j]);
    (term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1)).to_f64(3 * unit)
}
