//! What all steps of one search have in common.

use pliant_core::Search;
use pliant_core::internal::IS_COMPACT;

use crate::lanes::Real;
use crate::layout::{FLAT, Index, Node, union};
use crate::padding::Padding;

/// One search, on one set of instructions and in one precision, with boxes for `E` ends of the step.
pub(crate) struct Traversal<'a, S, T, const E: usize = 1> {
    pub simd: S,
    pub search: &'a Search<'a>,
    pub first: &'a Index<'a, T>,
    pub second: &'a Index<'a, T>,
    pub padding: Padding<T>,
    pub own_nodes: Nodes<'a, T, E>,
    pub other_nodes: Nodes<'a, T, E>,
    skips_flat: bool,
}

impl<'a, S, T: Real, const E: usize> Traversal<'a, S, T, E> {
    #[inline(always)]
    pub(crate) fn new(
        simd: S,
        search: &'a Search<'a>,
        [first, second]: [&'a Index<'a, T>; 2],
    ) -> Self {
        let (own_nodes, other_nodes) = (Nodes::of(first), Nodes::of(second));
        let are_plain = search.first.primitives.is_plain() && search.second.primitives.is_plain();
        let (padding, skips_flat) =
            (Padding::of(search), search.only_meeting && are_plain && first.shape.arity == 1);
        Self { simd, search, first, second, padding, own_nodes, other_nodes, skips_flat }
    }

    /// Whether nothing under a node of the second index can meet anything.
    #[inline(always)]
    pub(crate) fn is_void(&self, node: [&Node<T>; E]) -> bool {
        !IS_COMPACT && E == 1 && union(node[0])[FLAT] > T::ZERO && self.skips_flat
    }
}

/// Nodes of one index, for each of `E` ends of the step.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a, T, const E: usize>([&'a [Node<T>]; E]);

impl<'a, T, const E: usize> Nodes<'a, T, E> {
    #[inline(always)]
    fn of(index: &Index<'a, T>) -> Self {
        let ends = index.ends();
        Self(core::array::from_fn(|end| ends[end]))
    }

    #[inline(always)]
    pub(crate) fn range(&self, range: core::ops::Range<usize>) -> Self {
        let mut all = [&self.0[0][range.clone()]; E];
        all[E - 1] = &self.0[E - 1][range];
        Self(all)
    }

    #[inline(always)]
    pub(crate) fn at(&self, place: usize) -> [&'a Node<T>; E] {
        let mut all = [&self.0[0][place]; E];
        all[E - 1] = &self.0[E - 1][place];
        all
    }
}
