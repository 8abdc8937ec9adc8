//! Whether the pairs of a batch lie in one body.

/// Whether two sets of primitives belong to one body, in which neighbours do not collide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bodies {
    /// They belong to different bodies.
    Two,
    /// They belong to one body.
    One,
    /// They belong to one body, and pairs that share a corner are rare. This only affects speed.
    OneWithoutNeighbours,
}
