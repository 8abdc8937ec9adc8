//! Collecting the pairs of all workers in one piece of lent memory.
//!
//! Pairs that follow each other with the same first id make a *run*, which stores that id once.
//! Second ids fill the memory from the front, and runs from the back.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use pliant_core::internal::{Lock, blocks_for};
use pliant_core::{Block, Error};

/// Some second ids that share a first one.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Run {
    pub first: u32,
    pub start: u32,
    pub length: u32,
    /// To be added to the second ids. It also tells which body they are of.
    pub offset: u32,
}

const RUN_WORDS: usize = size_of::<Run>() / size_of::<u32>();

/// The blocks for so many pairs and runs, and for sorting the runs.
pub(crate) fn blocks(pairs: usize, runs: usize) -> usize {
    blocks_for::<u32>(runs.saturating_mul(2 * RUN_WORDS).saturating_add(pairs))
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub pairs: usize,
    pub runs: usize,
}

pub(crate) struct Collector<'a> {
    state: Lock<(Counts, &'a mut [u32])>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(memory: &'a mut [Block]) -> Self {
        Self { state: Lock::new((Counts::default(), cast_slice_mut(memory))) }
    }

    /// Stores the pairs with `offsets` added to their ids, and returns how many pairs there are now.
    /// Once the memory is full it only counts them.
    pub(crate) fn push(&self, firsts: &[u32], seconds: &[u32], offsets: [u32; 2]) -> usize {
        let changes = firsts
            .iter()
            .zip(&firsts[1.min(firsts.len())..])
            .fold(0_u32, |n, (a, b)| n + u32::from(a != b));
        let runs = changes as usize + usize::from(!firsts.is_empty());
        let (before, room) = {
            let (counts, free) = &mut *self.state.lock();
            let before = *counts;
            *counts = Counts { pairs: before.pairs + seconds.len(), runs: before.runs + runs };
            let front = free.split_off_mut(..seconds.len());
            let back =
                free.len().checked_sub(runs * RUN_WORDS).and_then(|at| free.split_off_mut(at..));
            (before.pairs, front.zip(back))
        };
        if let Some((front, back)) = room {
            front.copy_from_slice(seconds);
            let mut start = 0;
            for run in cast_slice_mut::<u32, Run>(back) {
                let length = run_length(&firsts[start..]);
                let first = firsts[start].wrapping_add(offsets[0]);
                *run = Run {
                    first,
                    start: (before + start) as u32,
                    length: length as u32,
                    offset: offsets[1],
                };
                start += length;
            }
        }
        before + seconds.len()
    }

    pub(crate) fn counts(self) -> Counts {
        self.state.into_inner().0
    }
}

/// How many of the leading ids equal the first.
fn run_length(ids: &[u32]) -> usize {
    let differs = |id: &u32| *id != ids[0];
    let whole = ids
        .as_chunks::<8>()
        .0
        .iter()
        .take_while(|chunk| !chunk.iter().fold(false, |any, id| any | differs(id)));
    let at = 8 * whole.count();
    ids[at..].iter().position(differs).map_or(ids.len(), |more| at + more)
}

/// What a [`Collector`] left in its memory.
pub(crate) struct Collected<'a> {
    pub seconds: &'a [u32],
    pub runs: &'a mut [Run],
    pub spare: &'a mut [Run],
}

impl<'a> Collected<'a> {
    /// `other` is the rest of the scratch, in blocks, which an error's size includes.
    pub(crate) fn open(
        memory: &'a mut [Block],
        counts: Counts,
        other: usize,
    ) -> Result<Self, Error> {
        let needed = blocks(counts.pairs, counts.runs);
        if memory.len() < needed {
            return Err(Error::ScratchFull { needed: needed.saturating_add(other) });
        }
        let (seconds, rest) = cast_slice_mut::<Block, u32>(memory).split_at_mut(counts.pairs);
        let words = counts.runs * RUN_WORDS;
        let (spare, runs) = rest.split_at_mut(rest.len() - words);
        Ok(Self { seconds, runs: cast_slice_mut(runs), spare: cast_slice_mut(&mut spare[..words]) })
    }
}
