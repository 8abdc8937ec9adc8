//! Body ids.

use core::num::NonZeroU32;

/// Names a body of one scene. After the body is removed, using its id is an error.
///
/// Ids are ordered by [`index`](Self::index), and so are results.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    index: u32,
    generation: NonZeroU32,
}

impl BodyId {
    /// The body's number. Bodies are numbered from 0 as they are added, and a new body takes the
    /// number of a removed one if there is any.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number, for another language to hold: a generation that is never zero in the
    /// upper half, and the index in the lower.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// The id with these [bits](Self::to_bits), unless their generation is zero.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }

    /// The id of the first body to have this index.
    pub(crate) fn first(index: usize) -> Self {
        Self { index: index as u32, generation: NonZeroU32::MIN }
    }

    /// The id of the next body to have its index, unless the generations are used up.
    pub(crate) fn successor(self) -> Option<Self> {
        Some(Self { generation: self.generation.checked_add(1)?, ..self })
    }

    /// Names no body. It fills records that are about to be overwritten.
    pub(crate) const NONE: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };
}
