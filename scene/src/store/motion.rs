//! Moving bodies, by their vertices or by transforms.

use core::ops::Range;

use pliant_core::internal::fuzz_scaled;
use pliant_core::{Aabb, CheckedCoordinates, MAX_COORDINATE};

use super::body::{Current, LocalVertices, Placement, StoredBody};
use super::table::Store;
use crate::types::memory::{Budget, Buffer};
use crate::{BodyId, Cause, Coordinates, Error, Executor, Serial, Transform};

/// Fewer vertices are copied sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(1 << 15);

/// `executor`, if there are enough `vertices` to share.
pub(super) fn for_vertices(vertices: usize, executor: &dyn Executor) -> &dyn Executor {
    if vertices < PARALLEL_FROM { &Serial } else { executor }
}

/// Requires `transform` to keep `points`, which lie in `bounds` and are numbered from `first`, in range.
fn check_range(
    transform: &Transform,
    points: &[[f64; 3]],
    bounds: Aabb,
    first: usize,
) -> Result<(), Cause> {
    let too_far = |point: [f64; 3]| point.iter().any(|x| x.abs() > MAX_COORDINATE);
    let Aabb { min, max } = transform.bounds(bounds);
    if !too_far(min) && !too_far(max) {
        return Ok(());
    }
    let stray = points.iter().position(|&point| too_far(transform.apply_flushed(point)));
    stray.map_or(Ok(()), |vertex| Err(Cause::TooFar { vertex: first + vertex }))
}

impl Store {
    /// Sets the vertices of `ids`, which follow each other in `start` and, for a step, in `end`.
    pub(crate) fn set_vertices(
        &mut self,
        ids: &[BodyId],
        start: Coordinates<'_>,
        end: Option<Coordinates<'_>>,
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        let total = ids.iter().try_fold(0_usize, |sum, &id| {
            Ok::<_, Error>(sum.saturating_add(self.get(id)?.vertices))
        })?;
        let executor = for_vertices(total, executor);
        let start = start.check_on(total, executor).map_err(|cause| self.blame(ids, cause))?;
        let end = end.map(|end| end.check_on(total, executor)).transpose();
        let end = end.map_err(|cause| self.blame(ids, cause))?;
        let mut first = 0;
        for &id in ids {
            self.make_ready(id.index(), start, end, first).map_err(Error::of(id))?;
            first += self[id].vertices;
        }
        first = 0;
        for &id in ids {
            self.write(id.index(), start, end, first, executor);
            first += self[id].vertices;
        }
        Ok(())
    }

    /// Names the body, and the vertex there, that a fault in the positions of `ids` is of.
    fn blame(&self, ids: &[BodyId], mut cause: Cause) -> Error {
        if let Cause::NonFinite { vertex } | Cause::TooFar { vertex } = &mut cause {
            for &id in ids {
                match vertex.checked_sub(self[id].vertices) {
                    Some(rest) => *vertex = rest,
                    None => return Error::of(id)(cause),
                }
            }
        }
        if let [id] = *ids { Error::of(id)(cause) } else { cause.into() }
    }

    /// Does what can fail of giving a body the vertices from `first` on.
    fn make_ready(
        &mut self,
        index: usize,
        start: CheckedCoordinates<'_>,
        end: Option<CheckedCoordinates<'_>>,
        first: usize,
    ) -> Result<(), Cause> {
        let body = &self[index as u32];
        let (vertices, Some(placement)) = (body.vertices, body.placement) else {
            let length = if end.is_some() { self.columns.len() } else { 0 };
            return self.columns.positions[1].lengthen(length, &self.budget);
        };
        let mut points = [[0.0; 3]; 64];
        for (given, transform) in
            [start, end.unwrap_or(start)].into_iter().zip(&placement.transforms)
        {
            for at in (0..vertices).step_by(points.len()) {
                let points = &mut points[..(vertices - at).min(64)];
                let bounds = given.write(first + at, points, &Serial);
                check_range(transform, points, bounds, at)?;
            }
        }
        let mut local = placement.local;
        if *self.locals.users(local) > 1 {
            let shared = &self.locals[local];
            let ends = [0, 1].map(|end| shared.at(end));
            let own = Self::copy_vertices(ends, shared.stepping, self.clock.now + 1, &self.budget)?;
            local = self.locals.insert(own, &self.budget)?;
            self.locals.release(placement.local);
            self.clock.change_layout();
            self.body_mut(index).placement = Some(Placement { local, ..placement });
        }
        self.locals[local].points[1]
            .lengthen(if end.is_some() { vertices } else { 0 }, &self.budget)
    }

