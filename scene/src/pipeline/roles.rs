//! What a query's scopes make of each body.
//!
//! There are two: the query's own, and the one that any kept candidates were found in.

use pliant_core::Aabb;

use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;
use crate::{Cause, Scope};

/// A bit for each scope that chooses the body. A pair needs each from one of its bodies.
const CHOSEN: u8 = 0b011;
/// The body is not left out altogether.
const PRESENT: u8 = 0b100;

/// Whether bodies with these roles make a pair that is in scope.
#[inline]
pub(super) fn in_scope(a: u8, b: u8) -> bool {
    a & b & PRESENT != 0 && (a | b) & CHOSEN == CHOSEN
}

#[derive(Default)]
pub(super) struct Roles {
    /// Per body.
    roles: Buffer<u8>,
    /// Per scope that other bodies count against: a box around those that it chooses.
    involved: [Option<Aabb>; 2],
    of_fixed: [u8; 2],
}

impl Roles {
    /// Passes over the ids that are stale.
    pub(super) fn assign(
        &mut self,
        store: &Store,
        scopes: [Scope<'_>; 2],
        inflation: Inflation,
    ) -> Result<(), Cause> {
        let bits = |wanted: fn(&Scope<'_>) -> bool| {
            u8::from(wanted(&scopes[0])) | u8::from(wanted(&scopes[1])) << 1
        };
        let (all, among) =
            (bits(|own| matches!(own, Scope::All)), bits(|own| matches!(own, Scope::Among(_))));
        self.roles.clear();
        self.roles.resize(store.indices(), all | PRESENT, &store.budget)?;
        self.of_fixed = [if among == 0 { all | PRESENT } else { 0 }; 2];
        for (at, scope) in scopes.into_iter().enumerate() {
            let mut bounds = Aabb::EMPTY;
            for body in scope.bodies().into_iter().flatten().filter_map(|&id| store.get(id).ok()) {
                self.roles[body.id.index()] |= 1 << at;
                self.of_fixed[1] |= if body.is_fixed() { all | PRESENT | 1 << at } else { 0 };
                bounds = bounds.union(body.bounds(inflation));
            }
            self.involved[at] = matches!(scope, Scope::Involving(_)).then_some(bounds);
        }
        if among != 0 {
            self.roles.iter_mut().filter(|role| **role & among != among).for_each(|role| *role = 0);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn of(&self, body: u32) -> u8 {
        self.roles[body as usize]
    }

    /// The bits that the roles of all [fixed](crate::store::StoredBody::is_fixed) bodies have, at least,
    /// and those that any has, at most.
    pub(super) fn of_fixed(&self) -> [u8; 2] {
        self.of_fixed
    }

    pub(super) fn is_present(&self, body: u32) -> bool {
        self.of(body) & PRESENT != 0
    }

    /// Whether the body is in scope even against itself.
    #[inline]
    pub(super) fn is_chosen(&self, body: u32) -> bool {
        self.of(body) == CHOSEN | PRESENT
    }

    /// Whether a body with these `bounds` can be in a pair that is in scope.
    #[inline]
    pub(super) fn matters(&self, body: u32, bounds: &Aabb) -> bool {
        // A body without vertices has an empty box, which does not even overlap itself.
        self.is_present(body)
            && bounds.overlaps(bounds)
            && self.involved.iter().flatten().all(|chosen| chosen.overlaps(bounds))
    }
}
