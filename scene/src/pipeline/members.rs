//! Whether the bodies of a class share an index, and which of them it holds.
//!
//! Leaving out those that are out of scope or near nothing keeps a query's cost to the bodies that it
//! is about. But each change means a new sort, so a set that is not far too large is kept.

use core::ops::ControlFlow::{Break, Continue};

use super::roles::Roles;
use super::unit::{FilterBits, Unit};
use crate::Cause;
use crate::broad::{BoxPairs, Tagged};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;

/// So many bodies cost little, however they are searched.
pub(super) const FEW: usize = if cfg!(fuzzing) { 3 } else { 8 };
/// Setting up a search costs about as much as so many vertices lose by sharing an index, whose leaves
/// are less compact than their own would be.
const SEARCH_COST: usize = if cfg!(fuzzing) { 4 } else { 96 };
/// Bodies that overlap more others than this, on average, are all taken without a closer look.
const CROWDED: usize = 8;

#[derive(Default)]
pub(super) struct Members {
    /// The bodies that matter to the query, with their places in this list.
    boxes: Buffer<Tagged>,
    bodies: Buffer<u32>,
    needed: Buffer<bool>,
    pub chosen: Buffer<u32>,
}

impl Members {
    /// Whether bodies with these `boxes`, which are tagged with their indices, are so small or so
    /// crowded that a search for each and for each pair would cost more than one for all.
    pub(super) fn pays(
        &mut self,
        store: &Store,
        boxes: impl Iterator<Item = Tagged>,
        pairs: &mut BoxPairs,
    ) -> Result<bool, Cause> {
        self.boxes.assign(boxes, &store.budget)?;
        let most = self.boxes.iter().map(|own| store[own.1].vertices).sum::<usize>() / SEARCH_COST;
        let mut searches = self.boxes.len();
        if searches <= most {
            pairs.find(&self.boxes, None, &store.budget, &mut |_, _| {
                searches += 1;
                if searches <= most { Continue(()) } else { Break(Ok(())) }
            })?;
        }
        Ok(searches > most)
    }

    /// Lists in [`chosen`](Self::chosen) those of `class` that `unit` needs, and perhaps some more.
    /// `held` are the ones that its index has so far.
    pub(super) fn choose(
        &mut self,
        store: &Store,
        (roles, inflation): (&Roles, Inflation),
        unit: &Unit,
        (class, held): (&[u32], impl ExactSizeIterator<Item = u32> + Clone),
        pairs: &mut BoxPairs,
    ) -> Result<(), Cause> {
        let (Self { boxes, bodies, needed, chosen }, budget) = (self, &store.budget);
        let is_searched = unit.has_inner_pairs();
        boxes.clear();
        bodies.clear();
        needed.clear();
        for &index in class {
            let (body, bounds) = (&store[index], store[index].bounds(inflation));
            if roles.matters(index, &bounds) {
                let by_itself = is_searched && FilterBits::of(body, roles).meets_itself();
                boxes.push((bounds, bodies.len() as u32), budget)?;
                bodies.push(index, budget)?;
                needed.push(by_itself || bounds.overlaps(&unit.partners), budget)?;
            }
        }
        let mut count = needed.iter().filter(|&&needed| needed).count();
        if is_searched && 2 * count < bodies.len() {
            let mut overlaps = 0;
            pairs.find(boxes, None, budget, &mut |a, b| {
                let [own, other] =
                    [a, b].map(|at| FilterBits::of(&store[bodies[at as usize]], roles));
                for at in [a, b].into_iter().filter(|_| own.meets(&other)) {
                    count += usize::from(!core::mem::replace(&mut needed[at as usize], true));
                }
                overlaps += 1;
                count = if overlaps > CROWDED * bodies.len() { bodies.len() } else { count };
                if 2 * count < bodies.len() { Continue(()) } else { Break(Ok(())) }
            })?;
        }
        let all = 2 * count >= bodies.len();
        let wanted = bodies.iter().zip(&**needed).filter(|(_, needed)| all || **needed);
        chosen.assign(wanted.map(|(&index, _)| index), budget)?;

        let most = 2 * chosen.len() + FEW;
        if !chosen.is_empty() && held.len() <= most && !held.clone().eq(chosen.iter().copied()) {
            bodies.assign(held.filter(|index| class.binary_search(index).is_ok()), budget)?;
            bodies.extend(chosen.iter().copied(), budget)?;
            bodies.sort_unstable();
            bodies.dedup();
            if bodies.len() <= most {
                chosen.assign(bodies.iter().copied(), budget)?;
            }
        }
        Ok(())
    }
}
