//! Solid angles, four at a time.

use core::array::from_fn;
use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use fearless_simd::prelude::*;

use crate::batch::lanes::{LANES, Real};
use crate::number::Triple;

/// Four primitives of `N` corners: per corner and axis, their coordinates.
pub type Four<const N: usize> = [[[f64; LANES]; 3]; N];

/// Up to four `primitives`. Places that are left get one whose corners are all the same.
pub fn four<const N: usize>(points: &[[f64; 3]], primitives: &[[u32; N]]) -> Four<N> {
    let vertex = |lane: usize, corner: usize| {
        primitives.get(lane).map_or(primitives[0][0], |own| own[corner])
    };
    from_fn(|corner| from_fn(|axis| from_fn(|lane| points[vertex(lane, corner) as usize][axis])))
}

/// From `point` to four others.
#[inline(always)]
pub(super) fn ways<S: Simd>(
    simd: S,
    [x, y, z]: &[[f64; LANES]; 3],
    point: [f64; 3],
) -> Triple<Real<S>> {
    let load = |axis| Real::load_array_ref(simd, axis);
    Triple([load(x) - point[0], load(y) - point[1], load(z) - point[2]])
}

#[inline(always)]
pub(super) fn total<S: Simd>(lanes: Real<S>) -> f64 {
    (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
}

/// The angle of (`x`, `y`), to a relative 1e-14. That of the origin is zero.
#[inline(always)]
pub(super) fn angle<S: Simd>(y: Real<S>, x: Real<S>) -> Real<S> {
    let (least, most) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    // Measured from the nearest multiple of 45°, it is small enough for the series.
    let is_diagonal = least.simd_gt(most * (SQRT_2 - 1.0));
    let tangent = is_diagonal.select(least - most, least)
        / is_diagonal.select(least + most, most.max(1e-320));
    let (squared, zero) = (tangent * tangent, Real::splat(x.simd, 0.0));
    let (fourth, mut even, mut odd) = (squared * squared, zero, zero);
    for term in (0..9).rev() {
        even = even * fourth + 1.0 / f64::from(4 * term + 1);
        odd = odd * fourth + 1.0 / f64::from(4 * term + 3);
    }
    let mut angle = tangent * (even - odd * squared) + is_diagonal.select(zero + FRAC_PI_4, zero);
    angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    angle = x.simd_lt(0.0).select(-angle + PI, angle);
    y.simd_lt(0.0).select(-angle, angle)
}

/// Half the solid angles of four triangles, by the formula of Van Oosterom and Strackee.
#[inline(always)]
pub(super) fn half_solid_angles<S: Simd>(simd: S, [a, b, c]: &Four<3>, point: [f64; 3]) -> Real<S> {
    let (a, b, c) = (ways(simd, a, point), ways(simd, b, point), ways(simd, c, point));
    let (p, q, r) = (a.dot(a).sqrt(), b.dot(b).sqrt(), c.dot(c).sqrt());
    let volume = a.dot(b.less(a).cross(c.less(a)));
    // A point in a triangle's plane sees none of it.
    volume
        .simd_eq(0.0)
        .select(volume, angle(volume, p * q * r + a.dot(b) * r + b.dot(c) * p + c.dot(a) * q))
}

#[cfg(test)]
mod tests {
    use pliant_core::internal::baseline;

    use super::*;

    #[test]
    fn angles_are_as_accurate_as_stated() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let [y, x] =
                [(); 2].map(|()| (rng.f64() - 0.5) * [1.0, 1.0, 1.0, 1e-9, 1e90][rng.usize(..5)]);
            let (found, truth) = (
                angle(Real::splat(baseline(), y), Real::splat(baseline(), x))[0],
                libm::atan2(y, x),
            );
            assert!((found - truth).abs() <= 1e-14 * truth.abs(), "{y}, {x}");
        }
    }
}
