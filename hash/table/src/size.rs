//! Choosing a cell size that a few huge primitives do not spoil.

use pliant_core::{Aabb, Error, MAX_COORDINATE, MIN_COORDINATE};

use crate::layout::id;
use crate::{Draft, LEVELS};

/// Requires a cell size from 1e-90 to 1e30.
pub fn check_cell_size(size: f64) -> Result<f64, Error> {
    (MIN_COORDINATE..=MAX_COORDINATE).contains(&size).then_some(size).ok_or(Error::BadCellSize)
}

/// The length of the longest side of a box.
#[inline]
pub fn longest_side(Aabb { min, max }: &Aabb) -> f64 {
    let longer = |a: f64, b: f64| if a < b { b } else { a };
    longer(longer(max[0] - min[0], max[1] - min[1]), max[2] - min[2])
}

/// Sizes are binned by powers of four.
const BINS: usize = (LEVELS.end - LEVELS.start) as usize / 2;
/// Sizes more than this many bins above the median's, or 16 to 64 times it, are huge.
const OUTLIER_BINS: usize = 2;

/// The mean of the positive `sizes` that are not huge, and the number of positive ones.
fn mean_without_huge(sizes: impl Iterator<Item = f64>) -> (f64, usize) {
    let (mut counts, mut sums, mut total) = ([0_u32; BINS], [0.0; BINS], 0);
    let mut lowest = BINS;
    for size in sizes.filter(|&size| size > 0.0) {
        let exponent = (size.to_bits() >> 52) as i32 - 1023;
        let bin = ((exponent - LEVELS.start) / 2).clamp(0, BINS as i32 - 1) as usize;
        counts[bin] += 1;
        sums[bin] += size;
        (total, lowest) = (total + 1, lowest.min(bin));
    }
    let (mut count, mut sum, mut last) = (0, 0.0, BINS - 1);
    let mut bin = lowest;
    while bin <= last {
        (count, sum) = (count + counts[bin] as usize, sum + sums[bin]);
        if 2 * count >= total {
            last = last.min(bin + OUTLIER_BINS);
        }
        bin += 1;
    }
    (sum / count.max(1) as f64, total)
}

impl Draft<'_> {
    /// The mean `size` of the primitives, each given by its id and box, leaving out huge ones and
    /// those of no size. If hardly any has one, it is the [size for points](Self::size_for_points).
    pub fn mean_size(&self, size: impl Fn(u32, &Aabb) -> f64) -> f64 {
        let records = self.records.iter().zip(0..);
        let (mean, sized) = mean_without_huge(
            records.map(|(record, slot)| size(id(&self.primitives, slot), &record.bounds)),
        );
        if sized.saturating_mul(sized) >= self.records.len().max(1) {
            mean
        } else {
            self.size_for_points()
        }
    }

    /// A cell size for the boxes of no size. Two of those overlap only if they are equal, so cells
    /// far smaller than the usual step from one to the next cost nothing and keep them apart.
    pub fn size_for_points(&self) -> f64 {
        let points = self.records.iter().map(|own| own.bounds).filter(|own| own.min == own.max);
        let steps = points.scan(Aabb::EMPTY, |last, point| {
            Some(longest_side(&core::mem::replace(last, point).union(point)))
        });
        match mean_without_huge(steps) {
            (_, 0) => 1.0,
            (step, count) => step / count as f64,
        }
    }
}
