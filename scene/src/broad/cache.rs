//! The indexes that are kept of one body, or of the bodies that share them.

use pliant_core::Block;

use crate::Cause;
use crate::types::memory::{Budget, Buffer};
use crate::types::primitive::PrimitiveKind;

/// Each has an index of its own, so that no query spoils another's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub kind: PrimitiveKind,
    pub swept: bool,
    /// Whether it has boxes for each end of the step, or thicknesses for a search by those.
    pub by_ends: bool,
    /// Whether its boxes are grown. The default strategy's are only by a thickness per vertex.
    pub thick: bool,
    /// Whether it is of the default strategy, which points and rays use whatever finds the pairs.
    pub sorted: bool,
}

/// What an index's boxes were fitted to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Version {
    /// The store's clock at the latest change to them.
    pub time: u64,
    pub margin: f64,
}

pub(super) struct Index {
    key: Key,
    pub memory: Buffer<Block>,
    /// `None` if it has to be built from scratch.
    pub version: Option<Version>,
    /// The round of refitting that last took its memory.
    pub taken_in: u64,
}

#[derive(Default)]
pub(super) struct Cache(Buffer<Index>);

impl Cache {
    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&Index> {
        self.0.iter().find(|index| index.key == key)
    }

    pub(super) fn entry(&mut self, key: Key, budget: &Budget) -> Result<&mut Index, Cause> {
        let at = self.0.iter().position(|index| index.key == key).unwrap_or(self.0.len());
        if at == self.0.len() {
            self.0.push(
                Index { key, memory: Buffer::default(), version: None, taken_in: 0 },
                budget,
            )?;
        }
        Ok(&mut self.0[at])
    }

    /// Has every index be built from scratch, in the memory that it has.
    pub(super) fn forget(&mut self) {
        self.0.iter_mut().for_each(|index| index.version = None);
    }
}
