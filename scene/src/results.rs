//! Results that outlive the call, in memory that the scene reuses.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, Range};

/// A query's records, in order. It derefs to a slice.
///
/// It does not borrow the scene, so it can be held while positions are set and other queries run.
/// Once it and its clones are dropped, the scene reuses its memory.
#[derive(Clone)]
pub struct Results<T>(pub(crate) Arc<Vec<T>>);

impl<T> Deref for Results<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Results<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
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

/// Buffers that are free again once their results are dropped.
pub(crate) struct Pool<T>(Vec<Arc<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default + Clone> Pool<T> {
    /// How many buffers are tracked. Results held beyond these just free their memory when dropped.
    const KEPT: usize = 16;

    /// Fills a free buffer, which holds what it held before, and shares it.
    pub(crate) fn fill<E>(
        &mut self,
        fill: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<Arc<T>, E> {
        let free = self.0.iter().position(|buffer| Arc::strong_count(buffer) == 1);
        let at = free.unwrap_or_else(|| {
            self.0.truncate(Self::KEPT - 1);
            self.0.push(Arc::default());
            self.0.len() - 1
        });
        fill(Arc::make_mut(&mut self.0[at]))?;
        Ok(Arc::clone(&self.0[at]))
    }
}
