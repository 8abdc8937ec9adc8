//! Numbering the primitives of many bodies in one run.

use alloc::vec::Vec;

use crate::BodyId;
use crate::state::State;
use crate::topology::Set;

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

    /// Numbers the `set` of a body, or of each body of a pack, from `offset` on.
    pub(crate) fn push(&mut self, mut offset: u32, body: BodyId, state: &State, set: Set) {
        if state.members.is_empty() {
            self.0.push(Range { offset, body, stamp: state.stamp });
        }
        for member in &state.members {
            self.0.push(Range { offset, body: member.id, stamp: member.stamp });
            offset += member.ids[set as usize];
        }
    }

    pub(crate) fn ranges(&self) -> &[Range] {
        &self.0
    }

    /// The body that `number` is of, and the primitive's id there.
    #[inline]
    pub(crate) fn split(&self, number: u32) -> (BodyId, u32) {
        self.splitter()(number)
    }

    /// [`split`](Self::split), faster where one number after another is of the same body.
    #[inline]
    pub(crate) fn splitter(&self) -> impl FnMut(u32) -> (BodyId, u32) {
        let (mut body, mut start, mut length) = (BodyId::NONE, 0_u32, 0);
        move |number| {
            if number.wrapping_sub(start) >= length {
                let next = self.0.partition_point(|range| range.offset <= number);
                (body, start) = (self.0[next - 1].body, self.0[next - 1].offset);
                length = self.0.get(next).map_or(u32::MAX, |next| next.offset) - start;
            }
            (body, number - start)
        }
    }

    /// As `clone_from`, which for a derived `Clone` would allocate.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}
