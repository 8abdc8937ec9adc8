//! Collecting pairs into batches.

use core::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice_mut;
use pliant_core::internal::fuzz_scaled;
use pliant_core::{Batch, Search};

/// A batch is handed on after this many overlaps, even if all were skipped neighbours.
const MAX_OVERLAPS: usize = 1 << 16;

/// Marks a second id whose rounded box only touches the first's, so that the true ones may not.
pub(crate) const TIE: i32 = i32::MIN;
/// A batch is handed on at about this length, so that it stays in the nearest cache.
const USUAL: usize = fuzz_scaled(1024);

pub(crate) struct Output<'a> {
    pub search: &'a Search<'a>,
    pub receive: &'a mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    /// Both hold every primitive of one list of nodes, and 64 more.
    pub firsts: &'a mut [i32],
    pub seconds: &'a mut [i32],
    /// Room for one round of the tests of leaves.
    pub tests: &'a mut [i32],
    /// Whether a pair may be marked as a [`TIE`].
    pub tied: bool,
    pub length: usize,
    pub overlaps: usize,
}

impl Output<'_> {
    /// Hands on what has been collected.
    pub(crate) fn flush(&mut self) -> ControlFlow<()> {
        let mut length = core::mem::take(&mut self.length);
        if core::mem::take(&mut self.tied) {
            length = self.settle_ties(length);
        }
        let overlaps = core::mem::take(&mut self.overlaps);
        if length == 0 && overlaps == 0 {
            return Continue(());
        }
        let firsts = cast_slice_mut(&mut self.firsts[..length]);
        let seconds = cast_slice_mut(&mut self.seconds[..length]);
        (self.receive)(Batch::new(firsts, seconds, overlaps))
    }

    #[inline(always)]
    pub(crate) fn make_room(&mut self, pairs: usize) -> ControlFlow<()> {
        let full = self.length + pairs > self.seconds.len()
            || self.length > USUAL
            || self.overlaps > MAX_OVERLAPS;
        if full { self.flush() } else { Continue(()) }
    }

    /// Tests the marked pairs in `f64`, and returns how many pairs are left.
    fn settle_ties(&mut self, length: usize) -> usize {
        let Search { first, second, .. } = self.search;
        let mut kept = 0;
        for at in 0..length {
            let (a, b) = (self.firsts[at], self.seconds[at] & !TIE);
            let certain = self.seconds[at] == b;
            (self.firsts[kept], self.seconds[kept]) = (a, b);
            kept += usize::from(
                certain
                    || first
                        .primitives
                        .bounds(a as u32)
                        .overlaps(&second.primitives.bounds(b as u32)),
            );
        }
        kept
    }

    /// Adds the `chosen` `ids` to an open row. There must be room for 64.
    #[inline(always)]
    pub(crate) fn add_seconds(&mut self, ids: &[i32; 64], mut chosen: u64) {
        let seconds = self.seconds[self.length..][..64].as_chunks_mut::<8>().0;
        self.length += chosen.count_ones() as usize;
        for seconds in seconds {
            if chosen == 0 {
                break;
            }
            for second in seconds {
                *second = ids[chosen.trailing_zeros() as usize % 64];
                chosen &= chosen.wrapping_sub(1);
            }
        }
    }

    /// Gives the pairs from `start` on their first id.
    #[inline(always)]
    pub(crate) fn close_row(&mut self, start: usize, first: i32) {
        let firsts = &mut self.firsts[start..][..(self.length - start).next_multiple_of(8)];
        firsts.as_chunks_mut().0.fill([first; 8]);
    }
}
