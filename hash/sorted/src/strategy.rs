//! The strategy, as queries see it.

use core::ops::ControlFlow;

use pliant_core::{
    Batch, Block, BroadPhase, Error, Executor, MAX_PRIMITIVES, Primitives, Search, SimdLevel,
};

use crate::build::{self, Order};
use crate::{layout, search};

/// The strategy. It holds nothing but the choice of vector instructions.
///
/// An index leaves out a thickness and margin that all primitives have in common, as a search adds them.
/// It takes [`index_size`](BroadPhase::index_size) blocks, or about twice that where the
/// primitives are too small for `f32` to tell apart at their distance from the origin.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sorted {
    pub(crate) simd: SimdLevel,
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

    /// How many blocks are enough for an index of `count` elements with `arity` corners each, over
    /// positions of so many `vertices`, wherever those lie. It is `const`, to size a static buffer.
    ///
    /// # Panics
    /// If `count` or `vertices` is over [`MAX_PRIMITIVES`], or `arity` is not from 1 to 4.
    pub const fn index_capacity(count: usize, arity: usize, vertices: usize) -> usize {
        assert!(count <= MAX_PRIMITIVES && vertices <= MAX_PRIMITIVES, "too many primitives");
        assert!(matches!(arity, 1..=4), "an element has one to four corners");
        layout::Shape::new(count, arity, vertices, 1).blocks(true)
    }

    /// How many blocks of [scratch](BroadPhase::scratch_size) are enough to search between sets of `first`
    /// and `second` primitives. It is `const`, to size a static buffer.
    pub const fn scratch_capacity(first: usize, second: usize) -> usize {
        search::scratch_size(first, second)
    }

    /// [`build`](BroadPhase::build), for primitives that come in the order of another index.
    #[doc(hidden)]
    pub fn build_presorted(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        build::build(self.simd, primitives, index, Order::AsGiven, executor)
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
        build::build(self.simd, primitives, index, Order::Sort, executor)
    }

    fn update(
        &self,
        primitives: &Primitives<'_>,
        index: &mut [Block],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        build::build(self.simd, primitives, index, Order::Reuse, executor)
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
