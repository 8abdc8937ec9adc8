//! The flat arrays that have an entry per vertex.

use crate::types::memory::Buffer;

/// Each body has the same range in all. Only the start is always whole; the others grow, and are
/// [filled in](super::Store::refresh), as queries need them.
#[derive(Default)]
pub(super) struct Columns {
    /// In the world, at the start of the step and at its end.
    pub positions: [Buffer<[f64; 3]>; 2],
    pub derived: Derived,
    /// The entries that no body has any more.
    pub unused: usize,
    /// Whether the small bodies may not lie together and in the order of their indices.
    pub scattered: bool,
}

/// The columns that can be worked out again.
#[derive(Default)]
pub(super) struct Derived {
    /// The positions in `f32`, for the exact tests' first filters.
    pub rounded: [Buffer<[f32; 4]>; 2],
    /// Whether the triangles around each vertex are known not to intersect each other.
    pub simple_fans: Buffer<bool>,
    pub radii: Buffer<f64>,
    /// The index of each vertex's body.
    pub owners: Buffer<u32>,
    /// Each vertex's number in the scene.
    pub numbers: Buffer<u32>,
}

impl Columns {
    pub(super) fn len(&self) -> usize {
        self.positions[0].len()
    }
}
