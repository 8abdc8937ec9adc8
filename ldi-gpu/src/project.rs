//! What all generators do first: describe each job to the shaders, and project its vertices.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice};
use pliant_core::Error;
use pliant_ldi::internal::LEVELS;
use wgpu::{BufferUsages as Usage, ShaderStages};

use crate::device::{Device, dispatch, storage};
use crate::job::{COARSER, Job, MAX_RESOLUTION};
use crate::mesh::Mesh;

/// Steps per pixel, as in `common.wgsl`.
const STEPS: f64 = 256.0;
/// The furthest that a vertex may lie, in steps or levels, from the view and from its own mesh's
/// origin. `f32` then places it to a 16th of a pixel.
const FURTHEST: f64 = (1 << 27) as f64;

/// One surface in one view; see `common.wgsl`. No device aligns uniforms to more than 256 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Draw {
    shift: [f32; 3],
    stride: u32,
    scale: [f32; 3],
    vertices: u32,
    axes: [u32; 3],
    triangles: u32,
    first: u32,
    surface: u32,
    width: u32,
    classes: u32,
    job: u32,
    points: u32,
    unused: [u32; 46],
}

impl Draw {
    fn new(job: &Job<'_>, surface: u32, mesh: &Mesh) -> Result<Self, Error> {
        let (axes, width, bounds) = (job.view.axes(), job.view.resolution(), job.view.bounds());
        let counts =
            [f64::from(width) * STEPS, f64::from(width) * STEPS, f64::from(LEVELS >> COARSER)];
        let scale: [f64; 3] = from_fn(|k| counts[k] / (bounds.max[axes[k]] - bounds.min[axes[k]]));
        let reach = |k: usize| {
            let (axis, own) = (axes[k], mesh.bounds());
            let ends = [own.min[axis], own.max[axis]].into_iter();
            let furthest = ends.flat_map(|x| [x - bounds.min[axis], x - mesh.origin[axis]]);
            // Depth is needed no finer than a pixel is wide.
            furthest.fold(0.0, |most, x| x.abs().max(most)) * scale[k] * counts[0] / counts[k]
        };
        if !(0..3).all(|k| reach(k) <= FURTHEST && scale[k] * mesh.unit < 1e30) {
            return Err(Error::BeyondDevicePrecision);
        }
        Ok(Self {
            shift: axes.map(|axis| ((bounds.min[axis] - mesh.origin[axis]) / mesh.unit) as f32),
            scale: scale.map(|scale| (scale * mesh.unit) as f32),
            axes: axes.map(|axis| axis as u32),
            stride: mesh.stride,
            vertices: mesh.vertices,
            triangles: mesh.triangles,
            first: job.meshes[0].map_or(0, |first| surface * first.vertices),
            surface: 2 * surface,
            width,
            classes: job.region.classes(),
            ..Self::zeroed()
        })
    }
}

pub(crate) struct Projector {
    pub draw_layout: wgpu::BindGroupLayout,
    pub mesh_layout: wgpu::BindGroupLayout,
    output_layout: wgpu::BindGroupLayout,
    kernel: wgpu::ComputePipeline,
    /// Two for each job.
    staged: Vec<Draw>,
    draws: wgpu::Buffer,
    /// The projected vertices of one job.
    pub corners: wgpu::Buffer,
    /// Not zero once a vertex or an index has been found bad.
    fault: wgpu::Buffer,
    /// Those of the draws, and of the output.
    bindings: Option<[wgpu::BindGroup; 2]>,
}

impl Projector {
    pub(crate) fn new(device: &Device) -> Self {
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let draw_layout =
            device.layout(ShaderStages::COMPUTE | ShaderStages::VERTEX_FRAGMENT, &[uniform]);
        let mesh_layout =
            device.layout(ShaderStages::COMPUTE | ShaderStages::VERTEX, &[storage(true); 2]);
        let output_layout = device.layout(ShaderStages::COMPUTE, &[storage(false); 2]);
        let layout = device.pipeline_layout(&[&draw_layout, &mesh_layout, &output_layout]);
        Self {
            kernel: device.kernel(&device.shader(include_str!("project.wgsl")), &layout, "project"),
            draw_layout,
            mesh_layout,
            output_layout,
            staged: Vec::new(),
            draws: device.buffer(0, Usage::UNIFORM | Usage::COPY_DST),
            corners: device.buffer(0, Usage::STORAGE),
            fault: device.buffer(0, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST),
            bindings: None,
        }
    }

    /// Describes the jobs to the shaders, each with so many `points` to look up.
    pub(crate) fn prepare<'a>(
        &mut self,
        device: &Device,
        jobs: impl Iterator<Item = Job<'a>>,
        points: u32,
    ) -> Result<(), Error> {
        self.staged.clear();
        let mut most = 0;
        for (number, job) in (0..).zip(jobs) {
            if job.view.resolution() > MAX_RESOLUTION {
                return Err(Error::BadResolution { max: MAX_RESOLUTION });
            }
            let mut draws = [Draw::zeroed(); 2];
            for (surface, mesh) in job.drawn() {
                draws[surface as usize] =
                    Draw { job: number, points, ..Draw::new(&job, surface, mesh)? };
            }
            self.staged.extend(draws);
            most = most.max(job.meshes.iter().flatten().map(|mesh| u64::from(mesh.vertices)).sum());
        }
        let bytes: &[u8] = cast_slice(&self.staged);
        for (buffer, size) in
            [(&mut self.draws, bytes.len().max(256) as u64), (&mut self.corners, 12 * most)]
        {
            if device.grow(buffer, size)? {
                self.bindings = None;
            }
        }
        self.bindings.get_or_insert_with(|| {
            let size = wgpu::BufferSize::new(size_of::<Draw>() as u64);
            let one = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.draws,
                offset: 0,
                size,
            });
            let output = [&self.corners, &self.fault].map(wgpu::Buffer::as_entire_binding);
            [device.bind(&self.draw_layout, [one]), device.bind(&self.output_layout, output)]
        });
        device.queue.write_buffer(&self.draws, 0, bytes);
        device.queue.write_buffer(&self.fault, 0, &[0; 4]);
        Ok(())
    }

    /// The group and the offset that describe a surface of the job with this `number`.
    pub(crate) fn draw(&self, number: u32, surface: u32) -> (Option<&wgpu::BindGroup>, [u32; 1]) {
        (
            self.bindings.as_ref().map(|[draws, _]| draws),
            [(2 * number + surface) * size_of::<Draw>() as u32],
        )
    }

    /// Binds a surface of the job with this `number`.
    pub(crate) fn select(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        number: u32,
        (surface, mesh): (u32, &Mesh),
    ) {
        let (draws, offset) = self.draw(number, surface);
        pass.set_bind_group(0, draws, &offset);
        pass.set_bind_group(1, &mesh.binding, &[]);
    }

    pub(crate) fn project(&self, pass: &mut wgpu::ComputePass<'_>, number: u32, job: &Job<'_>) {
        pass.set_pipeline(&self.kernel);
        pass.set_bind_group(2, self.bindings.as_ref().map(|[_, output]| output), &[]);
        for surface @ (_, mesh) in job.drawn() {
            self.select(pass, number, surface);
            dispatch(pass, mesh.vertices.max(mesh.triangles));
        }
    }

    /// Copies four bytes to the start of `to`, which [`check`](Self::check) then takes.
    pub(crate) fn report(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(&self.fault, 0, to, 0, 4);
    }

    pub(crate) fn check(read: &[u8]) -> Result<(), Error> {
        if read[..4] == [0; 4] { Ok(()) } else { Err(Error::DeviceRefused) }
    }
}
