//! The filter for points against tets.

use fearless_simd::prelude::*;

use super::Bodies;
use super::lanes::{Signs, Vector, bound};
use super::sieve::{self, Mesh, Verdict};

#[inline(always)]
pub(super) fn keep<S: Simd>(
    simd: S,
    points: Mesh<'_, 1>,
    tets: Mesh<'_, 4>,
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> usize {
    sieve::keep(
        simd,
        (points, tets),
        firsts,
        seconds,
        #[inline(always)]
        |sieve| sieve.filter(volumes),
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
    let (a_size, b_size, c_size, d_size) = (a.size(), b.size(), c.size(), d.size());
    let (ab_size, cd_size) = (a_size * b_size, c_size * d_size);
    let s0 = Signs::of(b.dot(cd), bound(b_size * cd_size));
    let s1 = Signs::of(a.dot(cd), bound(a_size * cd_size)).flipped();
    let s2 = Signs::of(d.dot(ab), bound(d_size * ab_size));
    let s3 = Signs::of(c.dot(ab), bound(c_size * ab_size)).flipped();
    Verdict { hit: s0.and(s1).and(s2.and(s3)).either(), miss: s0.or(s1).or(s2.or(s3)).both() }
}
