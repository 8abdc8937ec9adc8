//! Where a ray or a segment passes through a triangle.

use glam::DVec3;

use crate::orient::{exact_determinant, mixed, rounded_determinant, sign};
use crate::read::read;

/// A vector, as its tail and its head, so that it need not be rounded.
type Vector = [DVec3; 2];

/// A determinant is accurate enough if its terms are at most this many times as great.
pub(crate) const ACCURATE: f64 = 1_048_576.0;

/// The one point that a ray or a segment has in common with a triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Piercing {
    /// How far along it lies, in lengths of the direction or the segment.
    /// Its relative error is under 4e-9, so it is zero only at the start.
    pub along: f64,
    /// Its barycentric weights, each as accurate.
    pub weights: [f64; 3],
    /// Whether the direction is to the side from which the corners run anticlockwise.
    pub outward: bool,
}

/// Where `origin + t * direction`, for `t` from zero on, passes through `triangle`.
///
/// Whether it does is exact, so no ray slips between neighbours. A ray in the triangle's plane does
/// not pass through it, nor does any through a triangle without an area.
pub fn ray_piercing(
    origin: [f64; 3],
    direction: [f64; 3],
    triangle: [[f64; 3]; 3],
) -> Option<Piercing> {
    let [origin, direction] = read([origin, direction])?;
    pierce(origin, [DVec3::ZERO, direction], read(triangle)?)
}

/// As [`ray_piercing`], from the first end of `segment` up to and including its second.
pub fn segment_piercing(segment: [[f64; 3]; 2], triangle: [[f64; 3]; 3]) -> Option<Piercing> {
    let ([p, q], [a, b, c]) = (read(segment)?, read(triangle)?);
    let piercing = pierce(p, [p, q], [a, b, c])?;
    let ahead = determinant([[q, a], [a, b], [a, c]]);
    let along = if ahead == 0.0 { 1.0 } else { piercing.along.min(1.0) };
    (ahead == 0.0 || (ahead > 0.0) != piercing.outward).then_some(Piercing { along, ..piercing })
}

#[inline(always)]
fn pierce(origin: DVec3, direction: Vector, [a, b, c]: [DVec3; 3]) -> Option<Piercing> {
    let beside = |from: DVec3, to: DVec3| determinant([direction, [origin, from], [from, to]]);
    let (u, v) = (beside(b, c), beside(c, a));
    if sign(u) * sign(v) < 0 {
        return None;
    }
    let w = beside(a, b);
    // This is the direction times the triangle's normal, without cancellation.
    let total = u + v + w;
    if mixed(&[sign(u), sign(v), sign(w)]) || total == 0.0 {
        return None;
    }
    let ahead = determinant([[origin, a], [a, b], [a, c]]);
    let share = |part: f64| (part / total).abs();
    (sign(ahead) * sign(total) >= 0).then(|| Piercing {
        along: share(ahead),
        weights: [share(u), share(v), share(w)],
        outward: total > 0.0,
    })
}

/// With a relative error under 2⁻²⁹. A ray from afar cancels too much for the bound of `volume`.
#[inline(always)]
fn determinant(vectors @ [u, v, w]: [Vector; 3]) -> f64 {
    let (rounded, terms) = rounded_determinant(u[1] - u[0], v[1] - v[0], w[1] - w[0]);
    if rounded.abs() * ACCURATE >= terms { rounded } else { exact_determinant(vectors) }
}
