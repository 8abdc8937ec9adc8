//! The best of an indexed set of primitives for one point or ray.
//!
//! An answer depends on the primitives alone, not on their index: of equally good ones, it is the
//! one with the lowest id.

use core::fmt;

use glam::DVec3;
use pliant_core::{Error, Indexed, Locator, Primitives, Visit};

use crate::kind::PairKind;
use crate::pierce::ray_piercing;
use crate::polygon::DISTANCE_ERROR;
use crate::read::read;
use crate::segment::meets_triangle;
use crate::single::{closest, point_in_tet};

/// Primitives without motion or thickness, their index, and the locator that reads it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    locator: &'a dyn Locator,
    set: Indexed<'a>,
}

/// A point of a triangle, a segment or a vertex.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The primitive's id.
    pub element: u32,
    /// The point's weights for the primitive's corners, then zeros.
    pub weights: [f64; 3],
    /// How far it is; along a ray, in lengths of the direction.
    pub distance: f64,
    /// A unit vector from it towards the given point; for a ray, the triangle's normal as it is wound.
    pub normal: [f64; 3],
}

/// Whether a primitive at `distance` is within `reach`, and better than the `best` so far.
fn improves(best: &Option<Pick>, reach: f64, distance: f64, id: u32) -> bool {
    best.as_ref().map_or(distance <= reach, |best| (distance, id) < (best.distance, best.element))
}

/// Whether a plane across the way from `point` to a primitive shows it to be beyond `reach`, by more
/// than the error of [`closest`]. From afar, that is far tighter than its box.
#[inline(always)]
fn is_beyond([a, b, c]: [[f64; 3]; 3], point: DVec3, reach: f64) -> bool {
    let (a, b, c) = (DVec3::from(a) - point, DVec3::from(b) - point, DVec3::from(c) - point);
    let (way, width) = (a + b + c, (a.abs() + b.abs() + c.abs()).element_sum());
    let (least, reach) =
        (way.dot(a).min(way.dot(b)).min(way.dot(c)), reach + 8.0 * DISTANCE_ERROR * width);
    // Below that, the square would lose precision.
    (least > 1e-150) & (least * least > reach * reach * way.length_squared())
}

/// The point of one primitive that is nearest to `point`. Its distance is zero if they touch.
fn nearest_on(kind: PairKind, element: u32, corners: [[f64; 3]; 3], point: DVec3) -> Option<Pick> {
    let found = closest(kind, [point.into(), corners[0], corners[1], corners[2]]).ok()?;
    let [a, b, c] = corners.map(DVec3::from);
    let (below, above) = (a.min(b).min(c) - point, point - a.max(b).max(c));
    let in_doubt = found.distance <= -4.0 * DISTANCE_ERROR * below.min(above).min_element();
    let distance = if in_doubt && meets_triangle([point; 2], [a, b, c]) {
        0.0
    } else {
        // Were a primitive rounded to nearer than its box, whether it wins would depend on the
        // order of the search.
        found.distance.max(below.max(above).max(DVec3::ZERO).length())
    };
    let [_, weights @ ..] = found.weights;
    Some(Pick { element, weights, distance, normal: found.normal })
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
            if let Some(hit) = ray_piercing(origin.into(), direction.into(), self.corners(element))
                && improves(&best, reach, hit.along, element)
            {
                // This stands in for the normal of a sliver whose area is rounded away.
                let normal = if hit.outward { direction } else { -direction }.into();
                best = Some(Pick { element, weights: hit.weights, distance: hit.along, normal });
            }
            best.map_or(reach, |best| best.distance)
        })?;
        Ok(best.map(|pick| {
            let [a, b, c] = self.corners(pick.element).map(DVec3::from);
            let normal = unit((b - a).cross(c - a)).or_else(|| unit(pick.normal.into()));
            Pick { normal: normal.unwrap_or(DVec3::Z).into(), ..pick }
        }))
    }

    /// The nearest point of the triangles, segments or vertices that is within `reach` of `point`.
    ///
    /// # Errors
    /// [`Error::NotIndexed`], [`Error::WrongArity`] for tets.
    pub fn nearest(&self, point: [f64; 3], reach: f64) -> Result<Option<Pick>, Error> {
        self.nearest_where(point, reach, &|_| true)
    }

    /// As [`nearest`](Self::nearest), of the primitives whose nearest point `accept` takes.
    ///
    /// # Errors
    /// As for `nearest`.
    #[doc(hidden)]
    pub fn nearest_where(
        &self,
        point: [f64; 3],
        reach: f64,
        accept: &dyn Fn(&Pick) -> bool,
    ) -> Result<Option<Pick>, Error> {
        let kind = match self.set.primitives.elements().arity() {
            1 => PairKind::VertexVertex,
            2 => PairKind::VertexEdge,
            3 => PairKind::VertexFace,
            found => return Err(Error::WrongArity { found }),
        };
        let Some([point]) = read([point]) else { return Ok(None) };
        let mut best = None;
        self.locator.near(&self.set, point.into(), reach, &mut |element| {
            let corners = self.corners(element);
            if !is_beyond(corners, point, best.map_or(reach, |best: Pick| best.distance))
                && let Some(pick) = nearest_on(kind, element, corners, point)
                && improves(&best, reach, pick.distance, element)
                && accept(&pick)
            {
                best = Some(pick);
            }
            best.map_or(reach, |best| best.distance)
        })?;
        Ok(best)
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
                && let Some(weights) = point_in_tet(point.into(), self.corners(tet))
            {
                best = Some((tet, weights));
            }
            0.0
        })?;
        Ok(best)
    }

    /// The positions of a primitive's corners, with the last repeated up to `N`.
    #[inline(always)]
    fn corners<const N: usize>(&self, id: u32) -> [[f64; 3]; N] {
        let points = self.set.primitives.start();
        let mut out = [[f64::NAN; 3]; N];
        if let Some(corners) = self.set.primitives.elements().arrays::<N>().get(id as usize) {
            out.iter_mut().zip(corners).for_each(|(out, &vertex)| *out = points[vertex as usize]);
            return out;
        }
        let corners = self.set.primitives.corners(&id);
        for (i, out) in out.iter_mut().enumerate() {
            let vertex = corners.get(i).or(corners.last());
            *out = vertex.and_then(|&vertex| points.get(vertex as usize)).map_or(*out, |&p| p);
        }
        out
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
