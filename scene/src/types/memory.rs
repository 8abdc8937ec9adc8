//! Memory that is counted against a scene's cap, and whose growth can fail.
//!
//! Nothing else in this crate allocates, once a scene and its executor have been made.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};
use core::panic::RefUnwindSafe;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use pliant_core::Elements;
use pliant_core::internal::Lock;

use crate::Cause;

/// The allocator has no more.
pub(crate) const REFUSED: Cause = Cause::OutOfMemory { cap: None };

/// The bytes that are filled between two looks at the flag of a query.
const FILL: usize = 1 << 22;

/// How many bytes a scene holds, and how many it may.
#[derive(Clone)]
pub(crate) struct Budget(Arc<Account>);

struct Account {
    used: AtomicUsize,
    cap: AtomicUsize,
    /// The flag of the running query. Filling new memory is much of a first query's time.
    cancel: Lock<Option<Arc<AtomicBool>>>,
}

// Results hold a budget, and hosts take them into `catch_unwind`. Nothing panics under the lock.
impl RefUnwindSafe for Account {}

impl Default for Budget {
    fn default() -> Self {
        Self(Arc::new(Account { used: 0.into(), cap: usize::MAX.into(), cancel: Lock::new(None) }))
    }
}

impl Budget {
    pub(crate) fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }

    pub(crate) fn set_cap(&self, cap: usize) {
        self.0.cap.store(cap, Relaxed);
    }

    /// Has long fills fail once `flag` is set, as if they had run out of memory.
    pub(crate) fn watch(&self, flag: Option<Arc<AtomicBool>>) {
        *self.0.cancel.lock() = flag;
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Cause> {
        let is_set = self.0.cancel.lock().as_ref().is_some_and(|flag| flag.load(Relaxed));
        if is_set { Err(Cause::Cancelled) } else { Ok(()) }
    }
}

/// Bytes that count against a budget until this is dropped.
#[derive(Default)]
pub(crate) struct Charge {
    budget: Option<Budget>,
    bytes: usize,
}

impl Charge {
    /// Makes it `bytes` in all, if the cap allows that and `allocate` succeeds.
    pub(crate) fn raise<E>(
        &mut self,
        bytes: usize,
        budget: &Budget,
        allocate: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), Cause> {
        let Account { used, cap, .. } = &*self.budget.get_or_insert_with(|| budget.clone()).0;
        let (more, cap) = (bytes.saturating_sub(self.bytes), cap.load(Relaxed));
        used.fetch_update(Relaxed, Relaxed, |used| {
            used.checked_add(more).filter(|&sum| sum <= cap)
        })
        .map_err(|_| Cause::OutOfMemory { cap: (cap < usize::MAX).then_some(cap) })?;
        if allocate().is_err() {
            used.fetch_sub(more, Relaxed);
            return Err(REFUSED);
        }
        self.bytes += more;
        Ok(())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        if let Some(budget) = &self.budget {
            budget.0.used.fetch_sub(self.bytes, Relaxed);
        }
    }
}

/// A `Vec` that grows only within a budget, and returns an error where that would abort.
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    charge: Charge,
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { items: Vec::new(), charge: Charge::default() }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Buffer<T> {
    pub(crate) fn collect(
        items: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let mut buffer = Self::default();
        buffer.extend(items, budget).map(|()| buffer)
    }

    /// Makes room for `total` items: just so many at first, and later at least half as many again.
    #[inline]
    pub(crate) fn reserve(&mut self, total: usize, budget: &Budget) -> Result<(), Cause> {
        let capacity = self.items.capacity();
        if total <= capacity {
            Ok(())
        } else {
            self.grow(total.max(capacity + capacity / 2), budget)
        }
    }

    #[cold]
    fn grow(&mut self, capacity: usize, budget: &Budget) -> Result<(), Cause> {
        let (bytes, more) = (capacity.saturating_mul(size_of::<T>()), capacity - self.items.len());
        self.charge.raise(bytes, budget, || self.items.try_reserve_exact(more))
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, budget: &Budget) -> Result<(), Cause> {
        self.reserve(self.items.len() + 1, budget).map(|()| self.items.push(item))
    }

    #[inline]
    pub(crate) fn extend(
        &mut self,
        items: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<(), Cause> {
        let mut items = items.into_iter();
        let (least, most) = items.size_hint();
        self.reserve(self.items.len().saturating_add(least), budget)?;
        if most.is_some_and(|most| most <= self.items.capacity() - self.items.len()) {
            self.items.extend(items);
            return Ok(());
        }
        items.try_for_each(|item| self.push(item, budget))
    }

    /// Replaces all items.
    #[inline]
    pub(crate) fn assign(
        &mut self,
        items: impl IntoIterator<Item = T>,
        budget: &Budget,
    ) -> Result<(), Cause> {
        self.clear();
        self.extend(items, budget)
    }

    /// Adds default items until there are at least `length`.
    #[inline]
    pub(crate) fn lengthen(&mut self, length: usize, budget: &Budget) -> Result<(), Cause>
    where
        T: Default,
    {
        self.extend((self.items.len()..length).map(|_| T::default()), budget)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.items.len() == self.items.capacity()
    }

    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    pub(crate) fn dedup_by_key<K: PartialEq>(&mut self, key: impl Fn(&T) -> K) {
        self.items.dedup_by_key(|item| key(item));
    }

    pub(crate) fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.items.dedup();
    }
}

