//! Pairing up the boxes of thousands of bodies with the default broad phase.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use pliant_core::{
    Aabb, Block, BroadPhase, Elements, Indexed, MAX_COORDINATE, Pairing, Positions, Primitives,
    Search, Serial,
};
use pliant_hash_sorted::Sorted;

use crate::Cause;
use crate::indexes::build_growing;

#[derive(Default)]
pub(crate) struct Crowd {
    corners: Vec<[f64; 3]>,
    indices: Vec<u32>,
    index: Vec<Block>,
    scratch: Vec<Block>,
}

/// Boxes in an index of the default strategy.
pub(crate) struct Boxes<'a> {
    positions: Positions<&'a mut [[f64; 3]]>,
    diagonals: Elements<&'a [u32]>,
    index: &'a [Block],
    scratch: &'a mut Vec<Block>,
}

impl Boxes<'_> {
    pub(crate) fn set(&self) -> Result<Indexed<'_>, Cause> {
        let primitives = Primitives::new(self.positions.view(), self.diagonals)?;
        Ok(Indexed { primitives, index: self.index })
    }
}

impl Crowd {
    pub(crate) fn index(&mut self, boxes: impl Iterator<Item = Aabb>) -> Result<Boxes<'_>, Cause> {
        // Each box stands as its diagonal. Clamping keeps every overlap.
        let clamp = |corner: [f64; 3]| corner.map(|x| x.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        self.corners.clear();
        self.corners.extend(boxes.flat_map(|Aabb { min, max }| [clamp(min), clamp(max)]));
        self.indices.clear();
        self.indices.extend(0..self.corners.len() as u32);
        let diagonals = Elements::new(&self.indices[..], 2, self.corners.len())?;
        let positions = Positions::new(&mut self.corners[..])?;
        let primitives = Primitives::new(positions.view(), diagonals)?;
        build_growing(&Sorted::default(), &primitives, &mut self.index, true, &Serial)?;
        Ok(Boxes { positions, diagonals, index: &self.index, scratch: &mut self.scratch })
    }

    /// Calls `visit` once with the numbers of each pair of `boxes` that overlap, and a few more.
    pub(crate) fn search(
        &mut self,
        boxes: impl Iterator<Item = Aabb>,
        visit: &mut dyn FnMut(usize, usize) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let Boxes { positions, diagonals, index, scratch } = self.index(boxes)?;
        let (sorted, count) = (Sorted::default(), diagonals.count());
        scratch.resize(sorted.scratch_size(count, count), Block::ZERO);
        let set = Indexed { primitives: Primitives::new(positions.view(), diagonals)?, index };
        let mut search = Search::new(set, set, Pairing::Within);
        search.loose = true;
        let mut outcome = Ok(());
        for part in 0..sorted.parts(count, count) {
            sorted.search(&search, part, scratch, &mut |batch| {
                let mut pairs = batch.firsts.iter().zip(&*batch.seconds);
                outcome = pairs.try_for_each(|(&a, &b)| visit(a as usize, b as usize));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            outcome?;
        }
        Ok(())
    }
}
