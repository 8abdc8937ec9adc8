//! Collecting pairs of slots, and handing them on as batches of ids.

use core::mem::take;
use core::ops::ControlFlow::{self, Continue};

use pliant_core::{Batch, Pairing, Search};

use crate::layout::id;

/// A batch is handed on after this many tests, even an empty one, so that a search can be stopped.
const MAX_TESTS: usize = 1 << 16;

pub(crate) struct Output<'a> {
    pub search: &'a Search<'a>,
    pub receive: &'a mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    /// The probes' slots, and those that they met.
    pub probes: &'a mut [u32],
    pub others: &'a mut [u32],
    /// Whether the probes are of the second set.
    pub swapped: bool,
    pub length: usize,
    pub tests: usize,
}

impl Output<'_> {
    /// The most pairs that there can be room for at any time.
    #[inline]
    pub(crate) fn step(&self) -> usize {
        self.others.len() / 2
    }

    /// Makes room for the outcome of so many tests, at most a [`step`](Self::step).
    #[inline]
    pub(crate) fn make_room(&mut self, tests: usize) -> ControlFlow<()> {
        self.tests += tests + 1;
        let full = self.length + tests > self.others.len() || self.tests > MAX_TESTS;
        if full { self.flush() } else { Continue(()) }
    }

    pub(crate) fn flush(&mut self) -> ControlFlow<()> {
        let overlaps = take(&mut self.length);
        if take(&mut self.tests) <= MAX_TESTS && overlaps == 0 {
            return Continue(());
        }
        let (probes, others) = (&mut self.probes[..overlaps], &mut self.others[..overlaps]);
        let (firsts, seconds) = if self.swapped { (others, probes) } else { (probes, others) };
        let (first, second) = (&self.search.first.primitives, &self.search.second.primitives);
        let mut kept = 0;
        for at in 0..overlaps {
            let (a, b) = (id(first, firsts[at]), id(second, seconds[at]));
            let swap = self.search.pairing == Pairing::WithinAscending && b < a;
            (firsts[kept], seconds[kept]) = if swap { (b, a) } else { (a, b) };
            let skip = self.search.skip_neighbours
                && share_a_vertex(first.corners(&a), second.corners(&b));
            kept += usize::from(!skip);
        }
        let (firsts, seconds) = (&mut firsts[..kept], &mut seconds[..kept]);
        (self.receive)(Batch::new(firsts, seconds, overlaps))
    }
}

/// Whether two primitives have a corner in common, without a branch on the answer.
#[inline]
fn share_a_vertex(a: &[u32], b: &[u32]) -> bool {
    let Some(&last) = b.last() else { return false };
    let b: [u32; 4] = core::array::from_fn(|k| b.get(k).copied().unwrap_or(last));
    a.iter().fold(false, |any, a| b.iter().fold(any, |any, b| any | (a == b)))
}
