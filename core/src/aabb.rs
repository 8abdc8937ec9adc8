//! Axis-aligned boxes.

use core::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// A closed axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Aabb {
    /// The least coordinate on each axis.
    pub min: [f64; 3],
    /// The greatest coordinate on each axis.
    pub max: [f64; 3],
}

impl Aabb {
    /// The box that overlaps nothing, and that [`union`](Self::union) ignores.
    pub const EMPTY: Self = Self { min: [f64::INFINITY; 3], max: [f64::NEG_INFINITY; 3] };

    /// The box that holds `point` alone.
    #[inline]
    pub fn point(point: [f64; 3]) -> Self {
        Self { min: point, max: point }
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        // Plain comparisons become one instruction each; `f64::min` also has to handle NaN.
        Self {
            min: from_fn(|k| if other.min[k] < self.min[k] { other.min[k] } else { self.min[k] }),
            max: from_fn(|k| if other.max[k] > self.max[k] { other.max[k] } else { self.max[k] }),
        }
    }

    /// The box grown by `radius` on every side, with one rounding per bound.
    ///
    /// Rounding never reverses an order, so boxes that would overlap in real arithmetic still do.
    #[inline]
    pub fn grown(self, radius: f64) -> Self {
        Self { min: self.min.map(|x| x - radius), max: self.max.map(|x| x + radius) }
    }

    /// Whether the boxes share a point. Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, k| {
            all & (self.min[k] <= other.max[k]) & (other.min[k] <= self.max[k])
        })
    }
}
