//! Fetching the corners of primitives by their ids.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::check_count;
use pliant_core::{Error, Primitives};

use super::lanes::{LANES, Vector};

/// Primitives of `N` corners.
#[derive(Clone, Copy)]
pub(super) struct Mesh<'a, const N: usize, P = [f64; 3]> {
    points: &'a [P],
    /// As many as `points`.
    end: &'a [P],
    elements: &'a [[u32; N]],
}

impl<'a, const N: usize> Mesh<'a, N> {
    /// Checks the sets' arities, and that the slices are equally long and hold ids of their sets.
    /// No other id may ever be passed to these meshes.
    #[inline(always)]
    pub(super) fn pair<const K: usize>(
        sets: [&Primitives<'a>; 2],
        firsts: &[u32],
        seconds: &[u32],
    ) -> Result<(Self, Mesh<'a, K>), Error> {
        check_count(firsts.len(), seconds.len())?;
        Ok((Self::new(sets[0], firsts)?, Mesh::new(sets[1], seconds)?))
    }

    #[inline(always)]
    fn new(set: &Primitives<'a>, ids: &[u32]) -> Result<Self, Error> {
        let elements = set.elements();
        if elements.arity() != N {
            return Err(Error::WrongArity { found: elements.arity() });
        }
        let count = if N == 1 { elements.vertices() } else { elements.count() };
        let greatest = ids.iter().copied().fold(0, u32::max);
        if greatest as usize >= count
            && let Some(element) = ids.iter().position(|&id| id == greatest)
        {
            return Err(Error::IndexOutOfRange { element, index: greatest, vertices: count });
        }
        Ok(Self { points: set.start(), end: set.end(), elements: elements.arrays() })
    }

    /// The same primitives on the rounded positions of `set`, which this mesh was made from.
    #[inline(always)]
    pub(super) fn rounded(self, set: &Primitives<'a>) -> Option<Mesh<'a, N, [f32; 4]>> {
        let [points, end] = set.rounded()?;
        let whole = points.len() == self.points.len() && end.len() == points.len();
        whole.then_some(Mesh { points, end, elements: self.elements })
    }

    #[inline(always)]
    pub(super) fn corners(&self, id: u32) -> [DVec3; N] {
        self.points(id).map(|&point| point.into())
    }

    #[inline(always)]
    pub(super) fn gather<S: Simd>(&self, simd: S, ids: &[u32; LANES]) -> [Vector<S>; N] {
        let (a, b, c, d) =
            (self.points(ids[0]), self.points(ids[1]), self.points(ids[2]), self.points(ids[3]));
        let mut corners = [Vector::splat(simd, [0.0; 3]); N];
        for (k, corner) in corners.iter_mut().enumerate() {
            *corner = Vector::gather(simd, [a[k], b[k], c[k], d[k]]);
        }
        corners
    }
}

impl<'a, const N: usize, P: Copy> Mesh<'a, N, P> {
    /// The same primitives at the end of the step.
    #[inline(always)]
    pub(super) fn at_end(self) -> Self {
        Self { points: self.end, ..self }
    }

    /// The corners of a primitive whose id [`pair`](Mesh::pair) has checked.
    ///
    /// Bounds checks here are a third of a filter's instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) fn points(&self, id: u32) -> [&'a P; N] {
        let indices = if N == 1 {
            [id; N]
        } else {
            // SAFETY: this module's callers pass a mesh only ids of the batch that it was made for,
            // which `new` checked: against the number of elements, or for points, of vertices.
            unsafe { *self.elements.get_unchecked(id as usize) }
        };
        // SAFETY: as above, and `Primitives` holds only indices below its number of vertices.
        let point = |vertex: u32| unsafe { self.points.get_unchecked(vertex as usize) };
        let mut points = [point(indices[0]); N];
        for k in 1..N {
            points[k] = point(indices[k]);
        }
        points
    }
}
