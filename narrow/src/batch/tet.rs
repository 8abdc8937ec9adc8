//! The filters for points against tets.

use fearless_simd::prelude::*;
use pliant_core::internal::IS_COMPACT;
use pliant_core::{Error, Primitives};

use super::bodies::Bodies;
use super::cascade::{self, Verdict};
use super::lanes::{Real, Vector, bound, signs_by_squares};

#[inline(always)]
pub(super) fn keep<S: Simd>(
    simd: S,
    sets: [&Primitives<'_>; 2],
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    cascade::keep(
        simd,
        sets,
        firsts,
        seconds,
        #[inline(always)]
        |cascade| {
            cascade.filter(volumes);
            if !IS_COMPACT {
                cascade.filter(
                    #[inline(always)]
                    |point, tet| flat_or_on_corner(point, tet, bodies),
                );
            }
        },
        |[point], tet| {
            (bodies == Bodies::Two || !tet.contains(&point)) && crate::tet::holds(point, tet)
        },
    )
}

/// The signs of the four volumes that the point cuts the tet into.
#[inline(always)]
pub(crate) fn volumes<S: Simd>([p]: [Vector<S>; 1], tet: [Vector<S>; 4]) -> Verdict<S> {
    let (a, b, c, d) = (tet[0] - p, tet[1] - p, tet[2] - p, tet[3] - p);
    let (ab, cd) = (a.cross(b), c.cross(d));
    let (v0, v1, v2, v3) = (b.dot(cd), a.dot(cd), d.dot(ab), c.dot(ab));
    let (aa, bb, cc, dd) = (a.dot(a), b.dot(b), c.dot(c), d.dot(d));
    let squares = (aa * bb).mul_add(cc + dd, cc * dd * (aa + bb));
    // The volumes are v0, -v1, v2 and -v3. This is positive if they all have one sign.
    let margin = v0.min(v2).min(-v1.max(v3)).max(v1.min(v3).min(-v0.max(v2)));
    Verdict::of(signs_by_squares(margin, squares))
}

/// Tets whose corners have a coordinate in common, and points at a corner.
#[inline(always)]
fn flat_or_on_corner<S: Simd>(
    [p]: [Vector<S>; 1],
    [a, b, c, d]: [Vector<S>; 4],
    bodies: Bodies,
) -> Verdict<S> {
    let (u, v, w) = (b - a, c - a, d - a);
    let is_zero = |u: Real<S>, v: Real<S>, w: Real<S>| (u.abs() + v.abs() + w.abs()).simd_eq(0.0);
    let flat = is_zero(u.x, v.x, w.x) | is_zero(u.y, v.y, w.y) | is_zero(u.z, v.z, w.z);
    let on_corner = p.equals(a) | p.equals(b) | p.equals(c) | p.equals(d);
    if bodies != Bodies::Two {
        return Verdict::misses(flat | on_corner);
    }
    let has_volume = u.dot(v.cross(w)).abs().simd_gt(bound(u.size() * v.size() * w.size()));
    Verdict { hit: on_corner & has_volume, miss: flat }
}
