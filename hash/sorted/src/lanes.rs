//! Eight boxes at a time, in `f32` or `f64`.
//!
//! A box is stored as its *negated* least coordinates and its greatest ones. A union is then one
//! `max`, and two boxes overlap if six sums are not negative. Rounding cannot change a sum's sign.
//!
//! Bounds are rounded to the nearest `f32`, not outward. Rounding never reverses an order, so
//! boxes that overlap still do, and only a sum of exactly zero can hide a miss.

use bytemuck::Pod;
use fearless_simd::{f32x8, f64x8, i32x8, prelude::*};
use pliant_core::{Aabb, piece};

/// A box as `[-min x, y, z, max x, y, z]` and two unused lanes.
pub(crate) type Packed<T> = [T; 8];

/// The precision of an index.
pub(crate) trait Real: SimdFloatElement + Pod + Send + Sync + Into<f64> {
    type Lanes<S: Simd>: SimdFloat<S, Element = Self, Array = [Self; 8]>;
    /// Every bound of a box that overlaps nothing.
    const EMPTY: Self;
    const ZERO: Self;
    /// A width that can still be divided by.
    const LEAST_WIDTH: f64;
    /// A share of a bound that covers its own rounding, and that of growing it.
    const ALLOWANCE: f64;
    /// Covers the rounding of a bound that underflows.
    const LEAST_NORMAL: f64;

    fn round(x: f64) -> Self;
    fn narrow<S: Simd>(a: Self::Lanes<S>) -> f32x8<S>;
    /// A value with the sign bit set where either has it, in the cheapest way.
    fn either_negative<S: Simd>(a: Self::Lanes<S>, b: Self::Lanes<S>) -> Self::Lanes<S>;
    /// A value with the sign bit set where both have it.
    fn both_negative<S: Simd>(a: Self::Lanes<S>, b: Self::Lanes<S>) -> Self::Lanes<S>;
    /// Integers with the signs of `a` and, where positive, its order, which are zero only where a rounded `a` is.
    fn signs<S: Simd>(a: Self::Lanes<S>) -> i32x8<S>;
}

impl Real for f32 {
    type Lanes<S: Simd> = f32x8<S>;
    const EMPTY: Self = f32::NEG_INFINITY;
    const LEAST_WIDTH: f64 = 1e-33;
    const ALLOWANCE: f64 = 2.0 * f32::EPSILON as f64;
    const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn round(x: f64) -> Self {
        x as f32
    }

    #[inline(always)]
    fn narrow<S: Simd>(a: f32x8<S>) -> f32x8<S> {
        a
    }

    #[inline(always)]
    fn either_negative<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
        f32x8::from_bits(a.to_bits() | b.to_bits())
    }

    #[inline(always)]
    fn both_negative<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
        f32x8::from_bits(a.to_bits() & b.to_bits())
    }

    #[inline(always)]
    fn signs<S: Simd>(a: f32x8<S>) -> i32x8<S> {
        a.bitcast()
    }
}

impl Real for f64 {
    type Lanes<S: Simd> = f64x8<S>;
    const EMPTY: Self = f64::NEG_INFINITY;
    const LEAST_WIDTH: f64 = 1e-200;
    const ALLOWANCE: f64 = 8.0 * f64::EPSILON;
    const LEAST_NORMAL: f64 = f64::MIN_POSITIVE;
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn round(x: f64) -> Self {
        x
    }

    #[inline(always)]
    fn narrow<S: Simd>(a: f64x8<S>) -> f32x8<S> {
        let (low, high) = a.split();
        low.narrow(high)
    }

    #[inline(always)]
    fn either_negative<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        f64x8::from_bits(a.to_bits() | b.to_bits())
    }

    #[inline(always)]
    fn both_negative<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
        f64x8::from_bits(a.to_bits() & b.to_bits())
    }

    #[inline(always)]
    fn signs<S: Simd>(a: f64x8<S>) -> i32x8<S> {
        let (low, high) = a.split();
        low.bitcast::<i32x8<S>>().unzip_high(high.bitcast::<i32x8<S>>()) | 1
    }
}

