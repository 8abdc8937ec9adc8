//! Proving that the triangles around a vertex meet only in their common corner and edges.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Real, Vector, bound};

/// The fans of four vertices, which have equally many triangles.
#[derive(Debug, Clone, Copy)]
pub struct Fans<'a> {
    /// The vertices.
    pub centres: &'a [u32; LANES],
    /// Their neighbours in order, such that each two in a row make a triangle with the centre.
    pub rim: &'a [[u32; LANES]],
    /// Whether the rim ends with its first vertex again.
    pub is_closed: bool,
}

impl Fans<'_> {
    /// A bit for each fan that is *simple*: seen along some direction, its triangles all turn one way,
    /// and go around once at most.
    #[inline(always)]
    pub fn are_simple<S: Simd>(&self, simd: S, points: &[[f64; 3]]) -> u64 {
        let Some((start, rest)) = self.rim.split_first() else { return 0 };
        let centre = gather(simd, points, self.centres);
        let first = gather(simd, points, start) - centre;
        let (mut view, mut size, mut before) = (Vector::splat(simd, [0.0; 3]), first.size(), first);
        for next in rest {
            let spoke = gather(simd, points, next) - centre;
            (view, size, before) = (view + before.cross(spoke), size.max(spoke.size()), spoke);
        }
        let (error, beside) = (bound(size * size * view.size()), view.cross(first));
        // Once a spoke may be half a turn on from the first, all later ones have to be on its far side.
        let (mut least, mut is_past) = (Real::splat(simd, f64::MAX), error.simd_lt(0.0));
        before = first;
        for (at, next) in rest.iter().enumerate() {
            let spoke = gather(simd, points, next) - centre;
            least = least.min(before.cross(spoke).dot(view));
            if !self.is_closed || at + 1 < rest.len() {
                let height = beside.dot(spoke);
                least = is_past.select(least.min(-height), least);
                is_past |= height.simd_le(error);
            }
            before = spoke;
        }
        least.simd_gt(error).to_bitmask()
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, points: &[[f64; 3]], &[a, b, c, d]: &[u32; LANES]) -> Vector<S> {
    let at = |vertex: u32| &points[vertex as usize];
    Vector::gather(simd, [at(a), at(b), at(c), at(d)])
}
