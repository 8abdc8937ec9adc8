//! Paints a drawing into a texture that egui shows.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, CompareFunction, TextureFormat, TextureUsages, VertexStepMode};

use crate::camera::{Camera, FOCAL};
use crate::draw::{Drawing, Stroke, Tet, Vertex};

const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
/// As in the shader.
const SKY: wgpu::Color = wgpu::Color { r: 0.082, g: 0.098, b: 0.125, a: 1.0 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lens {
    view: [f32; 16],
    size: [f32; 2],
    focal: f32,
    pixels_per_point: f32,
    floor: [f32; 4],
}

/// How a pipeline treats what has been painted before.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Opaque,
    /// Adds its light to what is behind it, so that its triangles need no order.
    Glass,
    Over,
}

/// A list on the device, and its length. An empty one has no buffer.
type List = Option<(wgpu::Buffer, u32)>;

#[derive(Default)]
struct Lists {
    floor: Option<f32>,
    vertices: List,
    opaque: List,
    glass: List,
    marked: List,
    tets: List,
    strokes: List,
    marks: List,
}

pub struct Renderer {
    state: RenderState,
    lens: wgpu::Buffer,
    binding: wgpu::BindGroup,
    /// The floor, shadows, opaque faces, tets, strokes, glass, marked faces and marks.
    pipelines: [wgpu::RenderPipeline; 8],
    lists: Lists,
    /// Of samples, of their depths, and of pixels.
    targets: [wgpu::TextureView; 3],
    pub texture: TextureId,
}

fn targets(device: &wgpu::Device, [width, height]: [u32; 2]) -> [wgpu::TextureView; 3] {
    [(COLOUR, SAMPLES), (DEPTH, SAMPLES), (COLOUR, 1)].map(|(format, sample_count)| {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    })
}

fn pipelines(device: &wgpu::Device, group: &wgpu::BindGroupLayout) -> [wgpu::RenderPipeline; 8] {
    use wgpu::vertex_attr_array as attributes;
    let module = device.create_shader_module(wgpu::include_wgsl!("render.wgsl"));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(group)],
        ..Default::default()
    });
    let vertex = attributes![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4];
    let tet =
        attributes![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Unorm8x4];
    let stroke =
        attributes![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32, 4 => Unorm8x4];
    let [vertex, tet, stroke] = [
        (&vertex[..], size_of::<Vertex>(), VertexStepMode::Vertex),
        (&tet, size_of::<Tet>(), VertexStepMode::Instance),
        (&stroke, size_of::<Stroke>(), VertexStepMode::Instance),
    ]
    .map(|(attributes, size, step_mode)| {
        [Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })]
    });
    let kinds = [
        (&[][..], "plane", "ground", Order::Over),
        (&vertex, "shadow", "ground", Order::Over),
        (&vertex, "surface", "shaded", Order::Opaque),
        (&tet, "tet", "shaded", Order::Opaque),
        (&stroke, "stroke", "inked", Order::Opaque),
        (&vertex, "surface", "shaded", Order::Glass),
        (&vertex, "surface", "plain", Order::Over),
        (&stroke, "stroke", "inked", Order::Over),
    ];
    kinds.map(|(buffers, vertex, fragment, order)| {
        let compare = if order == Order::Over {
            CompareFunction::Always
        } else {
            CompareFunction::GreaterEqual
        };
        let mut blend = wgpu::BlendState::ALPHA_BLENDING;
        if order == Order::Glass {
            blend.color.dst_factor = wgpu::BlendFactor::One;
        }
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(order == Order::Opaque),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(blend), ..COLOUR.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    })
}

