//! The filter for pairs within a distance.
//!
//! It guesses the nearest point of a pair's [Minkowski difference](crate::minkowski), a polygon.
//! However poor the guess, its length bounds the distance from above, and the polygon's clearance
//! in its direction from below.

use fearless_simd::prelude::*;
use pliant_core::{Error, Primitives, kernel};

use super::cascade::Verdict;
use super::cull::{Batch, own_reaches};
use super::lanes::{LANES, Real, Vector};
use super::mesh::CheckedPairs;
use crate::polygon::DISTANCE_ERROR;

/// Moves the pairs that are within their reach to the front, and returns their number. `near`
/// settles those that are too close to it for the rounding to be left out of account.
pub(super) fn keep_near<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
    near: &dyn Fn(u32, u32) -> bool,
) -> Result<usize, Error> {
    let pairs = kernel!(simd, CheckedPairs::<M, N>::new(sets, firsts, seconds))?;
    Ok(pairs.with(|meshes, firsts, seconds| {
        let batch = Batch::new(simd, sets, meshes, 1.0);
        let (open, _) = batch.coarse::<false>(firsts, seconds);
        batch.drop_ids(
            &mut firsts[..open],
            seconds,
            #[inline(always)]
            |a, b| {
                let reaches =
                    batch.reach.map_or_else(|| own_reaches(sets, a, b), |reach| [reach; LANES]);
                let reach = Real::load_array(simd, reaches);
                let Verdict { hit, miss } = within(M == 1, batch.start(a, b), reach);
                let mut far = miss.to_bitmask();
                if !(hit | miss).all_true() {
                    let is_far = |lane: usize| !near(a[lane].into(), b[lane].into());
                    far = (0..LANES).map(|lane| u64::from(is_far(lane)) << lane).sum();
                }
                far
            },
        )
    }))
}

#[inline(always)]
fn within<S: Simd>(face: bool, points: [Vector<S>; 4], reach: Real<S>) -> Verdict<S> {
    let [length, clearance, size] = bounds::<S, Fused>(face, points);
    let error = size * (4.0 * DISTANCE_ERROR);
    Verdict {
        hit: length.simd_lt(reach - error),
        miss: clearance.simd_gt((reach + error) * length),
    }
}

/// The least and the most that [`closest`](crate::closest) gives as the distance of a point and a triangle.
#[inline(always)]
pub(crate) fn distance_bounds<S: Simd>(points: [Vector<S>; 4]) -> [Real<S>; 2] {
    enclose(bounds::<S, Fused>(true, points))
}

#[inline(always)]
fn enclose<S: Simd>([length, clearance, size]: [Real<S>; 3]) -> [Real<S>; 2] {
    // The constant covers a product that underflows.
    let error = size * (4.0 * DISTANCE_ERROR) + 1e-140;
    [clearance / length - error, length + error]
}

/// About where four triangles are nearest to a point.
pub(crate) struct Guess {
    /// Bounds on what [`closest`](crate::closest) gives as their distances.
    pub least: [f64; LANES],
    pub most: [f64; LANES],
    /// The weights of their second corners, and of their third.
    pub places: [[f64; LANES]; 2],
}

/// `None` if all are certainly beyond `reach`.
#[inline(always)]
pub(crate) fn guess_nearest<S: Simd>(
    simd: S,
    point: [f64; 3],
    [a, b, c, d]: [[&[f64; 3]; 3]; LANES],
    reach: f64,
) -> Option<Guess> {
    let points @ [p, q, r, s] = [
        Vector::splat(simd, point),
        Vector::gather(simd, [a[0], b[0], c[0], d[0]]),
        Vector::gather(simd, [a[1], b[1], c[1], d[1]]),
        Vector::gather(simd, [a[2], b[2], c[2], d[2]]),
    ];
    // From afar, a plane across the way to a triangle is far tighter than its box, and takes no division.
    let (q, r, s) = (q - p, r - p, s - p);
    let way = q + r + s;
    let (least, width) =
        (way.dot(q).min(way.dot(r)).min(way.dot(s)), q.size() + r.size() + s.size());
    let beyond = width * (24.0 * DISTANCE_ERROR) + reach;
    // Below that, the square would lose precision.
    if (least.simd_gt(1e-150) & (least * least).simd_gt(beyond * beyond * way.dot(way))).all_true()
    {
        return None;
    }
    let (bounds, [s, t]) = bounds_and_place::<_, Unfused>(true, points, true);
    let [least, most] = enclose(bounds);
    Some(Guess {
        least: least.to_array(),
        most: most.to_array(),
        places: [s.to_array(), t.to_array()],
    })
}

/// How a product is added.
pub(super) trait Arithmetic {
    fn mul_add<S: Simd>(a: Real<S>, b: Real<S>, c: Real<S>) -> Real<S>;

    #[inline(always)]
    fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> Real<S> {
        Self::mul_add(a.x, b.x, Self::mul_add(a.y, b.y, a.z * b.z))
    }
}

/// In one instruction where there is one.
struct Fused;
/// Rounded twice, and so alike on every SIMD level.
pub(super) struct Unfused;

