//! The response to one collision: a penalty force and friction, equal and opposite on both sides.

use glam::DVec3;
use pliant::{BodyId, Contact, PairKind, Scene};

use crate::body::{Body, Node};

/// Two points, each a blend of vertices, that are to stay apart along a normal. The normal and the
/// weights are those of the search, and hold for all substeps until the next one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    /// The body and the vertex of each corner.
    pub corners: [[u32; 2]; 4],
    /// Positive for the point that is pushed along the normal, and negative for the other.
    weights: [f64; 4],
    normal: DVec3,
    /// How far apart they are to be.
    pub gap: f64,
    /// How far a unit of impulse moves them apart.
    pub give: f64,
    friction: f64,
    /// Whether it pushed in the last substep.
    is_loaded: bool,
}

/// The move that undoes as much of a slide across `normal` as a friction of `most` can.
pub(crate) fn grip(slide: DVec3, normal: DVec3, most: f64) -> DVec3 {
    let across = slide - normal * slide.dot(normal);
    let length = across.length_squared().sqrt();
    if length > most { across * (-most / length) } else { -across }
}

impl Link {
    /// A pair as proximities and impacts name it, to be kept apart by its thicknesses.
    pub(crate) fn pair(
        bodies: &[Body],
        kind: PairKind,
        ids: [BodyId; 2],
        vertices: [u32; 4],
        weights: [f64; 4],
        normal: [f64; 3],
    ) -> Self {
        let side = |corner: usize| usize::from(corner >= kind.arities()[0]);
        let [a, b] = ids.map(|id| &bodies[id.index()].part);
        let mut link = Self {
            corners: [0, 1, 2, 3].map(|i| [ids[side(i)].index() as u32, vertices[i]]),
            weights: [0, 1, 2, 3].map(|i| [1.0, -1.0][side(i)] * weights[i]),
            normal: normal.into(),
            gap: a.thickness + b.thickness,
            give: 0.0,
            friction: a.material.friction.min(b.material.friction),
            is_loaded: false,
        };
        link.give = (0..4).map(|i| weights[i] * weights[i] * link.node(bodies, i).give).sum();
        if ids[0] == ids[1] {
            // Where a mesh is finer than it is thick, it must not push itself out of shape.
            link.gap = link.gap.min(link.span(bodies, |node| node.rest).length() / 2.0);
        }
        link
    }

    /// A vertex in a solid, and the face that takes the opposite force.
    pub(crate) fn contact(bodies: &[Body], scene: &Scene, contact: &Contact) -> Option<Self> {
        let way = contact.penetration?;
        let [a, b, c] = *scene.triangles(contact.other_body).ok()?.get(way.face as usize)?;
        let (ids, [u, v, w]) = ([contact.body, contact.other_body], way.face_weights);
        let (vertices, weights) = ([contact.vertex, a, b, c], [1.0, u, v, w]);
        let link = Self::pair(bodies, PairKind::VertexFace, ids, vertices, weights, way.normal);
        let now = link.span(bodies, |node| node.position).dot(link.normal);
        Some(Self { gap: now + way.depth, ..link })
    }

    /// The body and the vertex of a contact, and the solid.
    pub(crate) fn key(&self) -> [u32; 3] {
        [self.corners[0][0], self.corners[0][1], self.corners[1][0]]
    }

    /// Whether a contact still carries a load, and its vertex has not slid far over the face.
    pub(crate) fn holds(&self, bodies: &[Body]) -> bool {
        let edge = self.node(bodies, 1).position - self.node(bodies, 2).position;
        self.is_loaded && self.span(bodies, |node| node.position).length() < edge.length() / 8.0
    }

    fn node<'a>(&self, bodies: &'a [Body], corner: usize) -> &'a Node {
        let [body, vertex] = self.corners[corner];
        &bodies[body as usize].nodes[vertex as usize]
    }

    /// From the second point to the first.
    pub(crate) fn span(&self, bodies: &[Body], of: impl Fn(&Node) -> DVec3) -> DVec3 {
        (0..4).map(|i| self.weights[i] * of(self.node(bodies, i))).sum()
    }

    /// Moves the points apart by `change`, each vertex by its share.
    fn part(&self, bodies: &mut [Body], change: DVec3) {
        let impulse = change / self.give;
        for ([body, vertex], weight) in self.corners.into_iter().zip(self.weights) {
            let node = &mut bodies[body as usize].nodes[vertex as usize];
            node.position += impulse * (weight * node.give);
        }
    }

    /// Applies a substep of the force. Its `spring` and `damper` are per unit of mass, and in
    /// substeps as the unit of time.
    pub(crate) fn push(&mut self, bodies: &mut [Body], spring: f64, damper: f64) {
        let span = self.span(bodies, |node| node.position);
        let depth = self.gap - span.dot(self.normal);
        self.is_loaded = false;
        if depth > 0.0 {
            let moved = span - self.span(bodies, |node| node.before);
            let sunk = (-moved.dot(self.normal)).min(depth);
            let push = (spring * depth + damper * sunk) / (spring + damper + 1.0);
            if push > 0.0 {
                self.is_loaded = true;
                let change = self.normal * push + grip(moved, self.normal, self.friction * push);
                self.part(bodies, change);
            }
        }
    }

    /// Opens the gap at once.
    pub(crate) fn open(&self, bodies: &mut [Body]) {
        let depth = self.gap - self.span(bodies, |node| node.position).dot(self.normal);
        if depth > 0.0 {
            self.part(bodies, self.normal * depth);
        }
    }
}
