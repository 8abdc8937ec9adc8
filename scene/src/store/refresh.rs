//! Bringing the columns up to date for a query.

use core::ops::Range;

use pliant_core::Aabb;
use pliant_core::internal::{Lock, for_each, fuzz_scaled, until_cancelled};

use super::body::StoredBody;
use super::columns::Columns;
use super::motion::for_vertices;
use super::table::Store;
use crate::mesh::{AdjacencyKind, STRETCH};
use crate::types::primitive::PrimitiveKind;
use crate::types::surfaces::Skip;
use crate::{Cause, Error, Executor, SimdLevel};

/// Vertices per task.
const TASK: usize = fuzz_scaled(8192);

/// What a query reads of some bodies, beyond their positions at the start.
#[derive(Clone, Copy, Default)]
pub(crate) struct Refresh {
    /// The positions at the end, even of the bodies that stand still.
    pub end: bool,
    pub rounded: bool,
    /// What is read where bodies share an index: whose each vertex is, and its number.
    pub owners: bool,
    pub radii: bool,
}

impl Store {
    /// Fills in the columns of `bodies`, given by their indices.
    pub(crate) fn refresh(
        &mut self,
        bodies: impl Iterator<Item = u32> + Clone,
        wanted: Refresh,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        for index in bodies.clone() {
            if self[index].offset.is_none() {
                self.body_mut(index as usize).offset = Some(self.append(self[index].vertices)?);
            }
        }
        for end in 0..=usize::from(wanted.end) {
            let length = self.columns.len();
            self.columns.positions[end].lengthen(length, &self.budget)?;
            bodies.clone().for_each(|index| self.refresh_positions(index, end, executor));
            if wanted.rounded {
                self.columns.derived.rounded[end].lengthen(length, &self.budget)?;
                self.round(bodies.clone(), end, executor);
            }
        }
        if wanted.owners {
            self.refresh_owners(bodies.clone())?;
        }
        if wanted.radii {
            self.refresh_radii(bodies)?;
        }
        Ok(())
    }

    #[inline]
    fn refresh_positions(&mut self, index: u32, end: usize, executor: &dyn Executor) {
        let body = &self[index];
        if body.current.positions[end] {
            return;
        }
        let (range, mut bounds) = (body.range(), body.bounds[end]);
        if let Some(placement) = body.placement {
            let (all, transform) = (Lock::new(Aabb::EMPTY), placement.transforms[end]);
            let (local, executor) =
                (self.locals[placement.local].at(end).0, for_vertices(range.len(), executor));
            let tasks = self.columns.positions[end][range].chunks_mut(TASK).zip(local.chunks(TASK));
            for_each(executor, tasks, |(out, local)| {
                let own = out.iter_mut().zip(local).fold(Aabb::EMPTY, |own, (out, &point)| {
                    *out = transform.apply_flushed(point);
                    own.union(Aabb::point(*out))
                });
                let mut all = all.lock();
                *all = all.union(own);
            });
            bounds = all.into_inner();
        } else {
            let [starts, ends] = &mut self.columns.positions;
            ends[range.clone()].copy_from_slice(&starts[range]);
        }
        let body = self.body_mut(index as usize);
        (body.bounds[end], body.current.positions[end]) = (bounds, true);
    }

    /// Bodies that follow each other in the columns are rounded together, and so can be on all threads.
    fn round(
        &mut self,
        bodies: impl Iterator<Item = u32> + Clone,
        end: usize,
        executor: &dyn Executor,
    ) {
        let Columns { positions, derived, .. } = &mut self.columns;
        let mut round = |range: Range<usize>| {
            let out = derived.rounded[end][range.clone()].chunks_mut(TASK);
            let executor = for_vertices(range.len(), executor);
            for_each(executor, out.zip(positions[end][range].chunks(TASK)), |(out, points)| {
                for (out, &[x, y, z]) in out.iter_mut().zip(points) {
                    *out = [x as f32, y as f32, z as f32, 0.0];
                }
            });
        };
        let mut run = 0..0;
        let all = bodies.clone().filter_map(|index| self.bodies[index as usize].as_ref());
        for range in all.filter(|body| !body.current.rounded[end]).map(StoredBody::range) {
            if range.start != run.end {
                round(core::mem::replace(&mut run, range.start..range.start));
            }
            run.end = range.end;
        }
        round(run);
        bodies.for_each(|index| self.body_mut(index as usize).current.rounded[end] = true);
    }

