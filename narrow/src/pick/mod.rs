//! The best of an indexed set of primitives for one point or ray.
//!
//! An answer depends on the primitives alone, not on their index: of equally good ones, it is the
//! one with the lowest id.

mod best;
mod fetch;
mod nearest;

use core::fmt;

pub use best::Pick;
use best::improves;
use fetch::corners;
use glam::DVec3;
pub use nearest::Choice;
use pliant_core::{Error, Indexed, Locator, Primitives, Visit};

use crate::kind::PairKind;
use crate::pierce::ray_piercing;
use crate::read::read;
use crate::single::point_in_tet;

/// Primitives without motion or thickness, their index, and the locator that reads it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    locator: &'a dyn Locator,
    set: Indexed<'a>,
}

impl<'a> Target<'a> {
    /// `set`, whose index must be of the kind that `locator` reads.
    #[inline]
    pub fn new(locator: &'a dyn Locator, set: Indexed<'a>) -> Self {
        Self { locator, set }
    }

    /// The primitives.
    #[inline]
    pub fn primitives(&self) -> &Primitives<'a> {
        &self.set.primitives
    }

    /// [`Locator::along`], for a test of the caller's own.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    #[inline]
    pub fn along(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locator.along(&self.set, origin, direction, reach, visit)
    }

    /// Whether any primitive's box is within `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[doc(hidden)]
    pub fn may_be_within(&self, point: [f64; 3], reach: f64) -> Result<bool, Error> {
        let mut any = false;
        self.locator.near_by_leaves(&self.set, point, reach, &mut |_| {
            any = true;
            0.0
        })?;
        Ok(any)
    }

    /// The first triangle that a ray [passes through](ray_piercing) within `reach`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn ray(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
    ) -> Result<Option<Pick>, Error> {
        let ray = read([origin, direction]).filter(|[_, direction]| *direction != DVec3::ZERO);
        let (Some([origin, direction]), 3) = (ray, self.set.primitives.elements().arity()) else {
            return Ok(None);
        };
        let mut best = None;
        self.along(origin.into(), direction.into(), reach, &mut |element| {
            if let Some(hit) =
                ray_piercing(origin.into(), direction.into(), corners(self.primitives(), element))
                && improves(&best, reach, hit.along, element)
            {
                // This stands in for the normal of a sliver whose area is rounded away.
                let normal = if hit.outward { direction } else { -direction }.into();
                best = Some(Pick { element, weights: hit.weights, distance: hit.along, normal });
            }
            best.map_or(reach, |best| best.distance)
        })?;
        Ok(best.map(|pick| {
            let [a, b, c] = corners(self.primitives(), pick.element).map(DVec3::from);
            let normal = unit((b - a).cross(c - a)).or_else(|| unit(pick.normal.into()));
            Pick { normal: normal.unwrap_or(DVec3::Z).into(), ..pick }
        }))
    }

    /// The nearest point of the triangles, segments or vertices that is within `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`], [`Error::WrongArity`] for tets.
    pub fn nearest(&self, point: [f64; 3], reach: f64) -> Result<Option<Pick>, Error> {
        self.nearest_where(point, reach, Choice::default())
    }

    /// As [`nearest`](Self::nearest), of the primitives that `choice` takes.
    ///
    /// # Errors
    /// As for `nearest`.
    #[doc(hidden)]
    pub fn nearest_where(
        &self,
        point: [f64; 3],
        reach: f64,
        choice: Choice<'_>,
    ) -> Result<Option<Pick>, Error> {
        let kind = match self.set.primitives.elements().arity() {
            1 => PairKind::VertexVertex,
            2 => PairKind::VertexEdge,
            3 => PairKind::VertexFace,
            found => return Err(Error::WrongArity { found }),
        };
        let Some([point]) = read([point]) else { return Ok(None) };
        nearest::nearest(self.locator, &self.set, kind, point, reach, choice)
    }

    /// The lowest tet that [holds](point_in_tet) `point`, and the point's weights there.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn tet(&self, point: [f64; 3]) -> Result<Option<(u32, [f64; 4])>, Error> {
        let (Some([point]), 4) = (read([point]), self.set.primitives.elements().arity()) else {
            return Ok(None);
        };
        let mut best = None;
        self.locator.near(&self.set, point.into(), 0.0, &mut |tet| {
            if best.is_none_or(|(lowest, _)| tet < lowest)
                && let Some(weights) = point_in_tet(point.into(), corners(self.primitives(), tet))
            {
                best = Some((tet, weights));
            }
            0.0
        })?;
        Ok(best)
    }
}

impl fmt::Debug for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Target").field("primitives", self.primitives()).finish_non_exhaustive()
    }
}

/// The direction of a vector of any length but zero.
#[doc(hidden)]
#[inline]
pub fn unit(vector: DVec3) -> Option<DVec3> {
    let greatest = vector.abs().max_element();
    (greatest > 0.0).then(|| {
        let scaled = vector / greatest;
        // Adding zero turns -0 into 0.
        scaled / scaled.length() + 0.0
    })
}
