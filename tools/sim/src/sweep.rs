//! Keeps anything from passing through a shell, a strand or a particle during a step.
//!
//! Impacts are first pushed apart. Those that remain join their vertices into zones that move as
//! one, as in Provot's and Bridson's cloth. Zones only grow, so this ends.

use std::collections::BTreeMap;

use glam::DVec3;
use pliant::{BodyId, Error, ImpactOptions, Scene, Scope};

use crate::body::Body;
use crate::link::Link;
use crate::{Groups, Report};

/// The searches whose impacts are pushed apart, before zones take over.
const GENTLE_ROUNDS: usize = 6;
/// How often all impacts so far are pushed apart after each of those.
const PASSES: usize = 8;
/// The share of its gap that a pair must keep, so that rounding never closes one.
const KEPT_GAP: f64 = 0.1;

/// Corrects the bodies' positions and velocities until no pair with one of `thin` meets.
pub(crate) fn untangle(
    scene: &mut Scene,
    bodies: &mut [Body],
    thin: &[BodyId],
    seconds: f64,
    report: &mut Report,
) -> Result<(), Error> {
    // From here on `before` is the start of the step, which the velocity does not include for now.
    for body in bodies.iter_mut().filter(|body| body.moves) {
        for (node, &start) in body.nodes.iter_mut().zip(&body.part.mesh.positions) {
            node.before = start.into();
            node.velocity -= (node.position - node.before) / seconds;
        }
    }
    let options = ImpactOptions::new().scope(Scope::Involving(thin)).cap_separation(KEPT_GAP);
    let (mut links, mut end, mut zones) = (Vec::new(), Vec::new(), None);
    loop {
        for body in bodies.iter().filter(|body| body.moves) {
            end.clear();
            end.extend(body.nodes.iter().map(|node| node.position.to_array()));
            body.id.map_or(Ok(()), |id| scene.set_step(id, &body.part.mesh.positions, &end))?;
        }
        let known = links.len();
        for hit in scene.impacts_with(options)? {
            let ids = [hit.body_a, hit.body_b];
            let mut link = Link::pair(bodies, hit.kind, ids, hit.vertices, hit.weights, hit.normal);
            link.gap = link.gap.min(link.span(bodies, |node| node.before).length()) / 2.0;
            links.extend((link.give > 0.0).then_some(link));
        }
        report.rounds += 1;
        let found = &links[known..];
        if found.is_empty() {
            break;
        } else if report.rounds <= GENTLE_ROUNDS {
            (0..PASSES).for_each(|_| links.iter().for_each(|link| link.open(bodies)));
        } else if !zones.get_or_insert_with(|| Zones::new(bodies)).grow(bodies, found) {
            report.unresolved = found.len();
            break;
        }
    }
    report.impacts = links.len();
    for node in bodies.iter_mut().filter(|body| body.moves).flat_map(|body| &mut body.nodes) {
        node.velocity += (node.position - node.before) / seconds;
    }
    Ok(())
}

struct Zones {
    /// Of the vertices of all bodies in a row.
    groups: Groups,
    /// Where each body starts in that row.
    starts: Vec<u32>,
    /// The body and the vertex of all that are in a zone, by their place in the row.
    members: BTreeMap<u32, [usize; 2]>,
}

/// The ways that a zone's vertices go, summed with weights.
#[derive(Default, Clone, Copy)]
struct Mean(DVec3, f64);

impl Zones {
    fn new(bodies: &[Body]) -> Self {
        let mut count = 0;
        let sizes = bodies.iter().map(|body| body.nodes.len() as u32);
        let starts = sizes.map(|size| (count, count += size).0).collect();
        Self { groups: Groups::new(count as usize), starts, members: BTreeMap::new() }
    }

    /// Joins each link's corners, and moves every zone by its mean way, or by that of the vertices
    /// in it that follow a pose. Returns false if there was nothing left to join.
    fn grow(&mut self, bodies: &mut [Body], links: &[Link]) -> bool {
        let mut grew = false;
        for link in links {
            let places = link.corners.map(|[body, vertex]| self.starts[body as usize] + vertex);
            for (place, corner) in places.into_iter().zip(link.corners) {
                self.members.insert(place, corner.map(|index| index as usize));
                grew |= self.groups.leader(place) != self.groups.leader(places[0]);
                self.groups.join(place, places[0]);
            }
        }
        let mut means = BTreeMap::<u32, [Mean; 2]>::new();
        for (&place, &[body, vertex]) in &self.members {
            let node = &bodies[body].nodes[vertex];
            let zone = means.entry(self.groups.leader(place)).or_default();
            let mean = &mut zone[usize::from(node.give == 0.0)];
            *mean = Mean(mean.0 + node.mass * (node.position - node.before), mean.1 + node.mass);
        }
        for (&place, &[body, vertex]) in &self.members {
            let node = &mut bodies[body].nodes[vertex];
            if node.give > 0.0 {
                let [free, led] = means[&self.groups.leader(place)];
                let Mean(sum, mass) = if led.1 > 0.0 { led } else { free };
                node.position = node.before + sum / mass;
            }
        }
        grew
    }
}
