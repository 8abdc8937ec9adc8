//! Filters that prove a pair further apart than its reach, from the start of the step to a horizon.
//!
//! They use no fused multiply-add, so they clear the same pairs on every SIMD level.

use fearless_simd::prelude::*;
use pliant_core::piece;

use super::lanes::{Mask, Real, Signs, Vector};
use crate::kind::{IndexPair, PairKind};

/// Four pairs of one kind.
pub(super) struct Pairs<S: Simd> {
    pub kind: PairKind,
    /// The points at the start and at the end of the step. The last fills any places left.
    pub points: [[Vector<S>; 4]; 2],
    /// The distance to prove, with 0.1% to spare, so that its own rounding does not matter.
    pub reach: Real<S>,
    /// Whether any reach may be above zero.
    pub thick: bool,
    /// A power of two up to 1.
    pub horizon: f64,
}

/// 2⁻⁴³. A coefficient sums up to 18 products of three coordinates. Each of those is rounded four
/// times, and the product up to eight more: 360 × 2⁻⁵³ of the sizes. The reach adds less than that.
const ERROR: f64 = 512.0 * f64::EPSILON;
/// Covers underflow.
const TINY: f64 = 1e-300;

/// The difference of two points over the step.
#[derive(Clone, Copy)]
struct Path<S: Simd> {
    start: Vector<S>,
    /// At the horizon.
    end: Vector<S>,
    /// The largest magnitude of a coordinate over the whole step.
    size: Real<S>,
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> Real<S> {
    a.x * b.x + a.y * b.y + a.z * b.z
}

#[inline(always)]
fn cross<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    piece!(Vector { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x })
}

/// At least the length, even where its square underflows.
#[inline(always)]
fn length<S: Simd>(a: Vector<S>) -> Real<S> {
    (dot(a, a) + TINY).sqrt()
}

#[inline(always)]
fn mix<S: Simd>(a: Real<S>, b: Real<S>, share: Real<S>) -> Real<S> {
    a + (b - a) * share
}

/// For which share of the time, from its start, the [volume](Pairs::volume) is beyond its bounds:
/// until the steepest line from its first control point through another one comes down to zero.
#[inline(always)]
fn clear_share<S: Simd>(volumes: [Real<S>; 4], bounds: [Real<S>; 4]) -> Real<S> {
    let (zero, mut leads) = (Real::splat(bounds[0].simd, 0.0), volumes);
    for (lead, bound) in leads.iter_mut().zip(bounds) {
        *lead = volumes[0].simd_lt(zero).select(-*lead, *lead) - bound;
    }
    let [a, b, c, d] = leads;
    let fall = (a * 3.0 - b).max(a * 1.5 - c * 0.5).max(a - d).max(a);
    // The margins cover the rounding of these steps.
    a.simd_gt(zero).select((a / fall * (1.0 - 1e-12) - 1e-15).max(zero), zero)
}

