//! A body's lists of primitives.

use pliant_core::Elements;

use super::boundary::boundary;
use super::derive::{edges, used_vertices};
use crate::types::memory::{Budget, Buffer, ElementBuffer};
use crate::types::primitive::{BodyKind, PrimitiveKind};
use crate::{Cause, Mesh};

pub(crate) struct Topology {
    pub kind: BodyKind,
    /// By their [canonical](PrimitiveKind::canonical) kind.
    lists: [ElementBuffer; 5],
}

impl Topology {
    /// A solid's boundary is wound outward as its tets lie at `points`.
    pub(crate) fn new(mesh: Mesh<'_>, points: &[[f64; 3]], budget: &Budget) -> Result<Self, Cause> {
        let count = points.len();
        let (kind, given) = match mesh {
            Mesh::Tets(tets) => (BodyKind::Solid, Elements::from_arrays(tets, count)?),
            Mesh::Triangles(triangles) => {
                (BodyKind::Shell, Elements::from_arrays(triangles, count)?)
            }
            Mesh::Segments(segments) => (BodyKind::Strand, Elements::from_arrays(segments, count)?),
            Mesh::Particles => (BodyKind::Particles, Elements::from_arrays::<1>(&[], count)?),
        };
        let tets = given.arrays::<4>();
        let triangles = match kind {
            BodyKind::Solid => boundary(tets, points, budget)?,
            _ => Buffer::copy_of(given.arrays(), budget)?,
        };
        let edges = match kind {
            BodyKind::Strand => Buffer::copy_of(given.arrays(), budget)?,
            _ => edges(&triangles, count, budget)?,
        };
        let vertices = match kind {
            BodyKind::Particles => Buffer::collect(0..count as u32, budget)?,
            _ => used_vertices(given.indices(), count, budget)?,
        };
        let surface = match kind {
            BodyKind::Solid => used_vertices(triangles.as_flattened(), count, budget)?,
            _ => Buffer::default(),
        };
        let lists = [
            ElementBuffer::new(vertices, 1, count)?,
            ElementBuffer::new(surface, 1, count)?,
            ElementBuffer::from_arrays(edges, count)?,
            ElementBuffer::from_arrays(triangles, count)?,
            ElementBuffer::from_arrays(Buffer::copy_of(tets, budget)?, count)?,
        ];
        Ok(Self { kind, lists })
    }

    #[inline]
    pub(crate) fn elements(&self, kind: PrimitiveKind) -> Elements<&[u32]> {
        self.lists[kind.canonical(self.kind) as usize].view()
    }

    /// The vertex indices of the primitive `id`.
    #[inline]
    pub(crate) fn corners<'a>(&'a self, kind: PrimitiveKind, id: &'a u32) -> &'a [u32] {
        if kind.is_points() {
            return core::slice::from_ref(id);
        }
        let elements = self.elements(kind);
        &elements.indices()[*id as usize * elements.arity()..][..elements.arity()]
    }

    /// One more than the greatest id that a primitive of this kind can have.
    pub(crate) fn ids(&self, kind: PrimitiveKind) -> usize {
        let elements = self.elements(kind);
        if kind.is_points() { elements.vertices() } else { elements.count() }
    }
}
