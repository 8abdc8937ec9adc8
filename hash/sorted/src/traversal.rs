//! What all steps of one search have in common.

use pliant_core::Search;

use crate::layout::Index;
use crate::padding::Padding;

/// One search, on one set of instructions and in one precision.
pub(crate) struct Traversal<'a, S, T> {
    pub simd: S,
    pub search: &'a Search<'a>,
    pub first: &'a Index<'a, T>,
    pub second: &'a Index<'a, T>,
    pub padding: Padding<T>,
}
