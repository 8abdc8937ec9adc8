//! The records and options of intersections.

use crate::{BodyId, Scope};

/// Two elements that meet: [triangles](crate::Scene::triangles), or a triangle and a strand's segment.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Intersection {
    /// The body with the lower id, or the only one.
    pub body_a: BodyId,
    /// Its triangle or segment: within one body, the lower one.
    pub element_a: u32,
    /// The other body.
    pub body_b: BodyId,
    /// Its triangle or segment.
    pub element_b: u32,
    /// With [`locate`](IntersectionOptions::locate): the ends of the segment in which they meet,
    /// rounded. Of an overlap in one plane, the two points farthest apart.
    pub meeting: Option<[[f64; 3]; 2]>,
}

/// Options of [`Scene::intersections_with`](crate::Scene::intersections_with).
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct IntersectionOptions<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) skip_neighbours: bool,
    pub(crate) locate: bool,
}

impl<'a> IntersectionOptions<'a> {
    /// The defaults: all bodies, neighbours tested, nothing located.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the query to some bodies.
    pub fn scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Leaves out triangles that share a vertex index, even if they cross. This is faster.
    pub fn skip_neighbours(self, skip_neighbours: bool) -> Self {
        Self { skip_neighbours, ..self }
    }

    /// Also works out where each pair meets.
    pub fn locate(self, locate: bool) -> Self {
        Self { locate, ..self }
    }
}
