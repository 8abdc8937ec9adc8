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
