//! Walking one index from a point or along a ray, nearest box first.
//!
//! The arithmetic is in `f64`, where no square overflows or vanishes. Bounds were rounded to the
//! nearest, by an error that is relative to them. That is at most the same share of the probe's
//! coordinate, by which the probe is padded, plus that share of the gap, which [`SLACK`] allows for.

use fearless_simd::{f64x8, prelude::*};
use pliant_core::{Error, Indexed, Locator, Visit, dispatch};

use crate::Sorted;
use crate::lanes::Real;
use crate::layout::{Group, Index, MAX_LEVELS};

const SLACK: f64 = 1.0 + 1e-6;
/// Stands for one over zero. Times any padded gap it is beyond every hit, and never NaN.
const STEEP: f64 = 1e270;

impl Locator for Sorted {
    fn near(
        &self,
        set: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<false>(set, point, [0.0; 3], reach, visit)
    }

    fn along(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<true>(set, origin, direction, reach, visit)
    }
}

impl Sorted {
    fn locate<const RAY: bool>(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let (index, fine) = Index::open(set)?;
        if index.shape.count == 0 {
        } else if let Some(groups) = fine {
            let probe = Probe::<RAY>::new(origin, direction, 2.0 * f64::EPSILON, 1e-110);
            dispatch!(self.simd, simd => probe.walk(simd, &index.with(groups), reach, visit));
        } else {
            let probe = Probe::<RAY>::new(origin, direction, f32::EPSILON.into(), 3e-45);
            dispatch!(self.simd, simd => probe.walk(simd, &index, reach, visit));
        }
        Ok(())
    }
}

/// A point, or with `RAY` a ray.
struct Probe<const RAY: bool> {
    /// Per plane of a group: added to a bound, it tells how far that lies beyond the padded origin.
    offsets: [f64; 6],
    /// Per axis: the planes through which a ray enters and leaves, and one over its speed.
    slabs: [(usize, usize, f64); 3],
}

impl<const RAY: bool> Probe<RAY> {
    #[inline(always)]
    fn new(origin: [f64; 3], direction: [f64; 3], share: f64, least: f64) -> Self {
        let (mut offsets, mut slabs) = ([0.0; 6], [(0, 0, 0.0); 3]);
        for k in 0..3 {
            let pad = origin[k].abs() * share + least;
            (offsets[k], offsets[k + 3]) = (pad + origin[k], pad - origin[k]);
            if RAY {
                let (enter, leave) = if direction[k] < 0.0 { (k + 3, k) } else { (k, k + 3) };
                slabs[k] = (enter, leave, (1.0 / direction[k].abs()).min(STEEP));
            }
        }
        Self { offsets, slabs }
    }

    /// The greatest key within `reach`. It is finite, which keeps out the unused lanes.
    #[inline(always)]
    fn limit(reach: f64) -> f64 {
        let reach = reach * SLACK;
        (if RAY { reach } else { reach * reach }).min(f64::MAX)
    }

    #[inline(always)]
    fn beyond<S: Simd, T: Real>(&self, simd: S, group: &Group<T>, plane: usize) -> f64x8<S> {
        let mut bounds = [0.0; 8];
        bounds.iter_mut().zip(&group[plane % 6]).for_each(|(out, &bound)| *out = bound.into());
        f64x8::load_array(simd, bounds) + self.offsets[plane % 6]
    }

    /// Per box: where the ray enters it, or its squared distance. Also a bit for each within `limit`.
    #[inline(always)]
    fn keys<S: Simd, T: Real>(&self, simd: S, group: &Group<T>, limit: f64) -> ([f64; 8], u64) {
        let (mut keys, mut limits) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, limit));
        for (k, &(enter, leave, pace)) in self.slabs.iter().enumerate() {
            if RAY {
                keys = keys.max(self.beyond(simd, group, enter) * -pace);
                limits = limits.min(self.beyond(simd, group, leave) * (pace * SLACK));
            } else {
                let gap = self.beyond(simd, group, k).min(self.beyond(simd, group, k + 3)).min(0.0);
                keys += gap * gap;
            }
        }
        (keys.to_array(), keys.simd_le(limits).to_bitmask())
    }

    #[inline(always)]
    fn walk<S: Simd, T: Real>(
        &self,
        simd: S,
        index: &Index<'_, T>,
        reach: f64,
        visit: &mut Visit<'_>,
    ) {
        let top = index.shape.levels - 1;
        let (mut level, mut group, mut limit) = (top, 0, Self::limit(reach));
        // Per level: the keys of the group that the walk is in, and its lanes that are left.
        let mut path = [([0.0; 8], 0); MAX_LEVELS];
        loop {
            let boxes = &index.groups[index.shape.starts[level] as usize + group];
            path[level] = self.keys(simd, boxes, limit);
            loop {
                let (keys, left) = &mut path[level];
                match take_least(keys, left, limit) {
                    Some(lane) if level > 0 => {
                        (level, group) = (level - 1, 8 * group + lane);
                        break;
                    }
                    Some(lane) => limit = Self::limit(visit(index.ids[group][lane] as u32)),
                    None if level == top => return,
                    None => (level, group) = (level + 1, group / 8),
                }
            }
        }
    }
}

/// Takes the lane with the least key out of `left`, unless that key is over `limit`.
#[inline(always)]
fn take_least(keys: &[f64; 8], left: &mut u64, limit: f64) -> Option<usize> {
    if *left == 0 {
        return None;
    }
    // Keys are ordered like their bits. With the lane in the lowest three, there is no branch to miss.
    let (mut least, mut rest) = (u64::MAX, *left);
    while rest != 0 {
        let lane = u64::from(rest.trailing_zeros() % 8);
        least = least.min(keys[lane as usize].abs().to_bits() & !7 | lane);
        rest &= rest - 1;
    }
    *left &= !(1 << (least % 8));
    (least & !7 <= limit.abs().to_bits()).then_some(least as usize % 8)
}
