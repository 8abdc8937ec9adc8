//! Running the broad phase over all jobs, in parallel and within the caps.

use core::ops::{ControlFlow, Range};

use pliant_core::internal::{Lock, Queue, fuzz_scaled, on_workers};
use pliant_core::{Block, Error, Pairing, Search, Serial};

use crate::collapse::collapsed_pairs;
use crate::job::Receiver;
use crate::{Job, Jobs, Query, kept};

/// Jobs with fewer primitives than this in all are done sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(4096);
/// Each worker takes scratch of its own, so their number has a limit.
const MAX_WORKERS: usize = 256;
/// Small jobs are handed out together, up to this many primitives.
const TASK: usize = fuzz_scaled(8192);

/// What a query asks of the broad phase.
#[derive(Clone, Copy)]
pub(crate) struct SearchMode {
    pub skip_neighbours: bool,
    /// Whether the pairs are the results, rather than input to an exact test.
    pub final_pairs: bool,
    /// Whether the receiver applies the jobs' filters itself, after cheaper tests.
    pub filter_late: bool,
    /// Whether only primitives that meet can be results.
    pub only_meeting: bool,
}

impl SearchMode {
    /// All overlapping boxes but those of neighbours, as input to a test.
    pub(crate) const TESTED: Self =
        Self { skip_neighbours: true, final_pairs: false, filter_late: false, only_meeting: false };
}

/// How many overlaps a search may meet: some at first, and more for each primitive that it is done with.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    first: u64,
    per_primitive: u64,
    /// It does one in so many tasks.
    stride: usize,
}

/// A query's jobs, measured and given scratch.
pub(crate) struct Plan<'a> {
    query: Query<'a>,
    jobs: &'a dyn Jobs,
    workers: usize,
    /// Blocks of scratch per worker.
    share: usize,
    primitives: usize,
    /// The number of pairs if every box overlapped every other.
    most_pairs: u64,
}

impl Query<'_> {
    /// The blocks of scratch that any query of `jobs` takes.
    pub fn scratch_size(&self, jobs: &dyn Jobs) -> usize {
        Plan::new(*self, jobs).scratch_size()
    }
}

impl<'a> Plan<'a> {
    pub(crate) fn new(query: Query<'a>, jobs: &'a dyn Jobs) -> Self {
        let (mut largest, mut primitives, mut most_pairs) = ([0; 2], 0_usize, 0_u64);
        for [m, n] in (0..jobs.count()).map(|job| jobs.sizes(job)) {
            largest = [largest[0].max(m), largest[1].max(n)];
            primitives = primitives.saturating_add(m + n);
            most_pairs = most_pairs.saturating_add(m as u64 * n as u64);
        }
        let workers = if primitives < PARALLEL_FROM {
            1
        } else {
            query.executor.threads().clamp(1, MAX_WORKERS)
        };
        let share = query.strategy.scratch_size(largest[0], largest[1]);
        Self { query, jobs, workers, share, primitives, most_pairs }
    }

    /// The blocks that the searches themselves take.
    pub(crate) fn scratch_size(&self) -> usize {
        self.workers.saturating_mul(self.share)
    }

