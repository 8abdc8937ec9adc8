//! First filters on positions rounded to `f32`, which fetch half as much and test twice as many.
//!
//! They only ever clear a pair, and no answer depends on whether they run. Where they clear little,
//! as on a flat sheet or far from the origin, they leave the rest of the batch alone.

use core::cell::Cell;

use fearless_simd::{f32x8, prelude::*};
use pliant_core::kernel;

use super::mesh::{Id, Mesh, join};
use super::wide::{Rounded, Vector8, WIDTH};
use super::worklist::for_each_bit;

/// Pairs after which a filter is given up if it has not cleared a third of all that it saw.
const CHECK_EVERY: usize = 64;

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

/// The points of eight pairs.
#[inline(always)]
fn points<'a, 'b, S: Simd, const M: usize, const N: usize>(
    simd: S,
    meshes: (Mesh<'_, 'a, M, Rounded>, Mesh<'_, 'b, N, Rounded>),
    firsts: &[Id<'a>; WIDTH],
    seconds: &[Id<'b>; WIDTH],
) -> [Vector8<S>; 4] {
    join(corners(simd, &meshes.0, firsts), corners(simd, &meshes.1, seconds))
}

/// Each corner of eight primitives.
#[inline(always)]
fn corners<'m, S: Simd, const N: usize>(
    simd: S,
    mesh: &Mesh<'_, 'm, N, Rounded>,
    &[a, b, c, d, e, f, g, h]: &[Id<'m>; WIDTH],
) -> [Vector8<S>; N] {
    let of = |id| mesh.points(id);
    let all = [of(a), of(b), of(c), of(d), of(e), of(f), of(g), of(h)];
    let mut corners = [Vector8::gather(simd, &all, 0); N];
    for (k, corner) in corners.iter_mut().enumerate().skip(1) {
        *corner = Vector8::gather(simd, &all, k);
    }
    corners
}

/// Eight pairs at one end of the step, seen from their first points.
#[derive(Clone, Copy)]
struct Offsets<S: Simd> {
    points: [Vector8<S>; 3],
    /// A gap is off by under 2⁻²³ of 6 times the first point's size and 17 times the offsets'.
    error: f32x8<S>,
}

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    fn of([first, b, c, d]: [Vector8<S>; 4]) -> Self {
        let points @ [b, c, d] = [b.less(first), c.less(first), d.less(first)];
        let size = b.size().max(c.size()).max(d.size());
        // Beyond this, a sum could overflow. The constant covers coordinates that underflow.
        let error = size.mul_add(3.0, first.size()) * 1e6 * (8.0 * f32::EPSILON * 1e-6) + 1e-36;
        Self { points, error }
    }

    /// How far the first primitive of `M` corners lies above the second along one direction, and below.
    #[inline(always)]
    fn gaps<const M: usize>(&self, along: impl Fn([f32x8<S>; 3]) -> f32x8<S>) -> [f32x8<S>; 2] {
        let [b, c, d] = [along(self.points[0].0), along(self.points[1].0), along(self.points[2].0)];
        if M == 1 {
            [-self.error - b.max(c).max(d), b.min(c).min(d) - self.error]
        } else {
            [b.min(0.0) - self.error - c.max(d), c.min(d) - self.error - b.max(0.0)]
        }
    }
}

/// Drops pairs that an axis or a diagonal of a 26-DOP separates by more than `reach` at the start
/// and, if they are `MOVING`, at the `horizon`. Returns how many are left, and how many an axis cleared.
#[inline(always)]
pub(super) fn dops<'a, 'b, S: Simd, const M: usize, const N: usize, const MOVING: bool>(
    simd: S,
    meshes: (Mesh<'_, 'a, M, Rounded>, Mesh<'_, 'b, N, Rounded>),
    [reach, horizon]: [f64; 2],
    firsts: &mut [Id<'a>],
    seconds: &mut [Id<'b>],
) -> (usize, usize) {
    let (reach, rest) = ((reach * 1.001) as f32 + 1e-36, ((1.0 - horizon) * 0.999_99) as f32);
    let (late, by_axes) = ((meshes.0.at_end(), meshes.1.at_end()), Cell::new(0));
    let open = kernel!(
        simd,
        retain(
            firsts,
            seconds,
            #[inline(always)]
            |firsts, seconds| {
                let start = Offsets::of(points(simd, meshes, firsts, seconds));
                let end =
                    if MOVING { Offsets::of(points(simd, late, firsts, seconds)) } else { start };
                macro_rules! widest {
                    ($p:pat => $first:expr $(, $along:expr)*) => {
                        widest!(@ $p => $first)$(.max(widest!(@ $p => $along)))*
                    };
                    (@ $p:pat => $along:expr) => {{
                        #[allow(unused_variables, reason = "a direction leaves out some axes")]
                        let along = |$p: [f32x8<S>; 3]| $along;
                        let ([a, b], [c, d]) = (start.gaps::<M>(along), end.gaps::<M>(along));
                        let horizon = horizon as f32;
                        let late = [c.mul_add(horizon, a * rest), d.mul_add(horizon, b * rest)];
                        if MOVING { a.min(late[0]).max(b.min(late[1])) } else { a.max(b) }
                    }};
                }
                let by_one = widest!([x, y, z] => x, y, z).simd_gt(reach);
                let by_two = widest!([x, y, z] => x + y, x - y, y + z, y - z, x + z, x - z);
                let by_three = widest!([x, y, z] => x + y + z, x + y - z, x - y + z, x - y - z);
                // The filter in `f64` allows for the size at both ends, and this one must not be the sharper.
                let slack = (start.error + end.error) * (f32::EPSILON / 8.0);
                let (finite, by_two, by_three) =
                    (slack.simd_lt(f32::INFINITY), by_two - slack, by_three - slack);
                by_axes.set(by_axes.get() + (by_one & finite).to_bitmask().count_ones() as usize);
                ((by_one | by_two.simd_gt(reach * 1.415) | by_three.simd_gt(reach * 1.733))
                    & finite)
                    .to_bitmask()
            }
        )
    );
    (open, by_axes.get())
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
        let [a, b, c] = corners(simd, mesh, ids);
        [a, b.less(a), c.less(a)]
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
    fn the_worst_gap_along_a_diagonal_is_within_its_bound() {
        assert_worst([1.0, 0.1], 40_000, |points: [DVec3; 4]| {
            let wide =
                |p: DVec3| Vector8(p.as_vec3().to_array().map(|x| f32x8::splat(baseline(), x)));
            let offsets = Offsets::of(points.map(wide));
            let found = offsets.gaps::<2>(|[x, y, z]| x + y + z)[0][0];
            let [a, b, c, d] = points.map(DVec3::element_sum);
            1.0 + (f64::from(found) - (a.min(b) - c.max(d))) / f64::from(offsets.error[0])
        });
    }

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
