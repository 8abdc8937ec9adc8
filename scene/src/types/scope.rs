//! Limiting a query to some bodies.

use crate::BodyId;

/// The bodies that a query is limited to.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub enum Scope<'a> {
    /// All bodies.
    #[default]
    All,
    /// Only results whose bodies are both among these.
    Among(&'a [BodyId]),
    /// Only results with at least one of these bodies.
    Involving(&'a [BodyId]),
}

impl<'a> Scope<'a> {
    /// The bodies that it lists, unless it takes all.
    pub(crate) fn bodies(self) -> Option<&'a [BodyId]> {
        match self {
            Self::All => None,
            Self::Among(ids) | Self::Involving(ids) => Some(ids),
        }
    }

    pub(crate) fn is_same(self, other: Scope<'_>) -> bool {
        core::mem::discriminant(&self) == core::mem::discriminant(&other)
            && self.bodies() == other.bodies()
    }

    /// The same kind of scope, of other bodies.
    pub(crate) fn with_bodies(self, ids: &[BodyId]) -> Scope<'_> {
        match self {
            Self::All => Scope::All,
            Self::Among(_) => Scope::Among(ids),
            Self::Involving(_) => Scope::Involving(ids),
        }
    }
}
