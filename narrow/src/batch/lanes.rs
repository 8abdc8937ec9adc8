//! Four vectors at a time, and the error bounds of their determinants.

use core::ops::{Add, Mul, Sub};

use fearless_simd::{f64x2, f64x4, mask64x4, prelude::*};

use super::zip::zip_f64;
use crate::number::Triple;

pub(crate) const LANES: usize = 4;
pub(crate) type Real<S> = f64x4<S>;
pub(crate) type Mask<S> = mask64x4<S>;

/// 2⁻⁴⁷. A determinant of three differences has six terms, each rounded at most eight times, so
/// its error is under 48.01 × 2⁻⁵³ times the product of the three vectors' largest components.
const RELATIVE: f64 = f64::EPSILON * 32.0;
/// Covers underflow in computing the bound itself.
const ABSOLUTE: f64 = f64::MIN_POSITIVE * 16.0;

/// The error bound of a determinant whose vectors' [`size`](Vector::size)s multiply to `sizes`.
#[inline(always)]
pub(crate) fn bound<S: Simd>(sizes: Real<S>) -> Real<S> {
    sizes.mul_add(RELATIVE, ABSOLUTE)
}

/// The certain signs of a sum of up to four determinants, each of vectors whose squared lengths
/// multiply to at most `squares`.
///
/// A determinant's terms add up to at most 1.16 times the product of the lengths, and none is
/// rounded more than twelve times. That makes 56 × 2⁻⁵³, well under 2⁻⁴⁵. Both sides are squared to
/// spare a root. Where `squares` underflows, the constant takes over.
#[inline(always)]
pub(crate) fn signs_by_squares<S: Simd>(value: Real<S>, squares: Real<S>) -> Signs<S> {
    Signs::of(value * value.abs(), squares.mul_add(16.0 * RELATIVE * RELATIVE, 1e-260))
}

/// Greater than any determinant, and its square is finite.
pub(crate) const HUGE: f64 = 1e100;

/// Where a rounded value's true sign is certain.
#[derive(Clone, Copy)]
pub(crate) struct Signs<S: Simd> {
    pub positive: Mask<S>,
    pub negative: Mask<S>,
}

impl<S: Simd> Signs<S> {
    #[inline(always)]
    pub(crate) fn of(value: Real<S>, bound: Real<S>) -> Self {
        Self { positive: value.simd_gt(bound), negative: value.simd_lt(-bound) }
    }

    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        Self { positive: self.negative, negative: self.positive }
    }

    /// Where both have the sign.
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self { positive: self.positive & other.positive, negative: self.negative & other.negative }
    }

    /// Where either has the sign.
    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        Self { positive: self.positive | other.positive, negative: self.negative | other.negative }
    }

    /// Gives both signs where `mask` is set, so that [`and`](Self::and) passes over those lanes.
    #[inline(always)]
    pub(crate) fn unless(self, mask: Mask<S>) -> Self {
        self.or(Self { positive: mask, negative: mask })
    }

    #[inline(always)]
    pub(crate) fn either(self) -> Mask<S> {
        self.positive | self.negative
    }

    #[inline(always)]
    pub(crate) fn both(self) -> Mask<S> {
        self.positive & self.negative
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd> {
    pub x: Real<S>,
    pub y: Real<S>,
    pub z: Real<S>,
}

/// Two coordinates of each of two points, from the one numbered `first` on.
#[inline(always)]
fn halves<S: Simd>(simd: S, a: &[f64; 3], b: &[f64; 3], first: usize) -> Real<S> {
    f64x2::from_slice(simd, &a[first..][..2]).combine(f64x2::from_slice(simd, &b[first..][..2]))
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub(crate) fn gather(simd: S, [a, b, c, d]: [&[f64; 3]; LANES]) -> Self {
        let (x, y) = zip_f64(halves(simd, a, c, 0), halves(simd, b, d, 0));
        Self { x, y, z: zip_f64(halves(simd, a, c, 1), halves(simd, b, d, 1)).1 }
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, [x, y, z]: [f64; 3]) -> Self {
        Self { x: Real::splat(simd, x), y: Real::splat(simd, y), z: Real::splat(simd, z) }
    }

    /// The same, for arithmetic that equals that on one vector.
    #[inline(always)]
    pub(crate) fn triple(self) -> Triple<Real<S>> {
        Triple([self.x, self.y, self.z])
    }

    /// Corner `k` of four primitives, for each `k`.
    #[inline(always)]
    pub(crate) fn corners<const N: usize>(
        simd: S,
        [a, b, c, d]: [[&[f64; 3]; N]; LANES],
    ) -> [Self; N] {
        let mut corners = [Self::splat(simd, [0.0; 3]); N];
        for (k, corner) in corners.iter_mut().enumerate() {
            *corner = Self::gather(simd, [a[k], b[k], c[k], d[k]]);
        }
        corners
    }

    /// The dot product, plus `term`.
    #[inline(always)]
    pub(crate) fn dot_add(self, other: Self, term: Real<S>) -> Real<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z.mul_add(other.z, term)))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> Real<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// The largest magnitude of a component.
    #[inline(always)]
    pub(crate) fn size(self) -> Real<S> {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> Mask<S> {
        self.x.simd_eq(other.x) & self.y.simd_eq(other.y) & self.z.simd_eq(other.z)
    }

    #[inline(always)]
    pub(crate) fn choose(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self {
            x: mask.select(yes.x, no.x),
            y: mask.select(yes.y, no.y),
            z: mask.select(yes.z, no.z),
        }
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Mul<f64> for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use pliant_core::internal::baseline;

    use super::*;
    use crate::worst::{U, assert_worst, true_volume};

    /// A determinant's rounded value, and its three vectors.
    fn determinant([a, b, c, d]: [DVec3; 4]) -> (f64, [DVec3; 3]) {
        let sides = [b - a, c - a, d - a];
        let [u, v, w] = sides.map(|side| Vector::splat(baseline(), side.into()));
        (u.dot(v.cross(w))[0], sides)
    }

    #[test]
    fn the_worst_determinant_is_within_its_bound() {
        assert_worst([48.01, 0.2], 80_000, |points| {
            let (value, sides) = determinant(points);
            let sizes: f64 = sides.iter().map(|side| side.abs().max_element()).product();
            let error = (value - true_volume(points)).abs();
            assert!(error <= bound(Real::splat(baseline(), sizes))[0]);
            error / (U * sizes)
        });
    }

    #[test]
    fn the_worst_sum_of_four_determinants_is_within_its_bound() {
        assert_worst([56.0, 0.2], 80_000, |points: [DVec3; 4]| {
            // Four that err alike.
            let (value, sides) = determinant(points);
            let lengths: f64 = sides.iter().map(|side| side.length()).product();
            let error = (value + value + value + value - 4.0 * true_volume(points)).abs();
            let [wide, squares] = [error, lengths * lengths].map(|x| Real::splat(baseline(), x));
            assert!(!signs_by_squares(wide, squares).either().any_true());
            error / (U * lengths)
        });
    }

    #[test]
    fn the_worst_area_is_within_its_bound() {
        assert_worst([4.0, 0.5], 40_000, |points: [DVec3; 3]| {
            let [a, b, c] = points.map(|point| point.with_z(0.0));
            let (u, v, truth) = (b - a, c - a, true_volume([a, b, c, a + DVec3::Z]));
            (u.x * v.y - u.y * v.x - truth).abs() / (U * ((u.x * v.y).abs() + (u.y * v.x).abs()))
        });
    }
}
