//! The executor, on rayon's pool or on its own.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;
use std::{io, thread};

use pliant_core::{Executor, Serial};

use crate::host::{PATIENCE, process};
use crate::pool::Pool;

/// Runs workers on the calling thread, and on rayon's threads or some of its own.
///
/// A child that is forked after a pool has started runs them on the calling thread alone. It can
/// start a new pool by [`with_threads`](Self::with_threads).
#[derive(Debug, Default)]
pub struct Rayon(Option<Pool>);

impl Rayon {
    /// Uses the rayon pool that each query is called in, or else the global one. Rayon allocates a few
    /// bytes for each worker, and ends the process if it cannot.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `threads` threads: the calling one, and a pool of its own for the rest, which allocates
    /// nothing once it has started. Zero means as [`new`](Self::new).
    ///
    /// # Errors
    /// The system's, if it cannot start the threads.
    pub fn with_threads(threads: usize) -> io::Result<Self> {
        (threads > 0).then(|| Pool::start(threads)).transpose().map(Self)
    }
}

/// The process that rayon's global pool is of. It is this one if the pool is only now about to start.
fn global_pool_owner() -> u32 {
    static OWNER: AtomicU32 = AtomicU32::new(0);
    if OWNER.load(Relaxed) == 0 {
        OWNER.store(process(), Relaxed);
    }
    OWNER.load(Relaxed)
}

impl Executor for Rayon {
    fn threads(&self) -> usize {
        let Some(pool) = &self.0 else {
            global_pool_owner();
            return rayon::current_num_threads();
        };
        pool.threads()
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        // A thread of a pool that the child itself has started can use that pool.
        let is_usable =
            || rayon::current_thread_index().is_some() || global_pool_owner() == process();
        match &self.0 {
            Some(pool) => pool.run(count, worker),
            None if count > 1 && is_usable() => share(count, worker),
            None => Serial.run(count, worker),
        }
    }
}

/// The calling thread is one of the workers, so the work starts before any other has woken.
fn share(count: usize, worker: &(dyn Fn() + Sync)) {
    let left = &AtomicUsize::new(count - 1);
    rayon::in_place_scope(|scope| {
        for _ in 1..count {
            scope.spawn(move |_| {
                worker();
                left.fetch_sub(1, Relaxed);
            });
        }
        worker();
        // The scope waits for the others anyway, but would put a thread from outside the pool to sleep.
        if rayon::current_thread_index().is_none() {
            let start = Instant::now();
            while left.load(Relaxed) > 0 && start.elapsed() < PATIENCE {
                thread::yield_now();
            }
        }
    });
}
