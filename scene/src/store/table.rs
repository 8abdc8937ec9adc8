//! The store, and finding a body in it.

use core::ops::Index;

use triomphe::Arc;

use super::body::{LocalVertices, SharedMesh, StoredBody};
use super::columns::Columns;
use super::exclusions::Exclusions;
use super::slab::Slab;
use crate::mesh::Topology;
use crate::types::memory::{Budget, Buffer, REFUSED};
use crate::types::numbering::{Numbering, Offsets};
use crate::types::primitive::PrimitiveKind;
use crate::{BodyId, Cause, Error};

/// Counts the changes to a store, so that what was derived from it can tell whether it still holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub now: u64,
    /// When a body last came or went, or a setting or an exclusion changed.
    pub rules: u64,
    /// When that last happened, or anything else that decides which bodies share an index, and how.
    pub layout: u64,
}

impl Clock {
    pub(super) fn tick(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    pub(super) fn change_layout(&mut self) {
        self.layout = self.tick();
    }

    pub(super) fn change_rules(&mut self) {
        self.change_layout();
        self.rules = self.now;
    }
}

#[derive(Default)]
pub(crate) struct Store {
    pub budget: Budget,
    pub clock: Clock,
    pub(super) bodies: Buffer<Option<StoredBody>>,
    /// The id that each vacant index's next body gets. It has room for all.
    pub(super) free: Buffer<BodyId>,
    pub meshes: Slab<SharedMesh>,
    pub locals: Slab<LocalVertices>,
    pub(super) columns: Columns,
    pub exclusions: Exclusions,
    /// How many vertices, edges, triangles and tets the scene has.
    pub(super) totals: [usize; PrimitiveKind::ALL.len()],
    pub(super) numbering: Option<Arc<Numbering>>,
}

impl Store {
    #[inline]
    pub(crate) fn get(&self, id: BodyId) -> Result<&StoredBody, Error> {
        self.at(id.index())
            .filter(|body| body.id == id)
            .ok_or(Cause::StaleBody)
            .map_err(Error::of(id))
    }

    /// Requires all of `ids` to be current.
    pub(crate) fn check(&self, ids: &[BodyId]) -> Result<(), Error> {
        ids.iter().try_for_each(|&id| self.get(id).map(drop))
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Option<&StoredBody> {
        self.bodies.get(index)?.as_ref()
    }

    #[inline]
    pub(super) fn body_mut(&mut self, index: usize) -> &mut StoredBody {
        self.bodies[index].as_mut().expect("the index is of a body")
    }

    /// One more than the greatest index.
    pub(crate) fn indices(&self) -> usize {
        self.bodies.len()
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &StoredBody> + Clone {
        self.bodies.iter().flatten()
    }

    #[inline]
    pub(crate) fn topology(&self, body: &StoredBody) -> &Topology {
        &self.meshes[body.mesh].topology
    }

    /// The numbers of all primitives. They are worked out anew after a body has come or gone.
    pub(crate) fn numbering(&mut self) -> Result<Arc<Numbering>, Cause> {
        if let Some(numbering) = &self.numbering {
            return Ok(numbering.clone());
        }
        let mut offsets: [Offsets; PrimitiveKind::ALL.len()] = Default::default();
        for (offsets, kind) in offsets.iter_mut().zip(PrimitiveKind::ALL) {
            let ids = |body: &StoredBody| self.topology(body).ids(kind) as u32;
            let counts = self.bodies.iter().map(|slot| slot.as_ref().map_or(0, ids));
            offsets.assign(counts, &self.budget)?;
        }
        let name = |slot: &Option<StoredBody>| {
            slot.as_ref().map_or((BodyId::NONE, 0), |own| (own.id, own.serial))
        };
        let bodies = Buffer::collect(self.bodies.iter().map(name), &self.budget)?;
        let numbering = Arc::try_new(Numbering { bodies, offsets }).map_err(|_| REFUSED)?;
        self.bodies.iter_mut().flatten().for_each(|body| body.current.owners = false);
        Ok(self.numbering.insert(numbering).clone())
    }
}

/// For the index of a body that is known to be there.
impl Index<u32> for Store {
    type Output = StoredBody;

    #[inline]
    fn index(&self, index: u32) -> &StoredBody {
        self.at(index as usize).expect("the index is of a body")
    }
}

/// For ids that are known to be current.
impl Index<BodyId> for Store {
    type Output = StoredBody;

    #[inline]
    fn index(&self, id: BodyId) -> &StoredBody {
        &self[id.index() as u32]
    }
}
