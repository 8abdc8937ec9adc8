//! The point of a solid's surface that a contact pushes on.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::{Pick, unit};

use crate::tet_walk::TetWalk;
use crate::weighted_mean::Estimate;
use crate::{Body, DepthMethod, Penetration};

/// A vertex nearer to a face than this share of the face's extent is on it, as far as rounding lets
/// the direction between them tell.
const ON_FACE: f64 = 1e-12;

/// A vertex, and the solid that it lies in.
pub(crate) struct SurfaceQuery<'a> {
    pub solid: &'a Body<'a>,
    pub point: DVec3,
    /// The tet that holds it, if the solid is its own body.
    pub own_tet: Option<u32>,
    /// A point that is probably on the solid's surface nearby. It saves time, and changes no answer.
    pub hint: Option<DVec3>,
}

impl SurfaceQuery<'_> {
    /// A propagated depth, with the first face along its normal, or else the nearest.
    pub(crate) fn along(
        &self,
        estimate: Estimate,
        method: DepthMethod,
    ) -> Result<Option<Penetration>, Error> {
        let Estimate { depth, normal } = estimate;
        let first = match (&self.solid.surface, self.own_tet) {
            (None, _) => None,
            (Some(_), Some(_)) => {
                let exit = self.walk().and_then(|walk| walk.exit(normal.into()));
                exit.map(|(face, hit)| (face, hit.weights))
            }
            (Some(surface), None) => {
                let hit = surface.ray(self.point.into(), normal, f64::INFINITY)?;
                hit.map(|hit| (hit.element, hit.weights))
            }
        };
        Ok(match first {
            Some((face, face_weights)) => {
                Some(Penetration { depth, normal, face, face_weights, method })
            }
            None => self.nearest()?.map(|nearest| Penetration { depth, normal, method, ..nearest }),
        })
    }

    /// The penetration to the nearest point of the surface; `None` if there is no surface.
    pub(crate) fn nearest(&self) -> Result<Option<Penetration>, Error> {
        let Some(surface) = &self.solid.surface else { return Ok(None) };
        let nearest = |radius: f64, accept: &dyn Fn(&Pick) -> bool| {
            let pick = surface.nearest_where(self.point.into(), radius, accept)?;
            Ok(pick.map(|pick| self.penetration_at(&pick)))
        };
        if let Some(walk) = self.walk() {
            // Any way out bounds the search, which in a tangle would otherwise try every face.
            let normal = DVec3::new(2.0, 3.0, 6.0) / 7.0;
            if let Some((face, _)) = walk.exit(normal).or_else(|| walk.exit(-normal)) {
                let reached = |pick: &Pick| walk.reaches(pick.element, pick.weights);
                let corners = self.solid.triangle(face).into_iter();
                let radius = corners.map(|corner| corner.distance(self.point)).fold(0.0, f64::max);
                if let found @ Some(_) = nearest(radius, &reached)? {
                    return Ok(found);
                }
            }
        }
        if self.own_tet.is_some() {
            let foreign = |pick: &Pick| !self.solid.triangle(pick.element).contains(&self.point);
            if let found @ Some(_) = nearest(f64::INFINITY, &foreign)? {
                return Ok(found);
            }
        } else if let Some(hint) = self.hint
            && let found @ Some(_) = nearest(1.000_001 * hint.distance(self.point), &|_| true)?
        {
            return Ok(found);
        }
        nearest(f64::INFINITY, &|_| true)
    }

    fn walk(&self) -> Option<TetWalk<'_>> {
        TetWalk::new(self.solid, self.point, self.own_tet?)
    }

    fn penetration_at(
        &self,
        &Pick { element: face, distance: depth, weights, normal, .. }: &Pick,
    ) -> Penetration {
        let corners = self.solid.triangle(face).into_iter();
        let extent = corners.map(|corner| (corner - self.point).abs().max_element());
        let on_face = depth <= ON_FACE * extent.fold(0.0, f64::max);
        let wound = on_face.then(|| unit(self.solid.area_normal(face))).flatten();
        // Subtracting from zero leaves no negative zero.
        let normal = wound.unwrap_or(DVec3::ZERO - DVec3::from(normal)).into();
        Penetration { depth, normal, face, face_weights: weights, method: DepthMethod::Nearest }
    }
}
