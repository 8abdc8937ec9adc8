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

impl Crowd {
    /// Calls `visit` once with the numbers of each pair of `boxes` that overlap, and a few more.
    pub(crate) fn search(
        &mut self,
        boxes: impl Iterator<Item = Aabb>,
        visit: &mut dyn FnMut(usize, usize) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        // Each box stands as its diagonal. Clamping keeps every overlap.
        let clamp = |corner: [f64; 3]| corner.map(|x| x.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        self.corners.clear();
        self.corners.extend(boxes.flat_map(|Aabb { min, max }| [clamp(min), clamp(max)]));
        self.indices.clear();
        self.indices.extend(0..self.corners.len() as u32);
        let diagonals = Elements::new(&self.indices[..], 2, self.corners.len())?;
        let positions = Positions::new(&mut self.corners[..])?;
        let primitives = Primitives::new(positions.view(), diagonals)?;

        let (sorted, count) = (Sorted::default(), diagonals.count());
        build_growing(&sorted, &primitives, &mut self.index, true, &Serial)?;
        self.scratch.resize(sorted.scratch_size(count, count), Block::ZERO);
        let set = Indexed { primitives, index: &self.index };
        let mut search = Search::new(set, set, Pairing::Within);
        search.loose = true;
        let mut outcome = Ok(());
        for part in 0..sorted.parts(count, count) {
            sorted.search(&search, part, &mut self.scratch, &mut |batch| {
                let mut pairs = batch.firsts.iter().zip(&*batch.seconds);
                outcome = pairs.try_for_each(|(&a, &b)| visit(a as usize, b as usize));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            outcome?;
        }
        Ok(())
    }
}
