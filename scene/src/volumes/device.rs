//! Sampling regions on the GPU, which keeps a copy of each surface that it has been given.

use alloc::vec::Vec;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use pliant_ldi::View;
use pliant_ldi_gpu::{Generator, Gpu, Job, Mesh};

use super::{Backend, Found, Sampling, Task};
use crate::id::Bodies;
use crate::queries::Engine;
use crate::{BodyId, Cause};

/// A body's surface on the device, with the body's stamp and its number of moves at the time.
struct Copy {
    mesh: Mesh,
    stamp: usize,
    moves: u64,
}

pub(super) struct Device {
    gpu: Gpu,
    copies: HashMap<BodyId, Copy>,
    volumes: Vec<f64>,
}

/// Calls `work` with a device that has the tasks' surfaces as they are now. One that is lost is
/// given up, so that the next query opens another.
pub(super) fn with(
    slot: &mut Option<Device>,
    bodies: &Bodies,
    tasks: &[Task],
    work: impl FnOnce(&mut Device) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let device = match slot {
        Some(device) => device,
        None => slot.insert(Device::new(Gpu::new()?)),
    };
    let outcome = device.update(bodies, tasks).and_then(|()| work(device));
    slot.take_if(|_| outcome == Err(Cause::DeviceLost));
    outcome
}

pub(super) fn generator(backend: Backend) -> Option<Generator> {
    match backend {
        Backend::Software => None,
        Backend::Compute => Some(Generator::Compute),
        Backend::Ordered => Some(Generator::Ordered),
        Backend::Unordered => Some(Generator::Unordered),
    }
}

fn job<'a>(copies: &'a HashMap<BodyId, Copy>, task: &Task, view: View) -> Job<'a> {
    let mesh = |id: &BodyId| &copies[id].mesh;
    Job::new(view, task.region, mesh(&task.bodies[0]), task.surfaces().get(1).map(mesh))
}

impl Device {
    pub(super) fn new(gpu: Gpu) -> Self {
        Self { gpu, copies: HashMap::new(), volumes: Vec::new() }
    }

    fn update(&mut self, bodies: &Bodies, tasks: &[Task]) -> Result<(), Cause> {
        self.copies.retain(|&id, copy| bodies.get(id).is_ok_and(|state| state.stamp == copy.stamp));
        for &id in tasks.iter().flat_map(Task::surfaces) {
            let state = &bodies[id];
            match self.copies.entry(id) {
                Entry::Occupied(copy) if copy.get().moves == state.moves => {}
                Entry::Occupied(mut copy) => {
                    self.gpu.set_positions(&mut copy.get_mut().mesh, state.positions())?;
                    copy.get_mut().moves = state.moves;
                }
                Entry::Vacant(slot) => {
                    let mesh = self.gpu.upload(state.positions(), state.closed_triangles())?;
                    slot.insert(Copy { mesh, stamp: state.stamp, moves: state.moves });
                }
            }
        }
        Ok(())
    }

    pub(super) fn measure(
        &mut self,
        generator: Generator,
        tasks: &[Task],
        engine: &Engine,
        sampling: Sampling,
        found: &mut Found,
    ) -> Result<(), Cause> {
        let Self { gpu, copies, volumes } = self;
        let (copies, count) = (&*copies, if sampling.cube { 3 } else { 1 });
        let jobs = |task: &Task| {
            let task = *task;
            sampling.views(task.view).map(move |view| job(copies, &task, view))
        };
        if generator == Generator::Compute && !sampling.spans {
            engine.check_cancelled()?;
            volumes.resize(count * tasks.len(), 0.0);
            gpu.volumes(tasks.iter().flat_map(jobs), volumes)?;
            for (record, views) in found.volumes.iter_mut().zip(volumes.chunks(count)) {
                record.volume = views.iter().map(|volume| volume / count as f64).sum();
            }
            return Ok(());
        }
        for (task, record) in tasks.iter().zip(&mut found.volumes) {
            let start = found.spans.len();
            for job in jobs(task) {
                engine.check_cancelled()?;
                let spans = sampling.spans.then_some(&mut found.spans);
                task.take(&gpu.render(generator, job)?, count, &mut record.volume, spans);
            }
            record.spans = [start, found.spans.len()];
            engine.check_results(found.spans.len())?;
        }
        Ok(())
    }

    pub(super) fn look_up(
        &mut self,
        generator: Generator,
        task: &Task,
        points: &[[f64; 3]],
        inside: &mut [bool],
    ) -> Result<(), Cause> {
        if generator == Generator::Compute {
            return self.gpu.inside(task.view, &self.copies[&task.bodies[0]].mesh, points, inside);
        }
        let image = self.gpu.render(generator, job(&self.copies, task, task.view))?;
        inside.iter_mut().zip(points).for_each(|(inside, &point)| *inside = image.inside(point));
        Ok(())
    }
}
