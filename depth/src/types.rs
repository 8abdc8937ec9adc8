//! What a query takes and gives.

/// How to measure a penetration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthMethod {
    /// From where the vertex's body enters the solid. Neighbours get like answers, which change
    /// smoothly as the bodies move and do not flip past the middle of the solid.
    Consistent,
    /// To the nearest point of the solid's surface. In a vertex's own body, that is the nearest
    /// which a straight line reaches through adjacent tets from the one that holds the vertex.
    Nearest,
    /// The consistent method just as Heidelberger's thesis has it. Its normals are smoothed across
    /// sharp edges too, so they tilt on the faces next to one.
    Smoothed,
}

/// A vertex that lies in a solid, or on its surface.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub struct Contact {
    /// The number of the vertex's body.
    pub body: u32,
    /// The vertex.
    pub vertex: u32,
    /// The number of the solid.
    pub other_body: u32,
    /// The tet that holds it. Only a vertex in its own body needs this.
    pub tet: u32,
}

impl Contact {
    /// A `vertex` of `body` that lies in a `tet` of `other_body`.
    pub fn new(body: u32, vertex: u32, other_body: u32, tet: u32) -> Self {
        Self { body, vertex, other_body, tet }
    }

    pub(crate) fn is_own(&self) -> bool {
        self.body == self.other_body
    }
}

/// The way out of a solid for a vertex in it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// How far it is. Never negative or NaN.
    pub depth: f64,
    /// Its direction: a unit vector that points out of the solid.
    pub normal: [f64; 3],
    /// The triangle of the solid's surface that takes the opposite force: the first along the
    /// normal, or else the nearest.
    pub face: u32,
    /// The share of that force for each corner of the face. They add up to one.
    pub face_weights: [f64; 3],
    /// The method that gave this. It is the nearest also where the consistent one had nothing to
    /// start from: for particles, and for a body that is wholly enclosed.
    pub method: DepthMethod,
}
