//! The least gap of each primitive, with no list of pairs.

use pliant_core::internal::Lock;
use pliant_core::{Block, Error};
use pliant_narrow::batch::Surfaces;

use crate::run::{Plan, SearchMode};
use crate::{Job, Jobs, Query};

/// Pairs that are measured together.
const CHUNK: usize = 512;

impl Query<'_> {
    /// Lowers each primitive's entry, by its number, to the least gap of its pairs that lie within their
    /// [reach](Self::proximities): a distance less the thicknesses. Points have theirs in the first of
    /// `least`, and other primitives in the second.
    ///
    /// # Errors
    /// See [`Query`].
    #[doc(hidden)]
    pub fn least_gaps(
        &self,
        jobs: &dyn Jobs,
        scratch: &mut [Block],
        least: [&mut [f64]; 2],
    ) -> Result<(), Error> {
        let (plan, least) = (Plan::new(*self, jobs), Lock::new(least));
        let mode = SearchMode { filter_late: true, ..SearchMode::TESTED };
        let receive = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]| {
            job.put_lower_first(firsts, seconds);
            let surfaces = Surfaces::new(job.sets())?;
            let [a, b] = job.sides().map(|side| usize::from(side.arity() > 1));
            for (firsts, seconds) in firsts.chunks_mut(CHUNK).zip(seconds.chunks_mut(CHUNK)) {
                let mut gaps = [0.0; CHUNK];
                let count = job.filter(jobs, firsts, seconds);
                let (firsts, seconds, gaps) =
                    (&mut firsts[..count], &mut seconds[..count], &mut gaps[..count]);
                surfaces.gaps(self.simd, firsts, seconds, gaps)?;
                job.first.renumber(firsts);
                job.second.renumber(seconds);
                let mut least = least.lock();
                for (list, numbers) in [(a, &*firsts), (b, &*seconds)] {
                    for (&number, &gap) in numbers.iter().zip(&*gaps) {
                        let own = &mut least[list][number as usize];
                        *own = if gap < *own { gap } else { *own };
                    }
                }
            }
            Ok(())
        };
        plan.guard(mode, scratch, |overlaps, searches| {
            plan.search(mode, overlaps, searches, Some(&receive))
        })
    }
}
