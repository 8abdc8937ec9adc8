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
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use pliant_core::Executor;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// How long the calling thread stays awake for the last workers. Waking it takes about as long.
const PATIENCE: Duration = Duration::from_micros(200);

/// How long it spins before it offers its core to them. On a busy machine, that can cost a time slice.
const SPIN: Duration = Duration::from_micros(50);

/// The process in which rayon's global pool was first used from here, or zero.
static GLOBAL_POOL_OWNER: AtomicU32 = AtomicU32::new(0);

/// Tells a forked child from its parent, whose threads it does not have.
fn process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}

/// Runs workers on the calling thread and a rayon pool.
///
/// A child that is forked after a pool has started runs them on the calling thread alone. It can
/// start a pool of its own by [`with_threads`](Self::with_threads).
#[derive(Debug, Default)]
pub struct Rayon(Pool);

#[derive(Debug, Default)]
enum Pool {
    #[default]
    Ambient,
    /// With the process that started it.
    Own(ThreadPool, u32),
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
                Pool::Own(builder.build().map_err(io::Error::other)?, process())
            }
        }))
    }
}

impl Drop for Rayon {
    fn drop(&mut self) {
        // Ending a pool takes locks, which a thread of the parent may have held at the fork.
        if matches!(self.0, Pool::Own(_, owner) if owner != process()) {
            std::mem::forget(std::mem::take(&mut self.0));
        }
    }
}

/// The process that the global pool is of. It is this one if the pool is only now about to start.
fn global_pool_owner() -> u32 {
    if GLOBAL_POOL_OWNER.load(Relaxed) == 0 {
        GLOBAL_POOL_OWNER.store(process(), Relaxed);
    }
    GLOBAL_POOL_OWNER.load(Relaxed)
}

impl Executor for Rayon {
    fn threads(&self) -> usize {
        match &self.0 {
            Pool::Ambient => {
                global_pool_owner();
                rayon::current_num_threads()
            }
            Pool::Own(pool, _) => pool.current_num_threads() + 1,
            Pool::None => 1,
        }
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let left = &AtomicUsize::new(count.saturating_sub(1));
        match &self.0 {
            Pool::Ambient if global_pool_owner() == process() => {
                rayon::in_place_scope(|scope| share(scope, count, worker, left))
            }
            Pool::Own(pool, owner) if *owner == process() => {
                pool.in_place_scope(|scope| share(scope, count, worker, left))
            }
            _ => pliant_core::Serial.run(count, worker),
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
            if start.elapsed() < SPIN { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
    }
}
