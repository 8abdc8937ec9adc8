//! The worklist of a filter cascade: the pairs of a block that are still undecided, or *open*.
//! Each filter decides some, four at a time, and the rest are compacted for the next.

use super::lanes::LANES;
use super::mesh::{Id, Ids};

/// Pairs per block: few enough that their vertices stay in cache from filter to filter.
pub(super) const BLOCK: usize = 256;

/// A bit for each pair of a block.
pub(super) type Bits = [u64; BLOCK / 64];

/// Up to [`BLOCK`] undecided pairs. The places beyond them hold ids too, which fill spare lanes.
pub(super) struct Worklist<'a, 'b> {
    firsts: [Id<'a>; BLOCK],
    seconds: [Id<'b>; BLOCK],
    /// Where each pair was at first.
    places: [u8; BLOCK],
    length: usize,
}

/// Calls `visit` with the number of each bit that is set, ascending.
#[inline(always)]
pub(super) fn for_each_bit<const N: usize>(bits: [u64; N], mut visit: impl FnMut(usize)) {
    for (word, mut bits) in bits.into_iter().enumerate() {
        while bits != 0 {
            visit((64 * word + bits.trailing_zeros() as usize) % BLOCK);
            bits &= bits - 1;
        }
    }
}

impl<'a, 'b> Worklist<'a, 'b> {
    /// The first pairs of two slices that are equally long and not empty.
    #[inline(always)]
    pub(super) fn new(firsts: &[Id<'a>], seconds: &[Id<'b>]) -> Self {
        let length = firsts.len().min(BLOCK);
        let places = core::array::from_fn(|place| place as u8);
        let mut list = Self { firsts: [firsts[0]; _], seconds: [seconds[0]; _], places, length };
        list.firsts[..length].copy_from_slice(&firsts[..length]);
        list.seconds[..length].copy_from_slice(&seconds[..length]);
        list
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
        for (word, start) in (0..self.length.min(BLOCK)).step_by(64).enumerate() {
            let count = (self.length - start).min(64);
            let (mut certain, mut hit) = (0, 0);
            for chunk in (start / LANES..(start + count).div_ceil(LANES)).rev() {
                let chunk = chunk % (BLOCK / LANES);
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
            let to = kept % BLOCK;
            (self.firsts[to], self.seconds[to]) = (self.firsts[at], self.seconds[at]);
            self.places[to] = self.places[at];
            kept += 1;
        });
        self.length = kept;
    }
}
