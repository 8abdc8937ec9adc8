//! The vertices inside and the elements that meet, pair of bodies by pair of bodies.

use core::ops::Range;

use pliant_core::Block;
use pliant_depth::overlap::Inside;

use crate::pipeline::{Pass, Pipeline, Request};
use crate::types::memory::{Budget, Buffer};
use crate::types::numbering::PairList;
use crate::{Cause, Error, Scope};

/// Items that each belong to two bodies: the lower one's index in the upper half of the key.
pub(super) struct ByBodies<T> {
    keyed: Buffer<(u64, T)>,
    /// The same in order, once they are [sorted](Self::sort).
    pub items: Buffer<T>,
}

impl<T> Default for ByBodies<T> {
    fn default() -> Self {
        Self { keyed: Buffer::default(), items: Buffer::default() }
    }
}

pub(super) fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

impl<T: Copy + Ord> ByBodies<T> {
    pub(super) fn push(&mut self, bodies: [u32; 2], item: T, budget: &Budget) -> Result<(), Cause> {
        self.keyed.push((key(bodies), item), budget)
    }

    pub(super) fn sort(&mut self, budget: &Budget) -> Result<(), Cause> {
        self.keyed.sort_unstable();
        self.items.assign(self.keyed.iter().map(|own| own.1), budget)
    }

    /// The places of the sorted items with this key.
    pub(super) fn range(&self, key: u64) -> Range<usize> {
        self.keyed.partition_point(|own| own.0 < key)
            ..self.keyed.partition_point(|own| own.0 <= key)
    }

    fn keys(&self) -> impl Iterator<Item = u64> {
        self.keyed.chunk_by(|a, b| a.0 == b.0).map(|run| run[0].0)
    }
}

#[derive(Default)]
pub(super) struct Found {
    pub inside: ByBodies<Inside>,
    pub crossings: ByBodies<[u32; 2]>,
    /// The indices of the bodies that have any.
    pub bodies: Buffer<[u32; 2]>,
}

impl Found {
    /// Finds the surface vertices in solids, and sorts the elements that meet.
    pub(super) fn search(
        &mut self,
        pipeline: &mut Pipeline,
        pairs: &mut Buffer<Block>,
        scope: Scope<'_>,
    ) -> Result<(), Error> {
        let (numbering, budget) = (pipeline.store.numbering()?, &pipeline.store.budget.clone());
        pipeline.plan(&Request { rounded: true, ..Request::new(scope) })?;
        pipeline.collect(&Pass::INSIDE, None, pairs, |query, jobs, scratch, output| {
            query.contacts(jobs, scratch, output).map(drop)
        })?;
        let inside = PairList::open(pairs, &numbering, Pass::INSIDE.kinds).iter_from(0).map(
            |[(a, vertex), (b, tet)]| {
                (
                    key([a, b].map(|id| id.index() as u32)),
                    Inside::new(a.index() > b.index(), vertex, tet),
                )
            },
        );
        self.inside.keyed.assign(inside, budget)?;
        pipeline.collect(&Pass::INTERSECTIONS, None, pairs, |query, jobs, scratch, output| {
            query.intersections(jobs, Default::default(), scratch, output).map(drop)
        })?;
        let crossings = PairList::open(pairs, &numbering, Pass::INTERSECTIONS.kinds).iter_from(0);
        self.crossings.keyed.assign(
            crossings.map(|[(a, i), (b, j)]| (key([a, b].map(|id| id.index() as u32)), [i, j])),
            budget,
        )?;
        Ok(self.crossings.sort(budget)?)
    }

    /// Sorts the vertices, and lists the bodies.
    pub(super) fn finish(&mut self, budget: &Budget) -> Result<(), Cause> {
        self.inside.sort(budget)?;
        let keys = self.inside.keys().chain(self.crossings.keys());
        self.bodies.assign(keys.map(|key| [(key >> 32) as u32, key as u32]), budget)?;
        self.bodies.sort_unstable();
        self.bodies.dedup();
        Ok(())
    }
}
