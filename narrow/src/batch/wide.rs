//! Eight vectors at a time, in `f32`.

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*, u32x8};

use super::lanes::Vector;
use super::zip::zip_f32;

pub(crate) const WIDTH: usize = 8;

/// A position rounded to the nearest, and a zero.
pub(crate) type Rounded = [f32; 4];

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, a: &Rounded, b: &Rounded) -> f32x8<S> {
    f32x4::load_array_ref(simd, a).combine(f32x4::load_array_ref(simd, b))
}

/// Eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vector8<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vector8<S> {
    /// Corner `k` of eight primitives.
    #[inline(always)]
    pub(crate) fn gather<const N: usize>(simd: S, p: &[[&Rounded; N]; WIDTH], k: usize) -> Self {
        let (a, b) = (side_by_side(simd, p[0][k], p[4][k]), side_by_side(simd, p[1][k], p[5][k]));
        let (c, d) = (side_by_side(simd, p[2][k], p[6][k]), side_by_side(simd, p[3][k], p[7][k]));
        let ((ac, ac_z), (bd, bd_z)) = (zip_f32(a, c), zip_f32(b, d));
        let (x, y) = zip_f32(ac, bd);
        Self([x, y, zip_f32(ac_z, bd_z).0])
    }

    #[inline(always)]
    pub(crate) fn less(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }

    #[inline(always)]
    pub(crate) fn dot_add(self, Self(b): Self, term: f32x8<S>) -> f32x8<S> {
        self.0[0].mul_add(b[0], self.0[1].mul_add(b[1], self.0[2].mul_add(b[2], term)))
    }

    #[inline(always)]
    pub(crate) fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b.mul_sub(z, c * y), c.mul_sub(x, a * z), a.mul_sub(y, b * x)])
    }

    /// Eight points, each rounded to the nearest.
    #[inline(always)]
    pub(crate) fn round(simd: S, [a, b, c, d, e, f, g, h]: [&[f64; 3]; WIDTH]) -> Self {
        let (low, high) = (Vector::gather(simd, [a, b, c, d]), Vector::gather(simd, [e, f, g, h]));
        Self([low.x.narrow(high.x), low.y.narrow(high.y), low.z.narrow(high.z)])
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    #[inline(always)]
    pub(crate) fn plus(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: f32x8<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline(always)]
    pub(crate) fn dot(self, Self(b): Self) -> f32x8<S> {
        self.0[0].mul_add(b[0], self.0[1].mul_add(b[1], self.0[2] * b[2]))
    }

    /// The largest magnitude of a component.
    #[inline(always)]
    pub(crate) fn size(self) -> f32x8<S> {
        self.0[0].abs().max(self.0[1].abs()).max(self.0[2].abs())
    }
}

/// Appends the `chosen` lanes at `length`, and returns the new length. It may write over eight entries.
#[inline(always)]
pub(crate) fn append<S: Simd>(
    list: &mut [u32],
    length: usize,
    values: u32x8<S>,
    chosen: mask32x8<S>,
) -> usize {
    values.compress(chosen).store_slice(&mut list[length..][..WIDTH]);
    length + chosen.to_bitmask().count_ones() as usize
}

/// Each lane's number.
#[inline(always)]
pub(crate) fn iota<S: Simd>(simd: S) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}
