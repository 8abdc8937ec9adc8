//! What a query needs of a strategy.

use core::ops::ControlFlow;

use crate::{Block, Error, Executor, Primitives};

/// Keeps other crates from implementing a trait, so that it can still change.
pub trait Sealed {}

/// Primitives, and the index that a strategy built from them as they are now.
#[derive(Debug, Clone, Copy)]
pub struct Indexed<'a> {
    /// The primitives.
    pub primitives: Primitives<'a>,
    /// The memory that [`BroadPhase::build`] or [`BroadPhase::update`] filled.
    pub index: &'a [Block],
}

/// Which pairs of a search's two sets are wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pairing {
    /// Each of the first set with each of the second.
    Across,
    /// The sets are one and the same: each pair of different primitives once, either way round.
    Within,
    /// As `Within`, with the lower id first. It costs more, and saves sorting when all are kept.
    WithinAscending,
}

/// A search for pairs of primitives whose closed boxes overlap.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Search<'a> {
    /// The set that each pair's first id is of.
    pub first: Indexed<'a>,
    /// The set that each pair's second id is of.
    pub second: Indexed<'a>,
    /// Which pairs are wanted.
    pub pairing: Pairing,
    /// Leaves out pairs that share a vertex index.
    pub skip_neighbours: bool,
    /// Allows extra pairs whose boxes miss each other narrowly, for a caller that tests them anyway.
    pub loose: bool,
    /// Allows leaving out pairs whose primitives themselves do not meet, for a caller that wants no
    /// others. It has no effect unless both sets are [plain](Primitives::is_plain).
    pub only_meeting: bool,
    /// In a loose search among triangles, allows leaving out pairs that share a vertex that is marked here.
    #[doc(hidden)]
    pub simple_fans: &'a [bool],
}

impl<'a> Search<'a> {
    /// A search for exactly the overlapping pairs, neighbours included.
    pub fn new(first: Indexed<'a>, second: Indexed<'a>, pairing: Pairing) -> Self {
        let (skip_neighbours, loose, only_meeting) = (false, false, false);
        Self { first, second, pairing, skip_neighbours, loose, only_meeting, simple_fans: &[] }
    }
}

/// Some of the pairs that a search found. The receiver may overwrite them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// Each pair's first id.
    pub firsts: &'a mut [u32],
    /// Each pair's second id.
    pub seconds: &'a mut [u32],
    /// The overlapping boxes met since the batch before, skipped neighbours included.
    pub overlaps: usize,
}

impl<'a> Batch<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn new(firsts: &'a mut [u32], seconds: &'a mut [u32], overlaps: usize) -> Self {
        Self { firsts, seconds, overlaps }
    }
}

/// A strategy for finding overlapping boxes. It keeps all its state in lent memory.
///
/// Only Pliant's strategies implement it.
pub trait BroadPhase: Sealed + Sync {
    /// The blocks that an index of `primitives` usually takes.
    fn index_size(&self, primitives: &Primitives<'_>) -> usize;

    /// Builds an index in `index`, whatever that held.
    ///
    /// # Errors
    /// [`Error::ScratchFull`] holds the length to retry with.
    fn build(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error>;

    /// As [`build`](Self::build), where `index` was built from the same elements at other
    /// positions. A strategy may start from what it knew.
    ///
    /// # Errors
    /// As for `build`.
    fn update(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        self.build(primitives, index, executor)
    }

    /// The number of independent parts of a search between sets of these sizes.
    fn parts(&self, first: usize, second: usize) -> usize;

    /// The blocks of scratch that one thread needs to search sets of at most these sizes.
    fn scratch_size(&self, first: usize, second: usize) -> usize;

    /// Hands the pairs of one part to `receive`, until that breaks.
    ///
    /// All parts together give each pair once. The batches depend only on `search` and `part`, and
    /// come at short intervals even if every pair is a skipped neighbour.
    ///
    /// # Errors
    /// [`Error::ScratchFull`], [`Error::NotIndexed`].
    fn search(
        &self,
        search: &Search<'_>,
        part: usize,
        scratch: &mut [Block],
        receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error>;
}

/// Moves the pairs that pass to the front, in their order, and returns their number. The others
/// follow them.
#[inline]
pub fn retain(firsts: &mut [u32], seconds: &mut [u32], passes: impl Fn(u32, u32) -> bool) -> usize {
    let mut kept = 0;
    for at in 0..firsts.len() {
        let pass = passes(firsts[at], seconds[at]);
        firsts.swap(kept, at);
        seconds.swap(kept, at);
        kept += usize::from(pass);
    }
    kept
}
