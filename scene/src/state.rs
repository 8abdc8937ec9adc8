//! A body as a scene keeps it.

use alloc::vec;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pliant_core::internal::add_up;
use pliant_core::{
    Aabb, CheckedCoordinates, Elements, Indexed, Positions, Primitives, check_radius,
};
use pliant_hash_sorted::Sorted;
use pliant_narrow::pick::Target;

use crate::body::Settings;
use crate::indexes::Indexes;
use crate::neighbourhood::Neighbourhood;
use crate::topology::{Kind, Set, Topology};
use crate::volumes::Closed;
use crate::{Body, Cause, Coordinates};

type Stored = Positions<Vec<[f64; 3]>>;

/// Which boxes a query uses.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Reach {
    /// Whether they cover the whole step, rather than its start.
    pub swept: bool,
    /// How far they reach beyond the thickness; `None` leaves out the thickness too.
    pub margin: Option<f64>,
}

static STAMPS: AtomicUsize = AtomicUsize::new(0);

pub(crate) struct State {
    /// Tells this body from the one it replaced, and from those of other scenes.
    pub stamp: usize,
    /// How often its positions have been set.
    pub moves: u64,
    /// Whether its triangles enclose a volume, once a query has asked.
    closed: Option<Result<Closed, Cause>>,
    /// The box of the surface at the start, once a query has asked.
    surface_bounds: Option<Aabb>,
    pub settings: Settings,
    pub topology: Topology,
    pub indexes: Indexes,
    pub neighbourhood: Neighbourhood,
    pub vertex_masks: Option<Vec<u32>>,
    vertex_thickness: Option<Vec<f64>>,
    greatest_thickness: f64,
    start: Stored,
    /// Kept while the body stands still, so that its next step allocates nothing.
    end: Option<Stored>,
    moving: bool,
    /// The start and any end in `f32`; empty until a query [asks](Self::round) for them.
    rounded: Vec<[f32; 4]>,
}

fn store(coordinates: CheckedCoordinates<'_>) -> Result<Stored, Cause> {
    let mut positions = Positions::new(vec![[0.0; 3]; coordinates.count()])?;
    positions.set(coordinates)?;
    Ok(positions)
}

impl State {
    pub(crate) fn new(body: Body<'_>) -> Result<Self, Cause> {
        let count = body.positions.count();
        let start = store(body.positions.check(count)?)?;
        let lengths = [body.vertex_thickness.map(<[_]>::len), body.vertex_masks.map(<[_]>::len)];
        if let Some(found) = lengths.into_iter().flatten().find(|&length| length != count) {
            return Err(Cause::WrongCount { expected: count, found });
        }
        let mut greatest_thickness = check_radius(body.settings.thickness, None)?;
        if let Some(radii) = body.vertex_thickness {
            let mut checked =
                radii.iter().enumerate().map(|(vertex, &r)| check_radius(r, Some(vertex)));
            greatest_thickness =
                checked.try_fold(0.0, |most, radius| radius.map(|r| r.max(most)))?;
        }
        Ok(Self {
            stamp: STAMPS.fetch_add(1, Relaxed),
            moves: 0,
            closed: None,
            surface_bounds: None,
            settings: body.settings,
            topology: Topology::new(body.mesh, start.view().points())?,
            indexes: Indexes::default(),
            neighbourhood: Neighbourhood::default(),
            vertex_masks: body.vertex_masks.map(<[_]>::to_vec),
            vertex_thickness: body.vertex_thickness.map(<[_]>::to_vec),
            greatest_thickness,
            start,
            end: None,
            moving: false,
            rounded: Vec::new(),
        })
    }

    /// What fills the slot of a removed body.
    pub(crate) fn empty() -> Result<Self, Cause> {
        Self::new(Body::particles(&[[0.0; 3]; 0]))
    }

    /// Sets the positions, and with `end` a step. An error changes nothing.
    pub(crate) fn set_positions(
        &mut self,
        start: Coordinates<'_>,
        end: Option<Coordinates<'_>>,
    ) -> Result<(), Cause> {
        let count = self.points().len();
        let (start, end) = (start.check(count)?, end.map(|end| end.check(count)).transpose()?);
        self.start.set(start)?;
        match (end, &mut self.end) {
            (Some(end), Some(stored)) => stored.set(end)?,
            (Some(end), None) => self.end = Some(store(end)?),
            (None, _) => {}
        }
        self.moving = end.is_some();
        (self.moves, self.surface_bounds) = (self.moves + 1, None);
        self.rounded.clear();
        self.indexes.moved();
        Ok(())
    }

