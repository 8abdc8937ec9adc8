//! Pliant's [`Executor`] on rayon.
//!
//! ```
//! use pliant_core::Executor;
//!
//! let executor = pliant_parallel::Rayon::with_threads(3)?;
//! assert_eq!(executor.threads(), 3);
//! # Ok::<(), std::io::Error>(())
//! ```

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use pliant_core::Executor;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// How long the calling thread stays awake for the last workers. Waking it takes about as long.
const PATIENCE: Duration = Duration::from_micros(200);

/// Runs workers on the calling thread and a rayon pool.
#[derive(Debug, Default)]
pub struct Rayon(Pool);

#[derive(Debug, Default)]
enum Pool {
    #[default]
    Ambient,
    Own(ThreadPool),
    None,
}

impl Rayon {
    /// Uses the pool that each query is called in, or else rayon's global one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `threads` threads: the calling one, and a pool of its own for the rest.
    /// Zero means as [`new`](Self::new).
    ///
    /// # Errors
    /// The system's, if it cannot start the threads.
    pub fn with_threads(threads: usize) -> io::Result<Self> {
        Ok(Self(match threads {
            0 => Pool::Ambient,
            1 => Pool::None,
            _ => {
                let builder = ThreadPoolBuilder::new().num_threads(threads - 1);
                let builder = builder.thread_name(|i| format!("pliant-{i}"));
                Pool::Own(builder.build().map_err(io::Error::other)?)
            }
        }))
    }
}

impl Executor for Rayon {
    fn threads(&self) -> usize {
        match &self.0 {
            Pool::Ambient => rayon::current_num_threads(),
            Pool::Own(pool) => pool.current_num_threads() + 1,
            Pool::None => 1,
        }
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let left = &AtomicUsize::new(count.saturating_sub(1));
        match &self.0 {
            Pool::Ambient => rayon::in_place_scope(|scope| share(scope, count, worker, left)),
            Pool::Own(pool) => pool.in_place_scope(|scope| share(scope, count, worker, left)),
            Pool::None => pliant_core::Serial.run(count, worker),
        }
    }
}

/// The calling thread is one of the workers, so the work starts before any other has woken.
fn share<'a>(
    scope: &Scope<'a>,
    count: usize,
    worker: &'a (dyn Fn() + Sync),
    left: &'a AtomicUsize,
) {
    for _ in 1..count {
        scope.spawn(move |_| {
            worker();
            left.fetch_sub(1, Relaxed);
        });
    }
    if count > 0 {
        worker();
    }
    // The scope waits for the others anyway, but would put a thread from outside the pool to sleep.
    if rayon::current_thread_index().is_none() {
        let start = Instant::now();
        while left.load(Relaxed) > 0 && start.elapsed() < PATIENCE {
            std::hint::spin_loop();
        }
    }
}
