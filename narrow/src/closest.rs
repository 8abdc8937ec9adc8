//! The closest points of a pair.

use glam::DVec3;

use crate::int::scale;
use crate::kind::PairKind;
use crate::minkowski::{MinkowskiDifference, Motion};
use crate::polygon::{self, Polygon, PolygonPoint};

/// Where two primitives are closest.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Closest {
    /// Their distance. It is off by at most 2⁻⁴⁴ of the pair's *width*: the greatest difference in
    /// one coordinate between a point of one primitive and a point of the other.
    pub distance: f64,
    /// The unit vector from the second primitive to the first. Where they touch, it is at right
    /// angles to them.
    pub normal: [f64; 3],
    /// The weight of each of the pair's points in its primitive's closest point. Each primitive's
    /// add up to 1, and none is negative.
    pub weights: [f64; 4],
}

/// A point of a [`MinkowskiDifference`], and the direction to it from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub distance: f64,
    pub normal: DVec3,
    /// The point is the first corner plus these multiples of the vectors to its two neighbours.
    place: [f64; 2],
}

impl From<PolygonPoint<f64>> for Nearest {
    #[inline(always)]
    fn from(PolygonPoint { distance, normal, place }: PolygonPoint<f64>) -> Self {
        Self { distance, normal: normal.0.into(), place }
    }
}

impl Nearest {
    #[inline]
    pub(crate) fn describe(&self, kind: PairKind, unit: f64) -> Closest {
        let [a, b] = self.place;
        let weights = match kind {
            PairKind::VertexFace => [1.0, (1.0 - a - b).max(0.0), a, b],
            PairKind::EdgeEdge => [1.0 - a, a, 1.0 - b, b],
            PairKind::VertexEdge => [1.0, 1.0 - a, a, 0.0],
            PairKind::VertexVertex => [1.0, 1.0, 0.0, 0.0],
        };
        // Adding zero takes the sign off a negative one.
        let normal = (self.normal + 0.0).into();
        Closest { distance: self.distance * unit, normal, weights: weights.map(|w| w + 0.0) }
    }
}

pub(crate) fn direction(vector: DVec3) -> Option<DVec3> {
    let (unit, exists) = polygon::direction(vector.into());
    exists.then_some(unit.0.into())
}

/// The point of a Minkowski difference that is nearest to the origin.
pub(crate) fn nearest(difference: &MinkowskiDifference) -> Nearest {
    nearest_of(&difference.polygon()).into()
}

fn nearest_of(&polygon: &Polygon<f64>) -> PolygonPoint<f64> {
    // Any direction at right angles to a polygon that has no area.
    let across = |_| {
        let sides = &polygon.sides[..polygon.kind.sides().len()];
        let along = sides.iter().find_map(|side| direction(side.0.into()));
        along.map_or(DVec3::Z, |along| along.any_orthonormal_vector()).into()
    };
    // With a constant kind, the loops are worked out at compile time.
    match polygon.kind {
        kind @ PairKind::VertexFace => Polygon { kind, ..polygon }.nearest(across),
        kind @ PairKind::EdgeEdge => Polygon { kind, ..polygon }.nearest(across),
        _ => polygon.nearest(across),
    }
}

/// Where a pair is closest.
pub(crate) fn of_pair(kind: PairKind, points: &[DVec3; 4]) -> Closest {
    let (difference, unit) = MinkowskiDifference::normalized(kind, points);
    nearest(&difference).describe(kind, unit)
}

/// The closest points at `time`. If the pair touches then, the normal is that of a moment before.
pub(crate) fn during(motion: &Motion, time: f64) -> Closest {
    let now = motion.polygon().nearest_at(time, motion.points[0] != motion.points[1], nearest_of);
    Nearest::from(now).describe(motion.kind, scale(1.0, motion.exponent))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worst::{U, assert_worst, true_distance};

    #[test]
    fn the_worst_distance_is_as_accurate_as_stated() {
        for kind in [PairKind::VertexFace, PairKind::EdgeEdge] {
            assert_worst([64.0, 0.02], 3200, |points| {
                let (difference, unit) = MinkowskiDifference::normalized(kind, &points);
                let truth = true_distance(kind == PairKind::VertexFace, points) / unit;
                (nearest(&difference).distance - truth).abs() / U
            });
        }
    }
}
