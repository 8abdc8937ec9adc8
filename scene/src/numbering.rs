//! Numbering the primitives of many bodies in one run.

use alloc::vec::Vec;

use crate::BodyId;
use crate::state::State;

/// The numbers of one body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    /// The first.
    pub offset: u32,
    pub body: BodyId,
    /// The body's [stamp](State::stamp) when it was numbered.
    pub stamp: usize,
}

/// Numbers the primitives on one side of a query through all its bodies, in the order of their ids.
#[derive(Debug, Clone, Default)]
pub(crate) struct Numbering(Vec<Range>);

impl Numbering {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn push(&mut self, offset: u32, body: BodyId, state: &State) {
        self.0.push(Range { offset, body, stamp: state.stamp });
    }

    pub(crate) fn ranges(&self) -> &[Range] {
        &self.0
    }

    /// The body that `number` is of, and the primitive's id there.
    #[inline]
    pub(crate) fn split(&self, number: u32) -> (BodyId, u32) {
        let range = self.0[self.0.partition_point(|range| range.offset <= number) - 1];
        (range.body, number - range.offset)
    }

    /// As `clone_from`, which for a derived `Clone` would allocate.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}
