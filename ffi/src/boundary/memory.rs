//! Growing a `Vec`, with a status where that would abort.

use pliant::Cause;

use crate::status::Outcome;

/// Makes room for `more` items.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Outcome {
    items.try_reserve(more).map_err(|_| Cause::OutOfMemory { cap: None }.into())
}

/// Replaces all items.
pub fn assign<T>(items: &mut Vec<T>, new: impl ExactSizeIterator<Item = T>) -> Outcome {
    items.clear();
    reserve(items, new.len()).map(|()| items.extend(new))
}

/// Makes it `length` long, for all items to be written anew.
pub fn resize<T: Clone + Default>(items: &mut Vec<T>, length: usize) -> Outcome {
    reserve(items, length.saturating_sub(items.len())).map(|()| items.resize(length, T::default()))
}
