//! Passing pairs through a series of filters, each of which sees only what is still undecided.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::{Error, Primitives, kernel};

use super::lanes::{Mask, Signs, Vector};
use super::mesh::{CheckedPairs, Meshes};
use super::round::{Bits, ROUND, Round, for_each_bit};

/// What a filter is certain of. No lane is in both masks.
pub(super) struct Verdict<S: Simd> {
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

/// One round of pairs.
pub(super) struct Sieve<'s, 'a, 'b, S, const M: usize, const N: usize> {
    simd: S,
    meshes: Meshes<'s, 'a, 'b, M, N>,
    round: Round<'a, 'b>,
    hits: Bits,
}

impl<S: Simd, const M: usize, const N: usize> Sieve<'_, '_, '_, S, M, N> {
    /// Decides the pairs that `filter` is certain of.
    #[inline(always)]
    pub(super) fn filter(&mut self, filter: impl Fn([Vector<S>; M], [Vector<S>; N]) -> Verdict<S>) {
        let (simd, meshes) = (self.simd, self.meshes);
        if self.round.len() > 0 {
            kernel!(
                simd,
                self.round.decide(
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

/// Runs `filters` on each round and `exact` on what they leave, and moves the hits to the front.
#[inline(always)]
pub(super) fn keep<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
    filters: impl Fn(&mut Sieve<'_, '_, '_, S, M, N>),
    exact: impl Fn([DVec3; M], [DVec3; N]) -> bool,
) -> Result<usize, Error> {
    Ok(CheckedPairs::new(sets, firsts, seconds)?.with(
        #[inline(always)]
        |meshes, firsts, seconds| {
            let mut kept = 0;
            for start in (0..firsts.len()).step_by(ROUND) {
                let round = Round::new(&firsts[start..], &seconds[start..]);
                let mut sieve = Sieve { simd, meshes, round, hits: [0; _] };
                filters(&mut sieve);
                for (a, b, place) in sieve.round.pairs() {
                    let hit = exact(meshes.0.corners(a), meshes.1.corners(b));
                    sieve.hits[place / 64] |= u64::from(hit) << (place % 64);
                }
                for_each_bit(sieve.hits, |place| {
                    (firsts[kept], seconds[kept]) = (firsts[start + place], seconds[start + place]);
                    kept += 1;
                });
            }
            kept
        },
    ))
}
