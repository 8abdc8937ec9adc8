//! Opening a device, turning its faults into errors, and buffers that grow.

use pliant_core::Error;
use wgpu::{BindingType, BufferBindingType, BufferUsages as Usage, ErrorFilter, ShaderStages};

/// Invocations per workgroup, as in the shaders.
const GROUP: u32 = 64;
/// Workgroups per row of a dispatch, as in `common.wgsl`. A device need take no more than 65,535.
const ROW: u32 = 4096;

pub(crate) struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The size of the largest buffer that a shader can be given, in bytes.
    pub most: u64,
}

impl Device {
    pub(crate) fn open() -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter =
            pollster::block_on(instance.request_adapter(&options)).map_err(|_| Error::NoAdapter)?;
        let wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, .. } =
            adapter.limits();
        let required_limits =
            wgpu::Limits { max_buffer_size, max_storage_buffer_binding_size, ..Default::default() };
        let wanted =
            wgpu::DeviceDescriptor { label: Some("pliant"), required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|_| Error::NoAdapter)?;
        Ok(Self::new(device, queue))
    }

    pub(crate) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let limits = device.limits();
        // The shaders count in 32 bits.
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(1 << 31);
        Self { device, queue, most: most / 16 * 16 }
    }

    /// Runs `work`, and reports what wgpu would otherwise panic on.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let scopes = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let mut outcome = work();
        // Scopes close in reverse. Running out of memory makes later calls invalid, so it comes first.
        let faults: [_; 3] = {
            let [internal, validation, memory] = scopes;
            [memory, validation, internal].map(|scope| pollster::block_on(scope.pop()))
        };
        match faults.into_iter().flatten().next() {
            Some(wgpu::Error::OutOfMemory { .. }) => {
                outcome = Err(Error::DeviceMemory { max: None })
            }
            Some(_) if self.responds() => outcome = Err(Error::DeviceRefused),
            Some(_) => outcome = Err(Error::DeviceLost),
            None => {}
        }
        outcome
    }

    /// Whether a buffer can still be read. The caller may own the callback for a lost device.
    fn responds(&self) -> bool {
        let scope = self.device.push_error_scope(ErrorFilter::Validation);
        let read = self.read(&self.buffer(16, Usage::MAP_READ), 16, |_| ());
        pollster::block_on(scope.pop()).is_none() && read.is_ok()
    }

    pub(crate) fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        let size = size.max(16).next_multiple_of(16);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn check_size(&self, size: u64) -> Result<(), Error> {
        if size <= self.most { Ok(()) } else { Err(Error::DeviceMemory { max: Some(self.most) }) }
    }

    /// Makes `buffer` at least `size` bytes long, and returns whether that took a new one.
    pub(crate) fn grow(&self, buffer: &mut wgpu::Buffer, size: u64) -> Result<bool, Error> {
        self.check_size(size)?;
        let short = buffer.size() < size;
        if short {
            *buffer = self.buffer((size + size / 4).min(self.most), buffer.usage());
        }
        Ok(short)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Waits for all that was submitted, and calls `take` with the first `size` bytes of `buffer`.
    pub(crate) fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        size: u64,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let (range, (sender, receiver)) = (..size.next_multiple_of(8), std::sync::mpsc::channel());
        buffer.map_async(wgpu::MapMode::Read, range, move |outcome| {
            let _ = sender.send(outcome.is_ok());
        });
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|_| Error::DeviceLost)?;
        // Another thread that polls the device may be the one to run the callback.
        if receiver.recv() != Ok(true) {
            return Err(Error::DeviceLost);
        }
        let taken = buffer.get_mapped_range(range).map(|bytes| take(&bytes[..size as usize]));
        buffer.unmap();
        taken.map_err(|_| Error::DeviceLost)
    }

    /// A shader, after the definitions that all share.
    pub(crate) fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let source =
            wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// A layout of `types` at the bindings 0, 1 and so on.
    pub(crate) fn layout(
        &self,
        visibility: ShaderStages,
        types: &[BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry =
            |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        })
    }

    pub(crate) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let mut binding = 0..;
        let entries = resources.map(|resource| wgpu::BindGroupEntry {
            binding: binding.next().unwrap_or(0),
            resource,
        });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub(crate) fn pipeline_layout(
        &self,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        self.device.create_pipeline_layout(&layout)
    }

    pub(crate) fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        name: &str,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(layout),
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    }
}

pub(crate) fn storage(read_only: bool) -> BindingType {
    let ty = BufferBindingType::Storage { read_only };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// Starts at least `count` invocations.
pub(crate) fn dispatch(pass: &mut wgpu::ComputePass<'_>, count: u32) {
    let groups = count.div_ceil(GROUP);
    pass.dispatch_workgroups(groups.min(ROW), groups.div_ceil(ROW), 1);
}
