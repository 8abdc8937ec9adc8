//! Results that outlive the call, in memory that the scene reuses.

use core::fmt;
use core::ops::{Deref, Range};

use triomphe::Arc;

use super::memory::{Buffer, REFUSED};
use crate::Cause;

/// A query's records, in order. It derefs to a slice.
///
/// It does not borrow the scene, so it can be held while positions are set and other queries run.
/// Once it and its clones are dropped, the scene reuses its memory.
#[derive(Clone)]
pub struct Results<T>(pub(crate) Arc<Buffer<T>>);

impl<T> Deref for Results<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Results<T> {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl<'a, T> IntoIterator for &'a Results<T> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Copy> IntoIterator for Results<T> {
    type Item = T;
    type IntoIter = ResultsIter<T>;

    fn into_iter(self) -> ResultsIter<T> {
        ResultsIter { left: 0..self.len(), results: self }
    }
}

/// Iterates over copies of the records of [`Results`].
#[derive(Debug, Clone)]
pub struct ResultsIter<T> {
    results: Results<T>,
    left: Range<usize>,
}

impl<T: Copy> Iterator for ResultsIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.left.next().map(|at| self.results[at])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T: Copy> ExactSizeIterator for ResultsIter<T> {}

/// How many buffers a pool tracks. Results held beyond these just free their memory when dropped.
const POOLED: usize = 16;

/// Buffers that are free again once their results are dropped.
pub(crate) struct Pool<T>([Option<Arc<T>>; POOLED]);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T: Default> Pool<T> {
    /// Shares a buffer that already holds what is wanted.
    pub(crate) fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        self.0.iter().flatten().find(|buffer| is_wanted(buffer)).cloned()
    }

    /// Fills a free buffer, which holds what it held before, and shares it.
    pub(crate) fn fill<E: From<Cause>>(
        &mut self,
        fill: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<Arc<T>, E> {
        let free = self.0.iter().position(|slot| slot.as_ref().is_none_or(Arc::is_unique));
        let slot = &mut self.0[free.unwrap_or(POOLED - 1)];
        let buffer = match slot.take().filter(Arc::is_unique) {
            Some(buffer) => slot.insert(buffer),
            None => slot.insert(Arc::try_new(T::default()).map_err(|_| REFUSED)?),
        };
        fill(Arc::get_mut(buffer).expect("only the pool holds it"))?;
        Ok(Arc::clone(buffer))
    }
}
