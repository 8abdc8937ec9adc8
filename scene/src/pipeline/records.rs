//! Making a record of each sorted pair.

use pliant_core::internal::{fuzz_scaled, until_cancelled};

use crate::types::numbering::{PairList, PrimitiveId};
use crate::{BodyId, Cause, Executor};

/// Records per task.
const TASK: usize = fuzz_scaled(512);
/// Records that are made together.
pub(crate) const BATCH: usize = 32;

/// Has `make` fill `records` with one per pair of `list`, in parallel and a [`BATCH`] at most at a
/// time. Fetching for all of a batch first lets its cache misses overlap.
pub(crate) fn fill_records<T: Send>(
    list: PairList<'_>,
    records: &mut [T],
    executor: &dyn Executor,
    make: impl Fn(&[[PrimitiveId; 2]], &mut [T]) + Sync,
) -> Result<(), Cause> {
    until_cancelled(executor, records.chunks_mut(TASK).enumerate(), |(task, out)| {
        let (mut pairs, mut batch) = (list.iter_from(task * TASK), [[(BodyId::NONE, 0); 2]; BATCH]);
        for out in out.chunks_mut(BATCH) {
            let batch = &mut batch[..out.len()];
            batch.iter_mut().zip(&mut pairs).for_each(|(slot, pair)| *slot = pair);
            make(batch, out);
        }
    })
}
