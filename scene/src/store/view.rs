//! Reading the store: single vertices for records, and runs of them for indexes and tests.

use core::ops::Range;

use pliant_core::internal::prefetch;
use pliant_core::{Aabb, Elements, Positions, Primitives};

use super::body::StoredBody;
use super::table::Store;
use crate::types::primitive::{Inflation, PrimitiveKind};
use crate::{BodyId, Cause, PairKind, Transform};

#[derive(Clone, Copy)]
pub(crate) enum Thickness<'a> {
    Uniform(f64),
    /// With the greatest.
    PerVertex(&'a [f64], f64),
}

/// A run of vertices, with all that is known of them.
#[derive(Clone, Copy)]
pub(crate) struct Vertices<'a> {
    pub start: &'a [[f64; 3]],
    /// Only if they move in the step, and the query takes that into account.
    pub end: Option<&'a [[f64; 3]]>,
    /// Each is empty unless the query asked for it.
    pub rounded: [&'a [[f32; 4]]; 2],
    pub thickness: Thickness<'a>,
}

impl<'a> Vertices<'a> {
    /// `elements` of these vertices, grown by their thickness if there is a margin.
    #[inline]
    pub(crate) fn primitives(
        &self,
        elements: Elements<&'a [u32]>,
        Inflation { margin, by_ends, .. }: Inflation,
    ) -> Result<Primitives<'a>, Cause> {
        // Primitives take no notice of the box.
        let view = |points| Positions::trusted(points, Aabb::EMPTY);
        let mut primitives = Primitives::new(view(self.start), elements)?
            .with_rounded(self.rounded)
            .by_ends(by_ends);
        if let Some(end) = self.end {
            primitives = primitives.swept_to(view(end))?;
        }
        match (margin, self.thickness) {
            (None, _) => Ok(primitives),
            (Some(margin), Thickness::Uniform(all)) => {
                primitives.with_margin(margin)?.with_thickness(all)
            }
            (Some(margin), Thickness::PerVertex(each, most)) => {
                primitives.with_margin(margin)?.with_bounded_thickness(each, most)
            }
        }
    }
}

/// One body's vertices in the world at one end of the step, whether or not the columns have them.
#[derive(Clone, Copy)]
pub(crate) struct Points<'a> {
    points: &'a [[f64; 3]],
    transform: Option<&'a Transform>,
}

impl<'a> Points<'a> {
    pub(crate) fn as_given(&self) -> &'a [[f64; 3]] {
        self.points
    }

    #[inline(always)]
    pub(crate) fn get(&self, vertex: u32) -> [f64; 3] {
        let point = self.points[vertex as usize];
        self.transform.map_or(point, |transform| transform.apply_flushed(point))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, vertices: &[u32]) {
        vertices.iter().for_each(|&vertex| prefetch(&self.points[vertex as usize]));
    }

    /// Writes those of `vertices` to `out`.
    #[inline(always)]
    pub(crate) fn fetch(&self, vertices: &[u32], out: &mut [[f64; 3]]) {
        out.iter_mut().zip(vertices).for_each(|(out, &vertex)| *out = self.get(vertex));
    }
}

impl Store {
    /// At the start of the step for an `end` of 0, and at its end for 1.
    #[inline(always)]
    pub(crate) fn points<'a>(&'a self, body: &'a StoredBody, end: usize) -> Points<'a> {
        match &body.placement {
            Some(placement) => Points {
                points: self.locals[placement.local].at(end).0,
                transform: Some(&placement.transforms[end]),
            },
            None => Points {
                points: &self.columns.positions[end & usize::from(body.stepping)][body.range()],
                transform: None,
            },
        }
    }

    /// A [refreshed](Self::refresh) body's positions at the start.
    #[inline]
    pub(crate) fn positions(&self, body: &StoredBody) -> Positions<&[[f64; 3]]> {
        assert!(body.current.positions[0], "the body has been refreshed");
        Positions::trusted(&self.columns.positions[0][body.range()], body.bounds[0])
    }

