//! The Minkowski difference of a pair: every point of one primitive minus every point of the other.
//!
//! It is a polygon: a triangle for a vertex and a face, and a parallelogram for two edges. The pair
//! touches where the polygon holds the origin, and its distance is the polygon's from the origin.

use glam::DVec3;

use crate::int::scale;
use crate::kind::PairKind;
use crate::moving::MovingPolygon;
use crate::polygon::Polygon;

/// A pair's Minkowski difference at one moment. Entries beyond those of the kind are zero.
#[derive(Clone, Copy)]
pub(crate) struct MinkowskiDifference {
    pub kind: PairKind,
    corners: [DVec3; 4],
    sides: [DVec3; 4],
}

impl MinkowskiDifference {
    #[inline(always)]
    fn new(kind: PairKind, points: &[DVec3; 4]) -> Self {
        // With a constant kind, the tables are worked out at compile time.
        match kind {
            PairKind::VertexFace => Self::of_kind(PairKind::VertexFace, points),
            PairKind::EdgeEdge => Self::of_kind(PairKind::EdgeEdge, points),
            _ => Self::of_kind(kind, points),
        }
    }

    #[inline(always)]
    fn of_kind(kind: PairKind, points: &[DVec3; 4]) -> Self {
        let mut difference = Self { kind, corners: [DVec3::ZERO; 4], sides: [DVec3::ZERO; 4] };
        for (out, pairs) in
            [(&mut difference.corners, kind.corners()), (&mut difference.sides, kind.sides())]
        {
            out.iter_mut().zip(pairs).for_each(|(out, &[i, j])| *out = points[i] - points[j]);
        }
        difference
    }

    /// The polygon in units of a power of two in which its [`size`](Self::size) is under 1, and that unit.
    pub(crate) fn normalized(kind: PairKind, points: &[DVec3; 4]) -> (Self, f64) {
        let difference = Self::new(kind, points);
        let exponent = exponent_above(difference.size());
        (difference.scaled(-exponent), scale(1.0, exponent))
    }

    #[inline(always)]
    pub(crate) fn polygon(&self) -> Polygon<f64> {
        let all = |[a, b, c, d]: [DVec3; 4]| [a.into(), b.into(), c.into(), d.into()];
        Polygon { kind: self.kind, corners: all(self.corners), sides: all(self.sides) }
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[DVec3] {
        &self.corners[..self.kind.corners().len()]
    }

    #[inline]
    pub(crate) fn sides(&self) -> &[DVec3] {
        &self.sides[..self.kind.sides().len()]
    }

    /// The largest magnitude of a corner's coordinate.
    #[inline]
    fn size(&self) -> f64 {
        self.corners.iter().fold(0.0, |most, &corner| larger(most, size(corner)))
    }

    #[inline]
    fn scaled(&self, exponent: i32) -> Self {
        let factor = scale(1.0, exponent);
        self.zip(self, |vector, _| vector * factor)
    }

    #[inline]
    fn zip(&self, other: &Self, join: impl Fn(DVec3, DVec3) -> DVec3) -> Self {
        let mut out = *self;
        for i in 0..4 {
            out.corners[i] = join(self.corners[i], other.corners[i]);
            out.sides[i] = join(self.sides[i], other.sides[i]);
        }
        out
    }
}

#[inline]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The largest magnitude of a coordinate.
#[inline]
pub(crate) fn size(vector: DVec3) -> f64 {
    larger(larger(vector.x.abs(), vector.y.abs()), vector.z.abs())
}

/// The least `e` for which `x`, a normal number, is under 2 to the `e`; 0 for zero.
#[inline]
fn exponent_above(x: f64) -> i32 {
    if x == 0.0 { 0 } else { (x.to_bits() >> 52) as i32 - 1022 }
}

/// A pair whose points move in straight lines from time 0 to time 1.
///
/// The polygons are in units in which no corner has a coordinate of 1 or more. So no product
/// overflows, rounding errors have plain bounds, and a scene's scale changes no bit of an answer.
pub(crate) struct Motion {
    pub kind: PairKind,
    /// The points at the start and at the end, as given.
    pub points: [[DVec3; 4]; 2],
    pub start: MinkowskiDifference,
    pub end: MinkowskiDifference,
    /// The unit is 2 to this.
    pub exponent: i32,
}

impl Motion {
    #[inline]
    pub(crate) fn new(kind: PairKind, points: [[DVec3; 4]; 2]) -> Self {
        let (start, end) = (
            MinkowskiDifference::new(kind, &points[0]),
            MinkowskiDifference::new(kind, &points[1]),
        );
        let exponent = exponent_above(larger(start.size(), end.size()));
        Self { kind, points, start: start.scaled(-exponent), end: end.scaled(-exponent), exponent }
    }

    /// From time 0 to 1, a corner's coordinates are off by at most 8 × 2⁻⁵³.
    #[inline]
    pub(crate) fn at(&self, time: f64) -> MinkowskiDifference {
        self.start.zip(&self.end, |start, end| start + time * (end - start))
    }

    #[inline(always)]
    pub(crate) fn polygon(&self) -> MovingPolygon<f64> {
        MovingPolygon([self.start.polygon(), self.end.polygon()])
    }

    #[inline]
    pub(crate) fn velocity(&self) -> MinkowskiDifference {
        self.start.zip(&self.end, |start, end| end - start)
    }
}
