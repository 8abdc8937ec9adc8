//! The thesis's two generators, which draw an image layer by layer.

use bytemuck::pod_read_unaligned;
use pliant_core::Error;
use pliant_ldi::internal::Fragment;
use wgpu::{
    BufferUsages as Usage, CompareFunction, LoadOp, StencilOperation, TextureAspect, TextureFormat,
};

use crate::batch::Batch;
use crate::device::{Device, storage};
use crate::job::{Job, MAX_RESOLUTION};
use crate::project::Projector;

/// A stencil that reaches this has stopped counting.
const SATURATED: u8 = u8::MAX;
/// The most layers that are peeled, and the most fragments in all.
const MAX_PEELED: usize = 4096;
const MAX_FRAGMENTS: usize = 1 << 28;
/// A layer is drawn to a colour, as the depth of this format cannot be copied out. Its stencil can.
const DEPTH: TextureFormat = TextureFormat::Depth24PlusStencil8;
const COLOUR: TextureFormat = TextureFormat::R32Uint;
/// A texel beyond all layers, so that a pixel that has run out stays so. `f32` holds it exactly.
const NO_LAYER: u32 = 1 << 23;
/// Where the stencil starts in what is read back. Copies of textures are aligned to 256 bytes.
const STENCIL: u64 = 256;

pub(crate) struct Layers {
    layout: wgpu::BindGroupLayout,
    peel: wgpu::RenderPipeline,
    pick: wgpu::RenderPipeline,
    targets: Option<Targets>,
    readable: wgpu::Buffer,
}

/// A square around the largest image, in pixels. Clipping moves an edge off the rays that it passes
/// through, so it is kept far away.
#[derive(Clone, Copy)]
struct Viewport {
    /// A power of two, which maps corners to it exactly.
    width: u32,
    /// How far it reaches before the image.
    margin: u32,
}

impl Viewport {
    fn new(device: &Device) -> Self {
        let most = device.device.limits().max_texture_dimension_2d;
        let width = 1 << most.clamp(MAX_RESOLUTION, 8192).ilog2();
        Self { width, margin: (width - MAX_RESOLUTION) / 2 }
    }
}

/// The textures for one resolution.
struct Targets {
    width: u32,
    viewport: Viewport,
    depth: wgpu::TextureView,
    /// One is drawn to while the other holds the layer before.
    colours: [wgpu::TextureView; 2],
    /// For drawing to each colour, and the corners that they bind.
    bindings: [wgpu::BindGroup; 2],
    corners: wgpu::Buffer,
}

/// One pass over a job's triangles.
struct Pass<'a> {
    pipeline: &'a wgpu::RenderPipeline,
    colour: usize,
    keep_depth: bool,
    reference: u32,
}

impl Targets {
    fn new(
        device: &Device,
        layout: &wgpu::BindGroupLayout,
        corners: &wgpu::Buffer,
        width: u32,
    ) -> Self {
        use wgpu::TextureUsages as Usage;
        let [depth, first, second] = [DEPTH, COLOUR, COLOUR].map(|format| {
            let texture = device.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height: width, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: Usage::RENDER_ATTACHMENT | Usage::COPY_SRC | Usage::TEXTURE_BINDING,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        });
        let bindings = [&second, &first].map(|before| {
            device.bind(
                layout,
                [corners.as_entire_binding(), wgpu::BindingResource::TextureView(before)],
            )
        });
        let viewport = Viewport::new(device);
        Self {
            width,
            viewport,
            depth,
            colours: [first, second],
            bindings,
            corners: corners.clone(),
        }
    }

