//! Adding, replacing and removing bodies, and changing their settings and exclusions.
//!
//! Each call does all that can fail before it changes anything that shows.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pliant_core::internal::{check_count, check_radius};
use pliant_core::{Elements, MAX_PRIMITIVES, Serial};

use super::body::{Current, SharedMesh, StoredBody};
use super::table::Store;
use crate::mesh::{Closed, Topology};
use crate::types::body::Settings;
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, PrimitiveKind};
use crate::{Body, BodyId, Cause, Error};

static SERIALS: AtomicUsize = AtomicUsize::new(0);

impl Store {
    pub(crate) fn add(&mut self, body: Body<'_>) -> Result<BodyId, Cause> {
        let id = self.next_id()?;
        let body = self.admit(id, body, None)?;
        Ok(self.insert(body))
    }

    /// Adds a body that shares the mesh and the vertices of `original`, and has a copy of the rest.
    pub(crate) fn add_instance(&mut self, original: usize) -> Result<BodyId, Cause> {
        let id = self.next_id()?;
        self.check_totals(self.topology(&self[original as u32]), None)?;
        let local = self.place(original)?.local;
        let original = self[original as u32];
        let offset = original.is_small().then(|| self.allocate(original.vertices)).transpose()?;
        *self.meshes.users(original.mesh) += 1;
        *self.locals.users(local) += 1;
        let (current, has_rules, moves) = (Current::default(), false, 0);
        Ok(self.insert(StoredBody { id, offset, current, has_rules, moves, ..original }))
    }

    pub(crate) fn replace(&mut self, id: BodyId, body: Body<'_>) -> Result<(), Cause> {
        let old = self[id];
        let body = self.admit(id, body, Some(old.mesh))?;
        if old.has_rules {
            self.exclusions.trim(id, body.vertices);
        }
        self.release(&old);
        self.enter(StoredBody { has_rules: old.has_rules, ..body });
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let old = *self.get(id)?;
        // An index whose generations are used up is never given out again.
        self.free.extend(id.successor(), &self.budget)?;
        if old.has_rules {
            self.exclusions.forget(id);
        }
        self.release(&old);
        Ok(())
    }

    /// The id that the next body gets, with room made for it.
    fn next_id(&mut self) -> Result<BodyId, Cause> {
        if let Some(&id) = self.free.last() {
            return Ok(id);
        }
        let index = self.bodies.len();
        self.free.reserve(index + 1, &self.budget)?;
        self.bodies.push(None, &self.budget)?;
        // The numbering has an entry for each index.
        self.numbering = None;
        self.clock.change_rules();
        self.free.push(BodyId::first(index), &self.budget).map(|()| BodyId::first(index))
    }

    /// Checks a body, and stores its positions and its mesh, which takes the place of any `old` one.
    fn admit(&mut self, id: BodyId, body: Body<'_>, old: Option<u32>) -> Result<StoredBody, Cause> {
        let vertices = body.positions.count();
        let positions = body.positions.check(vertices)?;
        let lengths = [body.vertex_thickness.map(<[_]>::len), body.vertex_masks.map(<[_]>::len)];
        lengths.into_iter().flatten().try_for_each(|length| check_count(vertices, length))?;
        let mut thickness = check_radius(body.settings.thickness, None)?;
        if let Some(radii) = body.vertex_thickness {
            let mut checked =
                radii.iter().enumerate().map(|(vertex, &r)| check_radius(r, Some(vertex)));
            thickness = checked.try_fold(0.0, |most, radius| radius.map(|r| r.max(most)))?;
        }

        let offset = self.allocate(vertices)?;
        let bounds = positions.write(0, &mut self.columns.positions[0][offset..], &Serial);
        let mesh = self.make_mesh(body, offset, old);
        let mesh = mesh.inspect_err(|_| self.columns.positions[0].truncate(offset))?;
        Ok(StoredBody {
            id,
            serial: 0,
            kind: self.meshes[mesh].topology.kind,
            mesh,
            vertices,
            settings: Settings { thickness, ..body.settings },
            has_radii: body.vertex_thickness.is_some(),
            has_masks: body.vertex_masks.is_some(),
            has_rules: false,
            offset: Some(offset),
            current: Current { positions: [true, false], ..Current::default() },
            bounds: [bounds; 2],
            stepping: false,
            moves: 0,
            moved_at: 0,
            changed_at: 0,
            placement: None,
        })
    }

