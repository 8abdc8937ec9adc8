//! The point of a pair's [Minkowski difference](crate::minkowski), a polygon, that is nearest to
//! the origin: for one pair, or for one per SIMD lane.

use pliant_core::piece;

use crate::kind::PairKind;
use crate::number::{Number, Triple};

/// 2⁻⁴⁵: the most by which a distance is off, in the units of a normalized polygon.
pub(crate) const DISTANCE_ERROR: f64 = 128.0 * f64::EPSILON;
/// Squared lengths under this count as zero. They are far below the rounding errors of a distance.
const NEGLIGIBLE: f64 = 1e-100;

/// Evaluates `$body` for each `$i` below `$count`, which is 4 at most. A loop would not be unrolled.
macro_rules! unrolled {
    ($i:ident in $count:expr => $body:expr) => {
        unrolled!($i in $count => $body; 0 1 2 3)
    };
    ($i:ident in $count:expr => $body:expr; $($each:literal)*) => {
        $(let $i: usize = $each; if $i < $count { pliant_core::piece!($body) })*
    };
}
pub(crate) use unrolled;

/// No corner has a coordinate of 1 or more. Entries beyond those of the kind are not read.
#[derive(Clone, Copy)]
pub(crate) struct Polygon<N> {
    pub kind: PairKind,
    pub corners: [Triple<N>; 4],
    pub sides: [Triple<N>; 4],
}

/// A point of a polygon, and the direction to it from the origin.
#[derive(Clone, Copy)]
pub(crate) struct PolygonPoint<N> {
    pub distance: N,
    pub normal: Triple<N>,
    /// The point is the first corner plus these multiples of the vectors to its two neighbours.
    pub place: [N; 2],
}

impl<N: Number> PolygonPoint<N> {
    #[inline(always)]
    fn choose(flags: N::Flags, yes: Self, no: Self) -> Self {
        let place = |k: usize| N::choose(flags, yes.place[k], no.place[k]);
        Self {
            distance: N::choose(flags, yes.distance, no.distance),
            normal: Triple::choose(flags, yes.normal, no.normal),
            place: [place(0), place(1)],
        }
    }
}

/// The point of a side that is nearest to the origin.
#[derive(Clone, Copy)]
struct Foot<N> {
    point: Triple<N>,
    along: N,
}

/// The unit vector, and where it has one.
#[inline(always)]
pub(crate) fn direction<N: Number>(vector: Triple<N>) -> (Triple<N>, N::Flags) {
    let squared = vector.dot(vector);
    (vector.over(squared.root()), squared.above(f64::MIN_POSITIVE))
}

/// The least power of two above `size`; 1 for zero.
#[inline(always)]
pub(crate) fn unit_above<N: Number>(size: N) -> N {
    N::choose(size.above(0.0), size.leading_bit() * size.constant(2.0), size.constant(1.0))
}

/// `vector` less its part along `axis`, and that part as a multiple of `axis`.
#[inline(always)]
fn reject<N: Number>(vector: Triple<N>, axis: Triple<N>, squared: N) -> (Triple<N>, N) {
    let part = vector.dot(axis) / squared;
    (vector.less(axis.times(part)), part)
}

impl<N: Number> Polygon<N> {
    /// The polygon of a pair's points in units of a power of two, and that unit.
    #[inline(always)]
    pub(crate) fn of(kind: PairKind, points: [Triple<N>; 4]) -> (Self, N) {
        let (own, size) = Self::unscaled(kind, points);
        let unit = unit_above(size);
        (own.times(unit.constant(1.0) / unit), unit)
    }

    /// The polygon as large as it is, and the largest magnitude of a corner's coordinate.
    #[inline(always)]
    pub(crate) fn unscaled(kind: PairKind, points: [Triple<N>; 4]) -> (Self, N) {
        let mut own = Self { kind, corners: points, sides: points };
        let mut size = points[0].0[0].constant(0.0);
        let difference = |[i, j]: [usize; 2]| points[i].less(points[j]);
        unrolled!(i in kind.corners().len() => {
            own.corners[i] = difference(kind.corners()[i]);
            size = size.greater(own.corners[i].size());
        });
        unrolled!(i in kind.sides().len() => own.sides[i] = difference(kind.sides()[i]));
        (own, size)
    }

    #[inline(always)]
    pub(crate) fn times(mut self, factor: N) -> Self {
        unrolled!(i in self.kind.corners().len() => self.corners[i] = self.corners[i].times(factor));
        unrolled!(i in self.kind.sides().len() => self.sides[i] = self.sides[i].times(factor));
        self
    }

    #[inline(always)]
    fn foot(&self, i: usize) -> Foot<N> {
        let (corner, side) = (self.corners[i], self.sides[i]);
        let squared = side.dot(side);
        let (zero, one) = (squared.constant(0.0), squared.constant(1.0));
        let along = N::choose(squared.above(NEGLIGIBLE), -corner.dot(side) / squared, zero);
        let along = along.greater(zero).lesser(one);
        Foot { point: corner.plus(side.times(along)), along }
    }

