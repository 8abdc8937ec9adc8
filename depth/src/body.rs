//! What the methods need to know of each body.

use glam::DVec3;
use pliant_core::{Elements, Positions};
use pliant_narrow::pick::Target;

use crate::Adjacency;

/// A body whose vertices lie in solids, or that is such a solid, or both.
///
/// Give it the parts that its contacts need; [`DepthMethod::Nearest`](crate::DepthMethod) between different
/// bodies needs only the surface.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Body<'a> {
    pub(crate) points: &'a [[f64; 3]],
    pub(crate) neighbours: Adjacency<'a>,
    pub(crate) surface: Option<Target<'a>>,
    pub(crate) faces_at: Adjacency<'a>,
    pub(crate) tets: &'a [[u32; 4]],
    pub(crate) tets_at: Adjacency<'a>,
}

impl<'a> Body<'a> {
    /// Particles at `positions`.
    #[inline]
    pub fn new(positions: Positions<&'a [[f64; 3]]>) -> Self {
        let (points, none) = (positions.points(), Adjacency::default());
        Self { points, neighbours: none, surface: None, faces_at: none, tets: &[], tets_at: none }
    }

    /// Joins the vertices by the edges along which depth propagates: the
    /// [`neighbours`](Adjacency::neighbours) of the body's tets, triangles or segments.
    #[inline]
    pub fn with_neighbours(self, neighbours: Adjacency<'a>) -> Self {
        Self { neighbours, ..self }
    }

    /// Makes it a solid that can be penetrated: its boundary `triangles` at the same positions,
    /// wound outward, and their [`incidence`](Adjacency::incidence).
    #[inline]
    pub fn with_surface(self, triangles: Target<'a>, incidence: Adjacency<'a>) -> Self {
        Self { surface: Some(triangles), faces_at: incidence, ..self }
    }

    /// Lets it penetrate itself: its `tets`, and their [`incidence`](Adjacency::incidence).
    #[inline]
    pub fn with_tets(self, tets: Elements<&'a [u32]>, incidence: Adjacency<'a>) -> Self {
        Self { tets: tets.arrays(), tets_at: incidence, ..self }
    }

    /// The position of a vertex. Parts of different meshes give wrong answers, but no panic.
    #[inline]
    pub(crate) fn point(&self, vertex: u32) -> DVec3 {
        self.points.get(vertex as usize).map_or(DVec3::ZERO, |&point| point.into())
    }

    #[inline]
    pub(crate) fn faces(&self) -> &'a [[u32; 3]] {
        self.surface.as_ref().map_or(&[], |surface| surface.primitives().elements().arrays())
    }

    #[inline]
    pub(crate) fn face(&self, face: u32) -> [u32; 3] {
        self.faces().get(face as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn triangle(&self, face: u32) -> [DVec3; 3] {
        let [a, b, c] = self.face(face);
        [self.point(a), self.point(b), self.point(c)]
    }

    /// A tet that has `face`, other than the one to leave `out`.
    #[inline]
    pub(crate) fn tet_with(&self, face: [u32; 3], out: Option<u32>) -> Option<u32> {
        let lists = face.map(|corner| self.tets_at.of(corner));
        let shortest = lists.into_iter().min_by_key(|list| list.len())?;
        shortest.iter().copied().find(|&tet| {
            Some(tet) != out && self.tets.get(tet as usize).is_some_and(|tet| has(tet, face))
        })
    }

    /// The normal of a face, as long as twice its area.
    #[inline]
    pub(crate) fn area_normal(&self, face: u32) -> DVec3 {
        let [a, b, c] = self.triangle(face);
        (b - a).cross(c - a)
    }
}

#[inline]
pub(crate) fn has(corners: &[u32], face: [u32; 3]) -> bool {
    face.iter().all(|corner| corners.contains(corner))
}

/// The bodies of a query: an array or slice of [`Body`]s, or anything that makes them on demand.
pub trait Bodies: Sync {
    /// The body with this number, if there is one.
    fn body(&self, number: u32) -> Option<Body<'_>>;
}

impl Bodies for &[Body<'_>] {
    fn body(&self, number: u32) -> Option<Body<'_>> {
        self.get(number as usize).copied()
    }
}

impl<const N: usize> Bodies for [Body<'_>; N] {
    fn body(&self, number: u32) -> Option<Body<'_>> {
        self.get(number as usize).copied()
    }
}