impl Renderer {
    pub fn new(state: RenderState) -> Self {
        let device = &state.device;
        let lens = device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::bytes_of(&Lens::zeroed()),
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let binding = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: lens.as_entire_binding() }],
        });
        let (pipelines, targets) = (pipelines(device, &layout), targets(device, [1; 2]));
        let filter = wgpu::FilterMode::Nearest;
        let texture = state.renderer.write().register_native_texture(device, &targets[2], filter);
        Self { state, lens, binding, pipelines, lists: Lists::default(), targets, texture }
    }

    fn list<T: Pod>(&self, items: &[T], usage: BufferUsages) -> Result<List> {
        let (device, contents) = (&self.state.device, bytemuck::cast_slice(items));
        let most = device.limits().max_buffer_size;
        ensure!(
            contents.len() as u64 <= most,
            "this view takes over {} MiB in one list",
            most >> 20
        );
        let upload =
            || device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        Ok((!items.is_empty()).then(|| (upload(), items.len() as u32)))
    }

    /// Takes in the drawing to paint from now on.
    pub fn load(&mut self, drawing: &Drawing) -> Result<()> {
        let faces = |faces: &[[u32; 3]]| self.list(faces.as_flattened(), BufferUsages::INDEX);
        self.lists = Lists {
            floor: drawing.floor,
            vertices: self.list(&drawing.vertices, BufferUsages::VERTEX)?,
            opaque: faces(&drawing.opaque)?,
            glass: faces(&drawing.glass)?,
            marked: faces(&drawing.marked)?,
            tets: self.list(&drawing.tets, BufferUsages::VERTEX)?,
            strokes: self.list(&drawing.strokes, BufferUsages::VERTEX)?,
            marks: self.list(&drawing.marks, BufferUsages::VERTEX)?,
        };
        Ok(())
    }

    pub fn paint(&mut self, camera: &Camera, size: [u32; 2], pixels_per_point: f32) {
        let RenderState { device, queue, renderer, .. } = &self.state;
        let size = size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        let old = self.targets[2].texture();
        if [old.width(), old.height()] != size {
            self.targets = targets(device, size);
            let (view, filter) = (&self.targets[2], wgpu::FilterMode::Nearest);
            renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                view,
                filter,
                self.texture,
            );
        }
        let floor = self.lists.floor.filter(|&height| camera.eye().y > height.into());
        let lens = Lens {
            view: camera.matrix().as_mat4().to_cols_array(),
            size: size.map(|side| side as f32),
            focal: FOCAL as f32,
            pixels_per_point,
            floor: [floor.unwrap_or_default(); 4],
        };
        queue.write_buffer(&self.lens, 0, bytemuck::bytes_of(&lens));
        let mut encoder = device.create_command_encoder(&Default::default());
        let store = wgpu::StoreOp::Discard;
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.targets[0],
                depth_slice: None,
                resolve_target: Some(&self.targets[2]),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(SKY), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.targets[1],
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.record(pass, floor.is_some());
        queue.submit([encoder.finish()]);
    }

    fn record(&self, mut pass: wgpu::RenderPass<'_>, has_floor: bool) {
        let [floor, shadows, opaque, tets, strokes, glass, marked, marks] = &self.pipelines;
        let lists = &self.lists;
        pass.set_bind_group(0, &self.binding, &[]);
        if has_floor {
            pass.set_pipeline(floor);
            pass.draw(0..3, 0..1);
        }
        // Each with the vertices of an instance, unless it is a list of indices.
        let draws = [
            (shadows, if has_floor { &lists.opaque } else { &None }, None),
            (opaque, &lists.opaque, None),
            (tets, &lists.tets, Some(12)),
            (strokes, &lists.strokes, Some(6)),
            (glass, &lists.glass, None),
            (marked, &lists.marked, None),
            (marks, &lists.marks, Some(6)),
        ];
        for (pipeline, list, corners) in draws {
            let Some((buffer, count)) = list else { continue };
            pass.set_pipeline(pipeline);
            if let Some(corners) = corners {
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw(0..corners, 0..*count);
            } else if let Some((vertices, _)) = &lists.vertices {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..*count, 0, 0..1);
            }
        }
    }
}