    /// Rounds the positions for the exact tests' first filters, unless that has been done.
    pub(crate) fn round(&mut self) {
        if self.rounded.is_empty() {
            let ends = [Some(&self.start), self.end.as_ref().filter(|_| self.moving)];
            for positions in ends.into_iter().flatten() {
                let points = positions.view().points().iter();
                self.rounded.extend(points.map(|&[x, y, z]| [x as f32, y as f32, z as f32, 0.0]));
            }
        }
    }

    pub(crate) fn positions(&self) -> Positions<&[[f64; 3]]> {
        self.start.view()
    }

    /// A set to search from points and rays, once it has been [required](crate::indexes::Builder).
    #[inline]
    pub(crate) fn target<'a>(&'a self, set: Set, sorted: &'a Sorted) -> Result<Target<'a>, Cause> {
        let primitives = self.primitives(set, Reach::default())?;
        Ok(Target::new(sorted, Indexed { primitives, index: self.indexes.target(set) }))
    }

    /// The positions at the start of the step.
    pub(crate) fn points(&self) -> &[[f64; 3]] {
        self.start.view().points()
    }

    /// The positions at the end of the step.
    pub(crate) fn end_points(&self) -> &[[f64; 3]] {
        self.end.as_ref().filter(|_| self.moving).unwrap_or(&self.start).view().points()
    }

    /// The positions of the corners of an element of `set`, which has `N` of them.
    pub(crate) fn corners<const N: usize>(&self, set: Set, element: u32) -> [[f64; 3]; N] {
        let corners: &[u32; N] = &self.topology.elements(set).arrays()[element as usize];
        let (points, mut out) = (self.points(), [[0.0; 3]; N]);
        out.iter_mut().zip(corners).for_each(|(out, &vertex)| *out = points[vertex as usize]);
        out
    }

    pub(crate) fn count(&self, set: Set) -> usize {
        self.topology.elements(set).count()
    }

    fn end(&self, reach: Reach) -> Option<&Stored> {
        self.end.as_ref().filter(|_| reach.swept && self.moving)
    }

    /// The simplest names for the boxes of `set` under `reach`, so that equal boxes share an index.
    pub(crate) fn simplify(&self, set: Set, reach: Reach) -> (Set, Reach) {
        let same = set == Set::SurfaceVertices && self.topology.kind != Kind::Solid;
        let margin = reach.margin.filter(|margin| margin + self.greatest_thickness > 0.0);
        (if same { Set::Vertices } else { set }, Reach { swept: self.end(reach).is_some(), margin })
    }

    pub(crate) fn check_closed(&mut self) -> Result<(), Cause> {
        self.closed
            .get_or_insert_with(|| Closed::new(&self.topology))
            .as_ref()
            .map(drop)
            .map_err(|&cause| cause)
    }

    /// The triangles, consistently wound once they have been [checked](Self::check_closed).
    pub(crate) fn closed_triangles(&self) -> Elements<&[u32]> {
        match &self.closed {
            Some(Ok(closed)) => closed.triangles(&self.topology),
            _ => self.topology.elements(Set::Triangles),
        }
    }

    /// The least box around the surface at the start, which unused vertices have no part in.
    pub(crate) fn surface_bounds(&mut self) -> Aabb {
        let (points, used) =
            (self.start.view().points(), self.topology.elements(Set::SurfaceVertices));
        *self.surface_bounds.get_or_insert_with(|| {
            if used.count() == points.len() {
                return self.start.bounds();
            }
            let boxes = used.indices().iter().map(|&vertex| Aabb::point(points[vertex as usize]));
            boxes.fold(Aabb::EMPTY, Aabb::union)
        })
    }

    /// A box around all the body's boxes.
    pub(crate) fn bounds(&self, reach: Reach) -> Aabb {
        let bounds =
            self.start.bounds().union(self.end(reach).map_or(Aabb::EMPTY, Positions::bounds));
        bounds.grown(reach.margin.map_or(0.0, |margin| add_up(self.greatest_thickness, margin)))
    }

    #[inline(always)]
    pub(crate) fn primitives(&self, set: Set, reach: Reach) -> Result<Primitives<'_>, Cause> {
        let mut primitives = Primitives::new(self.start.view(), self.topology.elements(set))?
            .with_rounded(&self.rounded);
        if let Some(end) = self.end(reach) {
            primitives = primitives.swept_to(end.view())?;
        }
        match (reach.margin, &self.vertex_thickness) {
            (None, _) => Ok(primitives),
            (Some(margin), None) => {
                primitives.with_margin(margin)?.with_thickness(self.settings.thickness)
            }
            (Some(margin), Some(radii)) => {
                primitives.with_margin(margin)?.with_vertex_thickness(radii)
            }
        }
    }
}
