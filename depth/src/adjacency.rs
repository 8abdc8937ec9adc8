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
/// So many of a vertex's neighbours are remembered, which keeps most repeats out of its sort.
const SEEN: usize = 256;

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
        // With constants, the loops over a tet's corners are unrolled.
        match (elements.arity(), neighbours) {
            (4, true) => Self::list_as((elements, 4), true, memory, check),
            (arity, _) => Self::list_as((elements, arity), neighbours, memory, check),
        }
    }

    #[inline(always)]
    fn list_as(
        (elements, arity): (Elements<&[u32]>, usize),
        neighbours: bool,
        memory: &'a mut [u32],
        check: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (vertices, each) = (elements.vertices(), if neighbours { arity - 1 } else { 1 });
        let entries = elements.indices().len().saturating_mul(each);
        let needed = vertices.saturating_add(1).saturating_add(entries);
        u32::try_from(needed).map_err(|_| Error::TooManyPrimitives)?;
        let memory = memory.get_mut(..needed).ok_or(Error::OutputFull { needed })?;
        let (starts, lists) = memory.split_at_mut(vertices + 1);
        // The incidence comes last. Neighbours are written from the front, and never catch up with it.
        let tail = lists.len().saturating_sub(elements.indices().len());
        starts.fill(0);
        if each > 0 {
            each_corner((elements, arity), check, |vertex, _| starts[vertex as usize] += 1)?;
            let mut total = tail as u32;
            starts.iter_mut().for_each(|slot| total += core::mem::replace(slot, total));
            each_corner((elements, arity), check, |vertex, element| {
                lists[starts[vertex as usize] as usize] = element;
                starts[vertex as usize] += 1;
            })?;
            starts[vertices] = 0;
        }
        let (mut start, mut kept, mut seen) = (tail, 0, [u32::MAX; SEEN]);
        for (slot, vertex) in starts.iter_mut().zip(0..) {
            if (vertex as usize).is_multiple_of(STRETCH) {
                check()?;
            }
            let (first, end) =
                (kept, core::mem::replace(slot, (vertices + 1 + kept) as u32) as usize);
            for at in core::mem::replace(&mut start, end)..end {
                let element = lists[at];
                if !neighbours {
                    lists[kept] = element;
                    kept += 1;
                    continue;
                }
                // One corner is the vertex itself, for which there is no room.
                let corners = &elements.indices()[element as usize * arity..][..arity];
                let mut is_past = false;
                for at in 0..arity - 1 {
                    is_past |= corners[at] == vertex;
                    let other =
                        core::hint::select_unpredictable(is_past, corners[at + 1], corners[at]);
                    lists[kept] = other;
                    kept += usize::from(
                        (core::mem::replace(&mut seen[hash(other)], other) != other)
                            & (other != vertex),
                    );
                }
            }
            let list = &mut lists[first..kept];
            if neighbours {
                list.iter().chain([&vertex]).for_each(|&other| seen[hash(other)] = u32::MAX);
                list.sort_unstable();
            }
            kept = first + dedup(list);
        }
        Ok(Self(&memory[..vertices + 1 + kept]))
    }
}

/// A vertex's slot among those that have been seen.
#[inline(always)]
fn hash(vertex: u32) -> usize {
    (vertex.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SEEN.ilog2())) as usize
}

/// Moves the distinct numbers of an ascending list to its front, and returns how many there are.
#[inline(always)]
fn dedup(list: &mut [u32]) -> usize {
    let mut kept = list.len().min(1);
    for at in 1..list.len() {
        list[kept] = list[at];
        kept += usize::from(list[kept - 1] != list[kept]);
    }
    kept
}

/// Calls `add` with each corner of each element, and that element.
#[inline(always)]
fn each_corner(
    (elements, arity): (Elements<&[u32]>, usize),
    check: &dyn Fn() -> Result<(), Error>,
    mut add: impl FnMut(u32, u32),
) -> Result<(), Error> {
    for (element, corners) in elements.indices().chunks_exact(arity).enumerate() {
        if element % STRETCH == 0 {
            check()?;
        }
        corners.iter().for_each(|&corner| add(corner, element as u32));
    }
    Ok(())
}
