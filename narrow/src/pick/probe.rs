//! A point in `f32`, and how far a search from it has to reach.

use fearless_simd::{f32x8, prelude::*, u32x8};
use pliant_core::internal::Node;

use super::stream::IN_RANGE;
use crate::batch::wide::Vector8;

/// A point, and per lane the nearest centre of a triangle that has been seen.
#[derive(Clone, Copy)]
pub(super) struct Probe<S: Simd> {
    pub point: Vector8<S>,
    /// Covers the rounding of the point, and of what is near it.
    pad: f32,
    reach: f32,
    pub squares: f32x8<S>,
    pub leaves: u32x8<S>,
}

impl<S: Simd> Probe<S> {
    /// `None` beyond the range of `f32`.
    #[inline(always)]
    pub(super) fn new(simd: S, point: [f64; 3], reach: f64) -> Option<Self> {
        let point = [point[0] as f32, point[1] as f32, point[2] as f32];
        let size = point[0].abs().max(point[1].abs()).max(point[2].abs());
        let probe = Self {
            point: Vector8::splat(simd, point),
            pad: size * (2.0 * f32::EPSILON) + 1e-18,
            reach: 0.0,
            squares: f32x8::splat(simd, f32::INFINITY),
            leaves: u32x8::splat(simd, u32::MAX),
        };
        (f64::from(size) < IN_RANGE.end).then_some(probe.within(reach))
    }

    /// The same with another reach.
    #[inline(always)]
    pub(super) fn within(self, reach: f64) -> Self {
        Self { reach: (reach * 1.000_001 + 1e-30).min(1e18) as f32, ..self }
    }

    /// Probably no less than the distance. The search finds all that is within it.
    #[inline(always)]
    pub(super) fn bound(&self) -> f32 {
        let guess =
            libm::sqrtf(self.squares.reduce_min()) * (1.0 + 8.0 * f32::EPSILON) + 2.0 * self.pad;
        if guess < self.reach { guess } else { self.reach }
    }

    /// The greatest squared distance, as it is rounded, of anything within the bound.
    #[inline(always)]
    pub(super) fn limit(&self) -> f32 {
        let padded = self.bound() * (1.0 + 8.0 * f32::EPSILON) + self.pad;
        padded * padded
    }

    /// The squared distances of eight boxes, and of their centres times four.
    #[inline(always)]
    pub(super) fn squares(&self, node: &Node) -> [f32x8<S>; 2] {
        let (simd, mut gaps, mut ways) = (self.squares.simd, self.point, self.point);
        for k in 0..3 {
            let above = f32x8::load_array_ref(simd, &node[k]) + self.point.0[k];
            let below = f32x8::load_array_ref(simd, &node[k + 3]) - self.point.0[k];
            (gaps.0[k], ways.0[k]) = (above.min(below).min(0.0), above - below);
        }
        [gaps.dot(gaps), ways.dot(ways)]
    }

    /// Per box: bits that are ordered as it promises a near triangle, with the lowest eleven free.
    #[inline(always)]
    pub(super) fn promise(&self, node: &Node) -> u32x8<S> {
        let [gap, way] = self.squares(node);
        way.mul_add(0.125, gap).to_bits() & !0x7ff
    }
}
