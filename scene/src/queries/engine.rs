//! Running a query: plan it, lend it memory that grows as needed, and sort what it finds.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pliant_core::Block;
use pliant_core::internal::{for_each, fuzz_scaled};
use pliant_hash_sorted::Sorted;
use pliant_query::{Jobs, Pairs, Query};

use crate::exclusions::Exclusions;
use crate::id::Bodies;
use crate::numbering::Numbering;
use crate::packs::Packs;
use crate::plan::{Plan, Planned, Request};
use crate::{BodyId, Caps, Cause, Counters, Error, Executor, Scope, SimdLevel, Strategy};

/// Records per task.
const TASK: usize = fuzz_scaled(512);
/// Records that are made together.
pub(super) const BATCH: usize = 32;

pub(crate) struct Engine {
    pub executor: Box<dyn Executor + Send>,
    pub simd: SimdLevel,
    pub strategy: Strategy,
    pub caps: Caps,
    pub cancel: Arc<AtomicBool>,
    pub counters: Counters,
    pub packs: Packs,
    plan: Plan,
    scratch: Vec<Block>,
}

impl Default for Engine {
    fn default() -> Self {
        #[cfg(feature = "parallel")]
        let executor = Box::new(crate::Rayon::new());
        #[cfg(not(feature = "parallel"))]
        let executor = Box::new(crate::Serial);
        let (simd, strategy, caps, cancel, counters, packs, plan, scratch) = Default::default();
        Self { executor, simd, strategy, caps, cancel, counters, packs, plan, scratch }
    }
}

/// A primitive: its body, and its id there.
pub(crate) type Named = (BodyId, u32);

/// Sorted pairs of primitives.
#[derive(Debug, Clone, Default)]
pub(crate) struct Table {
    memory: Vec<Block>,
    pub numberings: [Numbering; 2],
}

impl Table {
    pub(crate) fn len(&self) -> usize {
        Pairs::open(&self.memory).len()
    }

    /// The pairs from the one numbered `start` on.
    pub(crate) fn iter_from(&self, start: usize) -> impl ExactSizeIterator<Item = [Named; 2]> {
        let pairs = Pairs::open(&self.memory).iter_from(start);
        let [mut firsts, mut seconds] = self.numberings.each_ref().map(Numbering::splitter);
        pairs.map(move |(a, b)| [firsts(a), seconds(b)])
    }
}

/// Makes `memory` at least `needed` long, with some to spare. What it held is lost.
fn grow(memory: &mut Vec<Block>, needed: usize) {
    if needed > memory.len() {
        *memory = Vec::new();
        memory.resize(needed + needed / 4, Block::ZERO);
    }
}

/// Makes `records` `count` long, for all to be written anew. Doubling, or keeping the old ones while
/// it grows, would make a large list the query's greatest cost in memory.
pub(super) fn renew<T: Copy>(records: &mut Vec<T>, count: usize, blank: T) {
    if count > records.capacity() {
        *records = Vec::new();
        records.reserve_exact(count + count / 4);
    }
    records.resize(count, blank);
}

