//! Lower bounds on the distances of many pairs, which are the same on every SIMD level.

use fearless_simd::prelude::*;
use pliant_core::{Error, Primitives, kernel};

use super::cull::Batch;
use super::lanes::{LANES, Real, Vector};
use super::mesh::CheckedPairs;
use super::near::{Unfused, bounds};
use crate::polygon::DISTANCE_ERROR;

/// Writes a bound for each pair to `out`, which is as long, or NaN where its guess was too poor, or
/// its error is not far under the `margin`.
pub(super) fn distances<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
    margin: f64,
    out: &mut [f64],
) -> Result<(), Error> {
    let pairs = kernel!(simd, CheckedPairs::<M, N>::new(sets, firsts, seconds))?;
    pairs.with(|meshes, firsts, seconds| {
        let batch = Batch::new(simd, sets, meshes, 1.0);
        kernel!(simd, {
            let ((a, last_a), (b, last_b)) =
                (firsts.as_chunks::<LANES>(), seconds.as_chunks::<LANES>());
            let (whole, last) = out.as_chunks_mut::<LANES>();
            for ((a, b), out) in a.iter().zip(b).zip(whole) {
                *out = four(M == 1, margin, batch.start(a, b));
            }
            if let Some(end) = last.len().checked_sub(1) {
                let (a, b) = (
                    core::array::from_fn(|lane| last_a[lane.min(end)]),
                    core::array::from_fn(|lane| last_b[lane.min(end)]),
                );
                last.copy_from_slice(&four(M == 1, margin, batch.start(&a, &b))[..=end]);
            }
        });
    });
    Ok(())
}

#[inline(always)]
fn four<S: Simd>(face: bool, margin: f64, points: [Vector<S>; 4]) -> [f64; LANES] {
    let [length, clearance, size] = bounds::<S, Unfused>(face, points);
    let error = size * DISTANCE_ERROR;
    let is_good = (clearance.simd_ge((length - error) * length) | length.simd_lt(error))
        & size.simd_gt(1e-60)
        & error.simd_lt(margin / 16384.0);
    is_good.select(length - error * 2.0, Real::splat(error.simd, f64::NAN)).to_array()
}
