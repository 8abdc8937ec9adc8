//! Opening a device, turning its faults into errors, and buffers that grow.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use pliant_core::Error;
use wgpu::{BindingType, BufferBindingType, BufferUsages as Usage, ErrorFilter, ShaderStages};

/// Invocations per workgroup, as in the shaders.
const GROUP: u32 = 64;
/// Workgroups per row of a dispatch, as in `common.wgsl`. A device need take no more than 65,535.
const ROW: u32 = 4096;
/// How long a wait sleeps at first. Each later pause is a 16th longer.
const FIRST_PAUSE: Duration = Duration::from_micros(20);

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
        // Creating the pipelines checks the few limits that they need.
        let offered = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            ..wgpu::Limits::default().or_worse_values_from(&offered)
        };
        let wanted =
            wgpu::DeviceDescriptor { label: Some("pliant"), required_limits, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wanted)).map_err(|_| Error::DeviceLost)?;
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
        let outcome = work();
        // Scopes close in reverse. Running out of memory makes later calls invalid, so it comes first.
        let faults: [_; 3] = {
            let [internal, validation, memory] = scopes;
            [memory, validation, internal].map(|scope| pollster::block_on(scope.pop()))
        };
        match faults.into_iter().flatten().next() {
            _ if self.is_lost() => Err(Error::DeviceLost),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::DeviceMemory { max: None }),
            Some(_) => Err(Error::DeviceRefused),
            None => outcome,
        }
    }

    /// The host may own the callback for a lost device, so this asks for a buffer without a usage.
    /// Only a lost device does not object to that.
    fn is_lost(&self) -> bool {
        let scope = self.device.push_error_scope(ErrorFilter::Validation);
        drop(self.buffer(0, Usage::empty()));
        pollster::block_on(scope.pop()).is_none()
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
    /// On failure it stays as it was.
    pub(crate) fn grow(&self, buffer: &mut wgpu::Buffer, size: u64) -> Result<bool, Error> {
        self.check_size(size)?;
        let short = buffer.size() < size;
        if short {
            let roomy = (size + size / 4).min(self.most);
            *buffer = self.checked(|| Ok(self.buffer(roomy, buffer.usage())))?;
        }
        Ok(short)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the commands. If that fails, the buffers still hold the answers of an earlier query.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<(), Error> {
        self.checked(|| {
            self.queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    /// Receives once the device has done all that is submitted by now.
    pub(crate) fn fence(&self) -> Receiver<()> {
        let (sender, receiver) = mpsc::channel();
        self.queue.on_submitted_work_done(move || {
            let _ = sender.send(());
        });
        receiver
    }

    /// Waits for what one of wgpu's callbacks sends.
    ///
    /// `wgpu::Device::poll` panics if the device is lost. An empty submission runs the same callbacks
    /// and does not, but it does not block either.
    pub(crate) fn wait<T>(&self, receiver: &Receiver<T>) -> Result<T, Error> {
        let mut pause = FIRST_PAUSE;
        loop {
            match receiver.try_recv() {
                Ok(sent) => return Ok(sent),
                Err(TryRecvError::Empty) if !self.is_lost() => std::thread::sleep(pause),
                Err(_) => return Err(Error::DeviceLost),
            }
            self.queue.submit([]);
            pause += pause / 16;
        }
    }

    /// Waits for the commands that use `buffer`, and calls `take` with its first `size` bytes.
    pub(crate) fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        size: u64,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let (range, (sender, receiver)) = (..size.next_multiple_of(8), mpsc::channel());
        buffer.map_async(wgpu::MapMode::Read, range, move |outcome| {
            let _ = sender.send(outcome.is_ok());
        });
        if !self.wait(&receiver)? {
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