/// The greatest [gap](Pairs::gap) along several directions. A loop would not be unrolled.
macro_rules! widest_gap {
    ($pairs:expr, $point:ident => $first:expr $(, $along:expr)*) => {
        $pairs.gap(#[inline(always)] |$point| $first)
            $(.max($pairs.gap(#[inline(always)] |$point| $along)))*
    };
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    fn path(&self, [i, j]: IndexPair) -> Path<S> {
        piece!({
            let (start, end) =
                (self.points[0][i] - self.points[0][j], self.points[1][i] - self.points[1][j]);
            let size = start.size().max(end.size());
            if self.horizon == 1.0 {
                return Path { start, end, size };
            }
            Path { start, end: start * (1.0 - self.horizon) + end * self.horizon, size }
        })
    }

    /// How far the first primitive lies above the second along one direction, and how far below.
    #[inline(always)]
    fn gaps(&self, [a, b, c, d]: [Real<S>; 4]) -> [Real<S>; 2] {
        piece!({
            match self.kind {
                PairKind::VertexFace => [a - b.max(c).max(d), b.min(c).min(d) - a],
                PairKind::EdgeEdge => [a.min(b) - c.max(d), c.min(d) - a.max(b)],
                PairKind::VertexEdge => [a - b.max(c), b.min(c) - a],
                PairKind::VertexVertex => [a - b, b - a],
            }
        })
    }

    /// A lower bound on the gap along the direction that `along` measures, up to the horizon.
    ///
    /// The gap between two intervals whose ends move linearly is concave in time, so it lies above
    /// the chord through its values at the two ends of the step.
    #[inline(always)]
    fn gap(&self, along: impl Fn(Vector<S>) -> Real<S>) -> Real<S> {
        let [[a, b, c, d], [e, f, g, h]] = self.points;
        let start = self.gaps([along(a), along(b), along(c), along(d)]);
        let mut end = self.gaps([along(e), along(f), along(g), along(h)]);
        if self.horizon < 1.0 {
            // Shrinking the positive term covers the rounding of both.
            let rest = (1.0 - self.horizon) * (1.0 - 4.0 * f64::EPSILON);
            end[0] = start[0] * rest + end[0] * self.horizon;
            end[1] = start[1] * rest + end[1] * self.horizon;
        }
        start[0].min(end[0]).max(start[1].min(end[1]))
    }

    /// One axis separates the two boxes both at the start and at the horizon.
    #[inline(always)]
    pub(super) fn boxes_separate(&self) -> Mask<S> {
        widest_gap!(self, p => p.x, p.y, p.z).simd_gt(self.reach)
    }

    /// The same for the ten diagonals of a 26-DOP.
    #[inline(always)]
    pub(super) fn dops_separate(&self) -> Mask<S> {
        // Measuring from the first point keeps the errors small far from the origin.
        let [[a, b, c, d], [e, f, g, h]] = self.points;
        let zero = Vector::splat(self.reach.simd, [0.0; 3]);
        let points = [[zero, b - a, c - a, d - a], [zero, f - e, g - e, h - e]];
        let ([[_, b, c, d], [_, f, g, h]], near) = (points, Self { points, ..*self });
        // An extent is off by at most 8 × 2⁻⁵³ of the size. The directions are √2 and √3 long.
        let size = b.size().max(c.size()).max(d.size()).max(f.size().max(g.size()).max(h.size()));
        let error = size * (16.0 * f64::EPSILON);
        let by_two = widest_gap!(near, p => p.x + p.y, p.x - p.y, p.y + p.z, p.y - p.z, p.x + p.z, p.x - p.z);
        let by_three = widest_gap!(near, p => p.x + p.y + p.z, p.x + p.y - p.z, p.x - p.y + p.z, p.x - p.y - p.z);
        by_two.simd_gt(self.reach * 1.415 + error) | by_three.simd_gt(self.reach * 1.733 + error)
    }

    /// The Bernstein coefficients of the volume between the origin and the polygon, a cubic, and
    /// what each must exceed for the plane to be out of reach. The middle ones are tripled.
    #[inline(always)]
    fn volume(&self) -> ([Real<S>; 4], [Real<S>; 4]) {
        piece!({
            let (corners, sides) = (self.kind.corners(), self.kind.sides());
            let (d, u, w) = (self.path(corners[0]), self.path(sides[0]), self.path(sides[1]));
            let first = cross(u.start, w.start);
            let middle = cross(u.start, w.end) + cross(u.end, w.start);
            let last = cross(u.end, w.end);
            let volumes = [
                dot(first, d.start),
                dot(middle, d.start) + dot(first, d.end),
                dot(last, d.start) + dot(middle, d.end),
                dot(last, d.end),
            ];
            let error = d.size * u.size * w.size * ERROR + TINY;
            let mut bounds = [error; 4];
            if self.thick {
                let (a, b, c) = (length(first), length(middle), length(last));
                for (bound, area) in bounds.iter_mut().zip([a, a + b, b + c, c]) {
                    *bound += self.reach * area;
                }
            }
            (volumes, bounds)
        })
    }

    /// The origin stays on one side of the polygon's plane.
    #[inline(always)]
    pub(super) fn plane_separates(&self) -> Mask<S> {
        let (volumes, bounds) = self.volume();
        let mut signs = Signs::of(volumes[0], bounds[0]);
        for (&volume, &bound) in volumes.iter().zip(&bounds).skip(1) {
            signs = signs.and(Signs::of(volume, bound));
        }
        signs.either()
    }

    /// While the plane may be within reach, the origin stays left of one side of the polygon and right
    /// of another, seen along a fixed vector. This also separates pairs that stay in one plane.
    #[inline(always)]
    pub(super) fn sides_separate(&self) -> Mask<S> {
        let (corners, sides) = (self.kind.corners(), self.kind.sides());
        let (d, u, w) = (self.path(corners[0]), self.path(sides[0]), self.path(sides[1]));
        let (d, u, w) = (d.start + d.end, u.start + u.end, w.start + w.end);
        // Parallel edges have no normal, but the plane through both has.
        let normal = cross(u, w);
        let flat = normal.size().simd_le(u.size() * w.size() * (1.0 / 64.0));
        let longer = Vector::choose(u.size().simd_gt(w.size()), u, w);
        let view = Vector::choose(flat, cross(d, longer), normal);
        let ([a, b, c, d], [e, f, g, h]) = self.volume();
        let from = clear_share([a, b, c, d], [e, f, g, h]);
        let span = [from, -clear_share([d, c, b, a], [h, g, f, e]) + 1.0];
        let mut signs =
            self.turn(0, view, span).or(self.turn(1, view, span)).or(self.turn(2, view, span));
        if sides.len() == 4 {
            signs = signs.or(self.turn(3, view, span));
        }
        signs.both()
    }

    /// On which hand of a side the origin stays over a `span` of the time up to the horizon, by the
    /// Bernstein coefficients of a quadratic.
    #[inline(always)]
    fn turn(&self, side: usize, view: Vector<S>, [from, to]: [Real<S>; 2]) -> Signs<S> {
        piece!({
            let (corner, side) =
                (self.path(self.kind.corners()[side]), self.path(self.kind.sides()[side]));
            let (first, last) = (cross(side.start, view), cross(side.end, view));
            let (a, c) = (dot(first, corner.start), dot(last, corner.end));
            let b = (dot(first, corner.end) + dot(last, corner.start)) * 0.5;
            let (early, late) =
                ((mix(a, b, from), mix(b, c, from)), (mix(a, b, to), mix(b, c, to)));
            let (a, b, c) =
                (mix(early.0, early.1, from), mix(early.0, early.1, to), mix(late.0, late.1, to));
            // The first factor keeps what underflows in `first` and `last` covered.
            let mut bound = corner.size * (side.size * view.size() * ERROR + TINY) + TINY;
            if self.thick {
                bound += self.reach * (dot(first, first).max(dot(last, last)) + TINY).sqrt();
            }
            Signs {
                positive: a.min(b).min(c).simd_gt(bound),
                negative: a.max(b).max(c).simd_lt(-bound),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use pliant_core::internal::baseline;

    use super::*;
    use crate::orient::exact_determinant;
    use crate::worst::{U, assert_worst};

    fn pairs(points: [DVec3; 8], reach: f64) -> Pairs<impl Simd> {
        let ([a, b, c, d, e, f, g, h], simd) = (points, baseline());
        let points =
            [[a, b, c, d], [e, f, g, h]].map(|end| end.map(|p| Vector::splat(simd, p.into())));
        let reach = Real::splat(simd, reach);
        Pairs { kind: PairKind::VertexFace, points, reach, thick: false, horizon: 1.0 }
    }

    #[test]
    fn the_worst_coefficient_of_a_plane_is_within_its_bound() {
        assert_worst([360.0, 0.05], 24_000, |points: [DVec3; 8]| {
            let (volumes, bounds) = pairs(points, 0.0).volume();
            let term = |ends: [usize; 3]| {
                let vector = |k: usize, [head, tail]: IndexPair| {
                    [points[4 * ends[k] + tail], points[4 * ends[k] + head]]
                };
                exact_determinant([vector(0, [0, 1]), vector(1, [1, 2]), vector(2, [2, 3])])
            };
            let truth = term([1, 0, 0]) + term([0, 1, 0]) + term([0, 0, 1]);
            (volumes[1][0] - truth).abs() / (U * bounds[1][0] / ERROR)
        });
    }

    /// The face lies across a diagonal, and the vertex ends on one of its edges.
    #[test]
    fn no_rounding_parts_a_pair_along_a_diagonal() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [a, b] = [(); 2].map(|()| {
                let [x, y] = [(); 2].map(|()| rng.i64(-1 << 51..1 << 51) as f64);
                DVec3::new(x, y, -x - y)
            });
            let (above, on) = (DVec3::splat(1e15), a / f64::from(1 << rng.u32(1..30)));
            let points = [above, a, -a, b, on, a, -a, b];
            assert!(!pairs(points, 0.0).dops_separate().any_true(), "{points:?}");
        }
    }

    /// The vertex ends on a corner, so only rounding could show the pair as apart.
    #[test]
    fn no_rounding_parts_a_pair_that_ends_touching() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut points = [(); 8].map(|()| DVec3::from([(); 3].map(|()| rng.f64() - 0.5)));
            points[4] = points[5 + rng.usize(..3)];
            let pairs = pairs(points, 0.0);
            let parted = pairs.dops_separate() | pairs.plane_separates() | pairs.sides_separate();
            assert!(!parted.any_true(), "{points:?}");
        }
    }
}
