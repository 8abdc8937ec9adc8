//! Sampling regions on the scene's threads.

use pliant_core::internal::{Cancellable, Lock, Queue, on_workers, until_cancelled};
use pliant_core::{Block, Primitives};
use pliant_ldi::{Image, View};

use super::task::Task;
use crate::pipeline::Context;
use crate::store::Store;
use crate::types::memory::{Budget, Buffer};
use crate::types::volumes::{Sampling, VolumeList};
use crate::{Cause, Executor, Span};

/// Points per task.
const POINTS: usize = 4096;

#[derive(Default)]
struct Worker {
    memory: Buffer<Block>,
    spans: Buffer<Span>,
    /// The most spans that it has held.
    most_spans: usize,
}

impl Worker {
    fn render(
        memory: &mut Buffer<Block>,
        task: &Task,
        view: View,
        store: &Store,
        executor: &dyn Executor,
        mut take: impl FnMut(&Image<'_>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let surface =
            |id| Primitives::new(store.positions(&store[id]), store.closed_triangles(&store[id]));
        let surfaces =
            &[surface(task.bodies[0])?, surface(task.bodies[1])?][..task.surfaces().len()];
        // Running out of room means drawing twice, so even the first image has some.
        let room = Image::memory_size(&view, surfaces, 4);
        memory.lend(room, Block::ZERO, &store.budget, |memory| {
            take(&Image::render(view, surfaces, memory, executor)?)
        })
    }
}

#[derive(Default)]
pub(super) struct Workers(Buffer<Worker>);

impl Workers {
    fn at_least(&mut self, count: usize, budget: &Budget) -> Result<&mut [Worker], Cause> {
        self.0.lengthen(count, budget)?;
        Ok(&mut self.0[..count])
    }

    pub(super) fn measure(
        &mut self,
        tasks: &[Task],
        store: &Store,
        context: &Context,
        sampling: Sampling,
        list: &mut VolumeList,
    ) -> Result<(), Cause> {
        // A few regions take all threads in turn; many get one each.
        let threads = context.executor.threads().max(1);
        let all = &context.cancellable();
        let (count, inner) =
            if tasks.len() < 2 * threads { (1, all) } else { (threads, &Cancellable::serial(all)) };
        let workers = Queue::new(self.at_least(count, &store.budget)?.iter_mut());
        let jobs = Queue::new(tasks.iter().zip(&mut *list.volumes));
        let (all_spans, outcome) = (Lock::new(&mut list.spans), Lock::new(Ok(())));
        let work = || -> Result<(), Cause> {
            let Some(Worker { memory, spans, most_spans }) = workers.pop() else { return Ok(()) };
            while let Some((task, record)) = jobs.pop() {
                spans.clear();
                let views = sampling.views(task.view);
                for view in views.clone().filter(|view| !view.is_empty()) {
                    context.check_cancelled().and(*outcome.lock())?;
                    Worker::render(memory, task, view, store, inner, |image| {
                        task.take(
                            image,
                            views.len(),
                            &mut record.volume,
                            sampling.spans.then_some(spans),
                            (&store.budget, inner),
                        )
                    })?;
                }
                *most_spans = spans.len().max(*most_spans);
                let mut all = all_spans.lock();
                record.spans = [all.len(), all.len() + spans.len()];
                context.check_results(record.spans[1])?;
                all.extend(spans.iter().copied(), &store.budget)?;
            }
            Ok(())
        };
        on_workers(&*context.executor, count, &|| {
            let own = work();
            let mut outcome = outcome.lock();
            *outcome = outcome.and(own);
        });
        outcome.into_inner()?;
        self.level(count, &store.budget)
    }

    /// Gives each worker the room of any other, as the next frame may share out its tasks differently.
    fn level(&mut self, count: usize, budget: &Budget) -> Result<(), Cause> {
        let workers = &mut self.0[..count];
        let blocks = workers.iter().map(|worker| worker.memory.len()).max().unwrap_or(0);
        let spans = workers.iter().map(|worker| worker.most_spans).max().unwrap_or(0);
        for worker in workers {
            worker.memory.resize(blocks, Block::ZERO, budget)?;
            worker.spans.reserve(spans, budget)?;
        }
        Ok(())
    }

    /// Adds a vote for each point that the task's view holds.
    pub(super) fn look_up(
        &mut self,
        task: &Task,
        store: &Store,
        context: &Context,
        points: &[[f64; 3]],
        votes: &mut [u8],
    ) -> Result<(), Cause> {
        let (memory, executor) =
            (&mut self.at_least(1, &store.budget)?[0].memory, &context.cancellable());
        Worker::render(memory, task, task.view, store, executor, |image| {
            until_cancelled(
                executor,
                votes.chunks_mut(POINTS).zip(points.chunks(POINTS)),
                |(votes, points)| {
                    votes
                        .iter_mut()
                        .zip(points)
                        .for_each(|(votes, &point)| *votes += u8::from(image.inside(point)));
                },
            )
        })
    }
}
