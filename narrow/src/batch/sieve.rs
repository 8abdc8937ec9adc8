//! Passing pairs through a series of filters, each of which sees only what is still undecided.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::{Error, Primitives, kernel};

use super::lanes::{LANES, Mask, Signs, Vector};
use super::mesh::Mesh;

/// Pairs per round: few enough that their vertices stay in cache from filter to filter.
const ROUND: usize = 256;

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
pub(super) struct Sieve<'a, S, const M: usize, const N: usize> {
    simd: S,
    meshes: (Mesh<'a, M>, Mesh<'a, N>),
    firsts: &'a [u32],
    seconds: &'a [u32],
    /// The undecided pairs. Entries beyond them name other pairs of the round, and fill up lanes.
    open: [u8; ROUND + LANES],
    undecided: usize,
    hits: [u64; ROUND / 64],
}

impl<S: Simd, const M: usize, const N: usize> Sieve<'_, S, M, N> {
    /// Decides the pairs that `filter` is certain of.
    #[inline(always)]
    pub(super) fn filter(&mut self, filter: impl Fn([Vector<S>; M], [Vector<S>; N]) -> Verdict<S>) {
        if self.undecided > 0 {
            kernel!(self.simd, self.run(filter));
        }
    }

    #[inline(always)]
    fn run(&mut self, filter: impl Fn([Vector<S>; M], [Vector<S>; N]) -> Verdict<S>) {
        let mut left = 0;
        for at in (0..self.undecided).step_by(LANES) {
            let (mut pairs, mut a, mut b) = ([0; LANES], [0; LANES], [0; LANES]);
            for lane in 0..LANES {
                pairs[lane] = self.open[at + lane];
                a[lane] = self.firsts[usize::from(pairs[lane])];
                b[lane] = self.seconds[usize::from(pairs[lane])];
            }
            let verdict =
                filter(self.meshes.0.gather(self.simd, a), self.meshes.1.gather(self.simd, b));
            let used = (1 << (self.undecided - at).min(LANES)) - 1;
            let hit = verdict.hit.to_bitmask() & used;
            let open = !(verdict.hit | verdict.miss).to_bitmask() & used;
            for (lane, pair) in pairs.into_iter().enumerate() {
                self.open[left % ROUND] = pair;
                left += (open >> lane & 1) as usize;
            }
            if hit != 0 {
                for (lane, pair) in pairs.into_iter().enumerate() {
                    self.hits[usize::from(pair / 64)] |= (hit >> lane & 1) << (pair % 64);
                }
            }
        }
        self.undecided = left;
    }
}

/// Runs `filters` on each round and `exact` on what they leave, and moves the hits to the front.
#[inline(always)]
pub(super) fn keep<S: Simd, const M: usize, const N: usize>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
    filters: impl Fn(&mut Sieve<'_, S, M, N>),
    exact: impl Fn([DVec3; M], [DVec3; N]) -> bool,
) -> Result<usize, Error> {
    let meshes = Mesh::pair(sets, firsts, seconds)?;
    let mut kept = 0;
    for start in (0..firsts.len()).step_by(ROUND) {
        let undecided = (firsts.len() - start).min(ROUND);
        let (a, b) = (&firsts[start..], &seconds[start..]);
        let open = core::array::from_fn(|i| (i as u8).min((undecided - 1) as u8));
        let mut sieve =
            Sieve { simd, meshes, firsts: a, seconds: b, open, undecided, hits: [0; _] };
        filters(&mut sieve);
        let mut hits = sieve.hits;
        for pair in sieve.open[..sieve.undecided].iter().map(|&pair| usize::from(pair)) {
            let hit = exact(meshes.0.corners(a[pair]), meshes.1.corners(b[pair]));
            hits[pair / 64] |= u64::from(hit) << (pair % 64);
        }
        for (word, mut bits) in hits.into_iter().enumerate() {
            while bits != 0 {
                let at = start + 64 * word + bits.trailing_zeros() as usize;
                (firsts[kept], seconds[kept]) = (firsts[at], seconds[at]);
                kept += 1;
                bits &= bits - 1;
            }
        }
    }
    Ok(kept)
}
