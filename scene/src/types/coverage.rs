//! What a search for candidates covered, so that a later query can tell whether they serve it.

use pliant_core::Aabb;

use super::memory::Buffer;
use super::primitive::Inflation;
use crate::{BodyId, Scope};

#[derive(Default)]
pub(crate) struct Coverage {
    /// The store's clock at the search.
    pub time: u64,
    pub inflation: Inflation,
    /// The search's scope, with no bodies, and then those.
    pub scope: (Scope<'static>, Buffer<BodyId>),
    /// Per body.
    pub bodies: Buffer<Covered>,
    /// For each vertex of some bodies, the box that it stayed in.
    pub vertices: Buffer<Aabb>,
}

/// Where a body can be without needing a candidate that was not found.
#[derive(Clone, Copy)]
pub(crate) enum Covered {
    /// Anywhere in this box, as it was near no body that it collides with.
    Within(Aabb),
    /// With each vertex in its box of [`Coverage::vertices`], from this place on.
    PerVertex(usize),
    /// Only where it was. That spares a copy of large bodies that seldom move.
    Unmoved,
}

impl Coverage {
    pub(crate) fn scope(&self) -> Scope<'_> {
        self.scope.0.with_bodies(&self.scope.1)
    }
}
