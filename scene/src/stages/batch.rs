//! Sharing out a batch of points or rays in tasks.

use pliant_core::internal::{Curve, Entry, Lock, fuzz_scaled, try_each};
use pliant_core::{CheckedCoordinates, MAX_PRIMITIVES};

use crate::pipeline::Pipeline;
use crate::types::fields::Answers;
use crate::types::memory::Buffer;
use crate::{Cause, Executor};

/// Rays or points per task.
pub(crate) const TASK: usize = if cfg!(fuzzing) { 4 } else { 256 };
/// From so many points on, a batch is searched along a curve.
const ORDER_FROM: usize = fuzz_scaled(512);

/// Fills a slice with the answers to the points of a task.
type Answer<'a, T> = dyn Fn(&[[f64; 3]], &mut [T]) -> Result<(), Cause> + Sync + 'a;

/// Has `answer` do `count` questions, a task at a time. It is given the number of a task's first.
pub(crate) fn in_turn<T: Copy + Default>(
    executor: &dyn Executor,
    count: usize,
    mut out: impl Answers<T>,
    answer: impl Fn(usize, &mut [T]) -> Result<(), Cause> + Sync,
) -> Result<(), Cause> {
    let tasks =
        (0..count).step_by(TASK).map(|first| (first, out.split_off(TASK.min(count - first))));
    try_each(executor, tasks, |(first, mut out)| {
        let found = &mut [T::default(); TASK][..TASK.min(count - first)];
        answer(first, found)?;
        found.iter().enumerate().for_each(|(at, found)| out.put(at, found));
        Ok(())
    })
}

/// Room to put the points of a batch in order. Neighbours share much of their work.
#[derive(Default)]
pub(crate) struct Order(Lock<Buffer<Entry>>);

impl Order {
    /// Fills `out` with the `answer` to each of `points`.
    pub(crate) fn answer<T: Copy + Default>(
        &self,
        (pipeline, executor): (&Pipeline, &dyn Executor),
        points: CheckedCoordinates<'_>,
        out: impl Answers<T>,
        answer: &Answer<'_, T>,
    ) -> Result<(), Cause> {
        let (count, mut room) = (points.count(), core::mem::take(&mut *self.0.lock()));
        // The order only saves time, so a batch that has no room for it does without.
        let outcome = if (ORDER_FROM..=MAX_PRIMITIVES).contains(&count)
            && room.renew(2 * count, Entry::default(), &pipeline.store.budget).is_ok()
        {
            let out = Lock::new(out);
            along_curve(pipeline.context.simd, executor, points, &mut room, &|some, own| {
                let found = &mut [T::default(); TASK][..some.len()];
                answer(own, found)?;
                let mut out = out.lock();
                some.iter().zip(found).for_each(|(entry, found)| out.put(entry.id as usize, found));
                Ok(())
            })
        } else {
            in_turn(executor, count, out, |first, found| {
                let own = &mut [[0.0; 3]; TASK][..found.len()];
                own.iter_mut().zip(first..).for_each(|(own, at)| *own = points.get(at));
                answer(own, found)
            })
        };
        *self.0.lock() = room;
        outcome
    }
}

/// Calls `run` with the numbers and the positions of each task's points. `room` has two entries for each.
fn along_curve(
    simd: crate::SimdLevel,
    executor: &dyn Executor,
    points: CheckedCoordinates<'_>,
    room: &mut [Entry],
    run: &(impl Fn(&[Entry], &[[f64; 3]]) -> Result<(), Cause> + Sync),
) -> Result<(), Cause> {
    let (order, spare) = room.split_at_mut(points.count());
    sort(simd, points, [order, spare], executor)?;
    try_each(executor, order.chunks(TASK), |some| {
        let own = &mut [[0.0; 3]; TASK][..some.len()];
        own.iter_mut().zip(some).for_each(|(own, entry)| *own = points.get(entry.id as usize));
        run(some, own)
    })
}

fn sort(
    simd: crate::SimdLevel,
    points: CheckedCoordinates<'_>,
    [order, spare]: [&mut [Entry]; 2],
    executor: &dyn Executor,
) -> Result<(), Cause> {
    order.iter_mut().zip(0..).for_each(|(entry, at)| entry.id = at);
    Curve { simd, centre: |at: u32| points.get(at as usize) }.sort(order, spare, executor)
}