#[inline(always)]
pub(crate) fn pack<T: Real>(Aabb { min, max }: Aabb) -> Packed<T> {
    // Adding zero turns -0 into 0, so that no sum of bounds is -0.
    let round = |x: f64| T::round(x) + T::ZERO;
    let [x, y, z] = [round(-min[0]), round(-min[1]), round(-min[2])];
    [x, y, z, round(max[0]), round(max[1]), round(max[2]), T::ZERO, T::ZERO]
}

/// A bit for each lane that is negative.
#[inline(always)]
pub(crate) fn negative<S: Simd>(values: i32x8<S>) -> u64 {
    values.simd_lt(0).to_bitmask()
}

#[inline(always)]
pub(crate) fn iota<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Appends the lanes where `choice` is negative at `length`, and returns the new length.
/// It may write over eight entries.
#[inline(always)]
pub(crate) fn append<S: Simd>(
    list: &mut [i32],
    length: usize,
    values: i32x8<S>,
    choice: i32x8<S>,
) -> usize {
    values.compress(choice.simd_lt(0)).store_slice(&mut list[length..][..8]);
    length + negative(choice).count_ones() as usize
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

    #[inline(always)]
    fn sums(&self, simd: S, planes: &[[T; 8]; 6]) -> [T::Lanes<S>; 6] {
        let mut sums = self.0;
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum += load(simd, &planes[(k + 3) % 6]);
        }
        sums
    }

    /// Negative for those of eight boxes that this one misses, and zero where rounding may hide a miss.
    #[inline(always)]
    pub(crate) fn slack(&self, simd: S, planes: &[[T; 8]; 6]) -> i32x8<S> {
        let [a, b, c, d, e, f] = self.sums(simd, planes);
        T::signs(a.min(b).min(c.min(d)).min(e.min(f)))
    }
}

/// Eight boxes as six planes, then their union. Unused lanes hold an empty box.
pub(crate) type Node<T> = [[T; 8]; 7];

/// One box at each of `E` ends of the step.
#[derive(Clone, Copy)]
pub(crate) struct Probes<S: Simd, T: Real, const E: usize>([Probe<S, T>; E]);

impl<S: Simd, T: Real, const E: usize> Probes<S, T, E> {
    #[inline(always)]
    pub(crate) fn of_union(simd: S, nodes: [&Node<T>; E]) -> Self {
        let mut probes = [Probe::of_box(simd, &nodes[0][6]); E];
        probes[E - 1] = Probe::of_box(simd, &nodes[E - 1][6]);
        Self(probes)
    }

    #[inline(always)]
    pub(crate) fn of_lane(simd: S, nodes: [&Node<T>; E], lane: usize) -> Self {
        let ([early @ .., _], [late @ .., _]) = (nodes[0], nodes[E - 1]);
        let mut probes = [Probe::of_lane(simd, early, lane); E];
        probes[E - 1] = Probe::of_lane(simd, late, lane);
        Self(probes)
    }

    /// Negative for those of a node's boxes that one plane parts from this one at all ends.
    #[inline(always)]
    pub(crate) fn misses(&self, simd: S, nodes: [&Node<T>; E]) -> i32x8<S> {
        piece!({
            let ([early @ .., _], [late @ .., _]) = (nodes[0], nodes[E - 1]);
            let mut sums = self.0[0].sums(simd, early);
            if E > 1 {
                for (sum, late) in sums.iter_mut().zip(self.0[E - 1].sums(simd, late)) {
                    *sum = T::both_negative(*sum, late);
                }
            }
            let ([a, b, c, d, e, f], or) = (sums, T::either_negative);
            T::signs(or(or(or(a, b), or(c, d)), or(e, f)))
        })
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
