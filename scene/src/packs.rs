//! Searching a crowd of small bodies as one.
//!
//! Every pair of bodies whose boxes overlap costs a search, which in a heap of small ones outweighs
//! their primitives. A *pack* is a joined copy of bodies that are alike and have consecutive ids, so
//! its primitives have the numbers that theirs would have. No result depends on what is packed.

use alloc::vec::Vec;
use core::ops::Range;

use pliant_core::internal::fuzz_scaled;

use crate::exclusions::Exclusions;
use crate::id::Bodies;
use crate::plan::Request;
use crate::state::{Reach, State};
use crate::{BodyId, Cause};

/// A body with more vertices gains nothing from a pack.
const MAX_VERTICES: usize = 1024;
const MIN_MEMBERS: usize = 1 + fuzz_scaled(7);
/// A pair of bodies costs about as much as packing so many vertices.
const PAIR_COST: usize = 64;
/// The members whose neighbours are counted.
const SAMPLES: usize = 8;

struct Pack {
    /// Its place among the members of all packs.
    members: Range<usize>,
    /// Made when it is first used. While it is in use, this holds its first member instead.
    joined: Option<State>,
    in_use: bool,
}

#[derive(Default)]
pub(crate) struct Packs {
    packs: Vec<Pack>,
    members: Vec<BodyId>,
    /// Whether the packs are those of the bodies and exclusions as they are now.
    listed: bool,
}

/// The bodies while packs stand in for some. Dropping it puts them back, after a panic too.
pub(crate) struct Packed<'a> {
    packs: &'a mut Packs,
    pub bodies: &'a mut Bodies,
}

impl Packed<'_> {
    pub(crate) fn any(&self) -> bool {
        self.packs.packs.iter().any(|pack| pack.in_use)
    }
}

impl Drop for Packed<'_> {
    fn drop(&mut self) {
        self.packs.unpack(self.bodies);
    }
}

impl Packs {
    /// Notes that a body or an exclusion has come, gone or been replaced.
    pub(crate) fn outdate(&mut self) {
        self.listed = false;
    }

    /// Puts each pack that pays in the place of its first member, and hides the others, for as long
    /// as the result lives.
    pub(crate) fn pack<'a>(
        &'a mut self,
        bodies: &'a mut Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
    ) -> Result<Packed<'a>, Cause> {
        if !core::mem::replace(&mut self.listed, true) {
            self.list(bodies, exclusions);
        }
        let packed = Packed { packs: self, bodies };
        let (Packs { packs, members, .. }, bodies) = (&mut *packed.packs, &mut *packed.bodies);
        for pack in packs {
            let ids = &members[pack.members.clone()];
            // A crowd that thins out stays packed, or its members' indexes would have to be allocated.
            let pays = || pack.joined.is_some() || is_crowded(bodies, ids, request.reach);
            if !request.pairs_alike(&bodies[ids[0]]) || !pays() {
                continue;
            }
            let members = ids.iter().map(|&id| (id, &bodies[id]));
            let joined = match &mut pack.joined {
                Some(joined) => joined,
                none => none.insert(State::joined(members.clone())?),
            };
            joined.follow(members.map(|(_, state)| state))?;
            core::mem::swap(joined, &mut bodies[ids[0]]);
            bodies.hide(&ids[1..], true);
            pack.in_use = true;
        }
        Ok(packed)
    }

    fn unpack(&mut self, bodies: &mut Bodies) {
        for pack in &mut self.packs {
            if let (true, Some(first)) = (core::mem::take(&mut pack.in_use), &mut pack.joined) {
                let ids = &self.members[pack.members.clone()];
                core::mem::swap(first, &mut bodies[ids[0]]);
                bodies.hide(&ids[1..], false);
            }
        }
    }

    /// Finds the runs of bodies that could be packed, and keeps the copies of those that are unchanged.
    fn list(&mut self, bodies: &Bodies, exclusions: &Exclusions) {
        self.members.clear();
        self.members.extend(bodies.ids());
        let fits = |id: BodyId| {
            let state = &bodies[id];
            state.can_join() && state.points().len() <= MAX_VERTICES && !exclusions.involve(id)
        };
        let alike = |&a: &BodyId, &b: &BodyId| bodies[a].is_like(&bodies[b]) && fits(a) && fits(b);
        let (known, mut start, mut old) = (self.packs.len(), 0, 0);
        for run in self.members.chunk_by(alike) {
            let members = start..start + run.len();
            start = members.end;
            if run.len() < MIN_MEMBERS {
                continue;
            }
            // Both lists ascend, so an old pack that starts before this one is of no more use.
            let is_before =
                |pack: &Pack| pack.joined.as_ref().is_none_or(|own| own.members[0].id < run[0]);
            old += self.packs[old..known].iter().take_while(|pack| is_before(pack)).count();
            let stamps = || run.iter().map(|&id| bodies[id].stamp);
            let joined = self.packs[old..known].first_mut().and_then(|pack| {
                pack.joined
                    .take_if(|own| own.members.iter().map(|member| member.stamp).eq(stamps()))
            });
            self.packs.push(Pack { members, joined, in_use: false });
        }
        self.packs.drain(..known);
    }
}

/// Whether a sample of the bodies has so many neighbours that a pack is cheaper than their pairs.
fn is_crowded(bodies: &Bodies, ids: &[BodyId], reach: Reach) -> bool {
    let sample: [_; SAMPLES] = core::array::from_fn(|i| {
        let state = &bodies[ids[(2 * i + 1) * ids.len() / (2 * SAMPLES)]];
        (state.bounds(reach), state.points().len())
    });
    let vertices: usize = sample.iter().map(|own| own.1).sum();
    // Each one counts itself, and should have two neighbours at least.
    let enough = SAMPLES + (vertices / PAIR_COST).max(fuzz_scaled(2) * SAMPLES);
    let mut overlaps = 0;
    ids.iter().any(|&id| {
        let bounds = bodies[id].bounds(reach);
        overlaps += sample.iter().filter(|own| own.0.overlaps(&bounds)).count();
        overlaps >= enough
    })
}
