//! Distances of four pairs at a time, by the arithmetic that one pair gets.

use fearless_simd::{prelude::*, u64x4};
use pliant_core::kernel;

use super::lanes::{LANES, Mask, Real, Vector};
use crate::closest::{Nearest, of_pair};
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

#[inline(always)]
fn polygon<S: Simd>(kind: PairKind, [a, b, c, d]: [Vector<S>; 4]) -> (Polygon<Real<S>>, Real<S>) {
    let triple = |Vector { x, y, z }: Vector<S>| Triple([x, y, z]);
    Polygon::of(kind, [triple(a), triple(b), triple(c), triple(d)])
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

/// Leaves fewer than four at the end, and returns how many it did.
#[inline(always)]
fn by_fours<S: Simd>(
    simd: S,
    kind: PairKind,
    pairs: &[[&[f64; 3]; 4]],
    out: &mut [Closest],
) -> usize {
    let fours = pairs.as_chunks::<LANES>().0;
    for (pairs @ [a, b, c, d], out) in fours.iter().zip(out.as_chunks_mut::<LANES>().0) {
        let mut points = [Vector::splat(simd, [0.0; 3]); 4];
        for (k, point) in points.iter_mut().enumerate() {
            *point = Vector::gather(simd, [a[k], b[k], c[k], d[k]]);
        }
        let ((polygon, unit), mut flat) = (polygon(kind, points), false);
        let PolygonPoint { distance, normal: Triple([x, y, z]), place: [u, v] } = polygon.nearest(
            #[inline(always)]
            |_| {
                flat = true;
                polygon.corners[0]
            },
        );
        if flat {
            one_by_one(kind, pairs, out);
            continue;
        }
        for (lane, out) in out.iter_mut().enumerate() {
            let (normal, place) = (Triple([x[lane], y[lane], z[lane]]), [u[lane], v[lane]]);
            let point = PolygonPoint { distance: distance[lane], normal, place };
            *out = Nearest::from(point).describe(kind, unit[lane]);
        }
    }
    LANES * fours.len()
}