    /// A body's triangles, consistently wound once they have been [checked](Self::check_closed).
    pub(crate) fn closed_triangles(&self, body: &StoredBody) -> Elements<&[u32]> {
        let mesh = &self.meshes[body.mesh];
        mesh.closed.triangles(&mesh.topology)
    }

    /// A refreshed body's vertices at the start, and at the end if the query is `swept`.
    pub(crate) fn ends(&self, body: &StoredBody, swept: bool) -> [&[[f64; 3]]; 2] {
        [0, usize::from(swept && body.stepping)]
            .map(|end| &self.columns.positions[end][body.range()])
    }

    /// A [refreshed](Self::refresh) range of the columns.
    #[inline]
    pub(crate) fn vertices<'a>(
        &'a self,
        range: Range<usize>,
        swept: bool,
        rounded: bool,
        thickness: Thickness<'a>,
    ) -> Vertices<'a> {
        let (positions, derived) = (&self.columns.positions, &self.columns.derived);
        let rounded = |end: usize, wanted: bool| {
            if rounded && wanted { &derived.rounded[end][range.clone()] } else { &[][..] }
        };
        Vertices {
            start: &positions[0][range.clone()],
            end: swept.then(|| &positions[1][range.clone()]),
            rounded: [rounded(0, true), rounded(1, swept)],
            thickness,
        }
    }

    /// A refreshed range's owners and numbers.
    #[inline]
    pub(crate) fn owners(&self, range: Range<usize>) -> [&[u32]; 2] {
        let derived = &self.columns.derived;
        [&derived.owners[range.clone()], &derived.numbers[range]]
    }

    #[inline]
    pub(crate) fn simple_fans(&self, range: Range<usize>) -> &[bool] {
        &self.columns.derived.simple_fans[range]
    }

    #[inline]
    pub(crate) fn radii(&self, range: Range<usize>) -> &[f64] {
        &self.columns.derived.radii[range]
    }

    #[inline]
    pub(crate) fn thickness(&self, body: &StoredBody) -> Thickness<'_> {
        match body.has_radii {
            true => Thickness::PerVertex(&self.meshes[body.mesh].radii, body.settings.thickness),
            false => Thickness::Uniform(body.settings.thickness),
        }
    }

    /// The thickness of the primitive with these corners.
    #[inline]
    fn radius(&self, body: &StoredBody, corners: &[u32]) -> f64 {
        match self.thickness(body) {
            Thickness::Uniform(all) => all,
            Thickness::PerVertex(each, _) => {
                corners.iter().fold(0.0, |most, &corner| each[corner as usize].max(most))
            }
        }
    }

    /// The sum of the thicknesses of the pair with these `vertices`.
    #[inline]
    pub(crate) fn pair_thickness(
        &self,
        kind: PairKind,
        vertices: &[u32; 4],
        [a, b]: [BodyId; 2],
    ) -> f64 {
        let (first, second) = vertices.split_at(kind.arities()[0]);
        self.radius(&self[a], first) + self.radius(&self[b], second)
    }

    /// A refreshed body's primitives in the world.
    #[inline]
    pub(crate) fn primitives(
        &self,
        body: &StoredBody,
        kind: PrimitiveKind,
        inflation: Inflation,
        rounded: bool,
    ) -> Result<Primitives<'_>, Cause> {
        let swept = inflation.swept && body.stepping;
        let vertices = self.vertices(body.range(), swept, rounded, self.thickness(body));
        vertices.primitives(self.topology(body).elements(kind), inflation)
    }

    /// A placed body's bare primitives in its own frame.
    pub(crate) fn local_primitives(
        &self,
        body: &StoredBody,
        kind: PrimitiveKind,
        swept: bool,
    ) -> Result<Primitives<'_>, Cause> {
        let local = &self.locals[body.local()];
        let (start, end) = (local.at(0).0, (swept && local.stepping).then(|| local.at(1).0));
        let vertices =
            Vertices { start, end, rounded: [&[]; 2], thickness: Thickness::Uniform(0.0) };
        vertices.primitives(self.topology(body).elements(kind), Inflation::default())
    }
}
