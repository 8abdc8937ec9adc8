//! Adding penetrations to contacts: preparing the bodies, and lending the depth crate its memory.

use pliant_core::Block;
use pliant_depth::{DepthMethod, Depths, Penetration};

use super::prepared::{Prepared, surface};
use crate::mesh::AdjacencyKind;
use crate::pipeline::Pipeline;
use crate::types::memory::Buffer;
use crate::{Cause, Contact};

#[derive(Default)]
pub(super) struct DepthScratch {
    contacts: Buffer<pliant_depth::Contact>,
    scratch: Buffer<Block>,
    found: Buffer<Option<Penetration>>,
}

impl DepthScratch {
    /// Gives each of `contacts` its penetration.
    pub(super) fn measure(
        &mut self,
        pipeline: &mut Pipeline,
        method: DepthMethod,
        contacts: &mut [Contact],
    ) -> Result<(), Cause> {
        let Pipeline { store, context, indexes, .. } = pipeline;
        let (sorted, executor) = (context.sorted(), &*context.executor);
        let numbered = contacts.iter().map(|contact| {
            let [body, solid] = [contact.body, contact.other_body].map(|id| id.index() as u32);
            pliant_depth::Contact::new(body, contact.vertex, solid, contact.tet)
        });
        self.contacts.assign(numbered, &store.budget)?;
        let runs = self.contacts.chunk_by(|a, b| (a.body, a.other_body) == (b.body, b.other_body));
        let pairs = runs.map(|run| [run[0].body, run[0].other_body]);
        for [body, solid] in pairs.clone() {
            store.require_positions(body, executor)?;
            store.require_positions(solid, executor)?;
            if method != DepthMethod::Nearest {
                store.require_adjacency(body, AdjacencyKind::Neighbours)?;
                store.require_adjacency(solid, AdjacencyKind::Triangles)?;
            }
            if body == solid {
                store.require_adjacency(solid, AdjacencyKind::Triangles)?;
                store.require_adjacency(solid, AdjacencyKind::Tets)?;
            }
        }
        indexes.refit(
            store,
            pairs.map(|[_, solid]| surface(solid)),
            &sorted,
            &context.cancellable(),
        )?;

        let Pipeline { store, context, .. } = &*pipeline;
        let depths = Depths::new(method, &*context.executor).cancelled_by(&context.cancel);
        self.found.renew(contacts.len(), None, &store.budget)?;
        self.scratch.renew(depths.scratch_size(&self.contacts), Block::ZERO, &store.budget)?;
        depths.find(
            &Prepared::new(pipeline),
            &self.contacts,
            &mut self.scratch,
            &mut self.found,
        )?;
        contacts.iter_mut().zip(&*self.found).for_each(|(out, &found)| out.penetration = found);
        Ok(())
    }
}
