//! Sampling regions on the scene's threads.

use alloc::vec::Vec;

use pliant_core::internal::{Lock, Queue, for_each, on_workers};
use pliant_core::{Block, Primitives};
use pliant_ldi::{Image, View};

use super::{Found, Sampling, Task};
use crate::id::Bodies;
use crate::queries::Engine;
use crate::{Cause, Executor, Serial, Span};

/// Points per task.
const POINTS: usize = 4096;

#[derive(Default)]
struct Worker {
    memory: Vec<Block>,
    spans: Vec<Span>,
}

impl Worker {
    fn render<T>(
        memory: &mut Vec<Block>,
        task: &Task,
        view: View,
        bodies: &Bodies,
        executor: &dyn Executor,
        take: impl FnOnce(&Image<'_>) -> T,
    ) -> Result<T, Cause> {
        let mut surfaces = [Primitives::EMPTY; 2];
        for (surface, &id) in surfaces.iter_mut().zip(task.surfaces()) {
            *surface = Primitives::new(bodies[id].positions(), bodies[id].closed_triangles())?;
        }
        // Running out of room means drawing twice, so even the first image has some.
        let surfaces = &surfaces[..task.surfaces().len()];
        let mut needed = Image::memory_size(&view, surfaces, 4);
        loop {
            memory.resize(memory.len().max(needed), Block::ZERO);
            match Image::render(view, surfaces, memory, executor) {
                Err(Cause::ScratchFull { needed: more }) => needed = more + more / 4,
                outcome => return outcome.map(|image| take(&image)),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Workers(Vec<Worker>);

impl Workers {
    fn at_least(&mut self, count: usize) -> &mut [Worker] {
        self.0.resize_with(self.0.len().max(count), Worker::default);
        &mut self.0[..count]
    }

    pub(super) fn measure(
        &mut self,
        tasks: &[Task],
        bodies: &Bodies,
        engine: &Engine,
        sampling: Sampling,
        found: &mut Found,
    ) -> Result<(), Cause> {
        // A few regions take all threads in turn; many get one each.
        let threads = engine.executor.threads().max(1);
        let (count, inner): (usize, &dyn Executor) =
            if tasks.len() < 2 * threads { (1, &*engine.executor) } else { (threads, &Serial) };
        let workers = Queue::new(self.at_least(count).iter_mut());
        let jobs = Queue::new(tasks.iter().zip(&mut found.volumes));
        let (all_spans, outcome) = (Lock::new(&mut found.spans), Lock::new(Ok(())));
        let work = || -> Result<(), Cause> {
            let Some(Worker { memory, spans }) = workers.pop() else { return Ok(()) };
            while let Some((task, record)) = jobs.pop() {
                spans.clear();
                let views = sampling.views(task.view);
                for view in views.clone().filter(|view| !view.is_empty()) {
                    engine.check_cancelled().and(*outcome.lock())?;
                    Worker::render(memory, task, view, bodies, inner, |image| {
                        task.take(
                            image,
                            views.len(),
                            &mut record.volume,
                            sampling.spans.then_some(spans),
                        );
                    })?;
                }
                let mut all = all_spans.lock();
                record.spans = [all.len(), all.len() + spans.len()];
                engine.check_results(record.spans[1])?;
                all.extend_from_slice(spans);
            }
            Ok(())
        };
        on_workers(&*engine.executor, count, &|| {
            let own = work();
            let mut outcome = outcome.lock();
            *outcome = outcome.and(own);
        });
        self.level(count);
        outcome.into_inner()
    }

    /// Gives each worker the room of any other, as the next frame may share out its tasks differently.
    fn level(&mut self, count: usize) {
        let workers = &mut self.0[..count];
        let blocks = workers.iter().map(|worker| worker.memory.len()).max().unwrap_or(0);
        let spans = workers.iter().map(|worker| worker.spans.capacity()).max().unwrap_or(0);
        for worker in workers {
            worker.memory.resize(blocks, Block::ZERO);
            worker.spans.clear();
            worker.spans.reserve_exact(spans);
        }
    }

    /// Adds a vote for each point that the task's view holds.
    pub(super) fn look_up(
        &mut self,
        task: &Task,
        bodies: &Bodies,
        engine: &Engine,
        points: &[[f64; 3]],
        votes: &mut [u8],
    ) -> Result<(), Cause> {
        let (memory, executor) = (&mut self.at_least(1)[0].memory, &*engine.executor);
        Worker::render(memory, task, task.view, bodies, executor, |image| {
            for_each(
                executor,
                votes.chunks_mut(POINTS).zip(points.chunks(POINTS)),
                |(votes, points)| {
                    votes
                        .iter_mut()
                        .zip(points)
                        .for_each(|(votes, &point)| *votes += u8::from(image.inside(point)));
                },
            );
        })
    }
}
