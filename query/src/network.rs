//! Sorting a few hundred ids without a branch: a bitonic network on vectors.
//!
//! Rank `r` ends up in lane `r / K` of vector `r % K`. The network's many short-range steps are then
//! a plain minimum and maximum of two vectors, and only six steps move values between lanes.

use fearless_simd::{prelude::*, u32x8};
use pliant_core::kernel;

/// The most values that [`sort`] takes.
pub(crate) const MOST: usize = 512;

/// Sorts the first `length` of `values` into `out`, with `offset` added.
///
/// `values` must go on to the end of the last vector. What follows in `out` may be overwritten.
#[inline(always)]
pub(crate) fn sort<S: Simd>(simd: S, values: &[u32], length: usize, offset: u32, out: &mut [u32]) {
    match length {
        ..=8 => sort_vectors::<S, 1>(simd, values, length, offset, out),
        9..=16 => sort_vectors::<S, 2>(simd, values, length, offset, out),
        17..=32 => sort_vectors::<S, 4>(simd, values, length, offset, out),
        33..=64 => kernel!(simd, sort_vectors::<S, 8>(simd, values, length, offset, out)),
        65..=128 => kernel!(simd, sort_vectors::<S, 16>(simd, values, length, offset, out)),
        129..=256 => kernel!(simd, sort_vectors::<S, 32>(simd, values, length, offset, out)),
        _ => kernel!(simd, sort_vectors::<S, 64>(simd, values, length, offset, out)),
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

#[inline(always)]
fn sort_vectors<S: Simd, const K: usize>(
    simd: S,
    values: &[u32],
    length: usize,
    offset: u32,
    out: &mut [u32],
) {
    let last = u32x8::splat(simd, u32::MAX);
    let mut v = [last; K];
    let values = &values.as_chunks::<8>().0[..length.div_ceil(8)];
    for (i, v) in v.iter_mut().enumerate() {
        let loaded = u32x8::load_array_ref(simd, &values[i.min(values.len() - 1)]) + offset;
        let used = (lanes(simd) + 8 * i as u32).cast_signed().simd_lt(length as i32);
        *v = used.select(loaded, last);
    }

    sort_columns(&mut v);
    mirror::<S, K, 1>(simd, &mut v);
    merge_columns(&mut v);
    mirror::<S, K, 3>(simd, &mut v);
    across::<S, K, 1>(simd, &mut v);
    merge_columns(&mut v);
    mirror::<S, K, 7>(simd, &mut v);
    across::<S, K, 2>(simd, &mut v);
    across::<S, K, 1>(simd, &mut v);
    merge_columns(&mut v);

    // Each perfect shuffle moves one bit of the vector's number into the lane's.
    for _ in 0..K.ilog2() {
        let before = v;
        for i in 0..K / 2 {
            (v[2 * i], v[2 * i + 1]) = before[i].interleave(before[i + K / 2]);
        }
    }
    if let Some(out) = out.as_chunks_mut::<8>().0.get_mut(..K) {
        out.iter_mut().zip(v).for_each(|(out, v)| v.store_array(out));
    } else {
        let mut whole = [[0; 8]; K];
        whole.iter_mut().zip(v).for_each(|(out, v)| v.store_array(out));
        out[..length].copy_from_slice(&whole.as_flattened()[..length]);
    }
}

#[inline(always)]
fn exchange<S: Simd>(v: &mut [u32x8<S>], low: usize, high: usize) {
    (v[low], v[high]) = (v[low].min(v[high]), v[low].max(v[high]));
}

/// Orders each vector with the one `STEP` further on, or with `MIRRORED`, with its mirror image in
/// a block of twice that. Steps that do not fit `K` vectors are left out.
#[inline(always)]
fn step<S: Simd, const K: usize, const STEP: usize, const MIRRORED: bool>(v: &mut [u32x8<S>; K]) {
    for block in v.chunks_exact_mut(2 * STEP) {
        for i in 0..STEP {
            exchange(block, i, if MIRRORED { 2 * STEP - 1 - i } else { i + STEP });
        }
    }
}

/// Sorts each lane of every block of `BLOCK` vectors, in which it is bitonic.
#[inline(always)]
fn merge<S: Simd, const K: usize, const BLOCK: usize>(v: &mut [u32x8<S>; K]) {
    macro_rules! steps {
        ($($step:literal)*) => { $(if $step < BLOCK { step::<S, K, $step, false>(v); })* };
    }
    steps!(32 16 8 4 2 1);
}

#[inline(always)]
fn merge_columns<S: Simd, const K: usize>(v: &mut [u32x8<S>; K]) {
    merge::<S, K, K>(v);
}

#[inline(always)]
fn sort_columns<S: Simd, const K: usize>(v: &mut [u32x8<S>; K]) {
    macro_rules! rounds {
        ($($half:literal)*) => { $(if $half < K { step::<S, K, $half, true>(v); merge::<S, K, $half>(v); })* };
    }
    rounds!(1 2 4 8 16 32);
}

/// Swaps each lane with the one whose number differs in the bits `BITS`.
#[inline(always)]
fn swap_lanes<S: Simd, const BITS: usize>(simd: S, v: u32x8<S>) -> u32x8<S> {
    let a = v.to_array();
    let lane = |i: usize| a[i ^ BITS];
    u32x8::load_array(
        simd,
        [lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)],
    )
}

/// Orders each rank with its mirror image in a block of `BITS + 1` lanes.
#[inline(always)]
fn mirror<S: Simd, const K: usize, const BITS: usize>(simd: S, v: &mut [u32x8<S>; K]) {
    let lower = (lanes(simd) & (BITS as u32).div_ceil(2)).simd_eq(0);
    for i in 0..K.div_ceil(2) {
        let other = swap_lanes::<S, BITS>(simd, v[K - 1 - i]);
        let (low, high) = (v[i].min(other), v[i].max(other));
        v[K - 1 - i] = swap_lanes::<S, BITS>(simd, lower.select(high, low));
        v[i] = lower.select(low, high);
    }
}

/// Orders each lane with the one `BIT` lanes away.
#[inline(always)]
fn across<S: Simd, const K: usize, const BIT: usize>(simd: S, v: &mut [u32x8<S>; K]) {
    let lower = (lanes(simd) & BIT as u32).simd_eq(0);
    for v in v {
        let other = swap_lanes::<S, BIT>(simd, *v);
        *v = lower.select(v.min(other), v.max(other));
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    #[test]
    fn sorts_every_length_on_every_level() {
        let mut rng = fastrand::Rng::with_seed(7);
        for level in pliant_core::SimdLevel::available() {
            for length in 1..=super::MOST {
                let values: Vec<u32> = (0..length + 8).map(|_| rng.u32(..u32::MAX - 5)).collect();
                let mut out = std::vec![0; length + rng.usize(..2) * 600];
                pliant_core::dispatch!(level, simd => super::sort(simd, &values, length, 5, &mut out));
                let mut expected: Vec<u32> = values[..length].iter().map(|x| x + 5).collect();
                expected.sort_unstable();
                assert_eq!(out[..length], expected, "{level:?}");
            }
        }
    }
}
