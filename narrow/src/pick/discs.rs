//! Bounding the distances of a leaf's eight triangles by a flat cylinder around each, in `f32`.
//!
//! From afar, that is far tighter than a box. `docs/exactness.md` derives the allowances.

use fearless_simd::{f32x8, prelude::*};
use pliant_core::internal::Tree;

use crate::batch::wide::{Vector8, WIDTH};

/// The leaves whose discs are kept.
const KEPT: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Discs<S: Simd> {
    centre: Vector8<S>,
    /// A unit vector, or zero.
    axis: Vector8<S>,
    half_height: f32x8<S>,
    radius: f32x8<S>,
}

impl<S: Simd> Discs<S> {
    /// Unused lanes get discs that are no numbers.
    #[inline(always)]
    pub(super) fn of_leaf(simd: S, tree: &Tree<'_>, points: &[[f64; 3]], leaf: u32) -> Self {
        let mut corners = [Vector8::splat(simd, [0.0; 3]); 3];
        for (out, vertices) in
            corners.iter_mut().zip(&tree.corners.as_chunks::<3>().0[leaf as usize])
        {
            let mut own = [&[f64::NAN; 3]; WIDTH];
            for (own, &vertex) in own.iter_mut().zip(vertices) {
                *own = points.get(vertex as u32 as usize).unwrap_or(own);
            }
            *out = Vector8::round(simd, own);
        }
        Self::around(corners)
    }

    #[inline(always)]
    fn around([a, b, c]: [Vector8<S>; 3]) -> Self {
        let simd = a.0[0].simd;
        let centre = a.plus(b).plus(c).times(f32x8::splat(simd, 1.0 / 3.0));
        let (a, b, c) = (a.less(centre), b.less(centre), c.less(centre));
        let radius = a.dot(a).max(b.dot(b)).max(c.dot(c)).sqrt();
        let (one, zero) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        let normal = a.times(one / radius).cross(b.times(one / radius));
        let (squared, mut axis) = (normal.dot(normal), normal);
        for part in &mut axis.0 {
            *part = squared.simd_gt(1e-20).select(*part * (one / squared.sqrt()), zero);
        }
        let height = axis.dot(a).abs().max(axis.dot(b).abs()).max(axis.dot(c).abs());
        let allowance =
            centre.size().mul_add(f32::EPSILON, radius.mul_add(16.0 * f32::EPSILON, 1e-18));
        Self { centre, axis, half_height: height + allowance, radius: radius + allowance }
    }

    /// The least that the squared distances of `point` can be, which may be no number, and those of the centres.
    #[inline(always)]
    pub(super) fn squares(&self, point: Vector8<S>) -> [f32x8<S>; 2] {
        let way = point.less(self.centre);
        let (squared, height) = (way.dot(way), way.dot(self.axis).abs());
        let aside = ((-height).mul_add(height, squared).max(0.0).sqrt() - self.radius).max(0.0);
        let above = (height - self.half_height).max(0.0);
        [aside.mul_add(aside, above.mul_add(above, squared * (-32.0 * f32::EPSILON))), squared]
    }
}

/// The discs of the leaves that were asked for lately.
pub(super) struct DiscCache<S: Simd> {
    leaves: [u32; KEPT],
    discs: [Discs<S>; KEPT],
}

impl<S: Simd> DiscCache<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let (vector, zero) = (Vector8::splat(simd, [0.0; 3]), f32x8::splat(simd, 0.0));
        Self {
            leaves: [u32::MAX; _],
            discs: [Discs { centre: vector, axis: vector, half_height: zero, radius: zero }; _],
        }
    }

    #[inline(always)]
    pub(super) fn get(
        &mut self,
        simd: S,
        tree: &Tree<'_>,
        points: &[[f64; 3]],
        leaf: u32,
    ) -> &Discs<S> {
        let slot = leaf as usize % KEPT;
        if core::mem::replace(&mut self.leaves[slot], leaf) != leaf {
            self.discs[slot] = Discs::of_leaf(simd, tree, points, leaf);
        }
        &self.discs[slot]
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use pliant_core::internal::baseline;

    use super::*;
    use crate::worst::{assert_worst, true_distance};

    #[test]
    fn the_worst_disc_is_no_further_than_its_triangle() {
        // Close to 1, a disc is as tight as it can be. The point's own rounding is the probe's to cover.
        assert_worst([1.0, 0.999], 4000, |mut points: [DVec3; 4]| {
            points[0] = points[0].as_vec3().into();
            let [point, corners @ ..] =
                points.map(|p| Vector8::splat(baseline(), p.as_vec3().into()));
            let least = f64::from(Discs::around(corners).squares(point)[0][0]);
            if least > 0.0 { libm::sqrt(least) / true_distance(true, points) } else { 0.0 }
        });
    }
}
