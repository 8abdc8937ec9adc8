//! The least of some number over all pairs that a vertex is a corner of.
//!
//! A pass knows primitives by their numbers, so it lowers a number per primitive. Each starts as the
//! greatest of its corners', and is handed down to them afterwards.

use crate::Cause;
use crate::store::{Store, StoredBody};
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::primitive::PrimitiveKind;

#[derive(Default)]
pub(super) struct PerVertex {
    /// By the vertices' numbers through the scene.
    pub vertices: Buffer<f64>,
    /// By the numbers of the edges or the triangles of the running pass.
    elements: Buffer<f64>,
}

/// The one of `kinds` that is not of points.
fn of_elements(kinds: [PrimitiveKind; 2]) -> Option<PrimitiveKind> {
    Some(kinds[1]).filter(|kind| !kind.is_points())
}

impl PerVertex {
    pub(super) fn start(
        &mut self,
        store: &Store,
        numbering: &Numbering,
        most: f64,
    ) -> Result<(), Cause> {
        self.vertices.clear();
        self.vertices.resize(numbering.of(PrimitiveKind::Vertices).total(), most, &store.budget)
    }

    pub(super) fn of(&self, numbering: &Numbering, body: &StoredBody) -> &[f64] {
        &self.vertices[numbering.of(PrimitiveKind::Vertices).start(body.id.index()) as usize..]
            [..body.vertices]
    }

    /// The greatest at any vertex that has an edge.
    pub(super) fn greatest_of_edges(&self, store: &Store, numbering: &Numbering) -> f64 {
        let bodies = store.bodies().filter(|body| PrimitiveKind::Edges.occurs_in(body.kind));
        let all = bodies.flat_map(|body| {
            let own = self.of(numbering, body);
            store
                .topology(body)
                .elements(PrimitiveKind::SurfaceVertices)
                .indices()
                .iter()
                .map(|&vertex| own[vertex as usize])
        });
        all.fold(f64::NEG_INFINITY, |most, own| if own > most { own } else { most })
    }

    /// The numbers for a pass to lower: those of the points, and those of any other primitives.
    pub(super) fn open(
        &mut self,
        store: &Store,
        numbering: &Numbering,
        kinds: [PrimitiveKind; 2],
    ) -> Result<[&mut [f64]; 2], Cause> {
        let mut elements = core::mem::take(&mut self.elements);
        elements.clear();
        for (kind, body) in of_elements(kinds)
            .into_iter()
            .flat_map(|kind| store.bodies().map(move |body| (kind, body)))
        {
            let (own, all) = (self.of(numbering, body), store.topology(body).elements(kind));
            let greatest = |corners: &[u32]| {
                let at = |corner: usize| own[corners[corner] as usize];
                [at(1), at(corners.len() - 1)]
                    .into_iter()
                    .fold(at(0), |most, own| if own > most { own } else { most })
            };
            elements
                .extend(all.indices().chunks_exact(all.arity()).map(greatest), &store.budget)?;
        }
        self.elements = elements;
        Ok([&mut self.vertices, &mut self.elements])
    }

    /// Hands down what the pass has found.
    pub(super) fn close(
        &mut self,
        store: &Store,
        numbering: &Numbering,
        kinds: [PrimitiveKind; 2],
    ) {
        let (Some(kind), mut found) = (of_elements(kinds), self.elements.iter()) else { return };
        for body in store.bodies() {
            let own = &mut self.vertices
                [numbering.of(PrimitiveKind::Vertices).start(body.id.index()) as usize..];
            let all = store.topology(body).elements(kind);
            for (corners, &least) in all.indices().chunks_exact(all.arity()).zip(&mut found) {
                for &corner in corners {
                    let own = &mut own[corner as usize];
                    *own = if least < *own { least } else { *own };
                }
            }
        }
    }
}
