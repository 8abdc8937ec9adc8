//! Handles are numbers that are never given out twice, so a stale one is found out.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use super::memory;
use crate::PLIANT_ERROR_STALE;
use crate::status::{Failure, Outcome, fail};

/// Shared by all tables, so that a handle of one kind is none of another.
static NEXT: AtomicU64 = AtomicU64::new(1);

/// What the handles of one kind name, in their order. Entries are cheap to clone.
pub struct Table<T> {
    name: &'static str,
    entries: RwLock<Vec<(u64, T)>>,
}

impl<T: Clone> Table<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, entries: RwLock::new(Vec::new()) }
    }

    pub fn insert(&self, entry: T) -> Outcome<u64> {
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        memory::reserve(&mut entries, 1)?;
        let id = NEXT.fetch_add(1, Relaxed);
        entries.push((id, entry));
        Ok(id)
    }

    pub fn get(&self, id: u64) -> Outcome<T> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        self.find(&entries, id).map(|at| entries[at].1.clone())
    }

    pub fn remove(&self, id: u64) -> Outcome<T> {
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        self.find(&entries, id).map(|at| entries.remove(at).1)
    }

    fn find(&self, entries: &[(u64, T)], id: u64) -> Outcome<usize> {
        entries.binary_search_by_key(&id, |entry| entry.0).map_err(|_| self.stale(id))
    }

    fn stale(&self, id: u64) -> Failure {
        let state = if id == 0 { "is null" } else { "was destroyed, or never given out" };
        fail(PLIANT_ERROR_STALE, format_args!("the handle of the {} {state}", self.name))
    }
}
