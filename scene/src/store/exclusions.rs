//! Pairs of bodies, and of sets of their vertices, that do not collide.

use hashbrown::HashMap;

use crate::types::memory::{Budget, Buffer, Charge};
use crate::{BodyId, Cause};

/// What is excluded between two bodies, or within one.
#[derive(Default)]
pub(crate) struct Rule {
    pub whole: bool,
    /// Per body, lower id first: each listed vertex with the number of a set it is in, sorted.
    members: [Buffer<(u32, u32)>; 2],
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

    /// Adds each of `pairs` of sets, or on an error none.
    fn add_sets(&mut self, pairs: &[[&[u32]; 2]], budget: &Budget) -> Result<(), Cause> {
        let mut added = [Buffer::default(), Buffer::default()];
        for (side, added) in added.iter_mut().enumerate() {
            for (sets, number) in pairs.iter().zip(self.sets..) {
                added.extend(sets[side].iter().map(|&vertex| (vertex, number)), budget)?;
            }
            added.sort_unstable();
            self.members[side].reserve(self.members[side].len() + added.len(), budget)?;
        }
        for (members, added) in self.members.iter_mut().zip(added) {
            // Merged from the back, in the room that has been made.
            let mut old = members.len();
            members.resize(old + added.len(), (0, 0), budget)?;
            for (before, &member) in added.iter().enumerate().rev() {
                let at = members[..old].partition_point(|&other| other < member);
                members.copy_within(at..old, at + before + 1);
                (members[at + before], old) = (member, at);
            }
        }
        self.sets += pairs.len() as u32;
        Ok(())
    }
}

type Key = (BodyId, BodyId);

#[derive(Default)]
pub(crate) struct Exclusions {
    rules: HashMap<Key, Rule>,
    charge: Charge,
    /// Per body: all that it has a rule with, and perhaps some that it has had one with.
    partners: Buffer<Buffer<BodyId>>,
}

fn key([a, b]: [BodyId; 2]) -> Key {
    (a.min(b), a.max(b))
}

impl Exclusions {
    #[inline]
    pub(crate) fn get(&self, ids: [BodyId; 2]) -> Option<&Rule> {
        self.rules.get(&key(ids))
    }

    pub(super) fn add(
        &mut self,
        [a, b]: [BodyId; 2],
        sets: Option<[&[u32]; 2]>,
        budget: &Budget,
    ) -> Result<(), Cause> {
        if self.rules.len() == self.rules.capacity() {
            // A table doubles, and its first has room for a few.
            let bytes = (2 * self.rules.allocation_size()).max(5 * size_of::<(Key, Rule)>());
            self.charge.raise(bytes, budget, || self.rules.try_reserve(1))?;
        }
        if self.get([a, b]).is_none() {
            self.add_partner(a, b, budget)?;
            self.add_partner(b, a, budget)?;
        }
        let rule = self.rules.entry(key([a, b])).or_default();
        let Some([of_a, of_b]) = sets else {
            rule.whole = true;
            return Ok(());
        };
        let both = [[of_a, of_b], [of_b, of_a]];
        rule.add_sets(&both[usize::from(a > b)..=usize::from(a >= b)], budget)
    }

    fn add_partner(&mut self, body: BodyId, partner: BodyId, budget: &Budget) -> Result<(), Cause> {
        self.partners.lengthen(body.index() + 1, budget)?;
        let partners = &mut self.partners[body.index()];
        // Dropping those that are gone only when the list is full takes constant time per rule.
        if partners.is_full() {
            partners.retain(|&other| other == body || self.rules.contains_key(&key([body, other])));
            partners.sort_unstable();
            partners.dedup();
            partners.reserve(2 * partners.len(), budget)?;
        }
        partners.push(partner, budget)
    }

    /// Returns whether there were any.
    pub(super) fn clear(&mut self, ids: [BodyId; 2]) -> bool {
        self.rules.remove(&key(ids)).is_some()
    }

    pub(super) fn forget(&mut self, body: BodyId) {
        let partners = self.partners.get_mut(body.index()).map(core::mem::take).unwrap_or_default();
        partners.iter().for_each(|&other| _ = self.rules.remove(&key([body, other])));
    }

    /// Drops the members that `body` no longer has, now that it has so many `vertices`.
    pub(super) fn trim(&mut self, body: BodyId, vertices: usize) {
        for &other in self.partners.get(body.index()).map_or(&[][..], |all| all) {
            let (a, b) = key([body, other]);
            let Some(rule) = self.rules.get_mut(&(a, b)) else { continue };
            for (_, members) in
                [a, b].into_iter().zip(&mut rule.members).filter(|(id, _)| *id == body)
            {
                members.retain(|member| (member.0 as usize) < vertices);
            }
        }
    }
}
