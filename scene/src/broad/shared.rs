//! Small bodies as one set of primitives.
//!
//! The set is on a range of the store's columns, so positions are never copied. Only the elements
//! are gathered, when its members change.

use core::ops::Range;

use pliant_core::Primitives;

use super::cache::Cache;
use crate::store::{Refresh, Store, Thickness};
use crate::types::memory::{Buffer, ElementBuffer};
use crate::types::numbering::Numbering;
use crate::types::primitive::{BodyKind, Inflation, PrimitiveKind};
use crate::{Cause, Executor};

#[derive(Clone, Copy, PartialEq)]
struct Member {
    index: u32,
    serial: usize,
    /// Where its vertices start in the set's range.
    offset: u32,
}

/// The members' primitives of one kind, one body after another.
#[derive(Default)]
struct Gathered {
    elements: Option<ElementBuffer>,
    is_current: bool,
    /// Each one's number in the scene, and the store's clock of rules when those were taken.
    numbers: Buffer<u32>,
    numbered_at: Option<u64>,
}

#[derive(Default)]
pub(crate) struct SharedSet {
    members: Buffer<Member>,
    pub range: Range<usize>,
    lists: [Gathered; PrimitiveKind::ALL.len()],
    pub(super) cache: Cache,
    /// The greatest of the members' own.
    pub(super) stepping: bool,
    pub(super) moved_at: u64,
    pub(super) changed_at: u64,
    pub(super) thickness: f64,
    /// Whether all vertices have that thickness.
    pub(super) is_uniform: bool,
    /// A bit for each choice of columns that has been brought up to date since it was assigned.
    refreshed: u8,
}

impl SharedSet {
    /// The indices of its bodies, ascending.
    pub(crate) fn members(&self) -> impl ExactSizeIterator<Item = u32> + Clone + Send {
        self.members.iter().map(|member| member.index)
    }

    /// Makes it the set of `bodies`, which ascend, as they are now. Its indexes last while those stay.
    pub(crate) fn assign(&mut self, store: &Store, bodies: &[u32]) -> Result<(), Cause> {
        let [first, last] = [0, bodies.len() - 1].map(|at| &store[bodies[at]]);
        let (range, least) = (first.range().start..last.range().end, first.settings.thickness);
        let members = bodies.iter().map(|&index| {
            let body = &store[index];
            Member { index, serial: body.serial, offset: (body.range().start - range.start) as u32 }
        });
        if !members.clone().eq(self.members.iter().copied()) {
            self.cache.forget();
            self.lists
                .iter_mut()
                .for_each(|list| (list.is_current, list.numbered_at) = (false, None));
            self.members.assign(members, &store.budget)?;
        }
        (self.range, self.stepping, self.is_uniform) = (range, false, true);
        (self.moved_at, self.changed_at, self.thickness, self.refreshed) = (0, 0, 0.0, 0);
        for body in bodies.iter().map(|&index| &store[index]) {
            self.stepping |= body.stepping;
            self.moved_at = self.moved_at.max(body.moved_at);
            self.changed_at = self.changed_at.max(body.changed_at);
            self.thickness = self.thickness.max(body.settings.thickness);
            self.is_uniform &= !body.has_radii && body.settings.thickness == least;
        }
        Ok(())
    }

    /// Brings the columns that a query reads of it up to date.
    pub(crate) fn refresh(
        &mut self,
        store: &mut Store,
        inflation: Inflation,
        rounded: bool,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        let columns = self.columns(inflation, rounded);
        let bit = 1
            << (u8::from(columns.end)
                + 2 * u8::from(columns.rounded)
                + 4 * u8::from(columns.radii));
        if self.refreshed & bit == 0 {
            store.refresh(self.members(), columns, executor)?;
            self.refreshed |= bit;
        }
        Ok(())
    }

    fn columns(&self, inflation: Inflation, rounded: bool) -> Refresh {
        let radii = inflation.margin.is_some() && !self.is_uniform;
        Refresh { end: inflation.swept && self.stepping, rounded, owners: true, radii }
    }

    /// Lists the members' primitives of one kind, unless that has been done, and returns their number.
    pub(crate) fn gather(
        &mut self,
        store: &Store,
        numbering: &Numbering,
        body: BodyKind,
        kind: PrimitiveKind,
    ) -> Result<u32, Cause> {
        let lists = self
            .members
            .iter()
            .map(|member| (member, store.topology(&store[member.index]).elements(kind)));
        let gathered = &mut self.lists[kind.canonical(body) as usize];
        if !gathered.is_current {
            let (mut indices, mut arity) = (ElementBuffer::recycle(&mut gathered.elements), 1);
            indices.clear();
            indices
                .reserve(lists.clone().map(|(_, own)| own.indices().len()).sum(), &store.budget)?;
            for (member, own) in lists.clone() {
                indices.extend(
                    own.indices().iter().map(|vertex| vertex + member.offset),
                    &store.budget,
                )?;
                arity = own.arity();
            }
            gathered.elements = Some(ElementBuffer::new(indices, arity, self.range.len())?);
            gathered.is_current = true;
        }
        let count = gathered.elements.as_ref().ok_or(Cause::NotIndexed)?.view().count();
        let gathered = &mut self.lists[kind as usize];
        if !kind.is_points() && gathered.numbered_at != Some(store.clock.rules) {
            gathered.numbers.clear();
            gathered.numbers.reserve(count, &store.budget)?;
            for (member, own) in lists {
                let first = numbering.of(kind).start(member.index as usize);
                gathered.numbers.extend(first..first + own.count() as u32, &store.budget)?;
            }
            gathered.numbered_at = Some(store.clock.rules);
        }
        Ok(count as u32)
    }

    /// Its primitives of a [gathered](Self::gather), canonical kind.
    #[inline]
    pub(super) fn primitives<'a>(
        &'a self,
        store: &'a Store,
        kind: PrimitiveKind,
        inflation: Inflation,
        rounded: bool,
    ) -> Result<Primitives<'a>, Cause> {
        let gathered = &self.lists[kind as usize];
        let elements =
            gathered.elements.as_ref().filter(|_| gathered.is_current).ok_or(Cause::NotIndexed)?;
        let Refresh { end, radii, .. } = self.columns(inflation, rounded);
        let thickness = match radii {
            true => Thickness::PerVertex(store.radii(self.range.clone()), self.thickness),
            false => Thickness::Uniform(self.thickness),
        };
        store
            .vertices(self.range.clone(), end, rounded, thickness)
            .primitives(elements.view(), inflation)
    }

    /// Each vertex's body, and the number of each primitive of a gathered kind.
    #[inline]
    pub(crate) fn owners_and_numbers<'a>(
        &'a self,
        store: &'a Store,
        kind: PrimitiveKind,
    ) -> [&'a [u32]; 2] {
        let [owners, numbers] = store.owners(self.range.clone());
        [owners, if kind.is_points() { numbers } else { &self.lists[kind as usize].numbers }]
    }

    /// Each member, and the id in the set of its first primitive of one kind.
    pub(crate) fn first_ids<'a>(
        &'a self,
        store: &'a Store,
        kind: PrimitiveKind,
    ) -> impl Iterator<Item = (u32, u32)> + 'a {
        self.members.iter().scan(0, move |next, member| {
            let first = if kind.is_points() { member.offset } else { *next };
            *next += store.topology(&store[member.index]).elements(kind).count() as u32;
            Some((member.index, first))
        })
    }
}
