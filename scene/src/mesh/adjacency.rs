//! Per vertex, its neighbours and the elements that it is a corner of.

use pliant_depth::Adjacency;

use super::Topology;
use crate::Cause;
use crate::types::memory::{Budget, Buffer};
use crate::types::primitive::{BodyKind, PrimitiveKind};

#[derive(Debug, Clone, Copy)]
pub(crate) enum AdjacencyKind {
    /// The vertices that an edge of any element joins it to.
    Neighbours,
    /// The same along the [edges](PrimitiveKind::Edges), which in a solid are those of its surface.
    SurfaceNeighbours,
    Segments,
    Triangles,
    Tets,
}

impl AdjacencyKind {
    /// The elements of such a body's surface.
    pub(crate) fn on_surface(body: BodyKind) -> Self {
        if body == BodyKind::Strand { Self::Segments } else { Self::Triangles }
    }
}

/// Each is empty until a query first requires it.
#[derive(Default)]
pub(crate) struct Adjacencies([Buffer<u32>; 5]);

impl Adjacencies {
    pub(crate) fn require(
        &mut self,
        kind: AdjacencyKind,
        topology: &Topology,
        budget: &Budget,
    ) -> Result<(), Cause> {
        if !self.0[kind as usize].is_empty() {
            return Ok(());
        }
        let elements = topology.elements(match (kind, topology.kind) {
            (AdjacencyKind::Tets, _) | (AdjacencyKind::Neighbours, BodyKind::Solid) => {
                PrimitiveKind::Tets
            }
            (AdjacencyKind::Triangles, _) => PrimitiveKind::Triangles,
            _ => PrimitiveKind::Edges,
        });
        self.0[kind as usize] = Buffer::default().lend(0, 0, budget, |memory| {
            let neighbours =
                matches!(kind, AdjacencyKind::Neighbours | AdjacencyKind::SurfaceNeighbours);
            let lists = Adjacency::list(elements, neighbours, memory, &|| budget.check_cancelled());
            Buffer::copy_of(lists?.words(), budget)
        })?;
        Ok(())
    }

    #[inline]
    pub(crate) fn get(&self, kind: AdjacencyKind) -> Adjacency<'_> {
        Adjacency::from_words(&self.0[kind as usize])
    }
}
