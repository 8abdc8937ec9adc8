//! The settings that every query runs with.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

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
}

impl<'a> Query<'a> {
    /// Queries with the best instructions and the default caps.
    pub fn new(strategy: &'a dyn BroadPhase, executor: &'a dyn Executor) -> Self {
        let (simd, caps) = (SimdLevel::best(), Caps::default());
        Self { strategy, executor, simd, caps, cancel: None, kept: None }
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

    pub(crate) fn check_cancelled(&self) -> Result<(), Error> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}
