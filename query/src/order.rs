//! Putting collected pairs in order. Only the runs are sorted; their ids mostly stay where they are.

use bytemuck::cast_slice_mut;
use pliant_core::internal::{fuzz_scaled, radix_sort, until_cancelled};
use pliant_core::{Block, Error, Executor};

use crate::collector::{Counts, RUN_WORDS, Run};

/// Runs per task.
const TASK: usize = fuzz_scaled(4096);

/// Orders what a collector left in `memory`, and notes in its header where the runs are. With
/// `lowest`, every run is one pair, and only the lowest per first id and body is kept.
pub(crate) fn order(
    memory: &mut [Block],
    counts: Counts,
    lowest: bool,
    cap: usize,
    executor: &dyn Executor,
) -> Result<(), Error> {
    if memory.len() < counts.blocks() {
        return Err(Error::OutputFull { needed: counts.blocks() });
    }
    let (header, words) = memory.split_at_mut(1);
    let (seconds, rest) = cast_slice_mut::<Block, u32>(words).split_at_mut(counts.pairs);
    let (spare, runs) = rest.split_at_mut(rest.len() - counts.runs * RUN_WORDS);
    let runs: &mut [Run] = cast_slice_mut(runs);
    let bits = u32::BITS - runs.iter().fold(0, |any, run| any | run.first).leading_zeros();
    radix_sort(
        runs,
        cast_slice_mut(&mut spare[..counts.runs * RUN_WORDS]),
        bits,
        |run| run.first,
        executor,
    )?;

    let (mut rest, mut free, mut at) = (&mut *runs, spare, counts.pairs);
    let tasks = (0..counts.runs.div_ceil(TASK)).map_while(|_| {
        let last = rest.get(TASK.min(rest.len()).checked_sub(1)?)?.first;
        let runs = rest.split_off_mut(..rest.partition_point(|run| run.first <= last))?;
        let length = runs.iter().map(|run| run.length as usize).sum();
        at += length;
        Some((runs, free.split_off_mut(..length)?, at - length))
    });
    until_cancelled(executor, tasks, |(runs, free, mut at)| {
        let start = at;
        for row in runs.chunk_by_mut(|a, b| a.first == b.first).filter(|row| row.len() > 1) {
            if lowest {
                keep_lowest(row, seconds);
            } else {
                at += merge(row, seconds, &mut free[at - start..], at as u32);
            }
        }
    })?;

    let (mut kept, mut pairs) = (0, 0);
    for at in 0..runs.len() {
        let run = runs[at];
        pairs += run.length;
        runs[kept] = Run { length: pairs, ..run };
        kept += usize::from(run.length > 0);
    }
    if pairs as usize > cap {
        return Err(Error::TooManyResults { cap });
    }
    cast_slice_mut::<Block, u32>(header)[..2].copy_from_slice(&[counts.runs as u32, kept as u32]);
    Ok(())
}

/// Empties all runs of a row but the lowest of each body.
fn keep_lowest(row: &mut [Run], seconds: &[u32]) {
    row.sort_unstable_by_key(|run| seconds[run.start as usize]);
    for same in row.chunk_by_mut(|a, b| a.body == b.body) {
        same[1..].iter_mut().for_each(|run| run.length = 0);
    }
}

/// Puts the runs of a row in order. If they interleave, it joins them in `free`, which lies at
/// `start`, and returns how much of that it took.
fn merge(row: &mut [Run], seconds: &[u32], free: &mut [u32], start: u32) -> usize {
    let ids = |run: &Run| &seconds[run.start as usize..][..run.length as usize];
    // Long runs are mostly of different bodies, and then follow each other.
    if row.iter().map(|run| run.length as usize).sum::<usize>() > 8 * row.len() {
        row.sort_unstable_by_key(|run| ids(run).first());
        if row.windows(2).all(|pair| ids(&pair[0]).last() < ids(&pair[1]).first()) {
            return 0;
        }
    }
    let mut used = 0;
    for run in &mut *row {
        free[used..].iter_mut().zip(ids(run)).for_each(|(to, &id)| *to = id);
        used += core::mem::take(&mut run.length) as usize;
    }
    free[..used].sort_unstable();
    row[0] = Run { start, length: used as u32, ..row[0] };
    used
}
