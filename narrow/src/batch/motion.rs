//! Filters that prove a pair further apart than its reach, from the start of the step to a horizon.
//!
//! They use no fused multiply-add, so they clear the same pairs on every SIMD level.

use fearless_simd::prelude::*;
use pliant_core::internal::dop_extents;

use super::lanes::{Mask, Real, Signs, Vector};
use crate::gap::{Difference, PairKind};

/// Four pairs of one kind.
pub(super) struct Pairs<S: Simd> {
    pub kind: PairKind,
    /// The points at the start and at the end of the step.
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

/// A difference of two points.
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
    Vector { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x }
}

/// At least the length, even where its square underflows.
#[inline(always)]
fn length<S: Simd>(a: Vector<S>) -> Real<S> {
    (dot(a, a) + TINY).sqrt()
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    fn path(&self, [i, j]: Difference) -> Path<S> {
        let (start, end) =
            (self.points[0][i] - self.points[0][j], self.points[1][i] - self.points[1][j]);
        let size = start.size().max(end.size());
        if self.horizon == 1.0 {
            return Path { start, end, size };
        }
        Path { start, end: start * (1.0 - self.horizon) + end * self.horizon, size }
    }

    /// A lower bound on the gap along one direction, from the points' `extents` along it.
    ///
    /// The gap between two intervals whose ends move linearly is concave in time, so it lies above
    /// the chord through its values at the two ends of the step.
    #[inline(always)]
    fn gap(&self, extents: [[Real<S>; 4]; 2]) -> Real<S> {
        let [m, n] = self.kind.arities();
        let mut gaps = [[self.reach; 2]; 2];
        for (gaps, x) in gaps.iter_mut().zip(extents) {
            let (mut low, mut high) = ([x[0], x[m]], [x[0], x[m]]);
            for (i, &x) in x[..m + n].iter().enumerate() {
                let side = usize::from(i >= m);
                if i != side * m {
                    (low[side], high[side]) = (low[side].min(x), high[side].max(x));
                }
            }
            *gaps = [low[0] - high[1], low[1] - high[0]];
        }
        let [start, mut end] = gaps;
        if self.horizon < 1.0 {
            // Shrinking the positive term covers the rounding of both.
            let rest = (1.0 - self.horizon) * (1.0 - 4.0 * f64::EPSILON);
            end[0] = start[0] * rest + end[0] * self.horizon;
            end[1] = start[1] * rest + end[1] * self.horizon;
        }
        start[0].min(end[0]).max(start[1].min(end[1]))
    }

    /// One axis parts the two boxes both at the start and at the horizon.
    #[inline(always)]
    pub(super) fn boxes_part(&self) -> Mask<S> {
        let [x, y, z] = self.extents(
            #[inline(always)]
            |point, _| [point.x, point.y, point.z],
        );
        self.gap(x).max(self.gap(y)).max(self.gap(z)).simd_gt(self.reach)
    }

    /// For each of `K` directions, what `measure` makes of each point and the first, at both ends.
    #[inline(always)]
    fn extents<const K: usize>(
        &self,
        mut measure: impl FnMut(Vector<S>, Vector<S>) -> [Real<S>; K],
    ) -> [[[Real<S>; 4]; 2]; K] {
        let ([m, n], mut out) = (self.kind.arities(), [[[self.reach; 4]; 2]; K]);
        for (end, points) in self.points.iter().enumerate() {
            for (i, &point) in points[..m + n].iter().enumerate() {
                for (out, extent) in out.iter_mut().zip(measure(point, points[0])) {
                    out[end][i] = extent;
                }
            }
        }
        out
    }

    /// The same for the ten diagonals of a 26-DOP.
    #[inline(always)]
    pub(super) fn dops_part(&self) -> Mask<S> {
        let zero = self.reach * 0.0;
        let mut size = zero;
        let extents = self.extents(
            #[inline(always)]
            |point, first| {
                let point = point - first;
                size = size.max(point.size());
                dop_extents([point.x, point.y, point.z])
            },
        );
        let (mut by_two, mut by_three) = (zero, zero);
        for &extents in &extents[3..9] {
            by_two = by_two.max(self.gap(extents));
        }
        for &extents in &extents[9..] {
            by_three = by_three.max(self.gap(extents));
        }
        // An extent is off by at most 8 × 2⁻⁵³ of the size. The directions are √2 and √3 long.
        let error = size * (16.0 * f64::EPSILON);
        by_two.simd_gt(self.reach * 1.415 + error) | by_three.simd_gt(self.reach * 1.733 + error)
    }

    /// The origin stays on one side of the polygon's plane: the Bernstein coefficients of their
    /// volume, a cubic, all exceed those of the reach times the area.
    #[inline(always)]
    pub(super) fn plane_parts(&self) -> Mask<S> {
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
        let mut signs = Signs::of(volumes[0], bounds[0]);
        for (&volume, &bound) in volumes.iter().zip(&bounds).skip(1) {
            signs = signs.and(Signs::of(volume, bound));
        }
        signs.either()
    }

    /// Seen along a fixed vector, the origin stays left of one side of the polygon and right of
    /// another. This is what parts pairs that stay in one plane.
    #[inline(always)]
    pub(super) fn sides_part(&self) -> Mask<S> {
        let (corners, sides) = (self.kind.corners(), self.kind.sides());
        let (d, u, w) = (self.path(corners[0]), self.path(sides[0]), self.path(sides[1]));
        let (d, u, w) = (d.start + d.end, u.start + u.end, w.start + w.end);
        // Parallel edges have no normal, but the plane through both has.
        let normal = cross(u, w);
        let flat = normal.size().simd_le(u.size() * w.size() * (1.0 / 64.0));
        let longer = Vector::choose(u.size().simd_gt(w.size()), u, w);
        let view = Vector::choose(flat, cross(d, longer), normal);
        let mut signs = self.turn(0, view).or(self.turn(1, view)).or(self.turn(2, view));
        if sides.len() == 4 {
            signs = signs.or(self.turn(3, view));
        }
        signs.both()
    }

    /// On which hand of a side the origin stays, by the Bernstein coefficients of a quadratic.
    #[inline(always)]
    fn turn(&self, side: usize, view: Vector<S>) -> Signs<S> {
        let (corner, side) =
            (self.path(self.kind.corners()[side]), self.path(self.kind.sides()[side]));
        let (first, last) = (cross(side.start, view), cross(side.end, view));
        let (a, c) = (dot(first, corner.start), dot(last, corner.end));
        let b = (dot(first, corner.end) + dot(last, corner.start)) * 0.5;
        // The first factor keeps what underflows in `first` and `last` covered.
        let mut bound = corner.size * (side.size * view.size() * ERROR + TINY) + TINY;
        if self.thick {
            bound += self.reach * (dot(first, first).max(dot(last, last)) + TINY).sqrt();
        }
        Signs {
            positive: a.min(b).min(c).simd_gt(bound),
            negative: a.max(b).max(c).simd_lt(-bound),
        }
    }
}
