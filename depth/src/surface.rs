//! The point of a solid's surface that a contact pushes on.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::{Choice, Pick, Target, unit};

use crate::tet_walk::TetWalk;
use crate::{Body, DepthMethod, Penetration};

/// A vertex nearer to a face than this share of the face's extent is on it, as far as rounding lets
/// the direction between them tell.
const ON_FACE: f64 = 1e-12;

/// How often the reach of a search within a vertex's own body is doubled, before it has none.
const DOUBLINGS: usize = 16;

/// A vertex, and the solid that it lies in.
pub(crate) struct SurfaceQuery<'a> {
    pub solid: &'a Body<'a>,
    pub point: DVec3,
    /// The tet that holds it, if the solid is its own body.
    pub own_tet: Option<u32>,
}

impl SurfaceQuery<'_> {
    /// Within its own body: the face at which it comes out along `normal`, and the weights there.
    pub(crate) fn exit(&self, normal: [f64; 3]) -> Option<(u32, [f64; 3])> {
        self.walk()?.exit(normal.into()).map(|(face, hit)| (face, hit.weights))
    }

    /// The penetration to the nearest point of the surface; `None` if there is no surface.
    pub(crate) fn nearest(&self) -> Result<Option<Penetration>, Error> {
        self.nearest_about(0.0)
    }

    /// The same, and sooner if it is about `likely` deep.
    pub(crate) fn nearest_about(&self, likely: f64) -> Result<Option<Penetration>, Error> {
        let Some(surface) = &self.solid.surface else { return Ok(None) };
        let point = self.point.into();
        let found = self
            .walk()
            .map(|walk| self.nearest_in_own(surface, &walk, likely))
            .transpose()?
            .flatten();
        let found = if found.is_some() { found } else { surface.nearest(point, f64::INFINITY)? };
        Ok(found.map(|pick| self.penetration_at(&pick)))
    }

    /// The nearest point that a line through the tets reaches, or else of any face but the vertex's own.
    fn nearest_in_own(
        &self,
        surface: &Target<'_>,
        walk: &TetWalk<'_>,
        likely: f64,
    ) -> Result<Option<Pick>, Error> {
        let point = self.point.into();
        let is_foreign = |face: u32, _| !self.solid.triangle(face).contains(&self.point);
        let is_likely =
            |face, weights| self.is_locally_nearest(face, weights) && is_foreign(face, weights);
        let is_reached = |pick: &Pick| walk.may_reach(pick.element, pick.weights);
        let mut choice = Choice { is_likely: Some(&is_likely), accepts: None };
        // Few faces count, so a search with no reach would go far before it finds one.
        let first =
            if likely > 0.0 { 1.25 * likely + 0.25 * walk.size() } else { 2.0 * walk.size() };
        let reaches = core::iter::successors(Some(first), |reach| Some(2.0 * reach));
        for reach in reaches.take(DOUBLINGS).chain([f64::INFINITY]) {
            let mut found = surface.nearest_where(point, reach, choice)?;
            // The first that is likely is mostly reached, which saves walking to further ones.
            if choice.accepts.is_none() && found.is_some_and(|pick| !is_reached(&pick)) {
                choice.accepts = Some(&is_reached);
                found = surface.nearest_where(point, reach, choice)?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        let foreign = Choice { is_likely: Some(&is_foreign), accepts: None };
        surface.nearest_where(point, f64::INFINITY, foreign)
    }

    /// Whether no face around the nearest point of `face`, which has about these `weights`, comes clearly
    /// nearer. Only such a point can be the nearest that is reached, and the surface that the vertex
    /// is part of has few.
    fn is_locally_nearest(&self, face: u32, weights: [f64; 3]) -> bool {
        let ([a, b, c], local) = (self.solid.face(face), |own| self.solid.point(own) - self.point);
        let (first, second) = match weights.map(|weight| weight > 1e-12) {
            [true, true, true] => return true,
            [true, true, _] => (a, b),
            [true, _, true] => (a, c),
            [_, true, true] => (b, c),
            [true, ..] => (a, a),
            [_, true, _] => (b, b),
            _ => (c, c),
        };
        let foot = weights[0] * local(a) + weights[1] * local(b) + weights[2] * local(c);
        let size = foot.abs().element_sum();
        let is_nearer = |corner: u32| {
            let side = local(corner) - foot;
            let length = side.abs().element_sum();
            side.dot(foot) < -(1e-6 * length * size + 1e-10 * (length + size) * (length + size))
        };
        let mut around = self.solid.faces_at.of(first).iter().map(|&face| self.solid.face(face));
        !around.any(|[p, q, r]| {
            let is_other = |own: u32| own != first && own != second && is_nearer(own);
            (p == second || q == second || r == second)
                && (is_other(p) || is_other(q) || is_other(r))
        })
    }

    fn walk(&self) -> Option<TetWalk<'_>> {
        TetWalk::new(self.solid, self.point, self.own_tet?)
    }

    pub(crate) fn penetration_at(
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
