//! A pair's [polygon](crate::polygon) during the step: for one pair, or for one per SIMD lane.

use crate::kind::PairKind;
use crate::number::{Number, Triple};
use crate::polygon::{DISTANCE_ERROR, Polygon, PolygonPoint, unit_above, unrolled};

/// The polygon at the start and at the end, in one unit.
#[derive(Clone, Copy)]
pub(crate) struct MovingPolygon<N>(pub [Polygon<N>; 2]);

impl<N: Number> MovingPolygon<N> {
    /// That of a pair's points at both ends of the step, and its unit.
    #[inline(always)]
    pub(crate) fn of(kind: PairKind, [start, end]: [[Triple<N>; 4]; 2]) -> (Self, N) {
        let ((start, early), (end, late)) =
            (Polygon::unscaled(kind, start), Polygon::unscaled(kind, end));
        let unit = unit_above(early.greater(late));
        let factor = unit.constant(1.0) / unit;
        (Self([start.times(factor), end.times(factor)]), unit)
    }

    /// From time 0 to 1, a corner's coordinates are off by at most 8 × 2⁻⁵³.
    #[inline(always)]
    pub(crate) fn at(&self, time: N) -> Polygon<N> {
        let [mut now, end] = self.0;
        unrolled!(i in now.kind.corners().len() => now.corners[i] = now.corners[i].towards(end.corners[i], time));
        unrolled!(i in now.kind.sides().len() => now.sides[i] = now.sides[i].towards(end.sides[i], time));
        now
    }

    /// The greatest size of a corner during the step.
    #[inline(always)]
    pub(crate) fn corner_size(&self, corner: usize) -> N {
        self.0[0].corners[corner].size().greater(self.0[1].corners[corner].size())
    }

    /// The same of a side.
    #[inline(always)]
    pub(crate) fn side_size(&self, side: usize) -> N {
        self.0[0].sides[side].size().greater(self.0[1].sides[side].size())
    }

    /// The `nearest` point at `time`. Where the pair touches then and `moves`, the normal is that of
    /// the shortest moment before that opens a gap wide enough to have a direction.
    #[inline(always)]
    pub(crate) fn nearest_at(
        &self,
        time: N,
        moves: N::Flags,
        mut nearest: impl FnMut(&Polygon<N>) -> PolygonPoint<N>,
    ) -> PolygonPoint<N> {
        let normal = self.0[0].corners[0];
        let (mut now, mut open) =
            (PolygonPoint { distance: time, normal, place: [time; 2] }, moves);
        // One call in a loop keeps the code small.
        for &moment in core::hint::black_box(&[0.0, 1e-8, 1e-4, 1.0]) {
            let then = nearest(&self.at(time - time.constant(moment)));
            if moment == 0.0 {
                (now, open) =
                    (then, open & then.distance.below(time.constant(16.0 * DISTANCE_ERROR)));
            } else {
                let is_wide = open & then.distance.above(1e-10);
                (now.normal, open) =
                    (Triple::choose(is_wide, then.normal, now.normal), open & !is_wide);
            }
            if !N::any(open) {
                break;
            }
        }
        now
    }
}
