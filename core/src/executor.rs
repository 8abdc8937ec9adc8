//! Running work on the caller's threads.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::lock::Lock;
use crate::{Error, with_default_float_mode};

/// A thread pool.
///
/// Workers take their tasks from a queue of Pliant's own, so no result depends on how many of them
/// run at once, or in which order. Calls are never nested.
pub trait Executor: Sync {
    /// How many workers can run at once.
    fn threads(&self) -> usize;

    /// Calls `worker` `count` times, on any threads, and returns when all calls have.
    fn run(&self, count: usize, worker: &(dyn Fn() + Sync));

    /// The flag that ends long work on this executor early.
    #[doc(hidden)]
    fn cancel_flag(&self) -> Option<&AtomicBool> {
        None
    }
}

/// An executor whose long work ends with [`Error::Cancelled`] once a flag is set.
#[derive(Clone, Copy)]
pub struct Cancellable<'a>(pub &'a dyn Executor, pub Option<&'a AtomicBool>);

impl<'a> Cancellable<'a> {
    /// The calling thread, with the flag of `executor`.
    pub fn serial(executor: &'a dyn Executor) -> Self {
        Self(&Serial, executor.cancel_flag())
    }
}

impl core::fmt::Debug for Cancellable<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("Cancellable").field(&self.1).finish_non_exhaustive()
    }
}

impl Executor for Cancellable<'_> {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        self.0.run(count, worker);
    }

    fn cancel_flag(&self) -> Option<&AtomicBool> {
        self.1
    }
}

/// Fails if the work on `executor` has been cancelled.
#[inline]
pub fn check_cancelled(executor: &dyn Executor) -> Result<(), Error> {
    let is_set = executor.cancel_flag().is_some_and(|flag| flag.load(Relaxed));
    if is_set { Err(Error::Cancelled) } else { Ok(()) }
}

/// Runs everything on the calling thread.
#[derive(Debug, Clone, Copy, Default)]
pub struct Serial;

impl Executor for Serial {
    fn threads(&self) -> usize {
        1
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        (0..count).for_each(|_| worker());
    }
}

/// Tasks that several workers take from, each task once.
#[derive(Debug)]
pub struct Queue<I>(Lock<I>);

impl<I: Iterator> Queue<I> {
    /// A queue of `tasks`. Making the next task should take only nanoseconds.
    pub fn new(tasks: I) -> Self {
        Self(Lock::new(tasks))
    }

    /// The next task.
    pub fn pop(&self) -> Option<I::Item> {
        let task = self.0.lock().next();
        #[cfg(fuzzing)]
        if task.is_some() {
            let hook = *AFTER_POP.lock();
            hook();
        }
        task
    }
}

#[cfg(fuzzing)]
static AFTER_POP: Lock<fn()> = Lock::new(|| ());

/// Lets a fuzzer's executor run other workers while one holds a task.
#[cfg(fuzzing)]
pub fn call_after_pop(hook: fn()) {
    *AFTER_POP.lock() = hook;
}

/// A size at which work is split up. It shrinks for fuzzers, whose inputs are small.
pub const fn fuzz_scaled(size: usize) -> usize {
    if cfg!(fuzzing) { size.div_ceil(512) } else { size }
}

/// Runs `worker` on at most `most` threads, without waking the pool for a single one.
pub fn on_workers(executor: &dyn Executor, most: usize, worker: &(dyn Fn() + Sync)) {
    match executor.threads().min(most) {
        0 | 1 => worker(),
        count => executor.run(count, &|| with_default_float_mode(worker)),
    }
}

/// Calls `run` on every task, in parallel.
pub fn for_each<I: Iterator + Send>(
    executor: &dyn Executor,
    tasks: I,
    run: impl Fn(I::Item) + Sync,
) {
    let most = tasks.size_hint().1.unwrap_or(usize::MAX);
    let queue = Queue::new(tasks.fuse());
    on_workers(executor, most, &|| {
        while let Some(task) = queue.pop() {
            run(task);
        }
    });
}

/// As [`for_each`], until a task fails or the work is cancelled.
pub fn try_each<I: Iterator + Send, E: Send + From<Error>>(
    executor: &dyn Executor,
    tasks: I,
    run: impl Fn(I::Item) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let most = tasks.size_hint().1.unwrap_or(usize::MAX);
    let (queue, outcome) =
        (Queue::new(Some(tasks.fuse()).into_iter().flatten()), Lock::new(Ok(())));
    on_workers(executor, most, &|| {
        while let Some(task) = queue.pop() {
            if let error @ Err(_) =
                check_cancelled(executor).map_err(E::from).and_then(|()| run(task))
            {
                *outcome.lock() = error;
                *queue.0.lock() = None.into_iter().flatten();
            }
        }
    });
    outcome.into_inner()
}

/// As [`for_each`], until the work is cancelled.
pub fn until_cancelled<I: Iterator + Send>(
    executor: &dyn Executor,
    tasks: I,
    run: impl Fn(I::Item) + Sync,
) -> Result<(), Error> {
    try_each(executor, tasks, |task| {
        run(task);
        Ok(())
    })
}
