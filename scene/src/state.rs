//! A body as a scene keeps it.

use alloc::vec;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pliant_core::internal::{add_up, check_count, check_radius, for_each, fuzz_scaled};
use pliant_core::{
    Aabb, CheckedCoordinates, Elements, Executor, Indexed, Positions, Primitives, Serial,
};
use pliant_hash_sorted::Sorted;
use pliant_narrow::pick::Target;

use crate::body::Settings;
use crate::indexes::Indexes;
use crate::neighbourhood::Neighbourhood;
use crate::topology::{Kind, Set, Topology};
use crate::volumes::Closed;
use crate::{Body, BodyId, Cause, Coordinates};

type Stored = Positions<Vec<[f64; 3]>>;

/// Which boxes a query uses.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Reach {
    /// Whether they cover the whole step, rather than its start.
    pub swept: bool,
    /// How far they reach beyond the thickness; `None` leaves out the thickness too.
    pub margin: Option<f64>,
}

/// Fewer vertices are copied sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(1 << 15);
/// Vertices that are rounded per task.
const TASK: usize = fuzz_scaled(8192);

static STAMPS: AtomicUsize = AtomicUsize::new(0);

/// One of the bodies of a [pack](crate::packs).
pub(crate) struct Member {
    pub id: BodyId,
    pub stamp: usize,
    /// Per set: how many ids it has.
    pub ids: [u32; Set::ALL.len()],
}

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
    /// The start and any end in `f32`, and how much of that is up to date: nothing until a query
    /// [asks](Self::round).
    rounded: (Vec<[f32; 4]>, usize),
    /// Of a pack: its bodies, and for each vertex which of them it is of. Otherwise empty.
    pub members: Vec<Member>,
    pub owners: Vec<u32>,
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
        lengths.into_iter().flatten().try_for_each(|length| check_count(count, length))?;
        let mut greatest_thickness = check_radius(body.settings.thickness, None)?;
        if let Some(radii) = body.vertex_thickness {
            let mut checked =
                radii.iter().enumerate().map(|(vertex, &r)| check_radius(r, Some(vertex)));
            greatest_thickness =
                checked.try_fold(0.0, |most, radius| radius.map(|r| r.max(most)))?;
        }
        let topology = Topology::new(body.mesh, start.view().points())?;
        Ok(Self {
            vertex_masks: body.vertex_masks.map(<[_]>::to_vec),
            vertex_thickness: body.vertex_thickness.map(<[_]>::to_vec),
            ..Self::plain(body.settings, greatest_thickness, topology, start)
        })
    }

    fn plain(
        settings: Settings,
        greatest_thickness: f64,
        topology: Topology,
        start: Stored,
    ) -> Self {
        Self {
            stamp: STAMPS.fetch_add(1, Relaxed),
            moves: 0,
            closed: None,
            surface_bounds: None,
            settings,
            topology,
            indexes: Indexes::default(),
            neighbourhood: Neighbourhood::default(),
            vertex_masks: None,
            vertex_thickness: None,
            greatest_thickness,
            start,
            end: None,
            moving: false,
            rounded: (Vec::new(), 0),
            members: Vec::new(),
            owners: Vec::new(),
        }
    }

    /// Whether it collides with bodies that are [like](Self::is_like) it, as a whole.
    pub(crate) fn can_join(&self) -> bool {
        let Settings { is_static, group, mask, .. } = self.settings;
        let uniform = self.vertex_masks.is_none() && self.vertex_thickness.is_none();
        uniform && !is_static && group & mask != 0 && self.count(Set::Vertices) > 0
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.settings, self.topology.kind) == (other.settings, other.topology.kind)
    }

    /// A pack of bodies that are alike. It has no positions until it [follows](Self::follow) them.
    pub(crate) fn joined<'a>(
        members: impl Iterator<Item = (BodyId, &'a Self)> + Clone,
    ) -> Result<Self, Cause> {
        let (_, first) = members.clone().next().ok_or(Cause::StaleBody)?;
        let states = members.clone().map(|(_, state)| state);
        let topology = Topology::joined(first.topology.kind, states.clone().map(|s| &s.topology))?;
        let mut owners = Vec::with_capacity(topology.ids(Set::Vertices));
        for (state, owner) in states.zip(0..) {
            owners.extend(core::iter::repeat_n(owner, state.points().len()));
        }
        let start = Positions::new(vec![[0.0; 3]; owners.len()])?;
        let members = members.map(|(id, state)| Member {
            id,
            stamp: state.stamp,
            ids: Set::ALL.map(|set| state.topology.ids(set) as u32),
        });
        let plain = Self::plain(first.settings, first.greatest_thickness, topology, start);
        Ok(Self { members: members.collect(), owners, moves: u64::MAX, ..plain })
    }

    /// Takes over the positions of a pack's members, if any have been set since it last did.
    pub(crate) fn follow<'a>(
        &mut self,
        members: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<(), Cause> {
        let (moves, moving) = members
            .clone()
            .fold((0, false), |(moves, moving), own| (moves + own.moves, moving | own.moving));
        if moves == self.moves {
            return Ok(());
        }
        self.start.join(members.clone().map(Self::positions));
        if moving {
            let end = match &mut self.end {
                Some(end) => end,
                none => none.insert(Positions::new(vec![[0.0; 3]; self.owners.len()])?),
            };
            end.join(members.map(Self::end_positions));
        }
        self.moved(moves, moving);
        Ok(())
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
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        let count = self.points().len();
        let executor = if count < PARALLEL_FROM { &Serial } else { executor };
        let start = start.check_on(count, executor)?;
        let end = end.map(|end| end.check_on(count, executor)).transpose()?;
        self.start.set_on(start, executor)?;
        match (end, &mut self.end) {
            (Some(end), Some(stored)) => stored.set_on(end, executor)?,
            (Some(end), None) => self.end = Some(store(end)?),
            (None, _) => {}
        }
        self.moved(self.moves + 1, end.is_some());
        Ok(())
    }

    fn moved(&mut self, moves: u64, moving: bool) {
        (self.moves, self.moving, self.surface_bounds) = (moves, moving, None);
        self.rounded.1 = 0;
        self.indexes.moved();
    }

    /// Rounds the positions for the exact tests' first filters, unless that has been done.
    pub(crate) fn round(&mut self, executor: &dyn Executor) {
        let ((rounded, fresh), count) = (&mut self.rounded, self.start.view().points().len());
        if *fresh > 0 || count == 0 {
            return;
        }
        let length = count << usize::from(self.moving);
        rounded.resize(rounded.len().max(length), [0.0; 4]);
        let executor = if count < PARALLEL_FROM { &Serial } else { executor };
        let ends = [&self.start].into_iter().chain(&self.end);
        for (out, positions) in rounded[..length].chunks_mut(count).zip(ends) {
            let tasks = out.chunks_mut(TASK).zip(positions.view().points().chunks(TASK));
            for_each(executor, tasks, |(out, points)| {
                for (out, &[x, y, z]) in out.iter_mut().zip(points) {
                    *out = [x as f32, y as f32, z as f32, 0.0];
                }
            });
        }
        *fresh = length;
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
    pub(crate) fn end_positions(&self) -> Positions<&[[f64; 3]]> {
        self.end.as_ref().filter(|_| self.moving).unwrap_or(&self.start).view()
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
    #[inline]
    pub(crate) fn bounds(&self, reach: Reach) -> Aabb {
        let start = self.start.bounds();
        let bounds = self.end(reach).map_or(start, |end| start.union(end.bounds()));
        reach.margin.map_or(bounds, |margin| bounds.grown(add_up(self.greatest_thickness, margin)))
    }

    #[inline(always)]
    pub(crate) fn primitives(&self, set: Set, reach: Reach) -> Result<Primitives<'_>, Cause> {
        let mut primitives = Primitives::new(self.start.view(), self.topology.elements(set))?
            .with_rounded(&self.rounded.0[..self.rounded.1]);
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
