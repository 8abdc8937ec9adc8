//! The executor, on rayon's pool or on its own.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pliant_core::{Executor, Serial};

use crate::global::has_pool;
use crate::host::stay_awake_while;
use crate::pool::Pool;

/// Runs workers on the calling thread, and on rayon's threads or some of its own.
///
/// A child that is forked after a pool has started runs them on the calling thread alone. It can
/// start a new pool by [`with_threads`](Self::with_threads).
#[derive(Debug, Default)]
pub struct Rayon(Option<Pool>);

impl Rayon {
    /// Uses the rayon pool that each query is called in, or else the global one. If that cannot
    /// start its threads, the calling one does all the work.
    ///
    /// Rayon allocates a few bytes for each worker, and ends the process if it cannot.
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

impl Executor for Rayon {
    fn threads(&self) -> usize {
        match &self.0 {
            Some(pool) => pool.threads(),
            None if has_pool() => rayon::current_num_threads(),
            None => 1,
        }
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        match &self.0 {
            Some(pool) => pool.run(count, worker),
            None if count > 1 && has_pool() => share(count, worker),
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
            stay_awake_while(|| left.load(Relaxed) > 0);
        }
    });
}
