//! Distances of four pairs at a time, by the arithmetic that one pair gets.

use fearless_simd::{prelude::*, u64x4};
use glam::DVec3;
use pliant_core::internal::ROOMY;
use pliant_core::kernel;

use super::lanes::{LANES, Mask, Real, Vector};
use crate::closest::{Nearest, during, of_pair};
use crate::minkowski::Motion;
use crate::moving::MovingPolygon;
use crate::number::{EXPONENT, Number, Triple};
use crate::polygon::{Polygon, PolygonPoint};
use crate::{Closest, PairKind};

impl<S: Simd> Number for Real<S> {
    type Flags = Mask<S>;

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn leading_bit(self) -> Self {
        (self.bitcast::<u64x4<S>>() & EXPONENT).bitcast()
    }

    #[inline(always)]
    fn below(self, other: Self) -> Mask<S> {
        self.simd_lt(other)
    }

    #[inline(always)]
    fn choose(flags: Mask<S>, yes: Self, no: Self) -> Self {
        flags.select(yes, no)
    }

    #[inline(always)]
    fn any(flags: Mask<S>) -> bool {
        flags.any_true()
    }
}

/// A pair's points at the start and at the end of a step, and a time during it.
#[derive(Debug, Clone, Copy, Default)]
pub struct MovingPair {
    /// They are taken from [`Positions`](pliant_core::Positions), and so are not checked.
    pub points: [[[f64; 3]; 4]; 2],
    /// From 0 to 1.
    pub time: f64,
}

impl MovingPair {
    #[inline(always)]
    fn at(&self, end: usize) -> [&[f64; 3]; 4] {
        let [a, b, c, d] = &self.points[end];
        [a, b, c, d]
    }
}

#[inline(always)]
pub(super) fn triples<S: Simd>([a, b, c, d]: [Vector<S>; 4]) -> [Triple<Real<S>>; 4] {
    [a.triple(), b.triple(), c.triple(), d.triple()]
}

/// Where each of the pairs is closest.
#[inline(always)]
pub(super) fn closest<S: Simd>(
    simd: S,
    kind: PairKind,
    pairs: &[[&[f64; 3]; 4]],
    out: &mut [Closest],
) {
    let done = match kind {
        PairKind::VertexFace => kernel!(simd, by_fours(simd, PairKind::VertexFace, pairs, out)),
        PairKind::EdgeEdge => kernel!(simd, by_fours(simd, PairKind::EdgeEdge, pairs, out)),
        _ => 0,
    };
    one_by_one(kind, &pairs[done..], &mut out[done..]);
}

#[inline(never)]
fn one_by_one(kind: PairKind, pairs: &[[&[f64; 3]; 4]], out: &mut [Closest]) {
    for (out, points) in out.iter_mut().zip(pairs) {
        *out = of_pair(kind, &points.map(|&point| point.into()));
    }
}

/// The same at each pair's time during a step.
#[inline(always)]
pub(super) fn closest_at<S: Simd>(
    simd: S,
    kind: PairKind,
    pairs: &[MovingPair],
    out: &mut [Closest],
) {
    let done = match kind {
        _ if !ROOMY => 0,
        PairKind::VertexFace => {
            kernel!(simd, moving_by_fours(simd, PairKind::VertexFace, pairs, out))
        }
        PairKind::EdgeEdge => kernel!(simd, moving_by_fours(simd, PairKind::EdgeEdge, pairs, out)),
        _ => 0,
    };
    moving_one_by_one(kind, &pairs[done..], &mut out[done..]);
}

#[inline(never)]
fn moving_one_by_one(kind: PairKind, pairs: &[MovingPair], out: &mut [Closest]) {
    let used = kind.arities().iter().sum();
    for (out, pair) in out.iter_mut().zip(pairs) {
        let mut points = pair.points.map(|end| end.map(DVec3::from));
        points.iter_mut().for_each(|end| end[used..].fill(DVec3::ZERO));
        *out = during(&Motion::new(kind, points), pair.time);
    }
}

#[inline(always)]
fn moving_by_fours<S: Simd>(
    simd: S,
    kind: PairKind,
    pairs: &[MovingPair],
    out: &mut [Closest],
) -> usize {
    let fours = pairs.as_chunks::<LANES>().0;
    for (pairs @ [a, b, c, d], out) in fours.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let at = |end: usize| [a.at(end), b.at(end), c.at(end), d.at(end)];
        let (start, end) = (Vector::corners(simd, at(0)), Vector::corners(simd, at(1)));
        let rests = start[0].equals(end[0])
            & start[1].equals(end[1])
            & start[2].equals(end[2])
            & start[3].equals(end[3]);
        let (polygon, unit) = MovingPolygon::of(kind, [triples(start), triples(end)]);
        let (time, mut flat) = (Real::load_array(simd, [a.time, b.time, c.time, d.time]), false);
        let found = polygon.nearest_at(
            time,
            !rests,
            #[inline(always)]
            |now| nearest_unless_flat(now, &mut flat),
        );
        if flat { moving_one_by_one(kind, pairs, out) } else { describe(kind, found, unit, out) }
    }
    LANES * fours.len()
}

/// Has no meaning where it sets `flat`.
#[inline(always)]
fn nearest_unless_flat<S: Simd>(
    polygon: &Polygon<Real<S>>,
    flat: &mut bool,
) -> PolygonPoint<Real<S>> {
    polygon.nearest(
        #[inline(always)]
        |_| {
            *flat = true;
            polygon.corners[0]
        },
    )
}

#[inline(always)]
fn describe<S: Simd>(
    kind: PairKind,
    found: PolygonPoint<Real<S>>,
    unit: Real<S>,
    out: &mut [Closest; LANES],
) {
    let PolygonPoint { distance, normal: Triple([x, y, z]), place: [u, v] } = found;
    for (lane, out) in out.iter_mut().enumerate() {
        let (normal, place) = (Triple([x[lane], y[lane], z[lane]]), [u[lane], v[lane]]);
        let point = PolygonPoint { distance: distance[lane], normal, place };
        *out = Nearest::from(point).describe(kind, unit[lane]);
    }
}

/// Leaves fewer than four at the end, and returns how many it did.
#[inline(always)]
fn by_fours<S: Simd>(
    simd: S,
    kind: PairKind,
    pairs: &[[&[f64; 3]; 4]],
    out: &mut [Closest],
) -> usize {
    let fours = pairs.as_chunks::<LANES>().0;
    for (pairs, out) in fours.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let ((polygon, unit), mut flat) =
            (Polygon::of(kind, triples(Vector::corners(simd, *pairs))), false);
        let found = nearest_unless_flat(&polygon, &mut flat);
        if flat { one_by_one(kind, pairs, out) } else { describe(kind, found, unit, out) }
    }
    LANES * fours.len()
}
