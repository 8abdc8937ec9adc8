//! The pool that a scene runs on.

use std::sync::{Arc, Mutex, PoisonError};

use pliant::{Executor, Rayon};

use crate::PLIANT_ERROR_SYSTEM;
use crate::status::{Outcome, fail};

/// A pool that several scenes may hold.
pub(crate) struct Pool(pub Arc<dyn Executor + Send>);

impl Pool {
    /// A new pool, or for zero `threads` the shared one. That is not rayon's global pool, which would
    /// end the process if it could not start or allocate.
    pub(crate) fn own(threads: usize) -> Outcome<Self> {
        static SHARED: Mutex<Option<Arc<Rayon>>> = Mutex::new(None);
        let start = |threads| {
            Rayon::with_threads(threads).map(Arc::new).map_err(|error| {
                fail(PLIANT_ERROR_SYSTEM, format_args!("cannot start {threads} threads: {error}"))
            })
        };
        if threads > 0 {
            return Ok(Self(start(threads)?));
        }
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = &*shared {
            return Ok(Self(pool.clone()));
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self(shared.insert(start(cores)?).clone()))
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
