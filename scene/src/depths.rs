//! Adding penetrations to contacts: preparing the bodies, and lending the depth crate its memory.

use alloc::vec::Vec;

use pliant_core::Block;
use pliant_depth::{DepthMethod, Depths, Penetration};
use pliant_hash_sorted::Sorted;

use crate::id::Bodies;
use crate::indexes::Builder;
use crate::queries::Engine;
use crate::topology::{List, Set};
use crate::{Cause, Contact};

/// The memory for working out penetrations.
#[derive(Default)]
pub(crate) struct Gauge {
    builder: Builder,
    contacts: Vec<pliant_depth::Contact>,
    scratch: Vec<Block>,
    found: Vec<Option<Penetration>>,
}

impl Gauge {
    /// Gives each of `contacts` its penetration.
    pub(crate) fn measure(
        &mut self,
        bodies: &mut Bodies,
        engine: &Engine,
        method: DepthMethod,
        contacts: &mut [Contact],
    ) -> Result<(), Cause> {
        let pairs = || {
            let runs = contacts.chunk_by(|a, b| (a.body, a.other_body) == (b.body, b.other_body));
            runs.map(|run| (run[0].body, run[0].other_body))
        };
        for (body, solid) in pairs() {
            if method == DepthMethod::Consistent {
                bodies[body].topology.require(List::Neighbours)?;
                bodies[solid].topology.require(List::Triangles)?;
            }
            if body == solid {
                bodies[solid].topology.require(List::Triangles)?;
                bodies[solid].topology.require(List::Tets)?;
            }
        }
        pairs().for_each(|(_, solid)| {
            self.builder.require_target(bodies, solid, Set::Triangles, &engine.strategy)
        });
        let sorted = Sorted::new().with_simd(engine.simd);
        self.builder.build(bodies, &sorted, &*engine.executor)?;

        self.contacts.clear();
        self.contacts.extend(contacts.iter().map(|contact| {
            let [body, solid] = [contact.body, contact.other_body].map(|id| id.index() as u32);
            pliant_depth::Contact::new(body, contact.vertex, solid, contact.tet)
        }));
        self.found.resize(contacts.len(), None);
        let depths = Depths::new(method, &*engine.executor).cancelled_by(&engine.cancel);
        self.scratch.resize(depths.scratch_size(&self.contacts), Block::ZERO);
        let prepared = Prepared { bodies, sorted };
        let outcome = depths.find(&prepared, &self.contacts, &mut self.scratch, &mut self.found);
        outcome.map_err(|cause| engine.stopped_by(cause))?;
        contacts.iter_mut().zip(&self.found).for_each(|(out, &found)| out.penetration = found);
        Ok(())
    }
}

/// The bodies as the depth crate sees them. Only the parts that were required are up to date.
struct Prepared<'a> {
    bodies: &'a Bodies,
    sorted: Sorted,
}

impl pliant_depth::Bodies for Prepared<'_> {
    fn body(&self, number: u32) -> Option<pliant_depth::Body<'_>> {
        let state = self.bodies.at(number as usize)?;
        let (topology, surface) = (&state.topology, state.target(Set::Triangles, &self.sorted));
        let body = pliant_depth::Body::new(state.positions())
            .with_neighbours(topology.list(List::Neighbours))
            .with_surface(surface.ok()?, topology.list(List::Triangles))
            .with_tets(topology.elements(Set::Tets), topology.list(List::Tets));
        Some(body)
    }
}
