//! Sampling regions on the GPU, which keeps a copy of each surface that it has been given.

use pliant_ldi::View;
use pliant_ldi_gpu::{Generator, Gpu, Job, Mesh};

use super::task::Task;
use crate::pipeline::Context;
use crate::store::Store;
use crate::types::memory::{Budget, Buffer};
use crate::types::volumes::{Sampling, VolumeList};
use crate::{Backend, BodyId, Cause};

/// A body's surface on the device, with the body's serial number and when it had last moved.
struct Upload {
    mesh: Mesh,
    serial: usize,
    moved_at: u64,
}

/// A scene's GPU, once a query has opened one or the host has given one.
#[derive(Default)]
pub(crate) struct Device(Option<OpenDevice>);

pub(super) struct OpenDevice {
    gpu: Gpu,
    /// Per body.
    copies: Buffer<Option<Upload>>,
    volumes: Buffer<f64>,
}

impl Device {
    pub(crate) fn set_gpu(&mut self, gpu: Gpu) {
        self.0 = Some(OpenDevice::new(gpu));
    }

    /// Calls `work` with a device that has the tasks' surfaces as they are now. One that is lost is
    /// given up, so that the next query opens another.
    pub(super) fn with(
        &mut self,
        store: &Store,
        tasks: &[Task],
        work: impl FnOnce(&mut OpenDevice) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let device = match &mut self.0 {
            Some(device) => device,
            none => none.insert(OpenDevice::new(Gpu::new()?)),
        };
        let outcome = device.update(store, tasks).and_then(|()| work(device));
        self.0.take_if(|_| outcome == Err(Cause::DeviceLost));
        outcome
    }
}

pub(super) fn generator(backend: Backend) -> Option<Generator> {
    match backend {
        Backend::Software => None,
        Backend::Compute => Some(Generator::Compute),
        Backend::Ordered => Some(Generator::Ordered),
        Backend::Unordered => Some(Generator::Unordered),
    }
}

fn mesh(copies: &[Option<Upload>], id: BodyId) -> &Mesh {
    &copies[id.index()].as_ref().expect("the tasks' surfaces have been uploaded").mesh
}

fn job<'a>(copies: &'a [Option<Upload>], task: &Task, view: View) -> Job<'a> {
    let second = task.surfaces().get(1).map(|&id| mesh(copies, id));
    Job::new(view, task.region, mesh(copies, task.bodies[0]), second)
}

impl OpenDevice {
    fn new(gpu: Gpu) -> Self {
        Self { gpu, copies: Buffer::default(), volumes: Buffer::default() }
    }

    fn update(&mut self, store: &Store, tasks: &[Task]) -> Result<(), Cause> {
        self.copies.lengthen(store.indices(), &store.budget)?;
        for (index, copy) in self.copies.iter_mut().enumerate() {
            copy.take_if(|copy| store.at(index).is_none_or(|body| body.serial != copy.serial));
        }
        for body in tasks.iter().flat_map(Task::surfaces).map(|&id| &store[id]) {
            match &mut self.copies[body.id.index()] {
                Some(copy) if copy.moved_at == body.moved_at => {}
                Some(copy) => {
                    self.gpu.set_positions(&mut copy.mesh, store.positions(body))?;
                    copy.moved_at = body.moved_at;
                }
                none => {
                    let mesh =
                        self.gpu.upload(store.positions(body), store.closed_triangles(body))?;
                    *none = Some(Upload { mesh, serial: body.serial, moved_at: body.moved_at });
                }
            }
        }
        Ok(())
    }

    pub(super) fn measure(
        &mut self,
        generator: Generator,
        tasks: &[Task],
        (context, budget): (&Context, &Budget),
        sampling: Sampling,
        list: &mut VolumeList,
    ) -> Result<(), Cause> {
        let Self { gpu, copies, volumes } = self;
        let (copies, count) = (&*copies, if sampling.cube { 3 } else { 1 });
        let jobs = |task: &Task| {
            let task = *task;
            sampling.views(task.view).map(move |view| job(copies, &task, view))
        };
        if generator == Generator::Compute && !sampling.spans {
            context.check_cancelled()?;
            volumes.resize(count * tasks.len(), 0.0, budget)?;
            gpu.volumes(tasks.iter().flat_map(jobs), volumes)?;
            for (record, views) in list.volumes.iter_mut().zip(volumes.chunks(count)) {
                record.volume = views.iter().map(|volume| volume / count as f64).sum();
            }
            return Ok(());
        }
        for (task, record) in tasks.iter().zip(&mut *list.volumes) {
            let start = list.spans.len();
            for job in jobs(task) {
                context.check_cancelled()?;
                let spans = sampling.spans.then_some(&mut list.spans);
                task.take(
                    &gpu.render(generator, job)?,
                    count,
                    &mut record.volume,
                    spans,
                    (budget, &context.cancellable()),
                )?;
            }
            record.spans = [start, list.spans.len()];
            context.check_results(list.spans.len())?;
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
            return self.gpu.inside(task.view, mesh(&self.copies, task.bodies[0]), points, inside);
        }
        let image = self.gpu.render(generator, job(&self.copies, task, task.view))?;
        inside.iter_mut().zip(points).for_each(|(inside, &point)| *inside = image.inside(point));
        Ok(())
    }
}
