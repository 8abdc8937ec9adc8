//! Collisions as `--out` shows them, whichever query found them.

use pliant::BodyId;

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
    /// A point in another body, and its way out.
    Sunk {
        point: [f64; 3],
        depth: f64,
        normal: [f64; 3],
    },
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
    /// A segment, or an edge of [`Body::triangles`], by its ends.
    Edge([u32; 2]),
    /// One of [`Body::triangles`], by its corners.
    Triangle([u32; 3]),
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
            Self::Triangle(corners) => corners,
            Self::Face(face) if body.triangles.is_empty() => &body.segments()[*face as usize],
            Self::Face(face) => &body.triangles[*face as usize],
            Self::Tet(tet) => &body.tets()[*tet as usize],
        }
    }
}
