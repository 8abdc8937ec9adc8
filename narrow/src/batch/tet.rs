//! The filter for points against tets.

use fearless_simd::prelude::*;
use pliant_core::{Error, Primitives};

use super::bodies::Bodies;
use super::cascade::{self, Verdict};
use super::lanes::{Vector, signs_by_squares};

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
        |cascade| cascade.filter(volumes),
        // A certain hit lies strictly inside, so only this test can meet a point on a corner.
        |[point], tet| {
            (bodies == Bodies::Two || !tet.contains(&point)) && crate::tet::holds(point, tet)
        },
    )
}

/// The signs of the four volumes that the point cuts the tet into.
#[inline(always)]
fn volumes<S: Simd>([p]: [Vector<S>; 1], tet: [Vector<S>; 4]) -> Verdict<S> {
    let (a, b, c, d) = (tet[0] - p, tet[1] - p, tet[2] - p, tet[3] - p);
    let (ab, cd) = (a.cross(b), c.cross(d));
    let (v0, v1, v2, v3) = (b.dot(cd), a.dot(cd), d.dot(ab), c.dot(ab));
    let (aa, bb, cc, dd) = (a.dot(a), b.dot(b), c.dot(c), d.dot(d));
    let squares = (aa * bb).mul_add(cc + dd, cc * dd * (aa + bb));
    // The volumes are v0, -v1, v2 and -v3. This is positive if they all have one sign.
    let margin = v0.min(v2).min(-v1.max(v3)).max(v1.min(v3).min(-v0.max(v2)));
    let verdict = Verdict::of(signs_by_squares(margin, squares));
    // Every pair of a mesh that has collapsed to a point would otherwise need the exact test.
    Verdict { miss: verdict.miss | (aa + bb + cc + dd).simd_eq(0.0), ..verdict }
}
