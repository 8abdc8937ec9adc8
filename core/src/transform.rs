//! Affine maps, and the one formula by which they are applied.

use fearless_simd::{f64x4, prelude::*};

use crate::coordinates::{MAX_COORDINATE, MIN_COORDINATE, flush};
use crate::{Aabb, Error, SimdLevel};

/// A rigid motion, or any other affine map.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transform([[f64; 4]; 3]);

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// Takes the upper three rows of a 4 × 4 matrix. The first three columns rotate, scale or shear, and
    /// the fourth is the translation.
    ///
    /// # Errors
    /// [`Error::BadTransform`] for an entry that is NaN or beyond 1e30.
    pub fn from_rows(rows: [[f64; 4]; 3]) -> Result<Self, Error> {
        // Bits are ordered like magnitudes, and comparing them raises no floating-point exception.
        let good = |x: &f64| x.abs().to_bits() <= MAX_COORDINATE.to_bits();
        if rows.as_flattened().iter().all(good) { Ok(Self(rows)) } else { Err(Error::BadTransform) }
    }

    /// The upper three rows of its matrix, as [`from_rows`](Self::from_rows) takes them.
    #[inline]
    pub fn rows(&self) -> [[f64; 4]; 3] {
        self.0
    }

    /// Where it puts a point. The row `[a, b, c, d]` gives `((a * x + b * y) + c * z) + d`, with each
    /// operation rounded to `f64` and none fused. Magnitudes under 1e-90 read as zero, before and after.
    #[inline]
    pub fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        self.apply_flushed(point.map(flush))
    }

    /// [`apply`](Self::apply), to one of [`Positions`](crate::Positions).
    #[doc(hidden)]
    #[inline(always)]
    pub fn apply_flushed(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let row = |[a, b, c, d]: [f64; 4]| flush(a * x + b * y + c * z + d);
        [row(self.0[0]), row(self.0[1]), row(self.0[2])]
    }

    /// [`apply_flushed`](Self::apply_flushed), to those of `points` that `chosen` names. It writes them to
    /// `out`, and to `rounded` as [`Primitives::with_rounded`](crate::Primitives::with_rounded) takes them.
    #[doc(hidden)]
    pub fn gather(
        &self,
        level: SimdLevel,
        points: &[[f64; 3]],
        chosen: &[u32],
        out: &mut [[f64; 3]],
        rounded: &mut [[f32; 4]],
    ) {
        let [p, q, r] = self.0;
        crate::dispatch!(level, simd => {
            let (zero, mut columns) = (f64x4::splat(simd, 0.0), [f64x4::splat(simd, 0.0); 4]);
            for (k, column) in columns.iter_mut().enumerate() {
                *column = f64x4::load_array(simd, [p[k], q[k], r[k], 0.0]);
            }
            for ((out, rounded), &vertex) in out.iter_mut().zip(rounded).zip(chosen) {
                let [x, y, z] = points[vertex as usize];
                let sum = columns[0] * x + columns[1] * y + columns[2] * z + columns[3];
                let [x, y, z, w] = sum.abs().simd_lt(MIN_COORDINATE).select(zero, sum).to_array();
                (*out, *rounded) = ([x, y, z], [x as f32, y as f32, z as f32, w as f32]);
            }
        });
    }

    /// A box that holds what [`apply`](Self::apply) makes of any point in `bounds`. Each step of the
    /// formula is monotonic, rounding included, so its extremes are at corners.
    #[doc(hidden)]
    pub fn bounds(&self, bounds: Aabb) -> Aabb {
        if !bounds.overlaps(&bounds) {
            return Aabb::EMPTY;
        }
        let extremes = |along: [f64; 3], against: [f64; 3]| {
            self.0.map(|row| {
                let term = |k: usize| row[k] * if row[k] < 0.0 { against[k] } else { along[k] };
                flush(term(0) + term(1) + term(2) + row[3])
            })
        };
        Aabb { min: extremes(bounds.min, bounds.max), max: extremes(bounds.max, bounds.min) }
    }
}
