//! The queries whose results are pairs of primitives that overlap.

use core::cmp::min_by_key;

use pliant_core::internal::{fuzz_scaled, retain};
use pliant_core::{Block, Error};
use pliant_narrow::batch::{self, Bodies};

use crate::collect::Keep;
use crate::run::SearchMode;
use crate::{Job, Jobs, Pairs, Query};

/// Options of [`Query::intersections`].
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct IntersectionOptions {
    skip_neighbours: bool,
}

impl IntersectionOptions {
    /// The default: neighbours are tested.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out triangles that share a vertex index, even if they cross. This is faster.
    pub fn skip_neighbours(self, skip_neighbours: bool) -> Self {
        Self { skip_neighbours }
    }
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
        let mode = SearchMode { only_meeting: true, ..SearchMode::TESTED };
        self.collect(jobs, mode, Keep::Lowest, scratch, output, &|job, points, tets| {
            let bodies = if job.is_one_body() { Bodies::One } else { Bodies::Two };
            let mut hits = batch::points_in_tets(self.simd, job.sets(), bodies, points, tets)?;
            if job.is_mixed() {
                hits = retain(&mut points[..hits], tets, |a, b| !on_own_corner(job, a, b));
            }
            Ok(keep_lowest(job, &mut points[..hits], tets))
        })
    }

    /// Finds the triangles that meet triangles or segments, with the lower number first.
    ///
    /// Within one body, triangles that meet only in a common corner or edge do not count.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn intersections<'s>(
        &self,
        jobs: &dyn Jobs,
        options: IntersectionOptions,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let IntersectionOptions { skip_neighbours } = options;
        let mode = SearchMode { skip_neighbours, only_meeting: true, ..SearchMode::TESTED };
        self.collect(jobs, mode, Keep::LowerFirst, scratch, output, &|job, firsts, seconds| {
            let [a, b] = job.sets();
            match (job.first.arity(), job.second.arity()) {
                (2, _) => batch::segments_meeting_triangles(self.simd, [a, b], firsts, seconds),
                (_, 2) => batch::segments_meeting_triangles(self.simd, [b, a], seconds, firsts),
                _ => self.keep_triangles(job, skip_neighbours, firsts, seconds),
            }
        })
    }

    fn keep_triangles(
        &self,
        job: &Job<'_>,
        skip_neighbours: bool,
        firsts: &mut [u32],
        seconds: &mut [u32],
    ) -> Result<usize, Error> {
        let one = if skip_neighbours { Bodies::OneWithoutNeighbours } else { Bodies::One };
        let test = |bodies: Bodies, firsts: &mut [u32], seconds: &mut [u32]| {
            batch::intersecting_triangles(self.simd, job.sets(), bodies, firsts, seconds)
        };
        if !job.is_mixed() {
            return test(if job.is_one_body() { one } else { Bodies::Two }, firsts, seconds);
        }
        let own = retain(firsts, seconds, |a, b| job.same_body(a, b));
        let within = test(one, &mut firsts[..own], &mut seconds[..own])?;
        let between = test(Bodies::Two, &mut firsts[own..], &mut seconds[own..])?;
        firsts.copy_within(own..own + between, within);
        seconds.copy_within(own..own + between, within);
        Ok(within + between)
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
        let mode = SearchMode { final_pairs: true, ..SearchMode::TESTED };
        self.collect(jobs, mode, Keep::All, scratch, output, &|_, firsts, _| Ok(firsts.len()))
    }

    /// The [`candidates`](Self::candidates) whose 26-DOPs overlap too: Jung's inner culling.
    ///
    /// # Errors
    /// See [`Query`].
    pub fn candidates_culled_by_dops<'s>(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        output: &'s mut [Block],
    ) -> Result<Pairs<'s>, Error> {
        let mode = SearchMode { final_pairs: true, ..SearchMode::TESTED };
        self.collect(jobs, mode, Keep::All, scratch, output, &|job, firsts, seconds| {
            Ok(batch::overlapping_dops(job.sets(), firsts, seconds))
        })
    }
}

/// Whether the `point` is at a corner of a `tet` of its own body.
fn on_own_corner(job: &Job<'_>, point: u32, tet: u32) -> bool {
    let [points, tets] = job.sets();
    let is_there = |&corner: &u32| tets.start()[corner as usize] == points.start()[point as usize];
    job.same_body(point, tet) && tets.corners(&tet).iter().any(is_there)
}

/// Of nearby pairs with the same first id and second body, keeps the one with the lowest second number.
fn keep_lowest(job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
    let mut kept = 0_usize;
    for at in 0..firsts.len() {
        let owner = |at: usize| job.second.body(seconds[at]);
        let alike = |&other: &usize| firsts[other] == firsts[at] && owner(other) == owner(at);
        // The default strategy works on eight points at a time.
        if let Some(same) = (kept.saturating_sub(fuzz_scaled(8))..kept).find(alike) {
            seconds[same] = min_by_key(seconds[same], seconds[at], |&id| job.second.number(id));
        } else {
            (firsts[kept], seconds[kept]) = (firsts[at], seconds[at]);
            kept += 1;
        }
    }
    kept
}