    /// Runs `attempt`, which searches under the limit on overlaps that it is given, from a fresh start.
    ///
    /// Exact tests on a collapsed mesh would take minutes to reach the cap. So once there are far more
    /// overlaps than a sound mesh has where the search has been, they are first counted alone, which takes seconds.
    pub(crate) fn guard<T>(
        &self,
        mode: SearchMode,
        scratch: &mut [Block],
        mut attempt: impl FnMut(Limit, &mut [Block]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.query.check_cancelled()?;
        if scratch.len() < self.scratch_size() {
            return Err(Error::ScratchFull { needed: self.scratch_size() });
        }
        let left = self.query.caps.overlaps.saturating_sub(self.query.earlier_overlaps);
        let all = Limit { first: left, per_primitive: 0, stride: 1 };
        let first = self.workers as u64 * ((1 << 17) + self.primitives as u64 / 32);
        if first < left && left < self.most_pairs && !mode.final_pairs && self.query.kept.is_none()
        {
            let is_over = |error: &Error| matches!(error, Error::TooManyOverlaps { .. });
            match attempt(Limit { first, per_primitive: 256, ..all }, scratch) {
                Err(error) if is_over(&error) => {}
                outcome => return outcome,
            }
            let jobs = (0..self.jobs.count()).filter(|_| !mode.only_meeting);
            let collapsed = jobs.map(|job| collapsed_pairs(&self.jobs.job(job)));
            if collapsed.fold(0, u64::saturating_add) > left {
                return Err(Error::TooManyOverlaps { cap: self.query.caps.overlaps });
            }
            // A sample mostly shows that the mesh is only crowded.
            match self.search(mode, Limit { first: left / 32, stride: 8, ..all }, scratch, None) {
                Err(error) if is_over(&error) => self.search(mode, all, scratch, None)?,
                outcome => outcome?,
            }
        }
        attempt(all, scratch)
    }

    /// Hands all pairs that the jobs' filters allow to `receive`, unless more boxes overlap than `limit`.
    pub(crate) fn search(
        &self,
        mode: SearchMode,
        limit: Limit,
        scratch: &mut [Block],
        receive: Option<&Receiver<'_>>,
    ) -> Result<(), Error> {
        let (cap, earlier) = (self.query.caps.overlaps, self.query.earlier_overlaps);
        let allowed = earlier.saturating_add(limit.first);
        let progress = Lock::new(Progress { overlaps: earlier, allowed, outcome: Ok(()) });
        let take = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32], overlaps: usize| {
            self.query.check_cancelled()?;
            progress.lock().advance(overlaps, cap)?;
            let Some(receive) = receive else { return Ok(()) };
            job.deliver(firsts, seconds, &|job, firsts, seconds| {
                let kept = if mode.filter_late && job.filtered {
                    self.jobs.prune(job, firsts, seconds)
                } else {
                    job.filter(self.jobs, firsts, seconds)
                };
                receive(job, &mut firsts[..kept], &mut seconds[..kept])
            })
        };
        let executor = if self.workers > 1 { self.query.executor } else { &Serial };
        let on_all = |worker: &(dyn Fn() -> Result<(), Error> + Sync)| {
            on_workers(executor, self.workers, &|| {
                let outcome = worker();
                let mut progress = progress.lock();
                progress.outcome = progress.outcome.and(outcome);
            });
        };
        if let Some(pairs) = self.query.kept {
            let tasks = Queue::new(0..pairs.len().div_ceil(kept::TASK));
            on_all(&|| {
                core::iter::from_fn(|| tasks.pop()).try_for_each(|task| {
                    kept::replay(pairs, task, self.jobs, &|job, firsts, seconds| {
                        take(job, firsts, seconds, 0)
                    })
                })
            });
        } else {
            let (tasks, mut rest) = (Queue::new(self.tasks().step_by(limit.stride)), scratch);
            let shares =
                Queue::new((0..self.workers).map_while(|_| rest.split_off_mut(..self.share)));
            // Counting is quickest with the neighbours left in.
            let mode =
                SearchMode { skip_neighbours: mode.skip_neighbours && receive.is_some(), ..mode };
            on_all(&|| {
                let Some(scratch) = shares.pop() else { return Ok(()) };
                while let Some((jobs, part)) = tasks.pop() {
                    jobs.clone()
                        .try_for_each(|job| self.search_job(job, part, mode, scratch, &take))?;
                    if limit.per_primitive > 0 {
                        let more = limit.per_primitive * self.load(jobs, part);
                        progress.lock().allowed += more;
                    }
                }
                Ok(())
            });
        }
        let Progress { overlaps, outcome, .. } = progress.into_inner();
        if let Some(tally) = self.query.tally {
            *tally.lock() = overlaps;
        }
        outcome
    }

    /// About how many primitives a task searches for.
    fn load(&self, jobs: Range<usize>, part: Option<usize>) -> u64 {
        let load = |[m, n]: [usize; 2]| {
            (m + n) / if part.is_some() { self.query.strategy.parts(m, n) } else { 1 }
        };
        jobs.map(|job| load(self.jobs.sizes(job)) as u64).sum()
    }

    /// Ranges of whole small jobs, and single parts of large ones.
    fn tasks(&self) -> impl Iterator<Item = (Range<usize>, Option<usize>)> + Send {
        let (mut next, mut parts) = (0, 0..0);
        let count = self.jobs.count();
        core::iter::from_fn(move || {
            loop {
                if let Some(part) = parts.next() {
                    return Some((next - 1..next, Some(part)));
                }
                let (start, mut load) = (next, 0);
                while next < count {
                    let [m, n] = self.jobs.sizes(next);
                    load += m + n + fuzz_scaled(64);
                    if load > TASK {
                        break;
                    }
                    next += 1;
                }
                if next > start || next == count {
                    return (next > start).then_some((start..next, None));
                }
                let [m, n] = self.jobs.sizes(next);
                (next, parts) = (next + 1, 0..self.query.strategy.parts(m, n));
            }
        })
    }

    /// Searches one part of a job, or all of them.
    fn search_job(
        &self,
        number: usize,
        part: Option<usize>,
        mode: SearchMode,
        scratch: &mut [Block],
        take: &impl Fn(&Job<'_>, &mut [u32], &mut [u32], usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (job, strategy) = (Job::of(self.jobs, number), self.query.strategy);
        let pairing = match (job.is_one_set(), mode.final_pairs) {
            (false, _) => Pairing::Across,
            (true, false) => Pairing::Within,
            (true, true) => Pairing::WithinAscending,
        };
        let mut search = Search::new(job.first.set, job.second.set, pairing);
        search.skip_neighbours = job.is_within && mode.skip_neighbours;
        search.simple_fans = job.simple_fans;
        search.loose = !mode.final_pairs;
        search.only_meeting = mode.only_meeting;
        let all = || 0..strategy.parts(job.first.count(), job.second.count());
        for part in part.map_or_else(all, |part| part..part + 1) {
            self.query.check_cancelled()?;
            let mut outcome = Ok(());
            strategy.search(&search, part, scratch, &mut |batch| {
                outcome = take(&job, batch.firsts, batch.seconds, batch.overlaps);
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            outcome?;
        }
        Ok(())
    }
}

/// What the workers of one search know in common.
struct Progress {
    overlaps: u64,
    allowed: u64,
    /// The first error, which stops all workers.
    outcome: Result<(), Error>,
}

impl Progress {
    fn advance(&mut self, overlaps: usize, cap: u64) -> Result<(), Error> {
        self.overlaps += overlaps as u64;
        self.outcome.and(if self.overlaps > cap.min(self.allowed) {
            Err(Error::TooManyOverlaps { cap })
        } else {
            Ok(())
        })
    }
}
