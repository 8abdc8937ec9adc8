//! The consistent method: estimates at the border of each overlap, propagated inward.

use bytemuck::{Pod, Zeroable};
use pliant_core::internal::check_cancelled;
use pliant_core::{Error, Executor};

use crate::crossing::crossing;
use crate::weighted_mean::{Estimate, WeightedMean};
use crate::{Body, Contact, DepthMethod};

/// What is known of one contact.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    estimate: Estimate,
    /// 1 at the border, and one more for each edge inward; 0 if nothing has reached it.
    layer: u64,
}

impl Node {
    pub(crate) fn estimate(&self) -> Option<Estimate> {
        (self.layer > 0).then_some(self.estimate)
    }
}

/// The contacts of one body's vertices, joined by the body's edges.
#[derive(Clone, Copy)]
pub(crate) struct ContactGraph<'a> {
    pub body: &'a Body<'a>,
    pub contacts: &'a [Contact],
    /// Per vertex that has a contact, the place of its first. The others hold anything, so that a
    /// large body with few contacts costs little.
    pub firsts: &'a [u32],
}

impl ContactGraph<'_> {
    /// The place of the contact of `vertex` with `solid`.
    #[inline]
    fn find(&self, vertex: u32, solid: u32) -> Option<usize> {
        let first = *self.firsts.get(vertex as usize)? as usize;
        let rest = self.contacts.get(first..)?;
        let lowest = rest.first().filter(|lowest| lowest.vertex == vertex)?.other_body;
        // Solids ascend, so the wanted one is at most this far on.
        let near = &rest[..rest.len().min((solid.checked_sub(lowest)? as usize).saturating_add(1))];
        let found =
            near.binary_search_by_key(&(vertex, solid), |other| (other.vertex, other.other_body));
        found.ok().map(|at| first + at)
    }

    /// The estimate for a contact from the points where its edges leave `solid`.
    pub(crate) fn border(
        &self,
        contact: &Contact,
        solid: &Body<'_>,
        method: DepthMethod,
    ) -> Result<Node, Error> {
        let (point, mut mean) = (self.body.point(contact.vertex), WeightedMean::default());
        let neighbours = self.body.neighbours.of(contact.vertex);
        // In a tangle, most vertices have edges that leave it, but are far from the surface.
        if contact.is_own()
            && let Some(surface) = &solid.surface
        {
            let lengths =
                neighbours.iter().map(|&other| self.body.point(other).distance_squared(point));
            if !surface.may_be_within(point.into(), libm::sqrt(lengths.fold(0.0, f64::max)))? {
                return Ok(Node::default());
            }
        }
        for &neighbour in neighbours {
            if self.find(neighbour, contact.other_body).is_none() {
                let edge = [point, self.body.point(neighbour)];
                if let Some((offset, normal)) = crossing(solid, edge, contact.is_own(), method)? {
                    mean.add(offset, Estimate { depth: 0.0, normal: normal.into() });
                }
            }
        }
        Ok(mean.finish().map_or_else(Node::default, |estimate| Node { estimate, layer: 1 }))
    }

    /// Propagates the border's estimates, breadth first. `nodes` and `queue` have a slot per contact.
    pub(crate) fn propagate(
        &self,
        nodes: &mut [Node],
        queue: &mut [u32],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        let mut end = 0;
        for (at, _) in nodes.iter().enumerate().filter(|(_, node)| node.layer == 1) {
            queue[end] = at as u32;
            end += 1;
        }
        let mut next = 0;
        while let Some(&at) = queue[..end].get(next) {
            next += 1;
            if next % 1024 == 0 {
                check_cancelled(executor)?;
            }
            let Contact { vertex, other_body: solid, .. } = self.contacts[at as usize];
            let (point, layer) = (self.body.point(vertex), nodes[at as usize].layer);
            let mut mean = WeightedMean::default();
            for &neighbour in self.body.neighbours.of(vertex) {
                let Some(place) = self.find(neighbour, solid) else { continue };
                let other = &mut nodes[place];
                if other.layer == 0 {
                    other.layer = layer + 1;
                    queue[end] = place as u32;
                    end += 1;
                } else if other.layer < layer {
                    mean.add(self.body.point(neighbour) - point, other.estimate);
                }
            }
            if let Some(estimate) = mean.finish() {
                nodes[at as usize].estimate = estimate;
            }
        }
        Ok(())
    }
}