impl<T: Copy> Buffer<T> {
    pub(crate) fn filled(length: usize, item: T, budget: &Budget) -> Result<Self, Cause> {
        Self::collect(core::iter::repeat_n(item, length), budget)
    }

    pub(crate) fn copy_of(items: &[T], budget: &Budget) -> Result<Self, Cause> {
        Self::collect(items.iter().copied(), budget)
    }

    #[inline]
    pub(crate) fn resize(&mut self, length: usize, item: T, budget: &Budget) -> Result<(), Cause> {
        self.reserve(length, budget)?;
        while length.saturating_sub(self.items.len()) * size_of::<T>() > FILL {
            budget.check_cancelled()?;
            self.items.resize(self.items.len() + FILL.div_ceil(size_of::<T>()), item);
        }
        self.items.resize(length, item);
        Ok(())
    }

    /// Makes it at least `length` long, with little to spare, as a long list of records should have.
    pub(crate) fn stretch(
        &mut self,
        length: usize,
        blank: T,
        budget: &Budget,
    ) -> Result<(), Cause> {
        if length > self.items.capacity() {
            self.grow(length.saturating_add(length / 8), budget)?;
        }
        self.resize(self.items.len().max(length), blank, budget)
    }

    /// Makes it `length` long, for all items to be written anew. Keeping the old ones while it grows
    /// would make a long list a query's greatest cost in memory.
    pub(crate) fn renew(&mut self, length: usize, blank: T, budget: &Budget) -> Result<(), Cause> {
        if length > self.items.capacity() {
            *self = Self::default();
        }
        self.items.truncate(length);
        self.stretch(length, blank, budget)
    }

    /// Lends it, at least `least` long, to one of the crates that do not allocate, and again with more
    /// room for as long as `attempt` asks for that.
    pub(crate) fn lend<R>(
        &mut self,
        least: usize,
        blank: T,
        budget: &Budget,
        mut attempt: impl FnMut(&mut [T]) -> Result<R, Cause>,
    ) -> Result<R, Cause> {
        self.resize(self.items.len().max(least), blank, budget)?;
        loop {
            match attempt(&mut self.items) {
                Err(Cause::ScratchFull { needed } | Cause::OutputFull { needed })
                    if needed > self.items.len() =>
                {
                    self.renew(needed, blank, budget)?;
                    self.resize(self.items.capacity(), blank, budget)?;
                }
                outcome => return outcome,
            }
        }
    }
}

/// Checked vertex indices in a [`Buffer`]'s memory.
pub(crate) struct ElementBuffer {
    elements: Elements<Vec<u32>>,
    charge: Charge,
}

impl ElementBuffer {
    pub(crate) fn new(indices: Buffer<u32>, arity: usize, vertices: usize) -> Result<Self, Cause> {
        let Buffer { items, charge } = indices;
        Ok(Self { elements: Elements::new(items, arity, vertices)?, charge })
    }

    pub(crate) fn from_arrays<const N: usize>(
        elements: Buffer<[u32; N]>,
        vertices: usize,
    ) -> Result<Self, Cause> {
        Self::new(
            Buffer { items: elements.items.into_flattened(), charge: elements.charge },
            N,
            vertices,
        )
    }

    /// Empties `slot`, and returns the memory that it had, to be filled again.
    pub(crate) fn recycle(slot: &mut Option<Self>) -> Buffer<u32> {
        let reopen = |own: Self| Buffer { items: own.elements.into_indices(), charge: own.charge };
        slot.take().map(reopen).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn view(&self) -> Elements<&[u32]> {
        self.elements.view()
    }
}
