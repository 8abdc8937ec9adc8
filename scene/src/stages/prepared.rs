//! The bodies as the depth crate sees them.

use pliant_depth::overlap::Boundary;
use pliant_depth::{Bodies, Body, Target};
use pliant_hash_sorted::Sorted;

use crate::Cause;
use crate::broad::{Indexes, Need, Source};
use crate::mesh::AdjacencyKind;
use crate::pipeline::Pipeline;
use crate::store::{Store, StoredBody};
use crate::types::primitive::{BodyKind, PrimitiveKind};

/// The index of a body's surface.
pub(super) fn surface(body: u32) -> Need {
    Need::to_locate(Source::Body(body), PrimitiveKind::TrianglesOrSegments)
}

/// Makes all that the [boundaries](Prepared::boundary) of these pairs of bodies need.
pub(super) fn prepare_surfaces(
    pipeline: &mut Pipeline,
    pairs: impl Iterator<Item = [u32; 2]> + Clone,
) -> Result<(), Cause> {
    let Pipeline { store, context, indexes, .. } = pipeline;
    for [a, b] in pairs.clone() {
        for body in [a, b] {
            store.require_positions(body, &*context.executor)?;
            store.require_adjacency(body, AdjacencyKind::SurfaceNeighbours)?;
            store.require_adjacency(body, AdjacencyKind::on_surface(store[body].kind))?;
        }
        if a == b && store[a].kind == BodyKind::Solid {
            store.require_adjacency(a, AdjacencyKind::Tets)?;
        }
    }
    let is_searched = |[own, other]: &[u32; 2]| {
        store[*own].has_inside()
            || (store[*own].kind == BodyKind::Shell && store[*other].has_inside())
    };
    let searched = pairs.flat_map(|[a, b]| [[a, b], [b, a]]).filter(is_searched);
    indexes.refit(
        store,
        searched.map(|[own, _]| surface(own)),
        &context.sorted(),
        &*context.executor,
    )
}

/// Only the parts that were required are there.
pub(super) struct Prepared<'a> {
    store: &'a Store,
    indexes: &'a Indexes,
    sorted: Sorted,
}

impl<'a> Prepared<'a> {
    pub(super) fn new(Pipeline { store, indexes, context, .. }: &'a Pipeline) -> Self {
        Self { store, indexes, sorted: context.sorted() }
    }

    pub(super) fn surface(&self, body: u32) -> Target<'_> {
        let indexed = self.indexes.indexed(self.store, surface(body), false);
        Target::new(&self.sorted, indexed.expect("its positions are there"))
    }

    fn joined_by(&self, stored: &StoredBody, neighbours: AdjacencyKind) -> Body<'_> {
        let mesh = &self.store.meshes[stored.mesh];
        let list = |kind: AdjacencyKind| mesh.neighbourhood.adjacencies.get(kind);
        Body::new(self.store.positions(stored))
            .with_neighbours(list(neighbours))
            .with_surface(
                self.surface(stored.id.index() as u32),
                list(AdjacencyKind::on_surface(stored.kind)),
            )
            .with_tets(mesh.topology.elements(PrimitiveKind::Tets), list(AdjacencyKind::Tets))
    }

    /// `outward` has, per body, what turns its normals outward, or zero if it has no inside.
    pub(super) fn boundary(&self, index: u32, outward: &[f64]) -> Boundary<'_> {
        let body = self.joined_by(&self.store[index], AdjacencyKind::SurfaceNeighbours);
        match outward[index as usize] {
            0.0 => Boundary::open(body),
            sign => Boundary::closed(body, sign > 0.0),
        }
    }
}

impl Bodies for Prepared<'_> {
    fn body(&self, number: u32) -> Option<Body<'_>> {
        Some(self.joined_by(self.store.at(number as usize)?, AdjacencyKind::Neighbours))
    }
}
