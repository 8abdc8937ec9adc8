//! The generator that lists all layers in one pass, and the queries that run on the device.

use bytemuck::{cast_slice, pod_read_unaligned};
use pliant_core::Error;
use pliant_ldi::internal::{Fragment, Lengths};
use wgpu::{BufferUsages as Usage, ComputePipeline, ShaderStages};

use crate::batch::Batch;
use crate::device::{Device, dispatch, storage};
use crate::job::{COARSER, Job};
use crate::project::Projector;

/// The most layers on a ray, as in `compute.wgsl`.
const MAX_LAYERS: usize = 1024;
/// The bytes before the arrays of `Work` and of `Results`.
const HEADER: u64 = 8;
/// Where the results start in what is read back.
const RESULTS: u64 = 8;

/// What becomes of each job's lists.
#[derive(Clone, Copy)]
enum Use<'a> {
    Measure,
    /// Pixels and levels.
    LookUp(&'a [[u32; 2]]),
    Keep,
}

pub(crate) struct Compute {
    layout: wgpu::BindGroupLayout,
    small: ComputePipeline,
    count_large: ComputePipeline,
    large: ComputePipeline,
    finish_surface: ComputePipeline,
    measure: ComputePipeline,
    look_up: ComputePipeline,
    /// The size of the dispatch of `large`. It may not be bound for writing while it is in use.
    groups: (wgpu::Buffer, wgpu::BindGroup),
    work: wgpu::Buffer,
    nodes: wgpu::Buffer,
    results: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// The group that binds the buffers, and those that it was made from.
    binding: Option<(wgpu::BindGroup, [wgpu::Buffer; 4])>,
    places: Vec<[u32; 2]>,
}

fn pixels(job: &Job<'_>) -> u32 {
    job.view.resolution().pow(2)
}

fn word(bytes: &[u8], number: usize) -> u32 {
    pod_read_unaligned(&bytes[4 * number..][..4])
}

impl Compute {
    pub(crate) fn new(device: &Device, projector: &Projector) -> Self {
        let module = device.shader(include_str!("compute.wgsl"));
        let layout =
            device.layout(ShaderStages::COMPUTE, &[true, false, false, false].map(storage));
        let groups_layout = device.layout(ShaderStages::COMPUTE, &[storage(false)]);
        let all = [&projector.draw_layout, &projector.mesh_layout, &layout, &groups_layout];
        let (usual, sizing) = (device.pipeline_layout(&all[..3]), device.pipeline_layout(&all));
        let groups = device.buffer(12, Usage::STORAGE | Usage::INDIRECT);
        let groups_binding = device.bind(&groups_layout, [groups.as_entire_binding()]);
        let buffer = || device.buffer(0, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST);
        Self {
            small: device.kernel(&module, &usual, "small"),
            count_large: device.kernel(&module, &sizing, "count_large"),
            large: device.kernel(&module, &usual, "large"),
            finish_surface: device.kernel(&module, &usual, "finish_surface"),
            measure: device.kernel(&module, &usual, "measure"),
            look_up: device.kernel(&module, &usual, "look_up"),
            layout,
            groups: (groups, groups_binding),
            work: buffer(),
            nodes: buffer(),
            results: buffer(),
            readable: device.buffer(0, Usage::MAP_READ | Usage::COPY_DST),
            binding: None,
            places: Vec::new(),
        }
    }

