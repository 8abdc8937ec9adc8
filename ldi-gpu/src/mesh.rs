//! A surface in buffers on the device.

use pliant_core::Aabb;

/// A triangle surface on one [`Gpu`](crate::Gpu).
#[derive(Debug)]
pub struct Mesh {
    pub(crate) positions: wgpu::Buffer,
    /// The positions and the indices, for the shaders.
    pub(crate) binding: wgpu::BindGroup,
    pub(crate) vertices: u32,
    pub(crate) triangles: u32,
    /// From one vertex to the next, in `f32`s.
    pub(crate) stride: u32,
    /// What the positions are measured from, and in which unit.
    pub(crate) origin: [f64; 3],
    pub(crate) unit: f64,
    pub(crate) bounds: Aabb,
    /// Whether each vertex is in a triangle; empty for a borrowed mesh.
    pub(crate) used: Vec<bool>,
    pub(crate) staged: Vec<[f32; 3]>,
}

impl Mesh {
    /// The box of its triangles.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Gives the box of a mesh [in the caller's buffers](crate::Gpu::mesh_from_buffers) whose
    /// positions have changed.
    #[cfg(feature = "unstable-wgpu")]
    pub fn set_bounds(&mut self, bounds: Aabb) {
        self.bounds = bounds;
    }
}
