//! Running work on the caller's threads.

use crate::lock::Lock;
use crate::with_default_float_mode;

/// A thread pool.
///
/// Workers take their tasks from a queue of Pliant's own, so no result depends on how many of them
/// run at once, or in which order. Calls are never nested.
pub trait Executor: Sync {
    /// How many workers can run at once.
    fn threads(&self) -> usize;

    /// Calls `worker` `count` times, on any threads, and returns when all calls have.
    fn run(&self, count: usize, worker: &(dyn Fn() + Sync));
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

/// As [`for_each`], until a task fails.
pub fn try_each<I: Iterator + Send, E: Send>(
    executor: &dyn Executor,
    tasks: I,
    run: impl Fn(I::Item) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let outcome = Lock::new(Ok(()));
    for_each(executor, tasks.take_while(|_| outcome.lock().is_ok()), |task| {
        if let error @ Err(_) = run(task) {
            *outcome.lock() = error;
        }
    });
    outcome.into_inner()
}