impl Engine {
    /// Calls `find` with a query, the jobs for `request`, and scratch.
    pub(crate) fn run<T>(
        &mut self,
        bodies: &mut Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
        mut find: impl FnMut(&Query<'_>, &dyn Jobs, &mut [Block]) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let Self { executor, simd, strategy, caps, cancel, packs, plan, scratch, .. } = self;
        // The other strategies' table sizes are per body, and so are the lists of neighbours.
        let may_pack = matches!(request.scope, Scope::All)
            && *strategy == Strategy::Sorted
            && request.kept.is_none()
            && !request.skip.any();
        let sorted = Sorted::new().with_simd(*simd);
        let (strategy, executor) = (strategy.or(&sorted), &**executor);
        let mut search = |bodies: &mut Bodies| -> Result<_, Error> {
            plan.list(bodies, exclusions, request, *caps)?;
            plan.prepare(bodies, request, executor)?;
            let mut query = Query::new(strategy, executor)
                .with_simd(*simd)
                .with_caps(*caps)
                .cancelled_by(cancel);
            match request.kept {
                Some(kept) => query = query.kept(Pairs::open(&kept.memory)),
                None => plan.index(bodies, strategy, executor)?,
            }
            let jobs = Planned { plan, bodies, exclusions };
            grow(scratch, query.scratch_size(&jobs));
            Ok(find(&query, &jobs, scratch))
        };
        let mut outcome = None;
        if may_pack {
            let packed = packs.pack(bodies, exclusions, request)?;
            outcome = match search(packed.bodies)? {
                // A pack also counts overlaps and hits that it then drops, so it cannot be sure.
                Err(Cause::TooManyOverlaps { .. } | Cause::TooManyResults { .. })
                    if packed.any() =>
                {
                    None
                }
                outcome => Some(outcome),
            };
        }
        let outcome = outcome.map_or_else(|| search(bodies), Ok)?;
        outcome.map_err(|cause| self.stopped_by(cause).into())
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Cause> {
        if self.cancel.load(Relaxed) { Err(Cause::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn check_results(&self, count: usize) -> Result<(), Cause> {
        let cap = self.caps.results;
        if count > cap { Err(Cause::TooManyResults { cap }) } else { Ok(()) }
    }

    /// Notes why a query ended. A cancellation ends only one.
    pub(crate) fn stopped_by(&self, cause: Cause) -> Cause {
        if cause == Cause::Cancelled {
            self.cancel.store(false, Relaxed);
        }
        cause
    }

    /// Ends a query that was cancelled before it began, even one that would run no search.
    pub(crate) fn begin(&self) -> Result<(), Cause> {
        if self.cancel.swap(false, Relaxed) { Err(Cause::Cancelled) } else { Ok(()) }
    }

    /// Keeps what the numbers of the latest [`run`](Self::run) stand for.
    pub(crate) fn copy_numberings(&self, to: &mut [Numbering; 2]) {
        to.iter_mut().zip(&self.plan.numberings).for_each(|(own, all)| own.copy_from(all));
    }

    /// The pairs of bodies that `request` would search, each body with itself included.
    pub(crate) fn body_pairs(
        &mut self,
        bodies: &Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
    ) -> Result<impl Iterator<Item = [BodyId; 2]> + use<'_>, Error> {
        self.plan.list(bodies, exclusions, request, self.caps)?;
        Ok(self.plan.body_pairs())
    }

    /// Fills `table` with the pairs that `find` finds among the jobs for `request`.
    pub(crate) fn pairs(
        &mut self,
        bodies: &mut Bodies,
        exclusions: &Exclusions,
        request: &Request<'_>,
        table: &mut Table,
        mut find: impl FnMut(&Query<'_>, &dyn Jobs, &mut [Block], &mut [Block]) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        // Running out of output means searching twice, so the first query starts with some room.
        let memory = &mut table.memory;
        grow(memory, Pairs::output_size(1024));
        self.run(bodies, exclusions, request, |query, jobs, scratch| {
            loop {
                match find(query, jobs, scratch, memory) {
                    Err(Cause::OutputFull { needed }) if needed > memory.len() => {
                        grow(memory, needed)
                    }
                    outcome => return outcome,
                }
            }
        })?;
        self.copy_numberings(&mut table.numberings);
        Ok(())
    }

    /// Room for `more` records after the first `count`, which it adds them to.
    pub(crate) fn room<'r, T: Copy>(
        &self,
        records: &'r mut Vec<T>,
        count: &mut usize,
        more: usize,
        blank: T,
    ) -> Result<&'r mut [T], Cause> {
        let start = core::mem::replace(count, *count + more);
        self.check_results(*count)?;
        if *count > records.capacity() {
            records.reserve_exact(*count + *count / 4 - records.len());
        }
        records.resize(records.len().max(*count), blank);
        Ok(&mut records[start..*count])
    }

    /// Has `make` fill `records` with one per pair of `table`, in parallel and a [`BATCH`] at most at
    /// a time. Fetching for all of a batch first lets its cache misses overlap.
    pub(crate) fn fill<T: Send>(
        &self,
        table: &Table,
        records: &mut [T],
        make: impl Fn(&[[Named; 2]], &mut [T]) + Sync,
    ) {
        for_each(&*self.executor, records.chunks_mut(TASK).enumerate(), |(task, out)| {
            let (mut pairs, mut named) =
                (table.iter_from(task * TASK), [[(BodyId::NONE, 0); 2]; BATCH]);
            for out in out.chunks_mut(BATCH) {
                let named = &mut named[..out.len()];
                named.iter_mut().zip(&mut pairs).for_each(|(named, pair)| *named = pair);
                make(named, out);
            }
        });
    }
}
