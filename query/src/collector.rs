//! Collecting the pairs of all workers in one piece of lent memory.
//!
//! Pairs that follow each other with one first id and ascending second ids make a *run*, which
//! stores the first id once. Second ids fill the memory from the front, and runs from the back.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use fearless_simd::{prelude::*, u32x8};
use pliant_core::Block;
use pliant_core::internal::{Lock, blocks_for, greater};

/// Ascending second ids that share a first one.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Run {
    pub first: u32,
    /// Where the second ids are stored.
    pub start: u32,
    /// Their number; once the runs are in order, the number of pairs up to this run's end.
    pub length: u32,
    /// The body of the second id, where only the lowest of each body is kept.
    pub body: u32,
}

pub(crate) const RUN_WORDS: usize = size_of::<Run>() / size_of::<u32>();

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub pairs: usize,
    pub runs: usize,
}

impl Counts {
    /// The blocks to collect so much and put it in order: a header, the second ids, room to sort
    /// the runs or else to merge them, and the runs.
    pub(crate) const fn blocks(self) -> usize {
        let runs = self.runs.saturating_mul(RUN_WORDS);
        1 + blocks_for::<u32>(
            self.pairs.saturating_add(greater(runs, self.pairs)).saturating_add(runs),
        )
    }
}

type Room<'a> = (&'a mut [u32], &'a mut [Run]);

pub(crate) struct Collector<'a> {
    state: Lock<(Counts, &'a mut [u32])>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(memory: &'a mut [Block]) -> Self {
        let free = cast_slice_mut(memory.get_mut(1..).unwrap_or_default());
        Self { state: Lock::new((Counts::default(), free)) }
    }

    /// Stores the pairs, and returns how many pairs there are now.
    /// Once the memory is full it only counts them.
    #[inline(always)]
    pub(crate) fn push<S: Simd>(&self, simd: S, mut firsts: &[u32], mut seconds: &[u32]) -> usize {
        let mut total = 0;
        while !firsts.is_empty() {
            let mut ends = [0; 128];
            let runs = find_ends(simd, firsts, seconds, &mut ends);
            let end = ends[runs - 1] as usize;
            let (before, room) = self.reserve(Counts { pairs: end, runs });
            if let Some((front, back)) = room {
                front.copy_from_slice(&seconds[..end]);
                let mut start = 0;
                for (run, end) in back.iter_mut().zip(ends) {
                    let first = firsts[start as usize];
                    *run =
                        Run { first, start: before as u32 + start, length: end - start, body: 0 };
                    start = end;
                }
            }
            (firsts, seconds, total) = (&firsts[end..], &seconds[end..], before + end);
        }
        total
    }

    /// As [`push`](Self::push), with a run for each pair, which comes with its second id's body.
    pub(crate) fn push_each(&self, pairs: impl ExactSizeIterator<Item = [u32; 3]>) -> usize {
        let count = pairs.len();
        let (before, room) = self.reserve(Counts { pairs: count, runs: count });
        if let Some((front, back)) = room {
            let slots = front.iter_mut().zip(back).zip(before as u32..);
            for (((stored, run), start), [first, second, body]) in slots.zip(pairs) {
                (*stored, *run) = (second, Run { first, start, length: 1, body });
            }
        }
        before + count
    }

    /// The number of pairs so far, and room for `more` if there is any.
    fn reserve(&self, more: Counts) -> (usize, Option<Room<'a>>) {
        let (counts, free) = &mut *self.state.lock();
        let before = *counts;
        *counts = Counts { pairs: before.pairs + more.pairs, runs: before.runs + more.runs };
        let front = free.split_off_mut(..more.pairs);
        let at = free.len().checked_sub(more.runs * RUN_WORDS);
        (before.pairs, front.zip(at.and_then(|at| free.split_off_mut(at..)).map(cast_slice_mut)))
    }

    pub(crate) fn counts(self) -> Counts {
        self.state.into_inner().0
    }
}

/// Notes where the first runs of the pairs end, as many as fit, and returns how many it found.
#[inline(always)]
fn find_ends<S: Simd>(simd: S, firsts: &[u32], seconds: &[u32], ends: &mut [u32; 128]) -> usize {
    let (mut runs, mut at) = (0, 0);
    let chunks =
        |ids| <[u32]>::as_chunks::<8>(ids).0.iter().map(|ids| u32x8::load_array_ref(simd, ids));
    for ((a, b), (c, d)) in
        chunks(&firsts[1..]).zip(chunks(firsts)).zip(chunks(&seconds[1..]).zip(chunks(seconds)))
    {
        let mut bits = (a.simd_ne(b) | c.simd_lt(d)).to_bitmask();
        while bits != 0 {
            ends[runs] = at as u32 + 1 + bits.trailing_zeros();
            runs += 1;
            if runs == ends.len() {
                return runs;
            }
            bits &= bits - 1;
        }
        at += 8;
    }
    for end in at + 1..=firsts.len() {
        if runs < ends.len()
            && (end == firsts.len()
                || firsts[end] != firsts[end - 1]
                || seconds[end] < seconds[end - 1])
        {
            ends[runs] = end as u32;
            runs += 1;
        }
    }
    runs
}
