//! Pliant's default broad phase: counting sort, SIMD, no parameters. `no_std`, no allocation.
//!
//! Each primitive is hashed to the number of its grid cell along a Hilbert curve, and a counting
//! sort puts them in that order. A crowded cell gets a finer grid of its own, so no cell size is
//! ever chosen. Eight consecutive boxes are stored axis by axis and tested at once; eight such
//! groups make a group of the next level, and so on. Each box is stored once, however large it is,
//! so no pair is found twice.
//!
//! ```
//! use core::ops::ControlFlow;
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial};
//! use pliant_hash_sorted::Sorted;
//!
//! let positions = Positions::new([[0.0; 3], [2.0; 3], [1.0; 3], [3.0; 3], [4.0; 3]])?;
//! let segments = Elements::from_arrays(&[[0, 1], [2, 3], [4, 4]], 5)?;
//! let primitives = Primitives::new(positions.view(), segments)?;
//!
//! let sorted = Sorted::default();
//! let (mut index, mut scratch) = ([Block::ZERO; 32], [Block::ZERO; 1024]);
//! sorted.build(&primitives, &mut index, &Serial)?;
//! let set = Indexed { primitives, index: &index };
//! let search = Search::new(set, set, Pairing::WithinAscending);
//! let mut pairs = Vec::new();
//! for part in 0..sorted.parts(3, 3) {
//!     sorted.search(&search, part, &mut scratch, &mut |batch| {
//!         pairs.extend(batch.firsts.iter().zip(&*batch.seconds).map(|(&a, &b)| (a, b)));
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!(pairs, [(0, 1)]);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod build;
mod fit;
mod hilbert;
mod lanes;
mod layout;
mod leaf;
mod locate;
mod neighbours;
mod order;
mod output;
mod rows;
mod search;

use core::ops::ControlFlow;

use pliant_core::{Batch, Block, BroadPhase, Error, Executor, Primitives, Search, SimdLevel};

/// The strategy. It holds nothing but the choice of vector instructions.
///
/// An index takes [`index_size`](BroadPhase::index_size) blocks, or about twice that where the
/// primitives are too small for `f32` to tell apart at their distance from the origin.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sorted {
    simd: SimdLevel,
}

impl Sorted {
    /// The strategy on the [best](SimdLevel::best) instructions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses these instructions instead.
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd }
    }
}

impl pliant_core::internal::Sealed for Sorted {}

impl BroadPhase for Sorted {
    fn index_size(&self, primitives: &Primitives<'_>) -> usize {
        layout::Shape::of(primitives).blocks(false)
    }

    fn build(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        build::build(self.simd, primitives, index, false, executor)
    }

    fn update(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        build::build(self.simd, primitives, index, true, executor)
    }

    fn parts(&self, first: usize, second: usize) -> usize {
        search::split(first, second).1
    }

    fn scratch_size(&self, first: usize, second: usize) -> usize {
        search::scratch_size(first, second)
    }

    fn search(
        &self,
        search: &Search<'_>,
        part: usize,
        scratch: &mut [Block],
        receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        search::search(self.simd, search, part, scratch, receive)
    }
}
