//! The closest points of a pair.

use glam::DVec3;

use crate::gap::{Gap, Motion, PairKind};
use crate::int::scale;

/// 2⁻⁴⁵: the most by which a distance is off, in the units of a normalized [`Gap`].
pub(crate) const SLACK: f64 = 128.0 * f64::EPSILON;

/// Where two primitives are closest.
#[derive(Debug, Clone, Copy, PartialEq)]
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

/// A point of a [`Gap`], and the direction to it from the origin.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub distance: f64,
    pub normal: DVec3,
    /// The point is the first corner plus these multiples of the vectors to its two neighbours.
    place: [f64; 2],
}

impl Nearest {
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

/// Squared lengths under this count as zero. They are far below the rounding errors of a gap.
const NEGLIGIBLE: f64 = 1e-100;

pub(crate) fn direction(vector: DVec3) -> Option<DVec3> {
    let squared = vector.length_squared();
    (squared > f64::MIN_POSITIVE).then(|| vector / libm::sqrt(squared))
}

/// `vector` less its part along `axis`, and that part as a multiple of `axis`.
#[inline]
fn reject(vector: DVec3, axis: DVec3, squared: f64) -> (DVec3, f64) {
    let part = vector.dot(axis) / squared;
    (vector - part * axis, part)
}

/// The point of the polygon that is nearest to the origin.
pub(crate) fn nearest(gap: &Gap) -> Nearest {
    let plane = gap.kind.spans_a_plane().then(|| Plane::of(gap)).flatten();
    if let Some(inside) = plane.as_ref().and_then(|plane| plane.foot(gap)) {
        return inside;
    }
    let (corners, sides) = (gap.corners(), gap.sides());
    let (mut feet, mut least) = ([(0.0, DVec3::ZERO, 0.0); 4], f64::INFINITY);
    for (i, &side) in sides.iter().enumerate() {
        let squared = side.length_squared();
        let along = if squared > NEGLIGIBLE { -corners[i].dot(side) / squared } else { 0.0 };
        let along = along.clamp(0.0, 1.0);
        let point = corners[i] + along * side;
        feet[i] = (libm::sqrt(point.length_squared()), point, along);
        least = least.min(feet[i].0);
    }
    // Distances tell directions apart only to the root of the precision. So of the feet that tie,
    // take the one whose direction parts the polygon from the origin best.
    let mut best =
        (f64::NEG_INFINITY, Nearest { distance: least, normal: DVec3::X, place: [0.0; 2] });
    for (i, (&side, (distance, point, along))) in sides.iter().zip(feet).enumerate() {
        if distance > least + SLACK / 16.0 {
            continue;
        }
        // Rounding leaves a short vector with a large share along the side.
        let inner = 0.0 < along && along < 1.0;
        let point = if inner { side.cross(point.cross(side)) } else { point };
        let normal =
            direction(point).filter(|_| distance > SLACK / 16.0 || !inner).unwrap_or_else(|| {
                plane.as_ref().map_or_else(|| across(gap), |plane| plane.facing(corners[0]))
            });
        let margin = corners.iter().fold(f64::INFINITY, |least, c| least.min(c.dot(normal)));
        if margin > best.0 {
            let place = match (i, gap.kind) {
                (0, _) => [along, 0.0],
                (1, PairKind::VertexFace) => [1.0 - along, along],
                (1, _) => [1.0, along],
                (2, PairKind::EdgeEdge) => [1.0 - along, 1.0],
                _ => [0.0, 1.0 - along],
            };
            best = (margin, Nearest { distance, normal, place });
        }
    }
    best.1
}

/// Any direction at right angles to a polygon that has no area.
fn across(gap: &Gap) -> DVec3 {
    gap.sides()
        .iter()
        .find_map(|&side| direction(side))
        .map_or(DVec3::Z, |v| v.any_orthonormal_vector())
}

/// A polygon's plane, on axes at right angles. Unlike the normal equations, these lose no accuracy
/// on a needle or on edges that are almost parallel.
struct Plane {
    axes: [DVec3; 2],
    squares: [f64; 2],
    /// The polygon's second side is this multiple of the first axis, plus the second.
    skew: f64,
}

impl Plane {
    fn of(gap: &Gap) -> Option<Self> {
        let (first, second) = (gap.sides()[0], -*gap.sides().last()?);
        let squared = first.length_squared();
        if squared <= NEGLIGIBLE {
            return None;
        }
        let (once, skew) = reject(second, first, squared);
        // What cancellation left along the first axis goes in a second round.
        let (twice, rest) = reject(once, first, squared);
        let squares = [squared, twice.length_squared()];
        let least = NEGLIGIBLE.max(1e-30 * second.length_squared());
        (squares[1] > least).then_some(Self { axes: [first, twice], squares, skew: skew + rest })
    }

    /// The unit normal on the side of `point`.
    fn facing(&self, point: DVec3) -> DVec3 {
        let normal = direction(self.axes[0].cross(self.axes[1])).unwrap_or(DVec3::Z);
        if normal.dot(point) < 0.0 { -normal } else { normal }
    }

    /// The origin's projection, if it falls within the polygon.
    fn foot(&self, gap: &Gap) -> Option<Nearest> {
        let corner = gap.corners()[0];
        let (rest, along) = reject(-corner, self.axes[0], self.squares[0]);
        let b = rest.dot(self.axes[1]) / self.squares[1];
        let a = along - b * self.skew;
        let most = if gap.kind == PairKind::VertexFace { a + b } else { a.max(b) };
        (a >= 0.0 && b >= 0.0 && most <= 1.0).then(|| {
            let normal = self.facing(corner);
            Nearest { distance: normal.dot(corner).abs(), normal, place: [a, b] }
        })
    }
}

/// The closest points at `time`. If the pair touches then, the normal is that of a moment before.
pub(crate) fn during(motion: &Motion, time: f64) -> Closest {
    let mut now = nearest(&motion.at(time));
    if now.distance < 16.0 * SLACK {
        // The shortest moment that opens a gap wide enough to have a direction.
        let earlier =
            [1e-8, 1e-4, 1.0].into_iter().map(|moment| nearest(&motion.at(time - moment)));
        now.normal = { earlier }.find(|then| then.distance > 1e-10).unwrap_or(now).normal;
    }
    now.describe(motion.kind, scale(1.0, motion.exponent))
}