    fn make_mesh(&mut self, body: Body<'_>, offset: usize, old: Option<u32>) -> Result<u32, Cause> {
        let budget = &self.budget;
        let topology = Topology::new(body.mesh, &self.columns.positions[0][offset..], budget)?;
        self.check_totals(&topology, old.map(|old| &self.meshes[old].topology))?;
        let mut closed = Closed::default();
        if body.settings.filled && topology.kind == BodyKind::Shell {
            closed.check(&topology, budget)?;
        }
        let mesh = SharedMesh {
            topology,
            neighbourhood: Default::default(),
            closed,
            rest: Buffer::copy_of(&self.columns.positions[0][offset..], budget)?,
            radii: Buffer::copy_of(body.vertex_thickness.unwrap_or_default(), budget)?,
            masks: Buffer::copy_of(body.vertex_masks.unwrap_or_default(), budget)?,
        };
        self.meshes.insert(mesh, budget)
    }

    fn check_totals(&self, new: &Topology, old: Option<&Topology>) -> Result<(), Cause> {
        let fits = |kind: PrimitiveKind| {
            let total = self.totals[kind as usize] - old.map_or(0, |old| old.ids(kind));
            // Those are the sum of two other kinds, which still fits a number.
            kind == PrimitiveKind::TrianglesOrSegments || total + new.ids(kind) <= MAX_PRIMITIVES
        };
        PrimitiveKind::ALL.into_iter().all(fits).then_some(()).ok_or(Cause::TooManyPrimitives)
    }

    /// Stores a body under the [next id](Self::next_id).
    fn insert(&mut self, body: StoredBody) -> BodyId {
        self.free.pop();
        self.enter(body);
        body.id
    }

    fn enter(&mut self, body: StoredBody) {
        for kind in PrimitiveKind::ALL {
            self.totals[kind as usize] += self.topology(&body).ids(kind);
        }
        if body.is_small() {
            let (index, end) = (body.id.index(), body.range().start);
            let before =
                self.bodies[..index].last().and_then(Option::as_ref).filter(|own| own.is_small());
            let follows = index == 0 || before.is_some_and(|own| own.range().end == end);
            self.columns.scattered |= !follows || index + 1 < self.bodies.len();
        }
        self.numbering = None;
        self.clock.change_rules();
        let (serial, now) = (SERIALS.fetch_add(1, Relaxed), self.clock.now);
        self.bodies[body.id.index()] =
            Some(StoredBody { serial, moved_at: now, changed_at: now, ..body });
    }

    fn release(&mut self, body: &StoredBody) {
        for kind in PrimitiveKind::ALL {
            self.totals[kind as usize] -= self.topology(body).ids(kind);
        }
        self.columns.unused += body.offset.map_or(0, |_| body.vertices);
        self.meshes.release(body.mesh);
        body.placement.iter().for_each(|placement| self.locals.release(placement.local));
        (self.bodies[body.id.index()], self.numbering) = (None, None);
        self.clock.change_rules();
    }

    /// Changes any of a body's settings but its thickness.
    pub(crate) fn configure(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&mut Settings),
    ) -> Result<(), Error> {
        let before = self.get(id)?.settings;
        change(&mut self.body_mut(id.index()).settings);
        if self[id].settings != before {
            self.clock.change_rules();
        }
        Ok(())
    }

    pub(crate) fn set_filled(&mut self, id: BodyId, on: bool) -> Result<(), Error> {
        if on && self.get(id)?.kind == BodyKind::Shell {
            self.check_closed(id.index() as u32)?;
        }
        self.configure(id, |settings| settings.filled = on)
    }

    pub(crate) fn set_thickness(&mut self, id: BodyId, radius: f64) -> Result<(), Error> {
        let before = self.get(id)?;
        let radius = check_radius(radius, None).map_err(Error::of(id))?;
        if before.has_radii || before.settings.thickness != radius {
            self.clock.change_rules();
            let (now, body) = (self.clock.now, self.body_mut(id.index()));
            (body.settings.thickness, body.has_radii) = (radius, false);
            (body.current.radii, body.changed_at) = (false, now);
        }
        Ok(())
    }

    /// Excludes two sets of vertices from each other, or without `sets`, the whole bodies.
    pub(crate) fn exclude(
        &mut self,
        ids: [BodyId; 2],
        sets: Option<[&[u32]; 2]>,
    ) -> Result<(), Error> {
        for (side, id) in ids.into_iter().enumerate() {
            let count = self.get(id)?.vertices;
            Elements::new(sets.map_or(&[][..], |sets| sets[side]), 1, count)
                .map_err(Error::of(id))?;
        }
        ids.iter().for_each(|id| self.body_mut(id.index()).has_rules = true);
        self.clock.change_rules();
        Ok(self.exclusions.add(ids, sets, &self.budget)?)
    }

    pub(crate) fn clear_exclusions(&mut self, ids: [BodyId; 2]) -> Result<(), Error> {
        self.check(&ids)?;
        if self.exclusions.clear(ids) {
            self.clock.change_rules();
        }
        Ok(())
    }
}
