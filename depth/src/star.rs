//! The elements around a vertex or an edge of a surface.

use glam::DVec3;
use pliant_core::Elements;
use pliant_narrow::pick::unit;

use crate::Adjacency;

/// A surface's triangles or segments, and those at each vertex.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Star<'a> {
    triangles: &'a [[u32; 3]],
    segments: &'a [[u32; 2]],
    at: Adjacency<'a>,
}

impl<'a> Star<'a> {
    #[inline]
    pub(crate) fn new(elements: Option<Elements<&'a [u32]>>, at: Adjacency<'a>) -> Self {
        let (triangles, segments) =
            elements.map(|all| (all.arrays(), all.arrays())).unwrap_or_default();
        Self { triangles, segments, at }
    }

    /// The corners per element: 1 if there are none, as for particles.
    #[inline]
    pub(crate) fn arity(&self) -> usize {
        if self.triangles.is_empty() { 1 + usize::from(!self.segments.is_empty()) } else { 3 }
    }

    /// An element's corners, with a segment's last one twice.
    #[inline]
    pub(crate) fn corners(&self, element: u32) -> [u32; 3] {
        let segment = || self.segments.get(element as usize).map_or([0; 3], |&[p, q]| [p, q, q]);
        self.triangles.get(element as usize).copied().unwrap_or_else(segment)
    }

    /// The elements that have all of `corners`.
    #[inline]
    pub(crate) fn around(&self, corners: &[u32]) -> impl Iterator<Item = u32> + Clone {
        let lists = corners.iter().map(|&corner| self.at.of(corner));
        let shortest = lists.min_by_key(|list| list.len()).unwrap_or_default();
        shortest.iter().copied().filter(move |&element| {
            corners.len() == 1
                || corners.iter().all(|corner| self.corners(element).contains(corner))
        })
    }

    /// The normal of a vertex, an edge or a face, of any length. A point whose nearest one of a closed
    /// surface is there lies outside just if it is ahead of this (Bærentzen and Aanæs, 2005).
    pub(crate) fn pseudo_normal(&self, corners: &[u32], point: &dyn Fn(u32) -> DVec3) -> DVec3 {
        let weighted = self.around(corners).filter_map(|element| {
            let mut face = self.corners(element);
            let first = face.iter().position(|&corner| corner == corners[0])?;
            face.rotate_left(first);
            let [u, v] = [1, 2].map(|k| unit(point(face[k]) - point(face[0])));
            let (cross, dot) = (u?.cross(v?), u?.dot(v?));
            let angle = if corners.len() == 1 { libm::atan2(cross.length(), dot) } else { 1.0 };
            Some(angle * unit(cross)?)
        });
        weighted.sum()
    }
}
