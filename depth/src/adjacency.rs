//! A list of numbers per vertex, in lent memory.

use pliant_core::{Elements, Error};

/// Per vertex, an ascending list: of its neighbours, or of the elements that it is a corner of.
///
/// It depends on the elements alone, so it lasts while the mesh deforms.
#[derive(Debug, Clone, Copy, Default)]
pub struct Adjacency<'a>(
    /// Where each vertex's list starts and where the last one ends, then the lists.
    &'a [u32],
);

/// Elements or vertices between two checks.
const STRETCH: usize = 1 << 13;

impl<'a> Adjacency<'a> {
    /// Lists the vertices that share an element with each vertex.
    ///
    /// # Errors
    /// [`Error::OutputFull`] holds the length that `memory` must have, which is more than the result
    /// keeps. [`Error::TooManyPrimitives`] if that is 2³² or more.
    pub fn neighbours(elements: Elements<&[u32]>, memory: &'a mut [u32]) -> Result<Self, Error> {
        Self::list(elements, true, memory, &|| Ok(()))
    }

    /// Lists the elements that each vertex is a corner of.
    ///
    /// # Errors
    /// As for [`neighbours`](Self::neighbours).
    pub fn incidence(elements: Elements<&[u32]>, memory: &'a mut [u32]) -> Result<Self, Error> {
        Self::list(elements, false, memory, &|| Ok(()))
    }

    /// The start of the lent memory, as far as the lists take it.
    #[doc(hidden)]
    pub fn words(&self) -> &'a [u32] {
        self.0
    }

    /// The lists whose [`words`](Self::words) these are.
    #[doc(hidden)]
    pub fn from_words(words: &'a [u32]) -> Self {
        Self(words)
    }

    /// The list of `vertex`.
    #[inline]
    pub fn of(&self, vertex: u32) -> &'a [u32] {
        match self.0.get(vertex as usize..) {
            Some(&[start, end, ..]) if vertex < self.0[0].saturating_sub(1) => {
                self.0.get(start as usize..end as usize).unwrap_or_default()
            }
            _ => &[],
        }
    }

    /// [`neighbours`](Self::neighbours) or else [`incidence`](Self::incidence), by a counting sort,
    /// for as long as `check` passes.
    ///
    /// # Errors
    /// As for those, and the error of `check`.
    #[doc(hidden)]
    pub fn list(
        elements: Elements<&[u32]>,
        neighbours: bool,
        memory: &'a mut [u32],
        check: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (vertices, each) =
            (elements.vertices(), if neighbours { elements.arity() - 1 } else { 1 });
        let entries = elements.indices().len().saturating_mul(each);
        let needed = vertices.saturating_add(1).saturating_add(entries);
        u32::try_from(needed).map_err(|_| Error::TooManyPrimitives)?;
        let memory = memory.get_mut(..needed).ok_or(Error::OutputFull { needed })?;
        let (starts, lists) = memory.split_at_mut(vertices + 1);
        starts.fill(0);
        pairs(elements, neighbours, check, |vertex, _| starts[vertex as usize] += 1)?;
        let mut total = 0;
        starts.iter_mut().for_each(|slot| total += core::mem::replace(slot, total));
        pairs(elements, neighbours, check, |vertex, number| {
            lists[starts[vertex as usize] as usize] = number;
            starts[vertex as usize] += 1;
        })?;

        let (mut start, mut kept) = (0, 0);
        for (vertex, slot) in starts.iter_mut().enumerate() {
            if vertex % STRETCH == 0 {
                check()?;
            }
            let end = core::mem::replace(slot, (vertices + 1 + kept) as u32) as usize;
            lists[start..end].sort_unstable();
            let first = kept;
            for at in start..end {
                if kept == first || lists[kept - 1] != lists[at] {
                    lists[kept] = lists[at];
                    kept += 1;
                }
            }
            start = end;
        }
        Ok(Self(&memory[..vertices + 1 + kept]))
    }
}

/// Calls `add` with each vertex and each number of its list, some of them repeatedly.
#[inline(always)]
fn pairs(
    elements: Elements<&[u32]>,
    neighbours: bool,
    check: &dyn Fn() -> Result<(), Error>,
    mut add: impl FnMut(u32, u32),
) -> Result<(), Error> {
    for (element, corners) in elements.indices().chunks(elements.arity()).enumerate() {
        if element % STRETCH == 0 {
            check()?;
        }
        for &own in corners {
            if neighbours {
                corners.iter().filter(|&&other| other != own).for_each(|&other| add(own, other));
            } else {
                add(own, element as u32);
            }
        }
    }
    Ok(())
}
