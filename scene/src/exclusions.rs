//! Pairs of bodies, and of sets of their vertices, that do not collide.

use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

use crate::BodyId;

/// What is excluded between two bodies, or within one.
#[derive(Default)]
pub(crate) struct Rule {
    pub whole: bool,
    /// Per body, lower id first: each listed vertex with the number of a set it is in, sorted.
    members: [Vec<(u32, u32)>; 2],
    sets: u32,
}

impl Rule {
    pub(crate) fn has_sets(&self) -> bool {
        self.sets > 0
    }

    /// Whether a corner of the lower body's primitive and one of the other's are in a pair of sets.
    pub(crate) fn excludes(&self, lower: &[u32], higher: &[u32]) -> bool {
        let [own, other] = &self.members;
        lower.iter().any(|&vertex| {
            let from = &own[own.partition_point(|member| member.0 < vertex)..];
            let mut sets = from.iter().take_while(|member| member.0 == vertex);
            sets.any(|&(_, set)| {
                higher.iter().any(|&vertex| other.binary_search(&(vertex, set)).is_ok())
            })
        })
    }

    fn add_sets(&mut self, sets: [&[u32]; 2]) {
        for (members, vertices) in self.members.iter_mut().zip(sets) {
            members.extend(vertices.iter().map(|&vertex| (vertex, self.sets)));
            // The stable sort merges the new members into the sorted ones in linear time.
            members.sort();
        }
        self.sets += 1;
    }
}

#[derive(Default)]
pub(crate) struct Exclusions {
    rules: HashMap<(BodyId, BodyId), Rule>,
    /// The bodies that have had a rule since they were added.
    involved: HashSet<BodyId>,
}

fn key(a: BodyId, b: BodyId) -> (BodyId, BodyId) {
    (a.min(b), a.max(b))
}

impl Exclusions {
    pub(crate) fn get(&self, a: BodyId, b: BodyId) -> Option<&Rule> {
        self.rules.get(&key(a, b))
    }

    /// Whether a rule may name `body`.
    pub(crate) fn involve(&self, body: BodyId) -> bool {
        self.involved.contains(&body)
    }

    fn rule(&mut self, a: BodyId, b: BodyId) -> &mut Rule {
        self.involved.extend([a, b]);
        self.rules.entry(key(a, b)).or_default()
    }

    pub(crate) fn exclude(&mut self, a: BodyId, b: BodyId) {
        self.rule(a, b).whole = true;
    }

    pub(crate) fn exclude_vertices(&mut self, a: BodyId, of_a: &[u32], b: BodyId, of_b: &[u32]) {
        let rule = self.rule(a, b);
        if a <= b {
            rule.add_sets([of_a, of_b]);
        }
        if a >= b {
            rule.add_sets([of_b, of_a]);
        }
    }

    pub(crate) fn clear(&mut self, a: BodyId, b: BodyId) {
        self.rules.remove(&key(a, b));
    }

    pub(crate) fn forget(&mut self, body: BodyId) {
        self.involved.remove(&body);
        self.rules.retain(|&(a, b), _| a != body && b != body);
    }

    /// Drops the members that `body` no longer has, now that it has so many `vertices`.
    pub(crate) fn trim(&mut self, body: BodyId, vertices: usize) {
        for (&(a, b), rule) in &mut self.rules {
            for (_, members) in
                [a, b].into_iter().zip(&mut rule.members).filter(|(id, _)| *id == body)
            {
                members.retain(|member| (member.0 as usize) < vertices);
            }
        }
    }
}
