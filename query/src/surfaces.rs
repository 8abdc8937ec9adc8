//! The queries on pairs of surface primitives: proximities and impacts.

use pliant_core::internal::{Lock, retain};
use pliant_core::{Block, Error};
use pliant_narrow::batch::{Counters, Surfaces};
use pliant_narrow::{Impact, ImpactStatus, Separation};

use crate::collect::Keep;
use crate::run::{Plan, SearchMode};
use crate::{Job, Jobs, Pairs, Query};

const MODE: SearchMode = SearchMode { filter_late: true, ..SearchMode::TESTED };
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
    /// An empty [slot](Query::earliest_impacts), which takes any impact at or before `until`.
    #[doc(hidden)]
    pub fn vacant(until: f64) -> Self {
        let mut slot = Self { first: u32::MAX, second: u32::MAX, impact: Impact::default() };
        slot.impact.time = until;
        slot
    }

    /// Whether it is such a slot.
    #[doc(hidden)]
    pub fn is_vacant(&self) -> bool {
        self.pair() == u64::MAX
    }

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
    counters: Counters,
}

impl Found<'_> {
    /// Appends `hits`, or has them compete for a `slot`.
    fn add(&mut self, hits: &[PairImpact], slot: Option<usize>) {
        let Some(slot) = slot else {
            if let Some(room) = self.output.get_mut(self.count..self.count + hits.len()) {
                room.copy_from_slice(hits);
            }
            self.count += hits.len();
            return;
        };
        let best = &mut self.output[slot];
        for hit in hits {
            if (hit.impact.time, hit.pair()) < (best.impact.time, best.pair()) {
                *best = *hit;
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
            self.collect(jobs, MODE, Keep::All, scratch, output, &|job, firsts, seconds| {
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
        let (count, counters) = match options.until {
            None => self.sweep(jobs, (options, false), scratch, output)?,
            Some(until) => {
                let mut slot = [PairImpact::vacant(until)];
                let counters = self.earliest_impacts(jobs, options, scratch, &mut slot)?;
                let found = slot.iter().filter(|best| !best.is_vacant());
                output.iter_mut().zip(found.clone()).for_each(|(out, best)| *out = *best);
                (found.count(), counters)
            }
        };
        let hits = output.get_mut(..count).ok_or(Error::OutputFull { needed: count })?;
        hits.sort_unstable_by_key(PairImpact::pair);
        Ok((hits, counters))
    }

    /// Replaces each of `slots` by the least impact of the jobs [in it](Job::in_slot), by time and then
    /// by pair, if that is less.
    ///
    /// # Errors
    /// As for [`impacts`](Self::impacts).
    #[doc(hidden)]
    pub fn earliest_impacts(
        &self,
        jobs: &dyn Jobs,
        options: ImpactOptions,
        scratch: &mut [Block],
        slots: &mut [PairImpact],
    ) -> Result<Counters, Error> {
        self.sweep(jobs, (options, true), scratch, slots).map(|(_, counters)| counters)
    }

    /// Returns how many hits it appended, or would have. With `earliest`, `output` is the slots.
    fn sweep(
        &self,
        jobs: &dyn Jobs,
        (options, earliest): (ImpactOptions, bool),
        scratch: &mut [Block],
        output: &mut [PairImpact],
    ) -> Result<(usize, Counters), Error> {
        options.fraction.map(|fraction| Separation::ZERO.cap(fraction)).transpose()?;
        let plan = Plan::new(*self, jobs);
        plan.guard(MODE, scratch, |overlaps, searches| {
            let found = Lock::new(Found { output, count: 0, counters: Counters::default() });
            let receive = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]| {
                self.sweep_batch(jobs, job, (options, earliest), [firsts, seconds], &found)
            };
            plan.search(MODE, overlaps, searches, Some(&receive))?;
            let found = found.into_inner();
            Ok((found.count, found.counters))
        })
    }

    fn sweep_batch(
        &self,
        jobs: &dyn Jobs,
        job: &Job<'_>,
        (options, earliest): (ImpactOptions, bool),
        [firsts, seconds]: [&mut [u32]; 2],
        found: &Lock<Found<'_>>,
    ) -> Result<(), Error> {
        let mut surfaces = Surfaces::new(job.sets())?;
        if let Some(fraction) = options.fraction {
            surfaces = surfaces.cap(fraction)?;
        }
        let best = if earliest { found.lock().output[job.slot] } else { PairImpact::vacant(1.0) };
        let (until, mut counters) = (best.impact.time, Counters::default());
        job.put_lower_first(firsts, seconds);
        // Nothing comes before time 0, where the lower pair wins.
        let open = match until {
            ..0.0 => 0,
            0.0 => retain(firsts, seconds, |a, b| {
                (job.first.number(a), job.second.number(b)) < (best.first, best.second)
            }),
            _ => firsts.len(),
        };
        let (firsts, seconds) = (&mut firsts[..open], &mut seconds[..open]);
        let slot = earliest.then_some(job.slot);
        let (mut hits, mut count) = ([PairImpact::default(); GATHERED], 0);
        let mut add = |first: u32, second: u32, impact: Impact| {
            let (first, second) = (job.first.number(first), job.second.number(second));
            hits[count] = PairImpact { first, second, impact };
            count = (count + 1) % GATHERED;
            if count == 0 {
                found.lock().add(&hits, slot);
            }
        };
        let settled = |first: u32, second: u32, impact: Impact| {
            if job.filter(jobs, &mut [first], &mut [second]) == 1 {
                add(first, second, impact);
            }
        };
        let open = surfaces.cull_and_settle(
            self.simd,
            until,
            [firsts, seconds],
            &mut counters,
            settled,
        )?;
        let open = job.filter(jobs, &mut firsts[..open], seconds);
        counters.tested += open as u64;
        for (&first, &second) in firsts[..open].iter().zip(&*seconds) {
            let Some(impact) = surfaces.impact(first, second) else { continue };
            if options.fraction.is_some() && impact.status == ImpactStatus::Touching {
                counters.left_out += 1;
            } else {
                add(first, second, impact);
            }
        }
        let (mut found, cap) = (found.lock(), self.caps.most_results());
        found.add(&hits[..count], slot);
        found.counters += counters;
        if found.count > cap { Err(Error::TooManyResults { cap }) } else { Ok(()) }
    }
}
