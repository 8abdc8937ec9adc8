//! The volume of interest, and the rays through it.

use core::array::from_fn;

use pliant_core::{Aabb, Error, MAX_COORDINATE};

/// The levels of depth across a view.
pub const LEVELS: u32 = 1 << 29;

/// The most rays along each side of a view.
const MAX_RESOLUTION: u32 = 4096;

/// A box, the *volume of interest*, with a square grid of rays through it along one axis.
///
/// The box's face is cut into `resolution` × `resolution` pixels, with a ray through each one's centre.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    bounds: Aabb,
    resolution: u32,
    axis: usize,
}

impl View {
    /// Looks through `bounds` along their shortest side, where there tend to be the fewest layers.
    /// [`Region::bounds`](crate::Region::bounds) gives the box for a query.
    ///
    /// # Errors
    /// [`Error::BadResolution`] unless `resolution` is from 1 to 4,096;
    /// [`Error::BadBounds`] for a bound that is NaN, or beyond 1e30 in a box that is not empty.
    pub fn new(bounds: Aabb, resolution: u32) -> Result<Self, Error> {
        if !(1..=MAX_RESOLUTION).contains(&resolution) {
            return Err(Error::BadResolution { max: MAX_RESOLUTION });
        }
        let width = |k: usize| bounds.max[k] - bounds.min[k];
        let axis =
            [1, 0].into_iter().fold(2, |best, k| if width(k) < width(best) { k } else { best });
        let view = Self { bounds, resolution, axis };
        let good = |x: &f64| x.abs() <= MAX_COORDINATE || (view.is_empty() && !x.is_nan());
        let all_good = bounds.min.iter().chain(&bounds.max).all(good);
        all_good.then_some(view).ok_or(Error::BadBounds)
    }

    /// The same box along x, y and z: a layered depth cube. The mean of their volumes depends less on
    /// how the surfaces lie, and their spans miss no thin part.
    pub fn cube(self) -> [Self; 3] {
        from_fn(|axis| Self { axis, ..self })
    }

    /// The volume of interest.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The number of rays along each side.
    pub fn resolution(&self) -> u32 {
        self.resolution
    }

    /// The axes of a row of pixels, of a column, and of the rays. They are right-handed.
    pub fn axes(&self) -> [usize; 3] {
        from_fn(|k| (self.axis + 1 + k) % 3)
    }

    /// Whether the box has no volume.
    pub fn is_empty(&self) -> bool {
        // No two coordinates that differ are closer than this.
        (0..3).any(|k| self.bounds.max[k] - self.bounds.min[k] < 1e-106)
    }

    pub(crate) fn pixels(&self) -> usize {
        if self.is_empty() { 0 } else { (self.resolution as usize).pow(2) }
    }

    /// Along each of the [`axes`](Self::axes): the width of a pixel, or of a level of depth.
    pub(crate) fn steps(&self) -> [f64; 3] {
        let counts = [self.resolution, self.resolution, LEVELS].map(f64::from);
        let widths = self.axes().map(|k| self.bounds.max[k] - self.bounds.min[k]);
        from_fn(|k| widths[k] / counts[k])
    }

    /// Takes a point to the grid: the rays pass through whole x and y, and z counts levels of depth.
    #[inline]
    pub(crate) fn projection(&self) -> impl Fn(&[f64; 3]) -> [f64; 3] + Copy + use<> {
        let (axes, scales) = (self.axes(), self.steps().map(f64::recip));
        let origin = axes.map(|k| self.bounds.min[k]);
        move |point| {
            let along = |k: usize| (point[axes[k] % 3] - origin[k]) * scales[k];
            [along(0) - 0.5, along(1) - 0.5, along(2)]
        }
    }

    /// The pixel and the level of depth of `point`, if it is in view.
    #[doc(hidden)]
    pub fn locate(&self, point: [f64; 3]) -> Option<[u32; 2]> {
        (!self.is_empty() && self.bounds.overlaps(&Aabb::point(point))).then(|| {
            let [x, y, z] = self.projection()(&point);
            let nearest = |x: f64| ((x + 0.5) as u32).min(self.resolution - 1);
            [nearest(y) * self.resolution + nearest(x), z as u32]
        })
    }

    /// The point of the ray of `pixel` at a `level` of depth.
    pub(crate) fn point(&self, pixel: usize, level: u32) -> [f64; 3] {
        let width = self.resolution as usize;
        let place = [(pixel % width) as f64 + 0.5, (pixel / width) as f64 + 0.5, f64::from(level)];
        let mut point = self.bounds.min;
        for ((axis, step), place) in self.axes().into_iter().zip(self.steps()).zip(place) {
            point[axis] += step * place;
        }
        point
    }

    /// The volume of spans that are so many levels long in all.
    pub(crate) fn volume(&self, levels: u64) -> f64 {
        if levels == 0 {
            0.0
        } else {
            self.steps().iter().fold(levels as f64, |all, step| all * step)
        }
    }
}
