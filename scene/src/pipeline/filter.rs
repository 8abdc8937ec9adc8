//! Deciding pair by pair what could not be decided for two units as a whole.

use glam::DVec3;

use super::plan::Plan;
use super::unit::{FilterBits, Unit};
use crate::PairKind;
use crate::store::{Rule, Store, StoredBody};
use crate::types::numbering::Numbering;
use crate::types::primitive::PrimitiveKind;

/// Whether some pairs of primitives of two units, or `within` one, have to be left out.
pub(super) fn is_needed(store: &Store, plan: &Plan, [a, b]: [&Unit; 2], within: bool) -> bool {
    let (own, other, bodies) = (&a.summary, &b.summary, a.body().zip(b.body()));
    let has_sets = |(a, b): (u32, u32)| {
        store.exclusions.get([store[a].id, store[b].id]).is_some_and(Rule::has_sets)
    };
    let some_bodies = bodies.is_none() && !own.all.meets(&other.all);
    let some_own = within && own.any.self_collision && (plan.skip.any() || !own.all.self_collision);
    some_bodies
        || some_own
        || own.any.has_masks
        || other.any.has_masks
        || (own.any.has_rules && other.any.has_rules && bodies.is_none_or(has_sets))
}

#[derive(Clone, Copy)]
pub(super) struct Filter<'a> {
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub numbering: &'a Numbering,
    pub kinds: [PrimitiveKind; 2],
}

impl Filter<'_> {
    /// Whether the primitives of these `bodies` with these `numbers` may collide.
    #[inline]
    pub(super) fn allows(&self, bodies: [u32; 2], numbers: impl FnOnce() -> [u32; 2]) -> bool {
        let (store, skip) = (self.store, self.plan.skip);
        let (a, b, is_own) = (&store[bodies[0]], &store[bodies[1]], bodies[0] == bodies[1]);
        let (own, other) =
            (FilterBits::of(a, &self.plan.roles), FilterBits::of(b, &self.plan.roles));
        if !(if is_own { own.meets_itself() } else { own.meets(&other) }) {
            return false;
        }
        let rule =
            (a.has_rules && b.has_rules).then(|| store.exclusions.get([a.id, b.id])).flatten();
        let by_vertex = a.has_masks || b.has_masks || (is_own && skip.any());
        if rule.is_none() && !by_vertex {
            return true;
        }
        let numbers = numbers();
        let id = |side: usize| {
            numbers[side] - self.numbering.of(self.kinds[side]).start(bodies[side] as usize)
        };
        let ids = [id(0), id(1)];
        let first = store.topology(a).corners(self.kinds[0], &ids[0]);
        let second = store.topology(b).corners(self.kinds[1], &ids[1]);
        let sees = |own: &StoredBody, corners: &[u32], other: &StoredBody| {
            let passes = |&vertex: &u32| {
                store.meshes[own.mesh].masks[vertex as usize] & other.settings.group != 0
            };
            !own.has_masks || corners.iter().any(passes)
        };
        let (lower, higher) =
            if bodies[0] <= bodies[1] { (first, second) } else { (second, first) };
        !(is_own && self.skips(a, [first, second]))
            && sees(a, first, b)
            && sees(b, second, a)
            && !rule.is_some_and(|rule| rule.whole || rule.excludes(lower, higher))
    }

    /// Whether the query leaves out two primitives of `body` as neighbours.
    #[inline]
    fn skips(&self, body: &StoredBody, corners: [&[u32]; 2]) -> bool {
        let (mesh, skip) = (&self.store.meshes[body.mesh], self.plan.skip);
        let is_unfolded = |cosine: f64| {
            let ends = self.store.ends(body, self.plan.inflation.swept);
            mesh.neighbourhood.is_unfolded(&mesh.topology, ends, cosine, corners)
        };
        (skip.ring > 0 && mesh.neighbourhood.in_ring(corners))
            || skip.normals.is_some_and(is_unfolded)
            || skip.rest.is_some_and(|distance| lay_within(&mesh.rest, corners, distance))
    }
}

/// Whether two primitives were within `distance` at `rest`, up to the error of a distance.
fn lay_within(rest: &[[f64; 3]], [first, second]: [&[u32]; 2], distance: f64) -> bool {
    let mut points = [rest[second[0] as usize]; 4];
    points
        .iter_mut()
        .zip(first.iter().chain(second))
        .for_each(|(out, &corner)| *out = rest[corner as usize]);
    let (own, other) = points[..first.len() + second.len()].split_at(first.len());
    let between =
        own.iter().flat_map(|&a| other.iter().map(move |&b| DVec3::from(a) - DVec3::from(b)));
    let [low, high] = between.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], own| {
        [low.min(own), high.max(own)]
    });
    let reach = distance + (-low).max(high).max_element() / (1_u64 << 44) as f64;
    let kind = PairKind::ALL.iter().find(|kind| kind.arities() == [first.len(), second.len()]);
    low.max(-high).max_element() <= reach
        && kind.is_some_and(|&kind| {
            pliant_narrow::closest(kind, points).is_ok_and(|found| found.distance <= reach)
        })
}
