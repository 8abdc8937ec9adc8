//! First filters on positions rounded to `f32`, which fetch half as much and test twice as many.
//!
//! They only ever clear a pair, and no answer depends on whether they run. Where they clear little,
//! as on a flat sheet or far from the origin, they leave the rest of the batch alone.

use fearless_simd::{f32x4, f32x8, prelude::*};
use pliant_core::kernel;

use super::mesh::{Id, Mesh};
use super::worklist::for_each_bit;
use super::zip::zip_f32;

/// Pairs after which a filter is given up if it has not cleared a third of all that it saw.
const CHECK_EVERY: usize = 64;
const WIDTH: usize = 8;

type Rounded = [f32; 4];

/// Moves the pairs that `clears` does not clear to the front, and returns their number. It is given
/// eight pairs and returns a bit for each. Fewer than eight at the end are kept.
#[inline(always)]
fn retain<'a, 'b>(
    firsts: &mut [Id<'a>],
    seconds: &mut [Id<'b>],
    clears: impl Fn(&[Id<'a>; WIDTH], &[Id<'b>; WIDTH]) -> u64,
) -> usize {
    let (length, mut seen, mut kept) = (firsts.len(), 0, 0);
    while length - seen >= WIDTH && 3 * kept <= 2 * seen {
        let count = (length - seen).min(CHECK_EVERY) / WIDTH * WIDTH;
        let (a, b) =
            (firsts[seen..][..count].as_chunks().0, seconds[seen..][..count].as_chunks().0);
        let mut cleared = 0;
        for chunk in (0..a.len()).rev() {
            cleared = cleared << WIDTH | clears(&a[chunk], &b[chunk]);
        }
        for_each_bit([!cleared & u64::MAX >> (64 - count)], |at| {
            (firsts[kept], seconds[kept]) = (firsts[seen + at], seconds[seen + at]);
            kept += 1;
        });
        seen += count;
    }
    firsts.copy_within(seen.., kept);
    seconds.copy_within(seen..length, kept);
    kept + length - seen
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, a: &Rounded, b: &Rounded) -> f32x8<S> {
    f32x4::load_array_ref(simd, a).combine(f32x4::load_array_ref(simd, b))
}

/// Drops pairs that an axis separates by more than `reach` at the start and at the `horizon`.
#[inline(always)]
pub(super) fn boxes<'a, 'b, S: Simd, const M: usize, const N: usize>(
    simd: S,
    (a, b): (Mesh<'_, 'a, M, Rounded>, Mesh<'_, 'b, N, Rounded>),
    [reach, horizon]: [f64; 2],
    firsts: &mut [Id<'a>],
    seconds: &mut [Id<'b>],
) -> usize {
    // A gap is off by 3 × 2⁻²⁴ of its lower bound's magnitude, which is taken off, and by a few
    // 2⁻²⁴ of itself, which the margins here cover.
    let (reach, rest) = ((reach * 1.001) as f32 + 1e-36, ((1.0 - horizon) * 0.999_99) as f32);
    // How far each primitive lies above the other along each axis, at least.
    #[inline(always)]
    fn gaps<S: Simd, const M: usize, const N: usize>(
        simd: S,
        a: [&Rounded; M],
        b: [&Rounded; N],
    ) -> f32x8<S> {
        let first = side_by_side(simd, a[0], b[0]);
        let (mut low, mut high) = (first, first);
        for k in 1..N {
            let next = side_by_side(simd, a[k.min(M - 1)], b[k]);
            (low, high) = (low.min(next), high.max(next));
        }
        let (own, other) = high.split();
        low.abs().mul_add(-4.0 * f32::EPSILON, low - other.combine(own))
    }
    kernel!(
        simd,
        retain(
            firsts,
            seconds,
            #[inline(always)]
            |firsts, seconds| {
                let mut cleared = 0;
                for lane in (0..WIDTH).rev() {
                    let (own, other) = (a.points(firsts[lane]), b.points(seconds[lane]));
                    let late = (a.at_end().points(firsts[lane]), b.at_end().points(seconds[lane]));
                    let start = gaps(simd, own, other);
                    let end = gaps(simd, late.0, late.1).mul_add(horizon as f32, start * rest);
                    cleared = 2 * cleared + u64::from(start.min(end).simd_gt(reach).any_true());
                }
                cleared
            }
        )
    )
}

/// Eight vectors.
#[derive(Clone, Copy)]
struct Vector8<S: Simd>([f32x8<S>; 3]);

impl<S: Simd> Vector8<S> {
    /// Corner `k` of eight primitives.
    #[inline(always)]
    fn gather(simd: S, p: &[[&Rounded; 3]; WIDTH], k: usize) -> Self {
        let (a, b) = (side_by_side(simd, p[0][k], p[4][k]), side_by_side(simd, p[1][k], p[5][k]));
        let (c, d) = (side_by_side(simd, p[2][k], p[6][k]), side_by_side(simd, p[3][k], p[7][k]));
        let ((ac, ac_z), (bd, bd_z)) = (zip_f32(a, c), zip_f32(b, d));
        let (x, y) = zip_f32(ac, bd);
        Self([x, y, zip_f32(ac_z, bd_z).0])
    }

    #[inline(always)]
    fn less(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }

    #[inline(always)]
    fn dot_add(self, Self(b): Self, term: f32x8<S>) -> f32x8<S> {
        self.0[0].mul_add(b[0], self.0[1].mul_add(b[1], self.0[2].mul_add(b[2], term)))
    }

    #[inline(always)]
    fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b.mul_sub(z, c * y), c.mul_sub(x, a * z), a.mul_sub(y, b * x)])
    }
}

/// How far the triangle with the corner `w` and the sides `u` and `v` stays off the plane through the
/// origin, times the length of its `normal`: not positive if it reaches it.
#[inline(always)]
fn clearance<S: Simd>(normal: Vector8<S>, [w, u, v]: [Vector8<S>; 3]) -> f32x8<S> {
    let a = normal.dot_add(w, f32x8::splat(w.0[0].simd, 0.0));
    let (b, c) = (normal.dot_add(u, a), normal.dot_add(v, a));
    a.min(b).min(c).max(-a.max(b).max(c))
}

/// Drops pairs of triangles of which one lies wholly on one side of the other's plane.
#[inline(always)]
pub(super) fn planes<'a, 'b, S: Simd>(
    simd: S,
    meshes: (Mesh<'_, 'a, 3, Rounded>, Mesh<'_, 'b, 3, Rounded>),
    firsts: &mut [Id<'a>],
    seconds: &mut [Id<'b>],
) -> usize {
    /// A triangle's first corner, and the sides from there.
    #[inline(always)]
    fn frames<'m, S: Simd>(
        simd: S,
        mesh: &Mesh<'_, 'm, 3, Rounded>,
        ids: &[Id<'m>; WIDTH],
    ) -> [Vector8<S>; 3] {
        let [a, b, c, d, e, f, g, h] = *ids;
        let of = |id| mesh.points(id);
        let all = [of(a), of(b), of(c), of(d), of(e), of(f), of(g), of(h)];
        let first = Vector8::gather(simd, &all, 0);
        [
            first,
            Vector8::gather(simd, &all, 1).less(first),
            Vector8::gather(simd, &all, 2).less(first),
        ]
    }
    kernel!(
        simd,
        retain(
            firsts,
            seconds,
            #[inline(always)]
            |firsts, seconds| {
                let ([a, au, av], [b, bu, bv]) =
                    (frames(simd, &meshes.0, firsts), frames(simd, &meshes.1, seconds));
                let (between, zero) = (b.less(a), f32x8::splat(simd, 0.0));
                let clear = clearance(au.cross(av), [between, bu, bv])
                    .max(clearance(bu.cross(bv), [a.less(b), au, av]));
                let sides =
                    au.dot_add(au, av.dot_add(av, zero)) + bu.dot_add(bu, bv.dot_add(bv, zero));
                let squares = between.dot_add(between, sides);
                // With L² the sum of squares, a height is off by under 2⁻²⁴ L² (14 |a| + 43 L).
                let magnitude = a.0[0].abs().max(a.0[1].abs()).max(a.0[2].abs());
                let error =
                    squares.sqrt().mul_add(2.0, magnitude) * (squares * (16.0 * f32::EPSILON));
                // Beyond these limits, a height could underflow or overflow.
                (clear.simd_gt(error + 1e-30) & squares.simd_lt(1e24)).to_bitmask()
            }
        )
    )
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use pliant_core::internal::baseline;

    use super::*;
    use crate::worst::{assert_worst, true_volume};

    #[test]
    fn the_worst_height_in_f32_is_within_its_bound() {
        assert_worst([1.0, 0.02], 40_000, |points: [DVec3; 6]| {
            let wide =
                |p: DVec3| Vector8(p.as_vec3().to_array().map(|x| f32x8::splat(baseline(), x)));
            let ([a, p, q, b, r, s], [origin, left, right, rest @ ..]) = (points.map(wide), points);
            let found = clearance(p.less(a).cross(q.less(a)), [b.less(a), r.less(b), s.less(b)])[0];
            let [x, y, z] = rest.map(|corner| true_volume([origin, left, right, corner]));
            let truth = x.min(y).min(z).max(-x.max(y).max(z));
            let sides = [(1, 0), (2, 0), (3, 0), (4, 3), (5, 3)];
            let squares: f64 =
                sides.map(|(i, j)| points[i].distance_squared(points[j])).iter().sum();
            let stated = squares * (14.0 * origin.abs().max_element() + 43.0 * libm::sqrt(squares));
            (f64::from(found) - truth).abs() / (stated * f64::from(f32::EPSILON) / 2.0)
        });
    }
}
