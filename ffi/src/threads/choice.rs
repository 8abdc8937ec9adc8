//! The pool that a scene runs on.

use std::sync::{Arc, Mutex, PoisonError};

use pliant::{Executor, Rayon, Serial};

use crate::PLIANT_ERROR_SYSTEM;
use crate::status::{Outcome, fail};

/// A pool that several scenes may hold.
pub(crate) struct Pool(pub Arc<dyn Executor + Send>);

impl Pool {
    /// A new pool, or for zero `threads` the shared one. That is not rayon's global pool, which would
    /// end the process if it could not allocate.
    pub(crate) fn own(threads: usize) -> Outcome<Self> {
        static SHARED: Mutex<Option<Arc<Rayon>>> = Mutex::new(None);
        if threads > 0 {
            let pool = Rayon::with_threads(threads).map_err(|error| {
                fail(PLIANT_ERROR_SYSTEM, format_args!("cannot start {threads} threads: {error}"))
            })?;
            return Ok(Self(Arc::new(pool)));
        }
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = &*shared {
            return Ok(Self(pool.clone()));
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // The host has asked for no threads, so it can do without. The next scene tries again.
        Ok(Self(match Rayon::with_threads(cores) {
            Ok(pool) => shared.insert(Arc::new(pool)).clone(),
            Err(_) => Arc::new(Serial),
        }))
    }
}

impl Executor for Pool {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        self.0.run(count, worker);
    }
}