    /// The bytes of a row of texels of so many bytes, once copied.
    fn row(&self, texel: u32) -> u64 {
        u64::from((self.width * texel).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT))
    }

    /// Where the `number`th colour starts in what is read back.
    fn offset(&self, number: u64) -> u64 {
        STENCIL + (self.row(1) + number * self.row(4)) * u64::from(self.width)
    }

    fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        colour: usize,
        keep_depth: bool,
        texel: u32,
    ) -> wgpu::RenderPass<'e> {
        let store = wgpu::StoreOp::Store;
        let depth = if keep_depth { LoadOp::Load } else { LoadOp::Clear(1.0) };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colours[colour],
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: LoadOp::Clear(wgpu::Color {
                        r: texel.into(),
                        ..wgpu::Color::TRANSPARENT
                    }),
                    store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: depth, store }),
                stencil_ops: Some(wgpu::Operations { load: LoadOp::Clear(0), store }),
            }),
            ..Default::default()
        })
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        projector: &Projector,
        job: &Job<'_>,
        own: Pass<'_>,
    ) {
        let mut pass = self.begin(encoder, own.colour, own.keep_depth, NO_LAYER);
        pass.set_pipeline(own.pipeline);
        let (start, width) = (-(self.viewport.margin as f32), self.viewport.width as f32);
        pass.set_viewport(start, start, width, width, 0.0, 1.0);
        pass.set_stencil_reference(own.reference);
        pass.set_bind_group(2, &self.bindings[own.colour], &[]);
        for (surface, mesh) in job.drawn() {
            let (draws, offset) = projector.draw(0, surface);
            pass.set_bind_group(0, draws, &offset);
            pass.set_bind_group(1, &mesh.binding, &[]);
            pass.draw(0..3 * mesh.triangles, 0..1);
        }
    }

    /// Copies a colour to its `number`th place in `to`, or else the stencil.
    fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        colour: Option<(usize, u64)>,
        to: &wgpu::Buffer,
    ) {
        let (view, aspect, offset, texel) = match colour {
            Some((colour, number)) => {
                (&self.colours[colour], TextureAspect::All, self.offset(number), 4)
            }
            None => (&self.depth, TextureAspect::StencilOnly, STENCIL, 1),
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset,
            bytes_per_row: Some(self.row(texel) as u32),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { aspect, ..view.texture().as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: to, layout },
            view.texture().size(),
        );
    }

    /// Each pixel that has a layer in the `number`th colour of `read`, that layer, and its stencil.
    fn texels<'r>(&self, read: &'r [u8], number: u64) -> impl Iterator<Item = (Fragment, u8)> + 'r {
        let stencils = read[STENCIL as usize..].chunks(self.row(1) as usize);
        let colours = read[self.offset(number) as usize..].chunks(self.row(4) as usize);
        let width = self.width as usize;
        let all = stencils.zip(colours).take(width).flat_map(move |(stencils, colours)| {
            stencils[..width].iter().zip(colours.chunks(4).map(pod_read_unaligned::<u32>))
        });
        (0..)
            .zip(all)
            .filter(|(_, (_, texel))| (1..NO_LAYER).contains(texel))
            .map(|(pixel, (&stencil, texel))| ([pixel, texel - 1], stencil))
    }
}

