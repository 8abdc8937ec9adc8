//! Indexing and pairing up the boxes of whole bodies.

use core::ops::ControlFlow::{self, Break, Continue};

use pliant_core::{
    Aabb, Block, BroadPhase, Indexed, Pairing, Positions, Primitives, Search, Serial,
};
use pliant_hash_sorted::Sorted;

use crate::Cause;
use crate::store::clamp_to_range;
use crate::types::memory::{Budget, Buffer, ElementBuffer};

/// Indexing a box costs about as much as testing it against so many.
const INDEXING_COST: usize = 32;

/// A box, and what it is of.
pub(crate) type Tagged = (Aabb, u32);

/// Takes the tags of two boxes that overlap. It breaks with an error, or with none if it has seen enough.
type Visit<'a> = dyn FnMut(u32, u32) -> ControlFlow<Result<(), Cause>> + 'a;

/// Boxes in an index of the default strategy. Each stands as its diagonal.
#[derive(Default)]
pub(crate) struct BoxIndex {
    corners: Buffer<[f64; 3]>,
    diagonals: Option<ElementBuffer>,
    index: Buffer<Block>,
}

impl BoxIndex {
    pub(crate) fn build(
        &mut self,
        boxes: impl Iterator<Item = Aabb>,
        budget: &Budget,
    ) -> Result<(), Cause> {
        // Clamping keeps every overlap.
        let mut indices = ElementBuffer::recycle(&mut self.diagonals);
        self.corners.assign(
            boxes.flat_map(|Aabb { min, max }| [clamp_to_range(min), clamp_to_range(max)]),
            budget,
        )?;
        indices.assign(0..self.corners.len() as u32, budget)?;
        let diagonals = self.diagonals.insert(ElementBuffer::new(indices, 2, self.corners.len())?);
        let positions = Positions::new(&mut self.corners[..])?;
        let (primitives, sorted) =
            (Primitives::new(positions.view(), diagonals.view())?, Sorted::new());
        let size = sorted.index_size(&primitives);
        self.index
            .lend(size, Block::ZERO, budget, |index| sorted.update(&primitives, index, &Serial))
    }

    /// The boxes that it was last built from, by their places there.
    pub(crate) fn indexed(&self) -> Result<Indexed<'_>, Cause> {
        let diagonals = self.diagonals.as_ref().ok_or(Cause::NotIndexed)?.view();
        let primitives =
            Primitives::new(Positions::trusted(&self.corners, Aabb::EMPTY), diagonals)?;
        Ok(Indexed { primitives, index: &self.index })
    }
}

/// The memory for finding the pairs of boxes that overlap.
#[derive(Default)]
pub(crate) struct BoxPairs {
    indexes: [BoxIndex; 2],
    scratch: Buffer<Block>,
}

impl BoxPairs {
    /// Visits each pair of one of `first` and one of `second`, or without that, of two of `first`.
    pub(crate) fn find(
        &mut self,
        first: &[Tagged],
        second: Option<&[Tagged]>,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<(), Cause> {
        let mut test = |a: &Tagged, b: &Tagged| {
            if a.0.overlaps(&b.0) { visit(a.1, b.1) } else { Continue(()) }
        };
        let others = second.unwrap_or(first);
        let (m, n) = (first.len(), others.len());
        if m.saturating_mul(n) <= INDEXING_COST * (m + n) {
            let flow = first.iter().enumerate().try_for_each(|(at, own)| {
                second.unwrap_or(&first[at + 1..]).iter().try_for_each(|other| test(own, other))
            });
            return flow.break_value().unwrap_or(Ok(()));
        }
        for (index, boxes) in self.indexes.iter_mut().zip([first].into_iter().chain(second)) {
            index.build(boxes.iter().map(|own| own.0), budget)?;
        }
        let (sorted, own) = (Sorted::new(), self.indexes[0].indexed()?);
        let mut search = match second {
            Some(_) => Search::new(own, self.indexes[1].indexed()?, Pairing::Across),
            None => Search::new(own, own, Pairing::Within),
        };
        search.loose = true;
        self.scratch.resize(sorted.scratch_size(m, n), Block::ZERO, budget)?;
        let mut flow = Continue(());
        for part in 0..sorted.parts(m, n) {
            sorted.search(&search, part, &mut self.scratch, &mut |batch| {
                let mut pairs = batch.firsts.iter().zip(&*batch.seconds);
                flow = pairs.try_for_each(|(&a, &b)| test(&first[a as usize], &others[b as usize]));
                flow.map_break(drop)
            })?;
            if let Break(outcome) = flow {
                return outcome;
            }
        }
        Ok(())
    }
}
