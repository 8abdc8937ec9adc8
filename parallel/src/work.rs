//! The calls of one stage's worker, which any threads may make.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

/// So many calls of a worker, and the panic of any.
pub struct Work<'a> {
    worker: &'a (dyn Fn() + Sync),
    /// The calls that have yet to start.
    left: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl<'a> Work<'a> {
    /// None of `count` calls has been made.
    pub fn new(count: usize, worker: &'a (dyn Fn() + Sync)) -> Self {
        Self { worker, left: count.into(), panic: None.into() }
    }

    /// Makes one of the calls, unless all are made. It does not unwind.
    pub fn call(&self) -> bool {
        let due = self.left.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_ok();
        if due && let Err(panic) = catch_unwind(AssertUnwindSafe(self.worker)) {
            // Dropping another panic's payload could unwind.
            std::mem::forget(
                self.panic.lock().unwrap_or_else(PoisonError::into_inner).replace(panic),
            );
        }
        due
    }

    /// Passes on the panic of any call.
    pub fn finish(self) {
        if let Some(panic) = self.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}
