//! Collisions as `--out` shows them, whichever query found them.

use pliant::{BodyId, Penetration};

use crate::bodies::Body;

/// One collision.
pub struct Mark {
    pub place: Place,
    pub parts: [(BodyId, Part); 2],
}

/// Where a collision is.
#[derive(Clone, Copy)]
pub enum Place {
    Point([f64; 3]),
    /// A vertex in a solid, and its way out.
    Sunk([f64; 3], Penetration),
    Segment([[f64; 3]; 2]),
    /// A box within an overlap, by its least and its greatest corner.
    Brick([[f64; 3]; 2]),
    /// Not worked out, as only pictures need it.
    Unknown,
}

/// What collides, by its index in a body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Vertex(u32),
    /// An edge of [`Body::triangles`], by its ends.
    Edge([u32; 2]),
    /// One of [`Body::triangles`], or a strand's segment.
    Face(u32),
    Tet(u32),
    /// No part in particular.
    Whole,
}

impl Part {
    /// Its vertices in `body`.
    pub fn corners<'a>(&'a self, body: &'a Body) -> &'a [u32] {
        match self {
            Self::Vertex(vertex) => std::slice::from_ref(vertex),
            Self::Whole => &[],
            Self::Edge(ends) => ends,
            Self::Face(face) if body.triangles.is_empty() => &body.segments()[*face as usize],
            Self::Face(face) => &body.triangles[*face as usize],
            Self::Tet(tet) => &body.tets()[*tet as usize],
        }
    }
}
