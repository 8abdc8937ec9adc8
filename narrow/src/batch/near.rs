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

/// The polygon's points are `w + s u + t v`, with `s` and `t` from 0 to 1. A face's add up to 1 at most.
#[inline(always)]
fn within<S: Simd>(face: bool, [p, q, r, last]: [Vector<S>; 4], reach: Real<S>) -> Verdict<S> {
    let (w, u, v) = if face { (p - q, q - r, q - last) } else { (p - r, q - p, r - last) };
    let [s, t] = guess(face, [u.dot(u), u.dot(v), v.dot(v), w.dot(u), w.dot(v)]);
    let gap = Vector {
        x: v.x.mul_add(t, u.x.mul_add(s, w.x)),
        y: v.y.mul_add(t, u.y.mul_add(s, w.y)),
        z: v.z.mul_add(t, u.z.mul_add(s, w.z)),
    };
    // The constant covers a square that underflows.
    let length = gap.dot(gap).sqrt() + 1e-140;
    let (by_u, by_v) = (gap.dot(u).min(0.0), gap.dot(v).min(0.0));
    let clearance = gap.dot_add(w, if face { by_u.min(by_v) } else { by_u + by_v });
    let error = (w.size() + u.size() + v.size()) * (4.0 * DISTANCE_ERROR);
    Verdict {
        hit: length.simd_lt(reach - error),
        miss: clearance.simd_gt((reach + error) * length),
    }
}

/// The nearest of 0 to 1, and 0 for what is no number.
#[inline(always)]
fn clamp<S: Simd>(x: Real<S>) -> Real<S> {
    x.simd_gt(0.0).select(x, Real::splat(x.simd, 0.0)).min(1.0)
}

/// An `s` and a `t` of the polygon, at which the squared length is about least.
#[inline(always)]
fn guess<S: Simd>(face: bool, [uu, uv, vv, wu, wv]: [Real<S>; 5]) -> [Real<S>; 2] {
    let determinant = uu.mul_sub(vv, uv * uv);
    let s = uv.mul_sub(wv, vv * wu) / determinant;
    if !face {
        let t = clamp(-uv.mul_add(clamp(s), wv) / vv);
        return [clamp(-uv.mul_add(t, wu) / uu), t];
    }
    let t = uv.mul_sub(wu, uu * wv) / determinant;
    let (inside, zero) =
        (s.simd_ge(0.0) & t.simd_ge(0.0) & (s + t).simd_le(1.0), Real::splat(s.simd, 0.0));
    let across = clamp((uu - uv + (wu - wv)) / (uu - uv + (vv - uv)));
    let (mut best, mut least) = ([zero; 2], zero);
    for [s, t] in [[clamp(-wu / uu), zero], [zero, clamp(-wv / vv)], [-across + 1.0, across]] {
        let squared =
            s.mul_add(s.mul_add(uu, t.mul_add(uv, wu) * 2.0), t * t.mul_add(vv, wv * 2.0));
        let better = squared.simd_lt(least);
        best = [better.select(s, best[0]), better.select(t, best[1])];
        least = better.select(squared, least);
    }
    [inside.select(s, best[0]), inside.select(t, best[1])]
}
