//! Eight boxes at a time, in `f32` or `f64`.
//!
//! A box is stored as its least coordinates and its *negated* greatest ones. A union is then one
//! `min`, and the gap between two boxes along an axis is one sum, whose sign rounding cannot change.
//!
//! Bounds are rounded to the nearest `f32`, not outward. Rounding never reverses an order, so
//! boxes that overlap still do, and only a gap of exactly zero can hide a miss.

use bytemuck::Pod;
use fearless_simd::{f32x8, f64x8, mask32x8, prelude::*};
use pliant_core::Aabb;

/// A box as `[min x, y, z, -max x, y, z]` and two unused lanes.
pub(crate) type Packed<T> = [T; 8];

/// The precision of an index.
pub(crate) trait Real: SimdFloatElement + Pod + Send + Sync + Into<f64> {
    type Lanes<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; 8]>;
    const INFINITY: Self;
    const ZERO: Self;
    /// Whether bounds are stored as they are.
    const EXACT: bool;

    fn round(x: f64) -> Self;
    fn at_most<S: Simd>(a: Self::Lanes<S>, b: Self::Lanes<S>) -> mask32x8<S>;
}

impl Real for f32 {
    type Lanes<S: Simd> = f32x8<S>;
    const INFINITY: Self = f32::INFINITY;
    const ZERO: Self = 0.0;
    const EXACT: bool = false;

    #[inline(always)]
    fn round(x: f64) -> Self {
        x as f32
    }

    #[inline(always)]
    fn at_most<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> mask32x8<S> {
        a.simd_le(b)
    }
}

impl Real for f64 {
    type Lanes<S: Simd> = f64x8<S>;
    const INFINITY: Self = f64::INFINITY;
    const ZERO: Self = 0.0;
    const EXACT: bool = true;

    #[inline(always)]
    fn round(x: f64) -> Self {
        x
    }

    #[inline(always)]
    fn at_most<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> mask32x8<S> {
        a.simd.cast_mask64x8_to_mask32x8(a.simd_le(b))
    }
}

#[inline(always)]
pub(crate) fn pack<T: Real>(Aabb { min, max }: Aabb) -> Packed<T> {
    let round = T::round;
    let [x, y, z] = [round(min[0]), round(min[1]), round(min[2])];
    [x, y, z, round(-max[0]), round(-max[1]), round(-max[2]), T::ZERO, T::ZERO]
}

#[inline(always)]
pub(crate) fn load<S: Simd, T: Real>(simd: S, values: &[T; 8]) -> T::Lanes<S> {
    T::Lanes::<S>::load_array_ref(simd, values)
}

/// One box, with each bound in all lanes.
#[derive(Clone, Copy)]
pub(crate) struct Probe<S: Simd, T: Real>([T::Lanes<S>; 6]);

impl<S: Simd, T: Real> Probe<S, T> {
    #[inline(always)]
    fn new(simd: S, b: [T; 6]) -> Self {
        let splat = T::Lanes::<S>::splat;
        let (x, y, z) = (splat(simd, b[0]), splat(simd, b[1]), splat(simd, b[2]));
        Self([x, y, z, splat(simd, b[3]), splat(simd, b[4]), splat(simd, b[5])])
    }

    #[inline(always)]
    pub(crate) fn of_box(simd: S, b: &Packed<T>) -> Self {
        Self::new(simd, [b[0], b[1], b[2], b[3], b[4], b[5]])
    }

    #[inline(always)]
    pub(crate) fn of_lane(simd: S, p: &[[T; 8]; 6], lane: usize) -> Self {
        let i = lane % 8;
        Self::new(simd, [p[0][i], p[1][i], p[2][i], p[3][i], p[4][i], p[5][i]])
    }

    /// The widest gap along an axis to each of eight boxes: at most zero where they overlap.
    #[inline(always)]
    pub(crate) fn gaps(&self, simd: S, planes: &[[T; 8]; 6]) -> T::Lanes<S> {
        let own = &self.0;
        let x = (own[3] + load(simd, &planes[0])).max(own[0] + load(simd, &planes[3]));
        let y = (own[4] + load(simd, &planes[1])).max(own[1] + load(simd, &planes[4]));
        let z = (own[5] + load(simd, &planes[2])).max(own[2] + load(simd, &planes[5]));
        x.max(y).max(z)
    }

    /// Which of eight boxes this one overlaps.
    #[inline(always)]
    pub(crate) fn overlaps(&self, simd: S, planes: &[[T; 8]; 6]) -> mask32x8<S> {
        T::at_most(self.gaps(simd, planes), T::Lanes::<S>::splat(simd, T::ZERO))
    }
}

/// Turns eight packed boxes into six planes of eight bounds.
#[inline(always)]
pub(crate) fn transpose<S: Simd, T: Real>(b: [T::Lanes<S>; 8]) -> [[T; 8]; 6] {
    let ((c0, c1), (c2, c3)) = (b[0].interleave(b[4]), b[1].interleave(b[5]));
    let ((c4, c5), (c6, c7)) = (b[2].interleave(b[6]), b[3].interleave(b[7]));
    let ((d0, d1), (d4, d5)) = (c0.interleave(c4), c2.interleave(c6));
    let (d2, d6) = (c1.zip_low(c5), c3.zip_low(c7));
    let ((e0, e1), (e2, e3), (e4, e5)) = (d0.interleave(d4), d1.interleave(d5), d2.interleave(d6));
    [e0.to_array(), e1.to_array(), e2.to_array(), e3.to_array(), e4.to_array(), e5.to_array()]
}
