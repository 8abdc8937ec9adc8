//! Body ids, and the table that gives them out.

use alloc::vec::Vec;
use core::num::NonZeroU32;
use core::ops::{Index, IndexMut};

use crate::state::State;
use crate::{Cause, Error};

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

    /// Names no body. It fills records that are about to be overwritten.
    pub(crate) const NONE: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };
}

#[derive(Default)]
pub(crate) struct Bodies {
    /// Per slot: the id of its body, if it has one.
    ids: Vec<BodyId>,
    slots: Vec<State>,
    /// The id that each empty slot's next body gets.
    free: Vec<BodyId>,
}

impl Bodies {
    pub(crate) fn insert(&mut self, state: State) -> BodyId {
        if let Some(id) = self.free.pop() {
            (self.ids[id.index()], self.slots[id.index()]) = (id, state);
            return id;
        }
        let id = BodyId { index: self.slots.len() as u32, generation: NonZeroU32::MIN };
        self.ids.push(id);
        self.slots.push(state);
        id
    }

    pub(crate) fn remove(&mut self, id: BodyId) -> Result<State, Error> {
        self.get(id)?;
        // A slot whose generations are used up is never filled again.
        self.free
            .extend(id.generation.checked_add(1).map(|generation| BodyId { generation, ..id }));
        self.ids[id.index()] = BodyId::NONE;
        Ok(core::mem::replace(&mut self.slots[id.index()], State::empty()?))
    }

    pub(crate) fn get(&self, id: BodyId) -> Result<&State, Error> {
        let slot = self.slots.get(id.index()).filter(|_| self.ids[id.index()] == id);
        slot.ok_or(Cause::StaleBody).map_err(Error::of(id))
    }

    pub(crate) fn get_mut(&mut self, id: BodyId) -> Result<&mut State, Error> {
        self.get(id)?;
        Ok(&mut self[id])
    }

    /// The body with this index, or the empty one that fills its slot.
    pub(crate) fn at(&self, index: usize) -> Option<&State> {
        self.slots.get(index)
    }

    /// One more than the greatest index.
    pub(crate) fn slots(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        self.slots.iter_mut()
    }

    /// Takes bodies out of [`ids`](Self::ids) while a pack stands in for them, or puts them back.
    pub(crate) fn hide(&mut self, ids: &[BodyId], hidden: bool) {
        ids.iter().for_each(|&id| self.ids[id.index()] = if hidden { BodyId::NONE } else { id });
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.ids.iter().copied().filter(|&id| id != BodyId::NONE)
    }
}

/// For ids that are known to be current.
impl Index<BodyId> for Bodies {
    type Output = State;

    fn index(&self, id: BodyId) -> &State {
        &self.slots[id.index()]
    }
}

impl IndexMut<BodyId> for Bodies {
    fn index_mut(&mut self, id: BodyId) -> &mut State {
        &mut self.slots[id.index()]
    }
}
