//! The consistent method: estimates at the border of each overlap, propagated inward.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use pliant_core::internal::check_cancelled;
use pliant_core::{Error, Executor};

use crate::crossing::Edges;
use crate::task::each_solid;
use crate::weighted_mean::{Estimate, WeightedMean};
use crate::{Bodies, Body, Contact, DepthMethod};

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

    /// Fills `nodes` with the estimates for `some` contacts from the points where their edges leave the solids.
    pub(crate) fn border(
        &self,
        bodies: &dyn Bodies,
        some: &[Contact],
        method: DepthMethod,
        nodes: &mut [Node],
    ) -> Result<(), Error> {
        nodes.fill(Node::default());
        let edges = &mut Edges::new(method);
        let mut finish = |(at, mean): (usize, WeightedMean)| {
            mean.finish().into_iter().for_each(|estimate| nodes[at] = Node { estimate, layer: 1 });
        };
        let mut open = (0, WeightedMean::default());
        let mut take = |at: usize, offset: DVec3, normal: DVec3| {
            if at != open.0 {
                finish(core::mem::replace(&mut open, (at, WeightedMean::default())));
            }
            open.1.add(offset, Estimate { depth: 0.0, normal: normal.into() });
        };
        each_solid(bodies, some.iter().map(|contact| contact.other_body), &mut |solid, places| {
            for at in places.iter().copied().map(usize::from) {
                let (contact, point) = (&some[at], self.body.point(some[at].vertex));
                if contact.is_own() && self.is_far_from_surface(contact.vertex)? {
                    continue;
                }
                for &neighbour in self.body.neighbours.of(contact.vertex) {
                    if self.find(neighbour, solid.0).is_none()
                        && edges.push(at, [point, self.body.point(neighbour)], contact.is_own())
                    {
                        edges.cross(solid, &mut take)?;
                    }
                }
            }
            edges.cross(solid, &mut take)
        })?;
        finish(open);
        Ok(())
    }

    /// In a tangle, most vertices have edges that leave it, but no edge that reaches the body's surface.
    fn is_far_from_surface(&self, vertex: u32) -> Result<bool, Error> {
        let (Some(surface), point) = (&self.body.surface, self.body.point(vertex)) else {
            return Ok(false);
        };
        let lengths = self
            .body
            .neighbours
            .of(vertex)
            .iter()
            .map(|&other| self.body.point(other).distance_squared(point));
        Ok(!surface.may_be_within(point.into(), libm::sqrt(lengths.fold(0.0, f64::max)))?)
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
