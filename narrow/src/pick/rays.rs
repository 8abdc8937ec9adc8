//! The first triangle along each of some rays.

use glam::DVec3;
use pliant_core::Error;

use super::fetch::corners;
use super::lines::{Line, Piercings};
use super::{Pick, Target, unit};
use crate::Piercing;

/// A triangle, and where a line passes through it.
pub type FirstHit = Option<(u32, Piercing)>;

impl Piercings for &mut [FirstHit] {
    #[inline(always)]
    fn take(&mut self, line: usize, triangle: u32, hit: Piercing) -> f64 {
        let best = self[line].get_or_insert((triangle, hit));
        if (hit.along, triangle) < (best.1.along, best.0) {
            *best = (triangle, hit);
        }
        best.1.along
    }
}

impl Target<'_> {
    /// The first triangle that a ray [passes through](crate::ray_piercing) within `reach`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
    ) -> Result<Option<Pick>, Error> {
        let (line, mut found) = (Line::ray(origin, direction, reach), [None]);
        self.first_hits(&[line], &mut found)?;
        Ok(found[0].map(|hit| self.describe(&line, hit)))
    }

    /// Fills `out`, which is as long as `lines`, with the first triangle of each.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn first_hits(&self, lines: &[Line], mut out: &mut [FirstHit]) -> Result<(), Error> {
        out.fill(None);
        self.piercings(lines, &mut out)
    }

    /// The answer to a ray, from its first hit.
    #[doc(hidden)]
    #[inline]
    pub fn describe(&self, line: &Line, (element, hit): (u32, Piercing)) -> Pick {
        let [a, b, c] = corners(self.primitives(), element);
        let [a, b, c] = [DVec3::from(a), b.into(), c.into()];
        // The direction stands in for the normal of a sliver whose area is rounded away.
        let stand_in = || unit(if hit.outward { line.direction() } else { -line.direction() });
        let normal = unit((b - a).cross(c - a)).or_else(stand_in).unwrap_or(DVec3::Z).into();
        Pick { element, weights: hit.weights, distance: hit.along, normal }
    }
}
