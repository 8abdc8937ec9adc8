//! Running queries on Bevy's threads.

use bevy_tasks::{ComputeTaskPool, TaskPool};
use pliant::Executor;

/// The compute pool, or the calling thread alone in an app that has none.
pub(crate) struct Compute;

impl Executor for Compute {
    fn threads(&self) -> usize {
        ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num())
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            (1..count).for_each(|_| scope.spawn(async move { worker() }));
            // The work starts before any other thread has woken.
            if count > 0 {
                worker();
            }
        });
    }
}
