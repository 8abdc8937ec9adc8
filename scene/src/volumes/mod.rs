//! Sampling regions of bodies with layered depth images, in software or on the GPU.

mod closed;
#[cfg(feature = "gpu")]
mod device;
mod software;

use alloc::vec::Vec;

pub(crate) use closed::Closed;
use pliant_core::Aabb;
use pliant_ldi::{Image, View};

use crate::id::Bodies;
use crate::queries::Engine;
use crate::{BodyId, Cause, Error, Region, Span, Volume};

/// What samples a volume.
///
/// All but the first need the feature `gpu` and an adapter. A query that lacks either fails with
/// [`Cause::NoAdapter`], and never runs on the processor instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Backend {
    /// The processor.
    #[default]
    Software,
    /// A compute shader, which takes up to 1,024 layers on a ray.
    Compute,
    /// Depth peeling, which takes up to 254 layers of equal depth.
    Ordered,
    /// A stencil that counts the layers, up to 254 on a ray.
    Unordered,
}

/// How regions are sampled.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sampling {
    pub resolution: u32,
    pub cube: bool,
    pub spans: bool,
    pub backend: Backend,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { resolution: 64, cube: false, spans: false, backend: Backend::Software }
    }
}

impl Sampling {
    fn views(self, view: View) -> impl ExactSizeIterator<Item = View> + Clone {
        if self.cube { view.cube().into_iter().take(3) } else { [view; 3].into_iter().take(1) }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Found {
    pub volumes: Vec<Volume>,
    pub spans: Vec<Span>,
}

/// One region to sample.
#[derive(Clone, Copy)]
struct Task {
    bodies: [BodyId; 2],
    region: Region,
    view: View,
}

impl Task {
    /// The bodies that the region depends on.
    fn surfaces(&self) -> &[BodyId] {
        let single = matches!(self.region, Region::Inside | Region::SelfOverlap);
        &self.bodies[..if single { 1 } else { 2 }]
    }

    /// Adds the share of one of `count` images to `volume`, and its spans to `spans`, if there are any.
    fn take(
        &self,
        image: &Image<'_>,
        count: usize,
        volume: &mut f64,
        spans: Option<&mut Vec<Span>>,
    ) {
        *volume += image.volume(self.region) / count as f64;
        spans.into_iter().for_each(|spans| spans.extend(image.spans(self.region)));
    }
}

/// The regions of one query, and the memory for sampling them.
#[derive(Default)]
pub(crate) struct Sampler {
    tasks: Vec<Task>,
    /// Per point: how many views hold it.
    votes: Vec<u8>,
    workers: software::Workers,
    #[cfg(feature = "gpu")]
    device: Option<device::Device>,
}

impl Sampler {
    pub(crate) fn clear(&mut self) {
        self.tasks.clear();
    }

    /// Adds a region of bodies that have to be closed.
    pub(crate) fn add(
        &mut self,
        bodies: &mut Bodies,
        region: Region,
        ids: [BodyId; 2],
        sampling: Sampling,
    ) -> Result<(), Error> {
        let mut bounds = [Aabb::EMPTY; 2];
        for (bounds, id) in bounds.iter_mut().zip(ids) {
            let state = bodies.get_mut(id)?;
            state.check_closed().map_err(Error::of(id))?;
            *bounds = state.surface_bounds();
        }
        let view = View::new(region.bounds(bounds[0], bounds[1]), sampling.resolution)?;
        self.tasks.push(Task { bodies: ids, region, view });
        Ok(())
    }

    /// Fills `found` with a record per region.
    pub(crate) fn measure(
        &mut self,
        bodies: &Bodies,
        engine: &Engine,
        sampling: Sampling,
        found: &mut Found,
    ) -> Result<(), Error> {
        found.spans.clear();
        found.volumes.clear();
        found.volumes.extend(self.tasks.iter().map(
            |&Task { bodies: [body_a, body_b], .. }| Volume {
                body_a,
                body_b,
                volume: 0.0,
                spans: [0; 2],
            },
        ));
        let mut measure = || {
            #[cfg(feature = "gpu")]
            if let Some(generator) = device::generator(sampling.backend) {
                return device::with(&mut self.device, bodies, &self.tasks, |device| {
                    device.measure(generator, &self.tasks, engine, sampling, found)
                });
            }
            self.workers.measure(&self.tasks, bodies, engine, sampling, found)
        };
        Ok(measure().map_err(|cause| engine.stopped_by(cause))?)
    }

    /// Writes whether each point is in the one region that has been added.
    pub(crate) fn look_up(
        &mut self,
        bodies: &Bodies,
        engine: &Engine,
        sampling: Sampling,
        points: &[[f64; 3]],
        inside: &mut [bool],
    ) -> Result<(), Cause> {
        self.votes.clear();
        self.votes.resize(points.len(), 0);
        let whole = self.tasks[0];
        let views = sampling.views(whole.view);
        let majority = views.len() as u8 / 2;
        for view in views {
            let task = Task { view, ..whole };
            engine.check_cancelled().map_err(|cause| engine.stopped_by(cause))?;
            #[cfg(feature = "gpu")]
            if let Some(generator) = device::generator(sampling.backend) {
                device::with(&mut self.device, bodies, &[task], |device| {
                    device.look_up(generator, &task, points, inside)
                })?;
                self.votes
                    .iter_mut()
                    .zip(&*inside)
                    .for_each(|(votes, &inside)| *votes += u8::from(inside));
                continue;
            }
            self.workers.look_up(&task, bodies, engine, points, &mut self.votes)?;
        }
        inside.iter_mut().zip(&self.votes).for_each(|(inside, &votes)| *inside = votes > majority);
        Ok(())
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn set_gpu(&mut self, gpu: crate::Gpu) {
        self.device = Some(device::Device::new(gpu));
    }
}
