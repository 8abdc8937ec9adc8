//! The settings that every query runs with.

use core::sync::atomic::AtomicBool;

use pliant_core::internal::{Cancellable, Lock, check_cancelled};
use pliant_core::{BroadPhase, Error, Executor, SimdLevel};

use crate::{Caps, Pairs};

/// How queries are run: on which strategy, threads and instructions, and within which limits.
///
/// Every query can fail with [`Error::ScratchFull`] or [`Error::OutputFull`], which hold the
/// length to retry with, [`Error::TooManyResults`], [`Error::TooManyOverlaps`], [`Error::Cancelled`],
/// [`Error::NotIndexed`], or [`Error::WrongArity`] for a job of the wrong kinds of primitive.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub(crate) strategy: &'a dyn BroadPhase,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) simd: SimdLevel,
    pub(crate) caps: Caps,
    cancel: Option<&'a AtomicBool>,
    pub(crate) kept: Option<Pairs<'a>>,
    pub(crate) earlier_overlaps: u64,
    pub(crate) tally: Option<&'a Lock<u64>>,
}

impl<'a> Query<'a> {
    /// Queries with the best instructions and the default caps.
    pub fn new(strategy: &'a dyn BroadPhase, executor: &'a dyn Executor) -> Self {
        let (simd, caps) = (SimdLevel::best(), Caps::default());
        Self {
            strategy,
            executor,
            simd,
            caps,
            cancel: None,
            kept: None,
            earlier_overlaps: 0,
            tally: None,
        }
    }

    /// Uses these instructions for the exact tests and for sorting.
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Uses these caps.
    pub fn with_caps(self, caps: Caps) -> Self {
        Self { caps, ..self }
    }

    /// Stops with [`Error::Cancelled`] soon after another thread sets `flag`.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Tests only the `kept` pairs, which [`candidates`](Self::candidates) found for jobs with the
    /// same elements and numbers, and searches nothing. The jobs' indexes may be empty.
    pub fn kept(self, kept: Pairs<'a>) -> Self {
        Self { kept: Some(kept), ..self }
    }

    /// Counts the overlaps in `tally` against the cap too. Each search leaves the sum with its own there.
    #[doc(hidden)]
    pub fn counting_on(self, tally: &'a Lock<u64>) -> Self {
        Self { earlier_overlaps: *tally.lock(), tally: Some(tally), ..self }
    }

    pub(crate) fn cancellable(&self) -> Cancellable<'a> {
        Cancellable(self.executor, self.cancel)
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Error> {
        check_cancelled(&self.cancellable())
    }
}
