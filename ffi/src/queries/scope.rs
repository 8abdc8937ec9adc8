//! Limiting a query to some bodies.

use pliant::{BodyId, Scope};

use crate::bodies::read_ids;
use crate::pliant_body;
use crate::status::{Outcome, choose};

/// How a scope's bodies limit a query.
pub type pliant_scope_kind = i32;
/// They do not, and are not read.
pub const PLIANT_SCOPE_ALL: pliant_scope_kind = 0;
/// Only results whose bodies are both among them.
pub const PLIANT_SCOPE_AMONG: pliant_scope_kind = 1;
/// Only results with at least one of them.
pub const PLIANT_SCOPE_INVOLVING: pliant_scope_kind = 2;

/// The bodies that a query is limited to. It costs accordingly.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_scope {
    /// How they limit it.
    pub kind: pliant_scope_kind,
    /// The bodies, in any order.
    pub bodies: *const pliant_body,
    /// Their number.
    pub count: usize,
}

impl pliant_scope {
    /// # Safety
    /// The terms.
    pub(crate) unsafe fn read(self, ids: &mut Vec<BodyId>) -> Outcome<Scope<'_>> {
        let Some(among) = choose("scope.kind", self.kind, &[None, Some(true), Some(false)])? else {
            return Ok(Scope::All);
        };
        // SAFETY: The terms.
        let ids = unsafe { read_ids("scope.bodies", self.bodies, self.count, ids) }?;
        Ok(if among { Scope::Among(ids) } else { Scope::Involving(ids) })
    }
}