impl Layers {
    pub(crate) fn new(device: &Device, projector: &Projector) -> Self {
        let before = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = device.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[storage(true), before]);
        let all =
            device.pipeline_layout(&[&projector.draw_layout, &projector.mesh_layout, &layout]);
        let module = &device.shader(include_str!("layers.wgsl"));
        let Viewport { width, margin } = Viewport::new(device);
        let constants = &[("VIEWPORT", width.into()), ("MARGIN", margin.into())];
        let pipeline = |name: &str, depth: CompareFunction, stencil: CompareFunction| {
            let face = wgpu::StencilFaceState {
                compare: stencil,
                fail_op: StencilOperation::IncrementClamp,
                depth_fail_op: StencilOperation::Keep,
                pass_op: StencilOperation::IncrementClamp,
            };
            device.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&all),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants,
                        ..Default::default()
                    },
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets: &[Some(COLOUR.into())],
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(depth),
                    stencil: wgpu::StencilState {
                        front: face,
                        back: face,
                        read_mask: 0xff,
                        write_mask: 0xff,
                    },
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            peel: pipeline("peel", CompareFunction::LessEqual, CompareFunction::Always),
            pick: pipeline("pick", CompareFunction::Always, CompareFunction::Equal),
            layout,
            targets: None,
            readable: device.buffer(0, Usage::MAP_READ | Usage::COPY_DST),
        }
    }

    /// Projects the job's vertices, and returns targets of its size with the encoder to go on with.
    fn start(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        job: Job<'_>,
    ) -> Result<(Targets, wgpu::CommandEncoder), Error> {
        projector.prepare(device, [job].into_iter(), 0)?;
        let (width, corners) = (job.view.resolution(), &projector.corners);
        let kept = self
            .targets
            .take()
            .filter(|targets| targets.width == width && targets.corners == *corners);
        let targets = kept.unwrap_or_else(|| Targets::new(device, &self.layout, corners, width));
        device.grow(&mut self.readable, targets.offset(1))?;
        let mut encoder = device.encoder();
        projector.project(&mut encoder.begin_compute_pass(&Default::default()), 0, &job);
        projector.report(&mut encoder, &self.readable);
        Ok((targets, encoder))
    }

    /// Depth peeling. Fragments of equal depth come off together, so a second pass counts them.
    pub(crate) fn peel(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        job: Job<'_>,
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let (targets, mut encoder) = self.start(device, projector, job)?;
        // No layer comes before the first.
        drop(targets.begin(&mut encoder, 1, false, 0));
        for number in 0..=MAX_PEELED {
            let (colour, before) = (number % 2, fragments.len());
            for keep_depth in [false, true] {
                targets.draw(
                    &mut encoder,
                    projector,
                    &job,
                    Pass { pipeline: &self.peel, colour, keep_depth, reference: 0 },
                );
            }
            targets.copy(&mut encoder, None, &self.readable);
            targets.copy(&mut encoder, Some((colour, 0)), &self.readable);
            device.submit(std::mem::replace(&mut encoder, device.encoder()))?;
            device.read(&self.readable, targets.offset(1), |read| {
                Projector::check(read)?;
                for (fragment, count) in targets.texels(read, 0) {
                    check(count, fragments)?;
                    fragments.extend(std::iter::repeat_n(fragment, count.into()));
                }
                Ok(())
            })??;
            if fragments.len() == before {
                self.targets = Some(targets);
                return Ok(());
            }
        }
        Err(Error::TooManyLayers { max: MAX_PEELED })
    }

    /// The stencil method: pass `n` keeps each pixel's `n`th fragment, and the first also counts them.
    pub(crate) fn count(
        &mut self,
        device: &Device,
        projector: &mut Projector,
        job: Job<'_>,
        fragments: &mut Vec<Fragment>,
    ) -> Result<(), Error> {
        let (targets, mut encoder) = self.start(device, projector, job)?;
        let (mut done, mut layers) = (0, 1);
        while done < layers {
            // After the first, layers share a submission as far as a batch and a buffer hold them.
            let mut batch = layers - done;
            let fits = |passes| {
                Batch { passes, work: passes * job.work() }.fits()
                    && targets.offset(passes) <= device.most
            };
            while batch > 1 && !fits(batch) {
                batch /= 2;
            }
            device.grow(&mut self.readable, targets.offset(batch))?;
            for number in 0..batch {
                let reference = (done + number) as u32;
                targets.draw(
                    &mut encoder,
                    projector,
                    &job,
                    Pass { pipeline: &self.pick, colour: 0, keep_depth: false, reference },
                );
                targets.copy(&mut encoder, Some((0, number)), &self.readable);
            }
            targets.copy(&mut encoder, None, &self.readable);
            device.submit(std::mem::replace(&mut encoder, device.encoder()))?;
            device.read(&self.readable, targets.offset(batch), |read| {
                Projector::check(read)?;
                for (fragment, count) in (0..batch).flat_map(|number| targets.texels(read, number))
                {
                    check(count, fragments)?;
                    layers = layers.max(count.into());
                    fragments.push(fragment);
                }
                Ok(())
            })??;
            done += batch;
        }
        self.targets = Some(targets);
        Ok(())
    }
}

fn check(stencil: u8, fragments: &[Fragment]) -> Result<(), Error> {
    if stencil == SATURATED {
        Err(Error::TooManyLayers { max: usize::from(SATURATED) - 1 })
    } else if fragments.len() > MAX_FRAGMENTS {
        Err(Error::TooManyFragments { max: MAX_FRAGMENTS })
    } else {
        Ok(())
    }
}
