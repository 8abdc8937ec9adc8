//! Passing pairs through a series of filters, each of which sees only what is still undecided.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::{Error, Primitives, kernel};

use super::lanes::{Mask, Signs, Vector};
use super::mesh::{CheckedPairs, Meshes};
use super::worklist::{BLOCK, Bits, Worklist, for_each_bit};

/// What a filter is certain of. No lane is in both masks.
pub(crate) struct Verdict<S: Simd> {
    pub hit: Mask<S>,
    pub miss: Mask<S>,
}

impl<S: Simd> Verdict<S> {
    /// A hit where a margin is certainly positive, and a miss where it is certainly negative.
    #[inline(always)]
    pub(super) fn of(margin: Signs<S>) -> Self {
        Self { hit: margin.positive, miss: margin.negative }
    }

    #[inline(always)]
    pub(super) fn misses(miss: Mask<S>) -> Self {
        Self { hit: miss & !miss, miss }
    }
}

/// A block of pairs on its way through the filters.
pub(super) struct FilterCascade<'s, 'a, 'b, S, const M: usize, const N: usize> {
    simd: S,
    meshes: Meshes<'s, 'a, 'b, M, N>,
    worklist: Worklist<'a, 'b>,
    hits: Bits,
}

impl<S: Simd, const M: usize, const N: usize> FilterCascade<'_, '_, '_, S, M, N> {
    /// Decides the pairs that `filter` is certain of.
    #[inline(always)]
    pub(super) fn filter(&mut self, filter: impl Fn([Vector<S>; M], [Vector<S>; N]) -> Verdict<S>) {
        let (simd, meshes) = (self.simd, self.meshes);
        if self.worklist.len() > 0 {
            kernel!(
                simd,
                self.worklist.decide(
                    &mut self.hits,
                    #[inline(always)]
                    |a, b| {
                        let Verdict { hit, miss } =
                            filter(meshes.0.gather(simd, a), meshes.1.gather(simd, b));
                        ((hit | miss).to_bitmask(), hit.to_bitmask())
                    }
                )
            );
        }
    }
}

/// Runs `filters` on each block and `exact` on what they leave, and moves the hits to the front.
#[inline(always)]
pub(super) fn keep<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
    filters: impl Fn(&mut FilterCascade<'_, '_, '_, S, M, N>),
    exact: impl Fn([DVec3; M], [DVec3; N]) -> bool,
) -> Result<usize, Error> {
    Ok(CheckedPairs::new(sets, firsts, seconds)?.with(
        #[inline(always)]
        |meshes, firsts, seconds| {
            let mut kept = 0;
            for start in (0..firsts.len()).step_by(BLOCK) {
                let worklist = Worklist::new(&firsts[start..], &seconds[start..]);
                let mut cascade = FilterCascade { simd, meshes, worklist, hits: [0; _] };
                filters(&mut cascade);
                for (a, b, place) in cascade.worklist.pairs() {
                    let hit = exact(meshes.0.corners(a), meshes.1.corners(b));
                    cascade.hits[place / 64] |= u64::from(hit) << (place % 64);
                }
                for_each_bit(cascade.hits, |place| {
                    (firsts[kept], seconds[kept]) = (firsts[start + place], seconds[start + place]);
                    kept += 1;
                });
            }
            kept
        },
    ))
}
