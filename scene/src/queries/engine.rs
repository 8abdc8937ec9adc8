//! Running a query: plan it, lend it memory that grows as needed, and sort what it finds.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pliant_core::Block;
use pliant_core::internal::for_each;
use pliant_hash_sorted::Sorted;
use pliant_query::{Found, Jobs, Query, Row};

use crate::exclusions::Exclusions;
use crate::id::Bodies;
use crate::plan::{Numbering, Plan, Planned, Request};
use crate::{BodyId, Caps, Cause, Error, Executor, SimdLevel};

/// Records per task.
const TASK: usize = 512;

pub(crate) struct Engine {
    pub executor: Box<dyn Executor + Send>,
    pub simd: SimdLevel,
    pub caps: Caps,
    pub cancel: Arc<AtomicBool>,
    plan: Plan,
    scratch: Vec<Block>,
}

impl Default for Engine {
    fn default() -> Self {
        #[cfg(feature = "parallel")]
        let executor = Box::new(crate::Rayon::new());
        #[cfg(not(feature = "parallel"))]
        let executor = Box::new(crate::Serial);
        let (simd, caps, cancel, plan, scratch) = Default::default();
        Self { executor, simd, caps, cancel, plan, scratch }
    }
}

/// A primitive: its body, and its id there.
pub(crate) type Named = (BodyId, u32);

/// Sorted pairs of primitives.
#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    /// Neither list ever shrinks, so that refilling it writes each entry once.
    rows: Vec<Row>,
    partners: Vec<u32>,
    row_count: usize,
    pub count: usize,
    numberings: [Numbering; 2],
}

impl Table {
    /// The pairs from the one numbered `start` on.
    pub(crate) fn iter_from(&self, start: usize) -> impl ExactSizeIterator<Item = [Named; 2]> {
        let pairs =
            pliant_query::Pairs::new(&self.rows[..self.row_count], &self.partners[..self.count]);
        pairs
            .iter_from(start)
            .map(|(a, b)| [self.numberings[0].split(a), self.numberings[1].split(b)])
    }

    fn fill(&mut self, found: &Found<'_>, numberings: &[Numbering; 2]) -> Result<(), Cause> {
        (self.row_count, self.count) = (found.rows(), found.pairs());
        self.rows.resize(self.rows.len().max(self.row_count), Row::default());
        self.partners.resize(self.partners.len().max(self.count), 0);
        self.numberings.iter_mut().zip(numberings).for_each(|(own, other)| own.copy_from(other));
        found.sort_into(&mut self.rows, &mut self.partners).map(drop)
    }
}

impl Engine {
    /// Fills `table` with the pairs that `find` finds among the jobs for `request`.
    pub(crate) fn pairs(
        &mut self,
        bodies: &mut Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
        table: &mut Table,
        find: impl for<'s> Fn(&Query<'s>, &dyn Jobs, &'s mut [Block]) -> Result<Found<'s>, Cause>,
    ) -> Result<(), Error> {
        let strategy = Sorted::new(self.simd);
        self.plan.list(bodies, exclusions, request, self.caps)?;
        self.plan.index(bodies, &strategy, &*self.executor)?;
        let jobs = Planned { plan: &self.plan, bodies, exclusions };
        let query = Query::new(&strategy, &*self.executor)
            .with_simd(self.simd)
            .with_caps(self.caps)
            .cancelled_by(&self.cancel);
        // Running out of scratch means searching twice, so the first query starts with some room.
        let mut needed = if self.scratch.is_empty() { query.scratch_size(&jobs, 1024) } else { 0 };
        loop {
            if needed > self.scratch.len() {
                self.scratch = Vec::new();
                self.scratch.resize(needed + needed / 4, Block::ZERO);
            }
            match find(&query, &jobs, &mut self.scratch) {
                Ok(found) => return Ok(table.fill(&found, &self.plan.numberings)?),
                Err(Cause::ScratchFull { needed: more }) if more > needed => needed = more,
                Err(cause) => {
                    if cause == Cause::Cancelled {
                        self.cancel.store(false, Relaxed);
                    }
                    return Err(cause.into());
                }
            }
        }
    }

    /// Fills `records` with one `record` per pair of `table`, in parallel.
    pub(crate) fn records<T: Copy + Send>(
        &self,
        table: &Table,
        records: &mut Vec<T>,
        blank: T,
        record: impl Fn([Named; 2]) -> T + Sync,
    ) {
        records.resize(table.count, blank);
        for_each(&*self.executor, records.chunks_mut(TASK).enumerate(), |(task, out)| {
            out.iter_mut()
                .zip(table.iter_from(task * TASK))
                .for_each(|(out, pair)| *out = record(pair));
        });
    }
}
