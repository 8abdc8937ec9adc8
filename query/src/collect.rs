//! Running a query whose results are sorted pairs.

use pliant_core::{Block, Error, dispatch};

use crate::collector::Collector;
use crate::job::lower_first;
use crate::run::{Plan, SearchMode};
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
    /// Only the lowest second id per first id and body.
    Lowest,
    /// All, each with its lower number first.
    LowerFirst,
}

impl Query<'_> {
    /// Collects the pairs that pass `test`.
    pub(crate) fn collect<'s>(
        &self,
        jobs: &dyn Jobs,
        mode: SearchMode,
        keep: Keep,
        scratch: &mut [Block],
        output: &'s mut [Block],
        test: &Test<'_>,
    ) -> Result<Pairs<'s>, Error> {
        let plan = Plan::new(*self, jobs);
        let (cap, lowest) = (self.caps.most_results(), keep == Keep::Lowest);
        let counts = plan.guard(mode, scratch, |overlaps, searches| {
            let collector = Collector::new(output);
            let receive = |job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]| {
                let hits = test(job, firsts, seconds)?;
                if hits == 0 {
                    return Ok(());
                }
                let (firsts, seconds) = (&mut firsts[..hits], &mut seconds[..hits]);
                let over = if lowest {
                    let pairs = firsts.iter().zip(&*seconds);
                    let [first, second] = job.sides();
                    collector.push_each(
                        pairs.map(|(&a, &b)| [first.number(a), second.number(b), second.body(b)]),
                    ) > if cap == 0 { 0 } else { cap + REPEATS }
                } else {
                    cap < dispatch!(self.simd, simd => {
                        job.first.renumber(firsts);
                        job.second.renumber(seconds);
                        if keep == Keep::LowerFirst {
                            lower_first(firsts, seconds);
                        }
                        collector.push(simd, firsts, seconds)
                    })
                };
                if over { Err(Error::TooManyResults { cap }) } else { Ok(()) }
            };
            plan.search(mode, overlaps, searches, Some(&receive))?;
            Ok(collector.counts())
        })?;
        crate::order::order(output, counts, lowest, cap, &self.cancellable())?;
        Ok(Pairs::open(output))
    }
}
