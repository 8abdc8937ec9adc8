//! Taking a query's pairs from kept candidates instead of a search.

use pliant_core::Error;
use pliant_core::internal::fuzz_scaled;

use crate::run::Receiver;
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
    let mut pairs = kept.iter_from(task * TASK).take(TASK);
    let (mut waiting, mut firsts, mut seconds) = ([(0, 0); BATCH], [0; BATCH], [0; BATCH]);
    while pairs.len() > 0 {
        let length = pairs.len().min(BATCH);
        waiting.iter_mut().zip(&mut pairs).for_each(|(slot, pair)| *slot = pair);
        let mut waiting = &mut waiting[..length];
        while let Some(&(first, second)) = waiting.first() {
            let job = jobs.find(first, second).map(|number| Job::of(jobs, number));
            let Some(job) = job.filter(|job| job.ids(first, second).is_some()) else {
                waiting = &mut waiting[1..];
                continue;
            };
            let (mut taken, mut left) = (0, 0);
            for at in 0..waiting.len() {
                let (first, second) = waiting[at];
                if let Some(ids) = job.ids(first, second) {
                    (firsts[taken], seconds[taken]) = ids;
                    taken += 1;
                } else {
                    waiting[left] = (first, second);
                    left += 1;
                }
            }
            receive(&job, &mut firsts[..taken], &mut seconds[..taken])?;
            waiting = &mut waiting[..left];
        }
    }
    Ok(())
}
