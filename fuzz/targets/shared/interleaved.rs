//! An executor that reorders tasks on one thread, and so in the same way every time.
//!
//! When a worker has taken a task, the next worker may start at once, inside it. That one then does
//! later tasks before the first worker begins its own.

use std::cell::RefCell;

use fastrand::Rng;
use pliant::Executor;

pub struct Interleaved {
    pub threads: usize,
    pub seed: u64,
}

/// The call of [`Executor::run`] that is under way.
struct Run {
    worker: &'static (dyn Fn() + Sync),
    unstarted: usize,
    rng: Rng,
}

thread_local!(static RUN: RefCell<Option<Run>> = const { RefCell::new(None) });

/// Starts the next worker if there is one and `wanted` says so, and returns whether it did.
fn start(wanted: impl FnOnce(&mut Rng) -> bool) -> bool {
    let worker = RUN.with_borrow_mut(|run| {
        let run = run.as_mut().filter(|run| run.unstarted > 0)?;
        wanted(&mut run.rng).then(|| {
            run.unstarted -= 1;
            run.worker
        })
    });
    worker.inspect(|worker| worker()).is_some()
}

impl Executor for Interleaved {
    fn threads(&self) -> usize {
        self.threads
    }

    #[allow(unsafe_code, reason = "the hook has no argument to reach the worker by")]
    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        #[cfg(fuzzing)]
        pliant_core::internal::call_after_pop(|| _ = start(Rng::bool));
        // SAFETY: `RUN` gives the reference up before this returns, and a panic ends the process.
        let worker = unsafe {
            std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(worker)
        };
        let run = Run { worker, unstarted: count, rng: Rng::with_seed(self.seed) };
        assert!(RUN.replace(Some(run)).is_none(), "calls of an executor are never nested");
        while start(|_| true) {}
        RUN.set(None);
    }
}
