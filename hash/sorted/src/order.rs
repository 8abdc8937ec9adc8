//! Ordering primitives so that consecutive ones lie close together.

use pliant_core::internal::{Curve, Entry, cluster, until_cancelled};
use pliant_core::{Error, Executor, Primitives, SimdLevel};

/// The primitives of three levels, which are tightened together.
const STRETCH: usize = 512;

pub(crate) struct Sorter<'a> {
    pub simd: SimdLevel,
    pub primitives: &'a Primitives<'a>,
}

impl Sorter<'_> {
    /// Fills `entries` with the primitives as they are given.
    pub(crate) fn list(&self, entries: &mut [Entry]) {
        let points = self.primitives.elements().arrays::<1>();
        for (i, entry) in entries.iter_mut().enumerate() {
            entry.id = points.get(i).map_or(i as u32, |point| point[0]);
        }
    }

    /// Puts `entries` in order. `spare` is as long.
    pub(crate) fn sort(
        &self,
        entries: &mut [Entry],
        spare: &mut [Entry],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        Curve { simd: self.simd, centre: |id| self.centre(id) }.sort(entries, spare, executor)
    }

    /// Tightens the nodes within each stretch of the curve, by halving it along its longest axis
    /// again and again. That costs more than the sort, and spares each search a quarter of its tests.
    pub(crate) fn tighten(
        &self,
        entries: &mut [Entry],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        until_cancelled(executor, entries.chunks_mut(STRETCH), |entries| {
            let origin = self.centre(entries[0].id);
            let mut items = [([0.0; 3], 0); STRETCH];
            for (item, entry) in items.iter_mut().zip(&*entries) {
                let centre = self.centre(entry.id);
                *item = (core::array::from_fn(|k| (centre[k] - origin[k]) as f32), entry.id);
            }
            cluster(&mut items[..entries.len()], 8);
            entries.iter_mut().zip(items).for_each(|(entry, item)| entry.id = item.1);
        })
    }

    /// The sum of the corners at both ends of the step: the centroid, times a constant.
    #[inline(always)]
    fn centre(&self, id: u32) -> [f64; 3] {
        let (start, end) = (self.primitives.start(), self.primitives.end());
        let mut sum = [0.0; 3];
        for &vertex in self.primitives.corners(&id) {
            let (start, end) = (&start[vertex as usize], &end[vertex as usize]);
            (0..3).for_each(|k| sum[k] += start[k] + end[k]);
        }
        sum
    }
}
