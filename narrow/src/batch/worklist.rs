//! The pairs that are still open, as a series of filters decides them four at a time.

use super::lanes::LANES;
use super::mesh::{Id, Ids};

/// Pairs per round: few enough that their vertices stay in cache from filter to filter.
pub(super) const ROUND: usize = 256;

/// A bit for each pair of a round.
pub(super) type Bits = [u64; ROUND / 64];

/// Up to [`ROUND`] undecided pairs. The places beyond them hold ids too, which fill spare lanes.
pub(super) struct Round<'a, 'b> {
    firsts: [Id<'a>; ROUND],
    seconds: [Id<'b>; ROUND],
    /// Where each pair was at first.
    places: [u8; ROUND],
    length: usize,
}

/// Calls `visit` with the number of each bit that is set, ascending.
#[inline(always)]
pub(super) fn for_each_bit<const N: usize>(bits: [u64; N], mut visit: impl FnMut(usize)) {
    for (word, mut bits) in bits.into_iter().enumerate() {
        while bits != 0 {
            visit((64 * word + bits.trailing_zeros() as usize) % ROUND);
            bits &= bits - 1;
        }
    }
}

impl<'a, 'b> Round<'a, 'b> {
    /// The first pairs of two slices that are equally long and not empty.
    #[inline(always)]
    pub(super) fn new(firsts: &[Id<'a>], seconds: &[Id<'b>]) -> Self {
        let length = firsts.len().min(ROUND);
        let places = core::array::from_fn(|place| place as u8);
        let mut round = Self { firsts: [firsts[0]; _], seconds: [seconds[0]; _], places, length };
        round.firsts[..length].copy_from_slice(&firsts[..length]);
        round.seconds[..length].copy_from_slice(&seconds[..length]);
        round
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// The open pairs: their ids, and where they were at first.
    #[inline(always)]
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Id<'a>, Id<'b>, usize)> {
        (0..self.length).map(|at| (self.firsts[at], self.seconds[at], usize::from(self.places[at])))
    }

    /// Closes the pairs that `decide` is certain of, and marks those that it says are hits in `hits`.
    /// It returns a bit per lane for each.
    #[inline(always)]
    pub(super) fn decide(
        &mut self,
        hits: &mut Bits,
        decide: impl Fn(&Ids<'a>, &Ids<'b>) -> (u64, u64),
    ) {
        let (mut open, mut found) = (Bits::default(), Bits::default());
        let (firsts, seconds) = (self.firsts.as_chunks().0, self.seconds.as_chunks().0);
        for (word, start) in (0..self.length.min(ROUND)).step_by(64).enumerate() {
            let count = (self.length - start).min(64);
            let (mut certain, mut hit) = (0, 0);
            for chunk in (start / LANES..(start + count).div_ceil(LANES)).rev() {
                let chunk = chunk % (ROUND / LANES);
                let verdict = decide(&firsts[chunk], &seconds[chunk]);
                (certain, hit) = (certain << LANES | verdict.0, hit << LANES | verdict.1);
            }
            let used = u64::MAX >> (64 - count);
            (open[word], found[word]) = (!certain & used, hit & used);
        }
        for_each_bit(found, |at| {
            hits[usize::from(self.places[at] / 64)] |= 1 << (self.places[at] % 64)
        });
        let mut kept = 0;
        for_each_bit(open, |at| {
            let to = kept % ROUND;
            (self.firsts[to], self.seconds[to]) = (self.firsts[at], self.seconds[at]);
            self.places[to] = self.places[at];
            kept += 1;
        });
        self.length = kept;
    }
}
