//! What a query asks for, and the limits of its view.

use pliant_ldi::internal::LEVELS;
use pliant_ldi::{Region, View};

use crate::mesh::Mesh;

/// The most rays along each side of a view. Every device has textures this large.
pub(crate) const MAX_RESOLUTION: u32 = 2048;

/// The shaders' levels of depth, as in `common.wgsl`, are this many bits coarser than an image's.
pub(crate) const COARSER: u32 = LEVELS.ilog2() - 20;

/// A region of one surface or two, and the view to measure it in.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    pub(crate) view: View,
    pub(crate) region: Region,
    pub(crate) meshes: [Option<&'a Mesh>; 2],
}

impl<'a> Job<'a> {
    /// The surfaces should be [closed](pliant_ldi::check_closed).
    pub fn new(view: View, region: Region, first: &'a Mesh, second: Option<&'a Mesh>) -> Self {
        Self { view, region, meshes: [Some(first), second] }
    }

    /// The surfaces that have anything in view, and the number of each.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = (u32, &'a Mesh)> {
        let meshes = (0..).zip(self.meshes).filter_map(|(number, mesh)| Some((number, mesh?)));
        meshes.filter(|(_, mesh)| mesh.triangles > 0 && !self.view.is_empty())
    }

    /// Its rays, vertices and triangles, as a measure of how long a pass over it takes.
    pub(crate) fn work(&self) -> u64 {
        let sizes = self.drawn().flat_map(|(_, mesh)| [mesh.vertices, mesh.triangles]);
        u64::from(self.view.resolution()).pow(2) + sizes.map(u64::from).sum::<u64>()
    }
}
