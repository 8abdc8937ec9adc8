//! Values that several bodies share, each kept until its last user is gone.

use core::ops::{Index, IndexMut};

use crate::Cause;
use crate::types::memory::{Budget, Buffer};

enum Slot<T> {
    Used {
        value: T,
        users: usize,
    },
    /// With the next free slot.
    Free(Option<u32>),
}

pub(crate) struct Slab<T> {
    slots: Buffer<Slot<T>>,
    free: Option<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { slots: Buffer::default(), free: None }
    }
}

impl<T> Slab<T> {
    /// Stores `value` with one user, and returns its key.
    pub(super) fn insert(&mut self, value: T, budget: &Budget) -> Result<u32, Cause> {
        let used = Slot::Used { value, users: 1 };
        let Some(key) = self.free else {
            return self.slots.push(used, budget).map(|()| self.slots.len() as u32 - 1);
        };
        if let Slot::Free(next) = core::mem::replace(&mut self.slots[key as usize], used) {
            self.free = next;
        }
        Ok(key)
    }

    pub(super) fn users(&mut self, key: u32) -> &mut usize {
        match &mut self.slots[key as usize] {
            Slot::Used { users, .. } => users,
            Slot::Free(_) => panic!("a body's key is in use"),
        }
    }

    /// Takes one user away.
    pub(super) fn release(&mut self, key: u32) {
        *self.users(key) -= 1;
        if *self.users(key) == 0 {
            self.slots[key as usize] = Slot::Free(self.free.replace(key));
        }
    }

    /// One more than the greatest key.
    pub(crate) fn keys(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub(crate) fn get(&self, key: u32) -> Option<&T> {
        match self.slots.get(key as usize)? {
            Slot::Used { value, .. } => Some(value),
            Slot::Free(_) => None,
        }
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| match slot {
            Slot::Used { value, .. } => Some(value),
            Slot::Free(_) => None,
        })
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, key: u32) -> &T {
        self.get(key).expect("a body's key is in use")
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    fn index_mut(&mut self, key: u32) -> &mut T {
        match &mut self.slots[key as usize] {
            Slot::Used { value, .. } => value,
            Slot::Free(_) => panic!("a body's key is in use"),
        }
    }
}
