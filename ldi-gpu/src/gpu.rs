//! The queries, and the device and buffers that they run on.

use pliant_core::internal::check_count;
use pliant_core::{Block, Error};
use pliant_ldi::internal::{Fragment, assemble, assembled_size};
use pliant_ldi::{Image, Region, View};

use crate::compute::Compute;
use crate::device::Device;
use crate::job::{COARSER, Job};
use crate::layers::Layers;
use crate::mesh::Mesh;
use crate::project::Projector;

/// Spans up to so many of the shaders' levels are rounding errors, as in `common.wgsl`.
const GRAIN: u32 = 2;

/// A way to find the layers of an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Generator {
    /// A compute shader lists all layers at once. It takes up to 1,024 on a ray.
    #[default]
    Compute,
    /// Depth peeling: two passes and a wait per layer. It takes up to 254 of equal depth.
    Ordered,
    /// A stencil counts the layers, and a pass picks each. It takes up to 254 on a ray.
    Unordered,
}

/// A device, its pipelines, and buffers that grow as needed and are then reused.
///
/// Every query waits for its answer. It can fail with [`Error::DeviceLost`],
/// [`Error::DeviceMemory`], [`Error::TooManyLayers`], [`Error::BadResolution`],
/// [`Error::BeyondDevicePrecision`] or [`Error::DeviceRefused`], and then gives no answer at all.
/// A lost device stays lost: open another, and upload the meshes again. After any other error it
/// can go on.
pub struct Gpu {
    pub(crate) device: Device,
    pub(crate) projector: Projector,
    compute: Compute,
    /// Made when first needed.
    layers: Option<Layers>,
    fragments: Vec<Fragment>,
    memory: Vec<Block>,
}

impl Gpu {
    /// Opens the best adapter, with its own limits on the size of buffers. The variables `WGPU_BACKEND`
    /// and `WGPU_POWER_PREF` guide the choice.
    ///
    /// # Errors
    /// [`Error::NoAdapter`]; [`Error::DeviceLost`] if there is one but it does not start;
    /// [`Error::DeviceRefused`] if it cannot run the shaders, which take 4 bind groups and 7 storage
    /// buffers; [`Error::DeviceMemory`].
    pub fn new() -> Result<Self, Error> {
        Self::on(Device::open()?)
    }

    /// Works on the caller's device, for which WebGPU's default limits are enough.
    ///
    /// # Errors
    /// [`Error::DeviceRefused`] if it cannot run the shaders.
    #[cfg(feature = "unstable-wgpu")]
    pub fn with_device(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, Error> {
        Self::on(Device::new(device, queue))
    }

    fn on(device: Device) -> Result<Self, Error> {
        let (projector, compute) = device.checked(|| {
            let projector = Projector::new(&device);
            let compute = Compute::new(&device, &projector);
            Ok((projector, compute))
        })?;
        Ok(Self {
            device,
            projector,
            compute,
            layers: None,
            fragments: Vec::new(),
            memory: Vec::new(),
        })
    }

    /// The name of its adapter.
    pub fn name(&self) -> String {
        self.device.device.adapter_info().name
    }

    /// The device and its queue.
    #[cfg(feature = "unstable-wgpu")]
    pub fn device(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.device.device, &self.device.queue)
    }

    /// Writes the volume of each job's region, with the compute generator. Any number of jobs may be
    /// given: they are submitted in batches, and read back together.
    ///
    /// # Errors
    /// See [`Gpu`]; [`Error::WrongCount`] unless there are as many `volumes` as jobs.
    pub fn volumes<'a>(
        &mut self,
        jobs: impl IntoIterator<Item = Job<'a>, IntoIter: Clone>,
        volumes: &mut [f64],
    ) -> Result<(), Error> {
        let Self { device, projector, compute, .. } = self;
        let jobs = jobs.into_iter();
        check_count(jobs.clone().count(), volumes.len())?;
        device.checked(|| compute.volumes(device, projector, jobs, volumes))
    }

    /// Writes whether each point is in `view` and inside `mesh`, as [`Image::inside`] does.
    ///
    /// # Errors
    /// See [`Gpu`]; [`Error::WrongCount`] unless the slices are equally long.
    pub fn inside(
        &mut self,
        view: View,
        mesh: &Mesh,
        points: &[[f64; 3]],
        inside: &mut [bool],
    ) -> Result<(), Error> {
        let Self { device, projector, compute, .. } = self;
        check_count(points.len(), inside.len())?;
        let job = Job::new(view, Region::Inside, mesh, None);
        device.checked(|| compute.inside(device, projector, job, points, inside))
    }

    /// Renders the job's surfaces and reads the image back, for its spans or for several queries.
    ///
    /// # Errors
    /// See [`Gpu`].
    pub fn render(&mut self, generator: Generator, job: Job<'_>) -> Result<Image<'_>, Error> {
        let Self { device, projector, compute, layers, fragments, memory } = self;
        fragments.clear();
        if generator != Generator::Compute && layers.is_none() {
            *layers = Some(device.checked(|| Ok(Layers::new(device, projector)))?);
        }
        device.checked(|| match (generator, layers) {
            _ if job.drawn().next().is_none() => Ok(()),
            (Generator::Ordered, Some(layers)) => layers.peel(device, projector, job, fragments),
            (Generator::Unordered, Some(layers)) => layers.count(device, projector, job, fragments),
            _ => compute.fragments(device, projector, job, fragments),
        })?;
        for [_, layer] in &mut *fragments {
            *layer = *layer >> 2 << (2 + COARSER) | *layer & 3;
        }
        memory.resize(memory.len().max(assembled_size(&job.view, fragments.len())), Block::ZERO);
        assemble(job.view, fragments, GRAIN << COARSER, memory, &pliant_core::Serial)
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gpu").field("device", &self.device.device).finish_non_exhaustive()
    }
}
