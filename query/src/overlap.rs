//! The queries whose results are pairs of primitives that overlap.

use pliant_core::{Block, Error, dispatch};
use pliant_narrow::batch::{self, Bodies};

use crate::collector::Collector;
use crate::run::{Plan, Wanted};
use crate::{Job, Jobs, Pairs, Query};

/// A vertex's hits in one body mostly come in one batch, and all but the lowest are dropped there.
/// This many more than the cap are allowed, so that the few others end no query early.
const REPEATS: usize = 1 << 20;

/// Moves the pairs of a batch that are results to the front, and returns their number.
type Test<'a> = dyn Fn(&Job<'_>, &mut [u32], &mut [u32]) -> Result<usize, Error> + Sync + 'a;

/// What becomes of the pairs that pass a test.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    All,
    /// Only the lowest second id per first id and job.
    Lowest,
    /// All, each with its lower number first.
    LowerFirst,
}

impl Query<'_> {
    /// Finds the points (each job's first side) that lie in tets (its second).
    ///
    /// A point comes once per job, with the lowest tet that holds it. Within one body, a tet does
    /// not hold a point that has the index or the position of one of its corners.
    /// [`point_in_tet`](pliant_narrow::point_in_tet) gives a result's weights.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn contacts<'s>(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let wanted = Wanted { only_meeting: true, ..Wanted::TESTED };
        self.collect(jobs, wanted, Keep::Lowest, scratch, output, &|job, points, tets| {
            let hits =
                batch::points_in_tets(self.simd, job.sets(), job.bodies(true), points, tets)?;
            Ok(keep_lowest(&mut points[..hits], tets))
        })
    }

    /// Finds the triangles that meet triangles or segments, with the lower number first.
    ///
    /// Within one body, triangles that meet only in a common corner or edge do not count; with
    /// `skip_neighbours`, no triangles that share a vertex index do.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn intersections<'s>(
        &self,
        jobs: &dyn Jobs,
        skip_neighbours: bool,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let wanted = Wanted { skip_neighbours, only_meeting: true, ..Wanted::TESTED };
        self.collect(jobs, wanted, Keep::LowerFirst, scratch, output, &|job, firsts, seconds| {
            let [a, b] = job.sets();
            match (job.first.arity(), job.second.arity()) {
                (2, _) => batch::segments_meeting_triangles(self.simd, [a, b], firsts, seconds),
                (_, 2) => batch::segments_meeting_triangles(self.simd, [b, a], seconds, firsts),
                _ => batch::intersecting_triangles(
                    self.simd,
                    [a, b],
                    job.bodies(skip_neighbours),
                    firsts,
                    seconds,
                ),
            }
        })
    }

    /// Finds exactly the pairs whose closed boxes overlap and that share no vertex index.
    ///
    /// Each job's first side comes first; within one set, the lower id does.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn candidates<'s>(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let wanted = Wanted { final_pairs: true, ..Wanted::TESTED };
        self.collect(jobs, wanted, Keep::All, scratch, output, &|_, firsts, _| Ok(firsts.len()))
    }

    /// The [`candidates`](Self::candidates) whose 26-DOPs overlap too: Jung's inner culling.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn culled_candidates<'s>(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let wanted = Wanted { final_pairs: true, ..Wanted::TESTED };
        self.collect(jobs, wanted, Keep::All, scratch, output, &|job, firsts, seconds| {
            Ok(batch::overlapping_dops(job.sets(), firsts, seconds))
        })
    }

    /// Collects the pairs that pass `test`.
    pub(crate) fn collect<'s>(
        &self,
        jobs: &dyn Jobs,
        wanted: Wanted,
        keep: Keep,
        scratch: &mut [Block],
        output: &'s mut [Block],
        test: &Test<'_>,
    ) -> Result<Pairs<'s>, Error> {
        let plan = Plan::new(*self, jobs);
        let (cap, lowest) = (self.caps.most_results(), keep == Keep::Lowest);
        let counts = plan.guard(wanted, scratch, |overlaps, searches| {
            let collector = Collector::new(output);
            let receive = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]| {
                let hits = test(job, firsts, seconds)?;
                if hits == 0 {
                    return Ok(());
                }
                let (firsts, seconds) = (&mut firsts[..hits], &mut seconds[..hits]);
                let mut offsets = [job.first.offset, job.second.offset];
                if keep == Keep::LowerFirst {
                    lower_first(firsts, seconds, core::mem::take(&mut offsets));
                }
                let over = dispatch!(self.simd, simd => collector.push(simd, firsts, seconds, offsets))
                    > cap + usize::from(lowest) * REPEATS;
                if over { Err(Error::TooManyResults { cap }) } else { Ok(()) }
            };
            plan.search(wanted, overlaps, searches, Some(&receive))?;
            Ok(collector.counts())
        })?;
        crate::order::order(self, output, counts, lowest)?;
        Ok(Pairs::open(output))
    }
}

impl Job<'_> {
    fn bodies(&self, skip_neighbours: bool) -> Bodies {
        match (self.one_body, skip_neighbours) {
            (false, _) => Bodies::Two,
            (true, false) => Bodies::One,
            (true, true) => Bodies::OneWithoutNeighbours,
        }
    }
}

/// Of nearby pairs with the same first id, keeps the one with the lowest second.
fn keep_lowest(firsts: &mut [u32], seconds: &mut [u32]) -> usize {
    let mut kept = 0_usize;
    for at in 0..firsts.len() {
        // The default strategy works on eight points at a time.
        if let Some(same) = (kept.saturating_sub(8)..kept).find(|&same| firsts[same] == firsts[at])
        {
            seconds[same] = seconds[same].min(seconds[at]);
        } else {
            (firsts[kept], seconds[kept]) = (firsts[at], seconds[at]);
            kept += 1;
        }
    }
    kept
}

/// Adds the offsets, and puts the lower number of each pair first.
pub(crate) fn lower_first(firsts: &mut [u32], seconds: &mut [u32], offsets: [u32; 2]) {
    for (first, second) in firsts.iter_mut().zip(seconds) {
        let (a, b) = (first.wrapping_add(offsets[0]), second.wrapping_add(offsets[1]));
        (*first, *second) = (a.min(b), a.max(b));
    }
}
