//! Taking a query's pairs from kept candidates instead of a search.

use pliant_core::Error;
use pliant_core::internal::fuzz_scaled;

use crate::job::{Located, Receiver};
use crate::{Job, Jobs, Pairs};

/// Pairs per task.
pub(crate) const TASK: usize = fuzz_scaled(8192);
const BATCH: usize = 256;

/// Hands the pairs of one task to `receive`, job by job. Those of no job are dropped.
pub(crate) fn replay(
    kept: Pairs<'_>,
    task: usize,
    jobs: &dyn Jobs,
    receive: &Receiver<'_>,
) -> Result<(), Error> {
    let (mut numbers, mut located) = ([(0, 0); BATCH], [Located::default(); BATCH]);
    let (mut firsts, mut seconds) = ([0; BATCH], [0; BATCH]);
    let end = kept.len().min((task + 1) * TASK);
    for start in (task * TASK..end).step_by(BATCH) {
        let length = (end - start).min(BATCH);
        let (own, other) = (&mut firsts[..length], &mut seconds[..length]);
        kept.copy_to(start, own, other);
        if let Some((job, is_turned)) = jobs.locate_together(own, other) {
            let (own, other) = if is_turned { (other, own) } else { (own, other) };
            receive(&Job::of(jobs, job), own, other)?;
            continue;
        }
        numbers.iter_mut().zip(own.iter().zip(&*other)).for_each(|(slot, (&a, &b))| *slot = (a, b));
        let mut waiting = jobs.locate(&numbers[..length], &mut located[..length]);
        while waiting > 0 {
            let (job, mut taken, mut left) = (located[0].job, 0, 0);
            for at in 0..waiting {
                if located[at].job == job {
                    [firsts[taken], seconds[taken]] = located[at].ids;
                    taken += 1;
                } else {
                    located[left] = located[at];
                    left += 1;
                }
            }
            receive(&Job::of(jobs, job as usize), &mut firsts[..taken], &mut seconds[..taken])?;
            waiting = left;
        }
    }
    Ok(())
}