    /// Finds the simple fans of refreshed `bodies`, which ascend in the columns.
    pub(crate) fn refresh_fans(
        &mut self,
        bodies: impl Iterator<Item = u32> + Clone + Send,
        simd: SimdLevel,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        let (length, mut count) = (self.columns.len(), 0);
        self.columns.derived.simple_fans.lengthen(length, &self.budget)?;
        for index in bodies.clone() {
            let StoredBody { mesh, vertices, .. } = self[index];
            let mesh = &mut self.meshes[mesh];
            mesh.neighbourhood.require_rims(&mesh.topology, &self.budget)?;
            count += vertices;
        }
        let Self { columns: Columns { positions, derived, .. }, meshes, bodies: all, .. } = self;
        let (mut rest, mut done) = (&mut derived.simple_fans[..], 0);
        let stale = bodies.clone().filter_map(|index| all[index as usize].as_ref());
        let tasks = stale.filter(|body| !body.current.simple_fans).flat_map(|body| {
            let (range, own);
            range = body.range();
            (own, rest) =
                core::mem::take(&mut rest)[range.start - done..].split_at_mut(range.len());
            done = range.end;
            own.chunks_mut(STRETCH).enumerate().map(move |(stretch, out)| (body, stretch, out))
        });
        until_cancelled(for_vertices(8 * count, executor), tasks, |(body, stretch, out)| {
            meshes[body.mesh].neighbourhood.rims.check(
                simd,
                &positions[0][body.range()],
                stretch,
                out,
            );
        })?;
        bodies.for_each(|index| self.body_mut(index as usize).current.simple_fans = true);
        Ok(())
    }

    fn refresh_owners(&mut self, bodies: impl Iterator<Item = u32>) -> Result<(), Cause> {
        let (numbering, length) = (self.numbering()?, self.columns.len());
        self.columns.derived.owners.lengthen(length, &self.budget)?;
        self.columns.derived.numbers.lengthen(length, &self.budget)?;
        for index in bodies {
            if !core::mem::replace(&mut self.body_mut(index as usize).current.owners, true) {
                let (range, derived) = (self[index].range(), &mut self.columns.derived);
                let first = numbering.of(PrimitiveKind::Vertices).start(index as usize);
                derived.owners[range.clone()].fill(index);
                derived.numbers[range]
                    .iter_mut()
                    .zip(first..)
                    .for_each(|(out, number)| *out = number);
            }
        }
        Ok(())
    }

    fn refresh_radii(&mut self, bodies: impl Iterator<Item = u32>) -> Result<(), Cause> {
        let length = self.columns.len();
        self.columns.derived.radii.lengthen(length, &self.budget)?;
        for index in bodies {
            if !core::mem::replace(&mut self.body_mut(index as usize).current.radii, true) {
                let body = self[index];
                let out = &mut self.columns.derived.radii[body.range()];
                if body.has_radii {
                    out.copy_from_slice(&self.meshes[body.mesh].radii);
                } else {
                    out.fill(body.settings.thickness);
                }
            }
        }
        Ok(())
    }

    /// Has the columns hold a body's positions at the start.
    #[inline]
    pub(crate) fn require_positions(
        &mut self,
        index: u32,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        match self[index].current.positions[0] {
            true => Ok(()),
            false => self.refresh([index].into_iter(), Refresh::default(), executor),
        }
    }

    #[inline]
    pub(crate) fn require_adjacency(
        &mut self,
        index: u32,
        kind: AdjacencyKind,
    ) -> Result<(), Cause> {
        let key = self[index].mesh;
        let mesh = &mut self.meshes[key];
        mesh.neighbourhood.adjacencies.require(kind, &mesh.topology, &self.budget)
    }

    /// Requires a body's triangles to enclose a volume.
    pub(crate) fn check_closed(&mut self, index: u32) -> Result<(), Error> {
        let (id, key) = (self[index].id, self[index].mesh);
        let mesh = &mut self.meshes[key];
        mesh.closed.check(&mesh.topology, &self.budget).map_err(Error::of(id))
    }

    /// Makes the lists that tell which of a body's pairs `skip` leaves out.
    pub(crate) fn prepare_to_skip(&mut self, index: u32, skip: Skip) -> Result<(), Error> {
        let (id, key) = (self[index].id, self[index].mesh);
        let mesh = &mut self.meshes[key];
        mesh.neighbourhood.prepare(&mesh.topology, skip, &self.budget).map_err(Error::of(id))
    }
}