    pub(crate) fn volumes<'a>(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        jobs: impl Iterator<Item = Job<'a>> + Clone,
        volumes: &mut [f64],
    ) -> Result<(), Error> {
        self.run(device, projector, jobs.clone(), Use::Measure, |values| {
            for ((volume, job), lengths) in
                volumes.iter_mut().zip(jobs.clone()).zip(values.chunks(16))
            {
                let lengths: [u64; 2] = pod_read_unaligned(lengths);
                *volume = Lengths(lengths.map(|length| length << COARSER)).volume(&job.view);
            }
        })
        .map(drop)
    }

    pub(crate) fn inside(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        job: Job<'_>,
        points: &[[f64; 3]],
        inside: &mut [bool],
    ) -> Result<(), Error> {
        if job.drawn().next().is_none() {
            inside.fill(false);
            return Ok(());
        }
        let mut places = std::mem::take(&mut self.places);
        places.clear();
        let located = points.iter().map(|&point| job.view.locate(point));
        places.extend(
            located.map(|place| {
                place.map_or([u32::MAX; 2], |[pixel, level]| [pixel, level >> COARSER])
            }),
        );
        let outcome =
            self.run(device, projector, [job].into_iter(), Use::LookUp(&places), |values| {
                (0..)
                    .zip(&mut *inside)
                    .for_each(|(point, inside)| *inside = word(values, 2 * point) != 0);
            });
        self.places = places;
        outcome.map(drop)
    }

    pub(crate) fn fragments(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        job: Job<'_>,
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let count = self.run(device, projector, [job].into_iter(), Use::Keep, |_| ())?;
        let (heads, nodes) = (4 * u64::from(pixels(&job)), 8 * (u64::from(count) + 1));
        device.grow(&mut self.readable, heads + nodes)?;
        let mut encoder = device.encoder();
        encoder.copy_buffer_to_buffer(&self.work, HEADER, &self.readable, 0, heads);
        encoder.copy_buffer_to_buffer(&self.nodes, 0, &self.readable, heads, nodes);
        device.submit(encoder)?;
        device.read(&self.readable, heads + nodes, |bytes| {
            let (heads, nodes) = bytes.split_at(heads as usize);
            for pixel in 0..pixels(&job) {
                let mut node = word(heads, pixel as usize) as usize;
                while (1..=count as usize).contains(&node) && fragments.len() < count as usize {
                    fragments.push([pixel, word(nodes, 2 * node)]);
                    node = word(nodes, 2 * node + 1) as usize;
                }
            }
        })
    }

    /// Runs the jobs in batches, and again if their lists outgrow the buffer. It hands the
    /// results' values to `take`, and returns the most nodes that a job has.
    fn run<'a>(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        jobs: impl Iterator<Item = Job<'a>> + Clone,
        purpose: Use<'_>,
        mut take: impl FnMut(&[u8]),
    ) -> Result<u32, Error> {
        let points = if let Use::LookUp(places) = purpose { places } else { &[] };
        let size = HEADER + (16 * jobs.clone().count() as u64).max(8 * points.len() as u64);
        device.grow(&mut self.results, size)?;
        device.grow(&mut self.readable, RESULTS + size)?;
        projector.prepare(device, jobs.clone(), points.len() as u32)?;
        for job in jobs.clone() {
            let triangles = job.drawn().map(|(_, mesh)| mesh.triangles).max().unwrap_or(0);
            device.grow(
                &mut self.work,
                HEADER + 4 * (u64::from(pixels(&job)) + u64::from(triangles)),
            )?;
            // A guess of four layers spares most queries a second run.
            device.grow(&mut self.nodes, (32 * u64::from(pixels(&job))).min(device.most))?;
        }
        loop {
            let buffers = [&projector.corners, &self.work, &self.nodes, &self.results];
            self.binding.take_if(|(_, bound)| bound.each_ref() != buffers);
            self.binding.get_or_insert_with(|| {
                (
                    device.bind(&self.layout, buffers.map(wgpu::Buffer::as_entire_binding)),
                    buffers.map(Clone::clone),
                )
            });
            let mut encoder = device.encoder();
            // Writes to the queue take effect before the commands of the same submission.
            device.queue.write_buffer(&self.results, HEADER, cast_slice(points));
            encoder.clear_buffer(&self.results, 0, (!points.is_empty()).then_some(HEADER));
            let (mut batch, mut running) = (Batch::default(), None);
            for (number, job) in (0..).zip(jobs.clone()) {
                if job.drawn().next().is_none() {
                    continue;
                }
                batch = Batch { passes: batch.passes + 1, work: batch.work + job.work() };
                if !batch.fits() {
                    device.submit(std::mem::replace(&mut encoder, device.encoder()))?;
                    // The device works on one batch while the next is encoded, and no more pile up.
                    if let Some(earlier) = running.replace(device.fence()) {
                        device.wait(&earlier)?;
                    }
                    batch = Batch { passes: 1, work: job.work() };
                }
                self.encode(&mut encoder, projector, number, &job, purpose);
            }
            projector.report(&mut encoder, &self.readable);
            encoder.copy_buffer_to_buffer(&self.results, 0, &self.readable, RESULTS, size);
            device.submit(encoder)?;
            let room = self.nodes.size() / 8;
            let count = device.read(&self.readable, RESULTS + size, |bytes| {
                Projector::check(bytes)?;
                let results = &bytes[RESULTS as usize..];
                if word(results, 1) != 0 {
                    return Err(Error::TooManyLayers { max: MAX_LAYERS });
                }
                if u64::from(word(results, 0)) < room {
                    take(&results[HEADER as usize..]);
                }
                Ok(word(results, 0))
            })??;
            if !device.grow(&mut self.nodes, 8 * (u64::from(count) + 1))? {
                return Ok(count);
            }
        }
    }

    fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        projector: &Projector,
        number: u32,
        job: &Job<'_>,
        purpose: Use<'_>,
    ) {
        encoder.clear_buffer(&self.work, 0, Some(HEADER + 4 * u64::from(pixels(job))));
        let pass = &mut encoder.begin_compute_pass(&Default::default());
        projector.project(pass, number, job);
        pass.set_bind_group(2, self.binding.as_ref().map(|binding| &binding.0), &[]);
        for surface @ (_, mesh) in job.drawn() {
            projector.select(pass, number, surface);
            pass.set_pipeline(&self.small);
            dispatch(pass, mesh.triangles);
            pass.set_pipeline(&self.count_large);
            pass.set_bind_group(3, &self.groups.1, &[]);
            dispatch(pass, 1);
            pass.set_pipeline(&self.large);
            pass.dispatch_workgroups_indirect(&self.groups.0, 0);
            pass.set_pipeline(&self.finish_surface);
            dispatch(pass, 1);
        }
        let (kernel, count) = match purpose {
            Use::Measure => (&self.measure, pixels(job)),
            Use::LookUp(places) => (&self.look_up, places.len() as u32),
            Use::Keep => return,
        };
        pass.set_pipeline(kernel);
        dispatch(pass, count);
    }
}
