//! Putting a query's pairs in order.

use pliant_core::internal::{for_each, radix_sort};
use pliant_core::{Error, dispatch};

use crate::collector::{Collected, Run};
use crate::{Pairs, Query, Row};

/// Pairs per task.
const TASK: u32 = 1 << 14;

/// The pairs that a query found, still in its scratch.
pub struct Found<'a> {
    query: Query<'a>,
    seconds: &'a [u32],
    /// Sorted by their first ids.
    runs: &'a [Run],
    pairs: usize,
    rows: usize,
}

impl<'a> Found<'a> {
    /// With `lowest`, keeps only the lowest second id per first id and body.
    pub(crate) fn new(
        query: Query<'a>,
        collected: Collected<'a>,
        lowest: bool,
    ) -> Result<Self, Error> {
        let Collected { seconds, mut runs, spare } = collected;
        let bits = u32::BITS - runs.iter().fold(0, |any, run| any | run.first).leading_zeros();
        radix_sort(runs, spare, bits, |run| run.first, query.executor);
        for row in runs.chunk_by_mut(|a, b| a.first == b.first).filter(|row| row.len() > 1) {
            row.sort_unstable_by_key(|run| (run.offset, seconds[run.start as usize]));
        }
        let mut pairs = seconds.len();
        if lowest {
            pairs = keep_lowest(runs);
            runs = &mut runs[..pairs];
        }
        let cap = query.caps.most_results();
        if pairs > cap {
            return Err(Error::TooManyResults { cap });
        }
        let changes = runs.windows(2).filter(|pair| pair[0].first != pair[1].first).count();
        let rows = changes + usize::from(!runs.is_empty());
        Ok(Self { query, seconds, runs, pairs, rows })
    }

    /// The number of pairs.
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// The number of different first ids.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Writes the pairs in order, to [`rows`](Self::rows) rows and [`pairs`](Self::pairs) partners.
    ///
    /// # Errors
    /// [`Error::OutputFull`] holds a length that suffices for both slices.
    pub fn sort_into<'o>(
        &self,
        rows: &'o mut [Row],
        partners: &'o mut [u32],
    ) -> Result<Pairs<'o>, Error> {
        let (Some(rows), Some(partners)) =
            (rows.get_mut(..self.rows), partners.get_mut(..self.pairs))
        else {
            return Err(Error::OutputFull { needed: self.pairs });
        };
        let (mut row, mut end) = (0, 0);
        let mut first = self.runs.first().map_or(0, |run| run.first);
        for run in self.runs {
            row += usize::from(run.first != first);
            (first, end) = (run.first, end + run.length);
            rows[row] = Row { first, end };
        }

        let (mut rows_left, mut runs, mut out, mut done) = (&*rows, self.runs, &mut *partners, 0);
        let tasks = (0..end.div_ceil(TASK)).map_while(|_| {
            let count = rows_left.partition_point(|row| row.end - done < TASK) + 1;
            let last = *rows_left.split_off(..count.min(rows_left.len()))?.last()?;
            let runs = runs.split_off(..runs.partition_point(|run| run.first <= last.first))?;
            let length = last.end - core::mem::replace(&mut done, last.end);
            Some((runs, out.split_off_mut(..length as usize)?))
        });
        for_each(self.query.executor, tasks, |(runs, out)| {
            dispatch!(self.query.simd, _ => sort_rows(runs, self.seconds, out));
        });
        Ok(Pairs::new(rows, partners))
    }
}

/// Of sorted runs of one pair each, moves the lowest per first id and body to the front, and counts them.
fn keep_lowest(runs: &mut [Run]) -> usize {
    let mut kept = 0;
    for at in 0..runs.len() {
        let run = runs[at];
        if kept == 0 || (runs[kept - 1].first, runs[kept - 1].offset) != (run.first, run.offset) {
            runs[kept] = run;
            kept += 1;
        }
    }
    kept
}

/// Fills `out` with the second ids of `runs`, sorted row by row.
#[inline(always)]
fn sort_rows(runs: &[Run], seconds: &[u32], mut out: &mut [u32]) {
    for runs in runs.chunk_by(|a, b| a.first == b.first) {
        let mut length = 0;
        for run in runs {
            let ids = &seconds[run.start as usize..][..run.length as usize];
            out[length..]
                .iter_mut()
                .zip(ids)
                .for_each(|(out, id)| *out = id.wrapping_add(run.offset));
            length += ids.len();
        }
        let Some(row) = out.split_off_mut(..length) else { return };
        // Long rows mostly come sorted. With no early exit, this check is vectorised.
        if row.iter().zip(&row[1..]).fold(false, |any, (a, b)| any | (a > b)) {
            row.sort_unstable();
        }
    }
}
