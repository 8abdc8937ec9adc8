//! What an overlap is made of.

use super::Boundary;

/// Two boundaries that overlap, or one that overlaps itself. They are its *sides*, 0 and 1.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Overlap<'a> {
    pub(super) sides: [Boundary<'a>; 2],
    pub(super) is_own: bool,
}

impl<'a> Overlap<'a> {
    /// Of two bodies.
    pub fn between(first: Boundary<'a>, second: Boundary<'a>) -> Self {
        Self { sides: [first, second], is_own: false }
    }

    /// Of one body, which is both sides.
    pub fn within(body: Boundary<'a>) -> Self {
        Self { sides: [body; 2], is_own: true }
    }
}

/// A vertex of one side's surface that lies in the other side, or on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub struct Inside {
    /// Whether it is of side 1. Within one body it is not.
    pub is_second: bool,
    /// The vertex.
    pub vertex: u32,
    /// Within one body that has [tets](crate::Body::with_tets): one that holds it.
    pub tet: u32,
}

impl Inside {
    /// A `vertex` of side 0, or of side 1 if it `is_second`.
    pub fn new(is_second: bool, vertex: u32, tet: u32) -> Self {
        Self { is_second, vertex, tet }
    }
}
