//! What picking takes and gives.

use core::array::from_fn;

use pliant_narrow::pick::Pick;

use crate::{BodyId, Cause, Coordinates, Scope};

/// Options of [`Scene::picker_with`](crate::Scene::picker_with).
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct PickOptions<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) mask: Option<u32>,
    pub(crate) world: Option<u32>,
    pub(crate) surfaces: bool,
    pub(crate) tets: bool,
}

impl Default for PickOptions<'_> {
    fn default() -> Self {
        Self { scope: Scope::All, mask: None, world: None, surfaces: true, tets: true }
    }
}

impl<'a> PickOptions<'a> {
    /// The defaults: the surfaces and tets of all bodies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits picking to the bodies that the scope names.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Limits it to the bodies whose [group](crate::Body::filter) has a bit of `mask`.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Limits it to the bodies of one [world](crate::Body::world), and those that are in none.
    pub fn world(self, world: u32) -> Self {
        Self { world: Some(world), ..self }
    }

    /// Whether to index surfaces, which rays and nearest points need.
    pub fn surfaces(self, surfaces: bool) -> Self {
        Self { surfaces, ..self }
    }

    /// Whether to index tets, which only [`tets`](crate::Picker::tets) needs.
    pub fn tets(self, tets: bool) -> Self {
        Self { tets, ..self }
    }
}

/// The points `origin + t * direction`, for `t` from zero on.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Ray {
    pub(crate) origin: [f64; 3],
    pub(crate) direction: [f64; 3],
    pub(crate) reach: f64,
}

impl Ray {
    /// An endless ray. The direction may have any length; one of none meets nothing.
    pub fn new(origin: [f64; 3], direction: [f64; 3]) -> Self {
        Self { origin, direction, reach: f64::INFINITY }
    }

    /// Ends it at `t = reach`.
    pub fn reach(self, reach: f64) -> Self {
        Self { reach, ..self }
    }

    /// Whether it passes [`check`](Self::check), without a branch.
    #[inline]
    pub(crate) fn is_good(&self) -> bool {
        let all = self.origin.iter().chain(&self.direction);
        all.fold(self.reach >= 0.0, |good, x| good & (x.abs() <= pliant_core::MAX_COORDINATE))
    }

    pub(crate) fn check(&self, vertex: usize) -> Result<(), Cause> {
        match Coordinates::from(&[self.origin, self.direction]).check(2) {
            Ok(_) => check_reach(self.reach),
            Err(Cause::TooFar { .. }) => Err(Cause::TooFar { vertex }),
            Err(_) => Err(Cause::NonFinite { vertex }),
        }
    }
}

pub(crate) fn check_reach(reach: f64) -> Result<(), Cause> {
    if reach >= 0.0 { Ok(()) } else { Err(Cause::BadDistance { vertex: None }) }
}

/// A point of a body's surface.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The body.
    pub body: BodyId,
    /// One of its [`triangles`](crate::Scene::triangles), a strand's segment, or a particle.
    pub element: u32,
    /// The element's corners. If it has fewer than three, the last is repeated with no weight.
    pub vertices: [u32; 3],
    /// The point's weight for each of them.
    pub weights: [f64; 3],
    /// The point itself.
    pub position: [f64; 3],
    /// How far it is from the given point; for a ray, its `t`.
    pub distance: f64,
    /// A unit vector from it towards the given point; for a ray, the triangle's normal as it is
    /// wound, which for a solid points outward.
    pub normal: [f64; 3],
}

impl SurfacePoint {
    pub(crate) fn new(
        body: BodyId,
        vertices: [u32; 3],
        [a, b, c]: [[f64; 3]; 3],
        pick: Pick,
    ) -> Self {
        let Pick { element, weights, distance, normal, .. } = pick;
        let position =
            from_fn(|k| a[k] + (weights[1] * (b[k] - a[k]) + weights[2] * (c[k] - a[k])));
        Self { body, element, vertices, weights, position, distance, normal }
    }
}

/// A point in a solid.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TetPoint {
    /// The solid.
    pub body: BodyId,
    /// The tet.
    pub tet: u32,
    /// The tet's corners.
    pub vertices: [u32; 4],
    /// The point's weight for each of them. None is negative.
    pub weights: [f64; 4],
}
