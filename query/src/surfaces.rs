//! The queries on pairs of surface primitives: proximities and impacts.

use pliant_core::internal::Lock;
use pliant_core::{Block, Error};
use pliant_narrow::batch::{Counters, Surfaces};
use pliant_narrow::{Impact, ImpactStatus, Separation};

use crate::overlap::{Keep, lower_first};
use crate::run::{Plan, Wanted};
use crate::{Job, Jobs, Pairs, Query};

const WANTED: Wanted = Wanted { filter_late: true, ..Wanted::TESTED };
/// Hits that a worker gathers before it takes the lock.
const GATHERED: usize = 32;

/// A pair and its impact.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct PairImpact {
    /// The first primitive's number.
    pub first: u32,
    /// The second primitive's number.
    pub second: u32,
    /// When they meet.
    pub impact: Impact,
}

impl PairImpact {
    fn pair(&self) -> u64 {
        u64::from(self.first) << 32 | u64::from(self.second)
    }
}

/// Which impacts a query finds. The default is all of them, each at its pair's full reach.
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct ImpactOptions {
    fraction: Option<f64>,
    until: Option<f64>,
}

impl ImpactOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// [Caps](pliant_narrow::Separation::cap) each pair's separation at `fraction` of its gap at
    /// the start. Pairs at distance zero are left out and counted.
    pub fn cap_separation(self, fraction: f64) -> Self {
        Self { fraction: Some(fraction), ..self }
    }

    /// Finds only the least impact by time and then by pair, and only if it is at or before `until`.
    pub fn earliest_until(self, until: f64) -> Self {
        Self { until: Some(until), ..self }
    }
}

/// The hits of all workers so far.
struct Found<'a> {
    output: &'a mut [PairImpact],
    /// It may exceed the output's length.
    count: usize,
    /// Set if only the earliest is wanted.
    until: Option<f64>,
    earliest: Option<PairImpact>,
    counters: Counters,
}

impl Found<'_> {
    fn add(&mut self, hits: &[PairImpact]) {
        let Some(until) = &mut self.until else {
            if let Some(room) = self.output.get_mut(self.count..self.count + hits.len()) {
                room.copy_from_slice(hits);
            }
            self.count += hits.len();
            return;
        };
        for hit in hits {
            let wins_tie = || self.earliest.is_none_or(|best| hit.pair() < best.pair());
            if hit.impact.time < *until || (hit.impact.time == *until && wins_tie()) {
                (self.earliest, *until) = (Some(*hit), hit.impact.time);
            }
        }
    }
}

impl Query<'_> {
    /// Finds the pairs that share no vertex index and lie within the sum of their
    /// [radii](pliant_core::Primitives::radius). For a distance, give each side half as its margin.
    ///
    /// A job is of vertices and faces, edges and edges, vertices and edges, or vertices and
    /// vertices, which are not swept. Its first side comes first; within one set, the lower id does.
    /// [`closest`](pliant_narrow::closest) gives a result's distance, normal and weights.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn proximities<'s>(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<(Pairs<'s>, Counters), Error> {
        let total = Lock::new(Counters::default());
        let pairs =
            self.collect(jobs, WANTED, Keep::All, scratch, output, &|job, firsts, seconds| {
                job.put_lower_first(firsts, seconds);
                let near = Surfaces::new(job.sets())?.keep_near(self.simd, firsts, seconds)?;
                let kept = job.filter(jobs, &mut firsts[..near], seconds);
                *total.lock() += Counters::unculled(firsts.len() as u64);
                Ok(kept)
            })?;
        Ok((pairs, total.into_inner()))
    }

    /// Finds the pairs that share no vertex index and come within the sum of their radii during the
    /// step, ordered by their numbers. Jobs are as for [`proximities`](Self::proximities), but swept.
    /// [`closest_at`](pliant_narrow::closest_at) gives a result's normal and weights.
    ///
    /// # Errors
    /// See [`Query`]; [`Error::BadFraction`].
    pub fn impacts<'s>(
        &self,
        jobs: &dyn Jobs,
        options: ImpactOptions,
        scratch: &mut [Block],
        output: &'s mut [PairImpact],
    ) -> Result<(&'s [PairImpact], Counters), Error> {
        options.fraction.map(|fraction| Separation::ZERO.cap(fraction)).transpose()?;
        let plan = Plan::new(*self, jobs);
        let (count, counters) = plan.guard(WANTED, scratch, |overlaps, searches| {
            let (until, counters) = (options.until, Counters::default());
            let found = Lock::new(Found { output, count: 0, until, earliest: None, counters });
            let receive = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]| {
                self.sweep_batch(jobs, job, options, [firsts, seconds], &found)
            };
            plan.search(WANTED, overlaps, searches, Some(&receive))?;
            let mut found = found.into_inner();
            found.until = None;
            if let Some(earliest) = found.earliest {
                found.add(&[earliest]);
            }
            Ok((found.count, found.counters))
        })?;
        let hits = output.get_mut(..count).ok_or(Error::OutputFull { needed: count })?;
        hits.sort_unstable_by_key(PairImpact::pair);
        Ok((hits, counters))
    }

    fn sweep_batch(
        &self,
        jobs: &dyn Jobs,
        job: &Job<'_>,
        options: ImpactOptions,
        [firsts, seconds]: [&mut [u32]; 2],
        found: &Lock<Found<'_>>,
    ) -> Result<(), Error> {
        let mut surfaces = Surfaces::new(job.sets())?;
        if let Some(fraction) = options.fraction {
            surfaces = surfaces.cap(fraction)?;
        }
        let until = options.until.and_then(|_| found.lock().until).unwrap_or(1.0);
        let mut counters = Counters::default();
        job.put_lower_first(firsts, seconds);
        let open = surfaces.cull(self.simd, until, firsts, seconds, &mut counters)?;
        let open = job.filter(jobs, &mut firsts[..open], seconds);
        counters.tested += open as u64;
        let (mut hits, mut count) = ([PairImpact::default(); GATHERED], 0);
        for (&first, &second) in firsts[..open].iter().zip(&*seconds) {
            let Some(impact) = surfaces.impact(first, second) else { continue };
            if options.fraction.is_some() && impact.status == ImpactStatus::Touching {
                counters.left_out += 1;
                continue;
            }
            let (first, second) =
                (first.wrapping_add(job.first.offset), second.wrapping_add(job.second.offset));
            hits[count] = PairImpact { first, second, impact };
            count = (count + 1) % GATHERED;
            if count == 0 {
                found.lock().add(&hits);
            }
        }
        let (mut found, cap) = (found.lock(), self.caps.most_results());
        found.add(&hits[..count]);
        found.counters += counters;
        if found.count > cap { Err(Error::TooManyResults { cap }) } else { Ok(()) }
    }
}

impl Job<'_> {
    /// Rounding depends on which comes first, and a strategy may find a pair either way round.
    fn put_lower_first(&self, firsts: &mut [u32], seconds: &mut [u32]) {
        if self.is_one_set() {
            lower_first(firsts, seconds, [0; 2]);
        }
    }
}
