//! Where a scene's queries run, and what ends them early.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::sync::atomic::AtomicBool;

use pliant_core::internal::{Cancellable, Lock, check_cancelled};
use pliant_hash_sorted::Sorted;

use crate::{Caps, Cause, Executor, SimdLevel, Strategy};

pub(crate) struct Context {
    pub executor: Box<dyn Executor + Send>,
    pub simd: SimdLevel,
    pub strategy: Strategy,
    pub caps: Caps,
    pub cancel: Arc<AtomicBool>,
    /// The overlapping boxes that the running query has met.
    pub overlaps: Lock<u64>,
}

impl Default for Context {
    fn default() -> Self {
        #[cfg(feature = "parallel")]
        let executor = Box::new(crate::Rayon::new());
        #[cfg(not(feature = "parallel"))]
        let executor = Box::new(crate::Serial);
        let (simd, strategy, caps, cancel) = Default::default();
        Self { executor, simd, strategy, caps, cancel, overlaps: Lock::new(0) }
    }
}

impl Context {
    /// The default strategy, on the scene's instructions.
    pub(crate) fn sorted(&self) -> Sorted {
        Sorted::new().with_simd(self.simd)
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Cause> {
        check_cancelled(&self.cancellable())
    }

    /// The executor, for work that may be left half done.
    pub(crate) fn cancellable(&self) -> Cancellable<'_> {
        Cancellable(&*self.executor, Some(&self.cancel))
    }

    pub(crate) fn check_results(&self, count: usize) -> Result<(), Cause> {
        let cap = self.caps.results;
        if count > cap { Err(Cause::TooManyResults { cap }) } else { Ok(()) }
    }
}
