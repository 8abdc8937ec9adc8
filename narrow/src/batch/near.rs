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
        let open = batch.coarse(firsts, seconds);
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
pub(super) fn bounds<S: Simd, A: Arithmetic>(
    face: bool,
    [p, q, r, last]: [Vector<S>; 4],
) -> [Real<S>; 3] {
    let (w, u, v) = if face { (p - q, q - r, q - last) } else { (p - r, q - p, r - last) };
    let [s, t] =
        guess::<S, A>(face, [A::dot(u, u), A::dot(u, v), A::dot(v, v), A::dot(w, u), A::dot(w, v)]);
    let gap = Vector {
        x: A::mul_add(v.x, t, A::mul_add(u.x, s, w.x)),
        y: A::mul_add(v.y, t, A::mul_add(u.y, s, w.y)),
        z: A::mul_add(v.z, t, A::mul_add(u.z, s, w.z)),
    };
    // The constant covers a square that underflows.
    let length = A::dot(gap, gap).sqrt() + 1e-140;
    let (by_u, by_v) = (A::dot(gap, u).min(0.0), A::dot(gap, v).min(0.0));
    let clearance = A::dot(gap, w) + if face { by_u.min(by_v) } else { by_u + by_v };
    [length, clearance, w.size() + u.size() + v.size()]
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
