//! Where a scene's queries run, and what ends them early.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pliant_hash_sorted::Sorted;

use crate::{Caps, Cause, Executor, SimdLevel, Strategy};

pub(crate) struct Context {
    pub executor: Box<dyn Executor + Send>,
    pub simd: SimdLevel,
    pub strategy: Strategy,
    pub caps: Caps,
    pub cancel: Arc<AtomicBool>,
}

impl Default for Context {
    fn default() -> Self {
        #[cfg(feature = "parallel")]
        let executor = Box::new(crate::Rayon::new());
        #[cfg(not(feature = "parallel"))]
        let executor = Box::new(crate::Serial);
        let (simd, strategy, caps, cancel) = Default::default();
        Self { executor, simd, strategy, caps, cancel }
    }
}

impl Context {
    /// The default strategy, on the scene's instructions.
    pub(crate) fn sorted(&self) -> Sorted {
        Sorted::new().with_simd(self.simd)
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Cause> {
        if self.cancel.load(Relaxed) { Err(Cause::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn check_results(&self, count: usize) -> Result<(), Cause> {
        let cap = self.caps.results;
        if count > cap { Err(Cause::TooManyResults { cap }) } else { Ok(()) }
    }
}