    /// The nearest point. `across` gives the normal where the origin is on a polygon without area.
    #[inline(always)]
    pub(crate) fn nearest(&self, mut across: impl FnMut(N::Flags) -> Triple<N>) -> PolygonPoint<N> {
        let zero = self.corners[0].0[0].constant(0.0);
        let (one, never) = (zero.constant(1.0), zero.below(zero));
        let mut best =
            PolygonPoint { distance: zero, normal: Triple([one, zero, zero]), place: [zero; 2] };
        let (mut plane, mut inside) = (None, never);
        if self.kind.spans_a_plane() {
            let own = plane.insert(Plane::of(self));
            (best.place, inside) = own.foot(self);
            if N::any(inside) {
                best.normal = own.facing(self.corners[0]);
                best.distance = best.normal.dot(self.corners[0]).magnitude();
            }
        }
        if !N::any(!inside) {
            return best;
        }
        let count = self.kind.sides().len();
        let mut feet = [(Foot { point: best.normal, along: zero }, zero); 4];
        let (mut least, mut widest) =
            (zero.constant(f64::INFINITY), zero.constant(f64::NEG_INFINITY));
        unrolled!(i in count => {
            let foot = self.foot(i);
            feet[i] = (foot, foot.point.dot(foot.point).root());
            least = least.lesser(feet[i].1);
        });
        // Distances tell directions apart only to the root of the precision. So of the feet that tie,
        // take the one whose direction separates the polygon from the origin best.
        for (i, (&(Foot { point, along }, distance), &side)) in
            feet.iter().zip(&self.sides).enumerate().take(count)
        {
            let ties = !(inside | (least + zero.constant(DISTANCE_ERROR / 16.0)).below(distance));
            if !N::any(ties) {
                continue;
            }
            // Rounding leaves a short vector with a large share along the side.
            let inner = along.above(0.0) & along.below(one);
            let (mut normal, exists) =
                direction(Triple::choose(inner, side.cross(point.cross(side)), point));
            let lacks = ties & !(exists & (distance.above(DISTANCE_ERROR / 16.0) | !inner));
            if N::any(lacks) {
                let flat = plane.as_ref().map_or(lacks, |plane| lacks & !plane.exists);
                if let Some(plane) = &plane {
                    normal = Triple::choose(lacks, plane.facing(self.corners[0]), normal);
                }
                if N::any(flat) {
                    normal = Triple::choose(flat, across(flat), normal);
                }
            }
            let mut margin = zero.constant(f64::INFINITY);
            unrolled!(k in self.kind.corners().len() => margin = margin.lesser(self.corners[k].dot(normal)));
            let place = match (i, self.kind) {
                (0, _) => [along, zero],
                (1, PairKind::VertexFace) => [one - along, along],
                (1, _) => [one, along],
                (2, PairKind::EdgeEdge) => [one - along, one],
                _ => [zero, one - along],
            };
            let better = ties & widest.below(margin);
            best = PolygonPoint::choose(better, PolygonPoint { distance, normal, place }, best);
            widest = N::choose(better, margin, widest);
        }
        best
    }
}

/// A polygon's plane, on axes at right angles. Unlike the normal equations, these lose no accuracy
/// on a needle or on edges that are almost parallel.
struct Plane<N: Number> {
    /// Elsewhere the other fields have no meaning.
    exists: N::Flags,
    axes: [Triple<N>; 2],
    squares: [N; 2],
    /// The polygon's second side is this multiple of the first axis, plus the second.
    skew: N,
}

impl<N: Number> Plane<N> {
    #[inline(always)]
    fn of(polygon: &Polygon<N>) -> Self {
        piece!({
            let last = polygon.kind.sides().len() - 1;
            let (first, second) = (polygon.sides[0], polygon.sides[last].opposite());
            let squared = first.dot(first);
            let (once, skew) = reject(second, first, squared);
            // What cancellation left along the first axis goes in a second round.
            let (twice, rest) = reject(once, first, squared);
            let squares = [squared, twice.dot(twice)];
            let least =
                (second.dot(second) * skew.constant(1e-30)).greater(skew.constant(NEGLIGIBLE));
            let exists = squared.above(NEGLIGIBLE) & least.below(squares[1]);
            Self { exists, axes: [first, twice], squares, skew: skew + rest }
        })
    }

    /// The unit normal on the side of `point`.
    #[inline(always)]
    fn facing(&self, point: Triple<N>) -> Triple<N> {
        piece!({
            // Neither axis is negligible, so their product has a direction.
            let (normal, _) = direction(self.axes[0].cross(self.axes[1]));
            let behind = normal.dot(point).below(self.skew.constant(0.0));
            Triple::choose(behind, normal.opposite(), normal)
        })
    }

    /// The place of the origin's projection, and whether that falls within the polygon.
    #[inline(always)]
    fn foot(&self, polygon: &Polygon<N>) -> ([N; 2], N::Flags) {
        piece!({
            let (rest, along) =
                reject(polygon.corners[0].opposite(), self.axes[0], self.squares[0]);
            let b = rest.dot(self.axes[1]) / self.squares[1];
            let a = along - b * self.skew;
            let most = if polygon.kind == PairKind::VertexFace { a + b } else { a.greater(b) };
            let outside = a.lesser(b).below(a.constant(0.0)) | most.above(1.0);
            ([a, b], self.exists & !outside)
        })
    }
}
