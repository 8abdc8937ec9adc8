//! Listing the regions of a query, and handing them to a backend.

use pliant_core::Aabb;
use pliant_ldi::View;

use super::Device;
#[cfg(feature = "gpu")]
use super::device::generator;
use super::software::Workers;
use super::task::Task;
use crate::pipeline::{Pipeline, Request};
use crate::types::memory::Buffer;
use crate::types::primitive::{Inflation, PrimitiveKind};
use crate::types::results::Pool;
use crate::types::volumes::{Sampling, VolumeList};
use crate::{BodyId, Cause, Error, Region, Volume, VolumeOptions, Volumes};

#[derive(Default)]
pub(crate) struct VolumeStage {
    sampler: Sampler,
    lists: Pool<VolumeList>,
}

/// The regions of one query, and the memory for sampling them.
#[derive(Default)]
struct Sampler {
    tasks: Buffer<Task>,
    /// Per body: when it last moved, and the least box around its surface then.
    bounds: Buffer<Option<(u64, Aabb)>>,
    /// Per point: how many views hold it.
    votes: Buffer<u8>,
    workers: Workers,
}

impl VolumeStage {
    pub(crate) fn overlaps(
        &mut self,
        pipeline: &mut Pipeline,
        device: &mut Device,
        options: VolumeOptions<'_>,
    ) -> Result<Volumes, Error> {
        let (VolumeOptions { scope, skip_open, sampling }, sampler) = (options, &mut self.sampler);
        pipeline.plan(&Request { body_by_body: true, ..Request::new(scope) })?;
        sampler.tasks.clear();
        let mut next = 0;
        while let Some(pair) = pipeline.body_pair(next) {
            next += 1;
            let Pipeline { store, context, .. } = pipeline;
            if pair
                .iter()
                .any(|&body| store.topology(&store[body]).ids(PrimitiveKind::Triangles) == 0)
            {
                continue;
            }
            // A placed body's box is loose until its positions are known.
            pair.iter().try_for_each(|&body| store.require_positions(body, &*context.executor))?;
            let [a, b] = pair.map(|body| &store[body]);
            if a.bounds(Inflation::default()).overlaps(&b.bounds(Inflation::default())) {
                let (ids, region) = (
                    [a.id, b.id],
                    if a.id == b.id { Region::SelfOverlap } else { Region::Intersection },
                );
                match sampler.add(pipeline, region, ids, sampling) {
                    Err(error)
                        if skip_open && matches!(error.cause(), Cause::OpenSurface { .. }) => {}
                    outcome => outcome?,
                }
            }
        }
        let list = self.lists.fill(|list| {
            sampler.measure(pipeline, device, sampling, list)?;
            list.volumes.retain(|own| own.volume > 0.0);
            list.volumes.sort_unstable_by_key(|own| (own.body_a, own.body_b));
            pipeline.context.check_results(list.volumes.len())
        });
        Ok(Volumes(list?))
    }

    pub(crate) fn region(
        &mut self,
        pipeline: &mut Pipeline,
        device: &mut Device,
        region: Region,
        ids: [BodyId; 2],
        sampling: Sampling,
    ) -> Result<Volumes, Error> {
        self.sampler.tasks.clear();
        self.sampler.add(pipeline, region, ids, sampling)?;
        Ok(Volumes(self.lists.fill(|list| self.sampler.measure(pipeline, device, sampling, list))?))
    }

    /// Writes whether each point is in the closed surface of `body`.
    #[cfg_attr(not(feature = "gpu"), allow(unused_variables))]
    pub(crate) fn inside(
        &mut self,
        pipeline: &mut Pipeline,
        device: &mut Device,
        body: BodyId,
        sampling: Sampling,
        points: &[[f64; 3]],
        inside: &mut [bool],
    ) -> Result<(), Error> {
        self.sampler.tasks.clear();
        self.sampler.add(pipeline, Region::Inside, [body; 2], sampling)?;
        let (Sampler { tasks, votes, workers, .. }, Pipeline { store, context, .. }) =
            (&mut self.sampler, &*pipeline);
        votes.clear();
        votes.lengthen(points.len(), &store.budget)?;
        let views = sampling.views(tasks[0].view);
        let majority = views.len() as u8 / 2;
        for view in views {
            let task = Task { view, ..tasks[0] };
            context.check_cancelled()?;
            #[cfg(feature = "gpu")]
            if let Some(generator) = generator(sampling.backend) {
                device.with(store, &[task], |gpu| gpu.look_up(generator, &task, points, inside))?;
                votes
                    .iter_mut()
                    .zip(&*inside)
                    .for_each(|(votes, &inside)| *votes += u8::from(inside));
                continue;
            }
            workers.look_up(&task, store, context, points, votes)?;
        }
        inside.iter_mut().zip(&**votes).for_each(|(inside, &votes)| *inside = votes > majority);
        Ok(())
    }
}

impl Sampler {
    /// Adds a region of bodies that have to be closed.
    fn add(
        &mut self,
        pipeline: &mut Pipeline,
        region: Region,
        ids: [BodyId; 2],
        sampling: Sampling,
    ) -> Result<(), Error> {
        let (Pipeline { store, context, .. }, mut bounds) = (pipeline, [Aabb::EMPTY; 2]);
        self.bounds.lengthen(store.indices(), &store.budget)?;
        for (bounds, id) in bounds.iter_mut().zip(ids) {
            store.check_closed(id.index() as u32)?;
            store.require_positions(id.index() as u32, &*context.executor)?;
            let (body, known) = (&store[id], &mut self.bounds[id.index()]);
            known.take_if(|(moved_at, _)| *moved_at != body.moved_at);
            // Unused vertices have no part in it.
            (_, *bounds) = *known.get_or_insert_with(|| {
                let (positions, used) = (
                    store.positions(body),
                    store.topology(body).elements(PrimitiveKind::SurfaceVertices),
                );
                let boxes = used
                    .indices()
                    .iter()
                    .map(|&vertex| Aabb::point(positions.points()[vertex as usize]));
                let all_used = used.count() == body.vertices;
                (
                    body.moved_at,
                    if all_used {
                        positions.bounds()
                    } else {
                        boxes.fold(Aabb::EMPTY, Aabb::union)
                    },
                )
            });
        }
        let view = View::new(region.bounds(bounds[0], bounds[1]), sampling.resolution)?;
        Ok(self.tasks.push(Task { bodies: ids, region, view }, &store.budget)?)
    }

    /// Fills `list` with a record per region.
    #[cfg_attr(not(feature = "gpu"), allow(unused_variables))]
    fn measure(
        &mut self,
        pipeline: &Pipeline,
        device: &mut Device,
        sampling: Sampling,
        list: &mut VolumeList,
    ) -> Result<(), Cause> {
        let Pipeline { store, context, .. } = pipeline;
        let record = |&Task { bodies: [body_a, body_b], .. }| Volume {
            body_a,
            body_b,
            volume: 0.0,
            spans: [0; 2],
        };
        list.spans.clear();
        list.volumes.assign(self.tasks.iter().map(record), &store.budget)?;
        #[cfg(feature = "gpu")]
        if let Some(generator) = generator(sampling.backend) {
            return device.with(store, &self.tasks, |gpu| {
                gpu.measure(generator, &self.tasks, (context, &store.budget), sampling, list)
            });
        }
        self.workers.measure(&self.tasks, store, context, sampling, list)
    }
}
