//! What is paired up and searched as a whole: one body, or those that share an index.

use pliant_core::Aabb;

use super::roles::{Roles, in_scope};
use crate::broad::Source;
use crate::store::StoredBody;
use crate::types::primitive::BodyKind;

/// What decides whether two bodies collide, as bits that can be combined for many.
#[derive(Clone, Copy)]
pub(super) struct FilterBits {
    group: u32,
    mask: u32,
    role: u8,
    pub self_collision: bool,
    pub has_masks: bool,
    pub has_rules: bool,
}

impl FilterBits {
    #[inline]
    pub(super) fn of(body: &StoredBody, roles: &Roles) -> Self {
        let (settings, role) = (&body.settings, roles.of(body.id.index() as u32));
        let (self_collision, has_masks, has_rules) =
            (body.collides_with_itself(), body.has_masks, body.has_rules);
        Self {
            group: settings.group,
            mask: settings.mask,
            role,
            self_collision,
            has_masks,
            has_rules,
        }
    }

    /// Whether two different bodies pass each other's filters, and are in scope.
    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.group & other.mask != 0
            && other.group & self.mask != 0
            && in_scope(self.role, other.role)
    }

    /// Whether a body is paired with itself.
    #[inline]
    pub(super) fn meets_itself(&self) -> bool {
        self.self_collision && in_scope(self.role, self.role)
    }

    #[inline(always)]
    fn combine(self, other: Self, bits: impl Fn(u32, u32) -> u32) -> Self {
        let flag = |a: bool, b: bool| bits(a.into(), b.into()) != 0;
        Self {
            group: bits(self.group, other.group),
            mask: bits(self.mask, other.mask),
            role: bits(self.role.into(), other.role.into()) as u8,
            self_collision: flag(self.self_collision, other.self_collision),
            has_masks: flag(self.has_masks, other.has_masks),
            has_rules: flag(self.has_rules, other.has_rules),
        }
    }
}

/// What is true of any of a unit's bodies, and what of all.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub any: FilterBits,
    pub all: FilterBits,
    /// The least and the greatest of their indices.
    pub indices: [u32; 2],
}

impl Summary {
    #[inline]
    pub(super) fn of(body: &StoredBody, roles: &Roles) -> Self {
        let bits = FilterBits::of(body, roles);
        Self { any: bits, all: bits, indices: [body.id.index() as u32; 2] }
    }

    /// The same bodies, with these bounds on the roles of all and of any.
    pub(super) fn with_roles(self, [all, any]: [u8; 2]) -> Self {
        Self {
            all: FilterBits { role: all, ..self.all },
            any: FilterBits { role: any, ..self.any },
            ..self
        }
    }

    /// Adds bodies with greater indices.
    #[inline]
    pub(super) fn join(self, later: Self) -> Self {
        Self {
            any: self.any.combine(later.any, |a, b| a | b),
            all: self.all.combine(later.all, |a, b| a & b),
            indices: [self.indices[0], later.indices[1]],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub source: Source,
    pub kind: BodyKind,
    pub world: Option<u32>,
    pub is_static: bool,
    pub summary: Summary,
    pub bounds: Aabb,
    /// A box around the other units that it is paired with.
    pub partners: Aabb,
    /// Whether the columns that the query reads of it have been brought up to date.
    pub is_refreshed: bool,
    /// Whether it is in any pair.
    pub is_paired: bool,
}

impl Unit {
    /// A unit of `body`, or of bodies like it.
    #[inline]
    pub(super) fn new(source: Source, body: &StoredBody, summary: Summary, bounds: Aabb) -> Self {
        let (world, is_static) = (body.settings.world, body.settings.is_static);
        Self {
            source,
            kind: body.kind,
            world,
            is_static,
            summary,
            bounds,
            partners: Aabb::EMPTY,
            is_refreshed: false,
            is_paired: false,
        }
    }

    /// Whether it has several bodies, of which some may collide with each other.
    pub(super) fn has_inner_pairs(&self) -> bool {
        self.body().is_none() && !self.is_static && self.summary.any.meets(&self.summary.any)
    }

    /// Its body's index, unless it has several.
    #[inline]
    pub(super) fn body(&self) -> Option<u32> {
        match self.source {
            Source::Body(index) | Source::Local(index) => Some(index),
            Source::Shared(_) => None,
        }
    }
}
