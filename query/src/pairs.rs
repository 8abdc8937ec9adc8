//! A query's sorted pairs of ids.

use core::fmt;

use bytemuck::cast_slice;
use pliant_core::Block;

use crate::collector::{Counts, RUN_WORDS, Run};

/// Pairs of ids, sorted by the first and then by the second.
///
/// The second ids that share a first one lie together, so a pair takes little more than four bytes.
#[derive(Clone, Copy, Default)]
pub struct Pairs<'a> {
    words: &'a [u32],
    runs: &'a [Run],
}

impl<'a> Pairs<'a> {
    /// The blocks of output that suffice for so many pairs. For contacts, count each point once per
    /// tet that holds it.
    pub const fn output_size(pairs: usize) -> usize {
        Counts { pairs, runs: pairs }.blocks()
    }

    /// Views again the `output` that a query filled. Any other memory gives pairs without meaning.
    pub fn open(output: &'a [Block]) -> Self {
        let open = || {
            let (header, words) = output.split_at_checked(1)?;
            let (header, words): (&[u32], &[u32]) = (cast_slice(header), cast_slice(words));
            let at = words.len().checked_sub((header[0] as usize).checked_mul(RUN_WORDS)?)?;
            Some(Self { words, runs: cast_slice(&words[at..]).get(..header[1] as usize)? })
        };
        open().unwrap_or_default()
    }

    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.length as usize)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All pairs.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + use<'a> {
        self.iter_from(0)
    }

    /// The pairs from the one numbered `start` on, found in logarithmic time.
    pub fn iter_from(&self, start: usize) -> impl ExactSizeIterator<Item = (u32, u32)> + use<'a> {
        let Self { words, runs } = *self;
        let (before, mut runs) =
            runs.split_at(runs.partition_point(|run| run.length as usize <= start));
        let mut run = Run {
            length: before.last().map_or(0, |run| run.length),
            ..bytemuck::Zeroable::zeroed()
        };
        (start.min(self.len()) as u32..self.len() as u32).map(move |at| {
            // No run is empty. From here on, `start` is where pair 0 would be stored.
            if at >= run.length
                && let Some(&next) = runs.split_off_first()
            {
                run = Run { start: next.start.wrapping_sub(run.length), ..next };
            }
            let second = words.get(run.start.wrapping_add(at) as usize).copied().unwrap_or(0);
            (run.first, second)
        })
    }

    /// Writes the pairs from the one numbered `start` on, as many as both slices hold.
    pub(crate) fn copy_to(
        &self,
        mut start: usize,
        mut firsts: &mut [u32],
        mut seconds: &mut [u32],
    ) {
        let (before, runs) =
            self.runs.split_at(self.runs.partition_point(|run| run.length as usize <= start));
        let mut run_start = before.last().map_or(0, |run| run.length as usize);
        for run in runs {
            let count = (run.length as usize).saturating_sub(start).min(firsts.len());
            let ids = self
                .words
                .get((run.start as usize).saturating_add(start - run_start)..)
                .unwrap_or_default();
            // Runs are short, and a copy of a fixed length takes no branch. The next run overwrites the rest.
            match (firsts.first_chunk_mut(), seconds.first_chunk_mut(), ids.first_chunk::<8>()) {
                (Some(firsts), Some(seconds), Some(ids)) if count <= 8 => {
                    (*firsts, *seconds) = ([run.first; 8], *ids)
                }
                _ => {
                    firsts[..count].fill(run.first);
                    seconds[..count].iter_mut().zip(ids).for_each(|(out, &id)| *out = id);
                }
            }
            (firsts, seconds, start) = (&mut firsts[count..], &mut seconds[count..], start + count);
            run_start = start;
            if firsts.is_empty() {
                break;
            }
        }
    }
}

impl fmt::Debug for Pairs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
