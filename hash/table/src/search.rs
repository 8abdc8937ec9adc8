//! Running one part of a search.

use core::array::from_fn;
use core::ops::ControlFlow;

use pliant_core::internal::fuzz_scaled;
use pliant_core::{Aabb, Pairing, Search};

use crate::layout::CHUNK;
use crate::output::Output;
use crate::{Index, Probe};

/// The most primitives that the cost of a search is estimated from.
const SAMPLE: usize = 32;

/// The number of parts of a search. Each takes an equal share of the probes.
pub fn parts(first: usize, second: usize) -> usize {
    if first.min(second) == 0 { 0 } else { (first.max(second) / fuzz_scaled(1024)).clamp(1, 64) }
}

/// One part of a search.
pub struct Finder<'a> {
    pub(crate) indexes: [Index<'a>; 2],
    pub(crate) part: usize,
    pub(crate) parts: usize,
    pub(crate) output: Output<'a>,
}

impl<'a> Finder<'a> {
    /// What is searched for.
    pub fn search(&self) -> &Search<'a> {
        self.output.search
    }

    /// The indexes of the first and the second set.
    pub fn indexes(&self) -> &[Index<'a>; 2] {
        &self.indexes
    }

    /// Of two indexes of one level each, the side (0 or 1) that makes the cheaper probes. That is
    /// mostly the one with the smaller primitives, as each set has a cell size of its own.
    pub fn cheaper_side(&self) -> usize {
        if self.search().pairing != Pairing::Across {
            return 0;
        }
        let [forth, back] = [0, 1].map(|side| {
            let (own, other) = (&self.indexes[side], &self.indexes[1 - side]);
            let span = other.grid().scale(own.header.mean_side) + 1.0;
            let tests = span * span * span * other.cell_cost() + other.overflow().len() as f64;
            let tests = tests.min(4.0 + other.records.len() as f64);
            // A primitive outside the other set's box costs one test. A sample tells how many are.
            let sample = own.records.iter().step_by(own.records.len() / SAMPLE + 1);
            let size = sample.len();
            let inside = sample.filter(|own| own.bounds.overlaps(&other.header.bounds)).count();
            own.records.len() as f64 * (1.0 + tests * (inside + 1) as f64 / (size + 1) as f64)
        });
        usize::from(back < forth)
    }

    /// Calls `look_up` on this part's primitives of one `side` that reach the other set's box.
    #[inline]
    pub fn probe_from(
        &mut self,
        side: usize,
        mut look_up: impl FnMut(&mut Probe<'_, 'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (own, other, output) = (&self.indexes[side], &self.indexes[1 - side], &mut self.output);
        let (all, within) = (&other.header.bounds, output.search.pairing != Pairing::Across);
        output.swapped = side == 1;
        let share = own.chunks.len().div_ceil(self.parts);
        let chunks = own.chunks.iter().zip(own.records.chunks(CHUNK)).enumerate();
        for (chunk, (bounds, records)) in chunks.skip(self.part * share).take(share) {
            if !bounds.overlaps(all) {
                continue;
            }
            for (record, slot) in records.iter().zip((chunk * CHUNK) as u32..) {
                if record.bounds.overlaps(all) {
                    let (level, least) = (record.place[3], if within { slot + 1 } else { 0 });
                    let bounds = intersection(&record.bounds, all);
                    look_up(&mut Probe { own, other, output, slot, level, bounds, least })?;
                }
            }
        }
        output.flush()
    }
}

#[inline]
fn intersection(a: &Aabb, b: &Aabb) -> Aabb {
    Aabb {
        min: from_fn(|k| if a.min[k] < b.min[k] { b.min[k] } else { a.min[k] }),
        max: from_fn(|k| if a.max[k] > b.max[k] { b.max[k] } else { a.max[k] }),
    }
}