    fn write(
        &mut self,
        index: usize,
        start: CheckedCoordinates<'_>,
        end: Option<CheckedCoordinates<'_>>,
        first: usize,
        executor: &dyn Executor,
    ) {
        let write = |[starts, ends]: &mut [Buffer<[f64; 3]>; 2], range: Range<usize>| {
            let executor = for_vertices(range.len(), executor);
            let bounds = start.write(first, &mut starts[range.clone()], executor);
            [bounds, end.map_or(bounds, |end| end.write(first, &mut ends[range], executor))]
        };
        let (vertices, stepping) = (self[index as u32].vertices, end.is_some());
        // If the executor panics halfway, nothing that was derived from the old vertices may be used.
        if vertices >= PARALLEL_FROM {
            let anywhere = Aabb { min: [-MAX_COORDINATE; 3], max: [MAX_COORDINATE; 3] };
            self.note_vertices(index, [anywhere; 2], stepping);
        }
        let body = self.bodies[index].as_ref().expect("the index is of a body");
        let bounds = match &body.placement {
            Some(placement) => write(&mut self.locals[placement.local].points, 0..vertices),
            None => write(&mut self.columns.positions, body.range()),
        };
        self.note_vertices(index, bounds, stepping);
    }

    /// Notes that a body has been given vertices within these `bounds`.
    #[inline]
    fn note_vertices(&mut self, index: usize, bounds: [Aabb; 2], stepping: bool) {
        if let Some(placement) = self[index as u32].placement {
            let local = &mut self.locals[placement.local];
            (local.bounds, local.stepping, local.moved_at) = (bounds, stepping, self.clock.tick());
            self.move_by(index, placement);
        } else {
            self.note_move(index, bounds, stepping).current.positions = [true, stepping];
        }
    }

    pub(crate) fn set_transforms(
        &mut self,
        id: BodyId,
        transforms: [Transform; 2],
    ) -> Result<(), Cause> {
        for (end, transform) in transforms.iter().enumerate() {
            let (points, bounds) = self.own_vertices(&self[id], end);
            check_range(transform, points, bounds, 0)?;
        }
        let placement = self.place(id.index())?;
        self.move_by(id.index(), Placement { transforms, ..placement });
        Ok(())
    }

    /// A body's vertices at one end of the step as they were given, and their box.
    fn own_vertices(&self, body: &StoredBody, end: usize) -> (&[[f64; 3]], Aabb) {
        match &body.placement {
            Some(placement) => self.locals[placement.local].at(end),
            None => (
                &self.columns.positions[end & usize::from(body.stepping)][body.range()],
                body.bounds[end],
            ),
        }
    }

    fn copy_vertices(
        [start, end]: [(&[[f64; 3]], Aabb); 2],
        stepping: bool,
        now: u64,
        budget: &Budget,
    ) -> Result<LocalVertices, Cause> {
        let ends = Buffer::copy_of(if stepping { end.0 } else { &[] }, budget)?;
        let points = [Buffer::copy_of(start.0, budget)?, ends];
        Ok(LocalVertices {
            made_at: now,
            moved_at: now,
            points,
            bounds: [start.1, end.1],
            stepping,
        })
    }

    /// A body's placement. One that has none gets the identity, on a copy of its vertices.
    pub(super) fn place(&mut self, index: usize) -> Result<Placement, Cause> {
        let body = &self[index as u32];
        if let Some(placement) = body.placement {
            return Ok(placement);
        }
        let ends = [0, 1].map(|end| self.own_vertices(body, end));
        let local = Self::copy_vertices(ends, body.stepping, self.clock.now + 1, &self.budget)?;
        let local = self.locals.insert(local, &self.budget)?;
        self.clock.change_layout();
        let placement = Placement { local, transforms: [Transform::IDENTITY; 2] };
        self.body_mut(index).placement = Some(placement);
        self.evict(index);
        Ok(placement)
    }

    /// Takes a body out of the columns if it can do without them.
    pub(super) fn evict(&mut self, index: usize) {
        let Some(body) = self.bodies[index].as_mut().filter(|body| body.is_instanced()) else {
            return;
        };
        self.columns.unused += body.offset.take().map_or(0, |_| body.vertices);
        body.current = Current::default();
    }

    fn move_by(&mut self, index: usize, placement: Placement) {
        let (local, [start, end]) = (&self.locals[placement.local], &placement.transforms);
        // The vertices are in range, though the corners of their box may not be.
        let bounds = [0, 1].map(|end| match placement.transforms[end].bounds(local.at(end).1) {
            Aabb::EMPTY => Aabb::EMPTY,
            Aabb { min, max } => Aabb { min: clamp_to_range(min), max: clamp_to_range(max) },
        });
        let stepping = local.stepping || start != end;
        self.note_move(index, bounds, stepping).placement = Some(placement);
    }

    fn note_move(&mut self, index: usize, bounds: [Aabb; 2], stepping: bool) -> &mut StoredBody {
        let body = &self[index as u32];
        if body.is_fixed() {
            self.clock.change_layout();
        }
        let (now, body) = (self.clock.tick(), self.body_mut(index));
        (body.bounds, body.stepping, body.moved_at, body.changed_at) = (bounds, stepping, now, now);
        (body.current.positions, body.current.rounded) = ([false; 2], [false; 2]);
        body.current.simple_fans = false;
        body.moves = (body.moves + 1).min(StoredBody::SETTLED + 1);
        body
    }
}

/// The nearest point whose coordinates are in range.
pub(crate) fn clamp_to_range(point: [f64; 3]) -> [f64; 3] {
    point.map(|x| x.clamp(-MAX_COORDINATE, MAX_COORDINATE))
}