impl Arithmetic for Fused {
    #[inline(always)]
    fn mul_add<S: Simd>(a: Real<S>, b: Real<S>, c: Real<S>) -> Real<S> {
        a.mul_add(b, c)
    }
}

impl Arithmetic for Unfused {
    #[inline(always)]
    fn mul_add<S: Simd>(a: Real<S>, b: Real<S>, c: Real<S>) -> Real<S> {
        a * b + c
    }
}

/// The length of the guess, that times the polygon's clearance along it, and the polygon's size.
///
/// The polygon's points are `w + s u + t v`, with `s` and `t` from 0 to 1. A face's add up to 1 at most.
#[inline(always)]
pub(super) fn bounds<S: Simd, A: Arithmetic>(face: bool, points: [Vector<S>; 4]) -> [Real<S>; 3] {
    bounds_and_place::<S, A>(face, points, false).0
}

/// With `any_scale`, the place is as good for the smallest polygons, whose fourth powers underflow.
#[inline(always)]
fn bounds_and_place<S: Simd, A: Arithmetic>(
    face: bool,
    [p, q, r, last]: [Vector<S>; 4],
    any_scale: bool,
) -> ([Real<S>; 3], [Real<S>; 2]) {
    let (w, u, v) = if face { (p - q, q - r, q - last) } else { (p - r, q - p, r - last) };
    let mut products = [A::dot(u, u), A::dot(u, v), A::dot(v, v), A::dot(w, u), A::dot(w, v)];
    if any_scale {
        let factor = Real::splat(u.x.simd, 1.0) / (products[0] + products[2]);
        products.iter_mut().for_each(|product| *product *= factor);
    }
    let [s, t] = guess::<S, A>(face, products);
    let gap = Vector {
        x: A::mul_add(v.x, t, A::mul_add(u.x, s, w.x)),
        y: A::mul_add(v.y, t, A::mul_add(u.y, s, w.y)),
        z: A::mul_add(v.z, t, A::mul_add(u.z, s, w.z)),
    };
    // The constant covers a square that underflows.
    let length = A::dot(gap, gap).sqrt() + 1e-140;
    let (by_u, by_v) = (A::dot(gap, u).min(0.0), A::dot(gap, v).min(0.0));
    let clearance = A::dot(gap, w) + if face { by_u.min(by_v) } else { by_u + by_v };
    ([length, clearance, w.size() + u.size() + v.size()], [s, t])
}

/// The nearest of 0 to 1, and 0 for what is no number.
#[inline(always)]
fn clamp<S: Simd>(x: Real<S>) -> Real<S> {
    x.simd_gt(0.0).select(x, Real::splat(x.simd, 0.0)).min(1.0)
}

/// An `s` and a `t` of the polygon, at which the squared length is about least.
#[inline(always)]
fn guess<S: Simd, A: Arithmetic>(face: bool, [uu, uv, vv, wu, wv]: [Real<S>; 5]) -> [Real<S>; 2] {
    let determinant = A::mul_add(uu, vv, -(uv * uv));
    let s = A::mul_add(uv, wv, -(vv * wu)) / determinant;
    if !face {
        let t = clamp(-A::mul_add(uv, clamp(s), wv) / vv);
        return [clamp(-A::mul_add(uv, t, wu) / uu), t];
    }
    let t = A::mul_add(uv, wu, -(uu * wv)) / determinant;
    let (inside, zero) =
        (s.simd_ge(0.0) & t.simd_ge(0.0) & (s + t).simd_le(1.0), Real::splat(s.simd, 0.0));
    let across = clamp((uu - uv + (wu - wv)) / (uu - uv + (vv - uv)));
    let (mut best, mut least) = ([zero; 2], zero);
    for [s, t] in [[clamp(-wu / uu), zero], [zero, clamp(-wv / vv)], [-across + 1.0, across]] {
        let squared = A::mul_add(
            s,
            A::mul_add(s, uu, A::mul_add(t, uv, wu) * 2.0),
            t * A::mul_add(t, vv, wv * 2.0),
        );
        let better = squared.simd_lt(least);
        best = [better.select(s, best[0]), better.select(t, best[1])];
        least = better.select(squared, least);
    }
    [inside.select(s, best[0]), inside.select(t, best[1])]
}

#[cfg(test)]
mod tests {
    use pliant_core::internal::baseline;

    use super::*;
    use crate::worst::{U, assert_worst, true_distance};

    /// By how much the upper bound falls short of the distance, and the lower one exceeds it.
    fn errors(face: bool, points: [glam::DVec3; 4]) -> [f64; 2] {
        let wide = points.map(|point| Vector::splat(baseline(), point.into()));
        let [length, clearance, size] = bounds::<_, Unfused>(face, wide).map(|own| own[0]);
        let truth = true_distance(face, points);
        [truth - length, clearance / length - truth].map(|error| error / (U * size))
    }

    #[test]
    fn the_worst_guess_bounds_the_distance_as_stated() {
        for face in [true, false] {
            assert_worst([12.0, 0.1], 2400, |points| errors(face, points)[0]);
            assert_worst([20.0, 0.1], 2400, |points| errors(face, points)[1]);
        }
    }
}
