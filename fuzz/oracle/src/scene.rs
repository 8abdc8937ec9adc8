//! A plain description of a scene, its derived topology and its filter rules.

use std::collections::{BTreeMap, BTreeSet};

use crate::Point;

/// What a body is made of, as vertex indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cells {
    /// A solid.
    Tets(Vec<[u32; 4]>),
    /// A shell.
    Triangles(Vec<[u32; 3]>),
    /// A strand.
    Segments(Vec<[u32; 2]>),
    /// Every vertex is a particle.
    Particles,
}

/// One body of a [`Scene`].
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Where each vertex is, or starts a step.
    pub positions: Vec<Point>,
    /// Where each vertex ends a step, if the body moves.
    pub end: Option<Vec<Point>>,
    /// The elements.
    pub cells: Cells,
    /// Whether the body interacts with itself, whatever its group and mask.
    pub self_collision: bool,
    /// A static body interacts neither with itself nor with another static body.
    pub is_static: bool,
    /// Two bodies interact only if the group of each shares a bit with the mask of the other.
    pub group: u32,
    /// See [`Body::group`].
    pub mask: u32,
    /// Two bodies do not interact if they are in different worlds.
    pub world: Option<u32>,
    /// The radius of each vertex. Contacts and intersections ignore it.
    pub thickness: Vec<f64>,
    /// A vertex is off against any body, its own too, whose group shares no bit with its mask.
    /// A primitive is off when all its vertices are.
    pub vertex_masks: Option<Vec<u32>>,
}

impl Body {
    /// A body in group 1, with no thickness and no end positions, that collides with everything.
    pub fn new(positions: Vec<Point>, cells: Cells) -> Self {
        Self {
            thickness: vec![0.0; positions.len()],
            positions,
            end: None,
            cells,
            self_collision: true,
            is_static: false,
            group: 1,
            mask: u32::MAX,
            world: None,
            vertex_masks: None,
        }
    }

    /// A solid's tets; none for other bodies.
    pub fn tets(&self) -> &[[u32; 4]] {
        if let Cells::Tets(tets) = &self.cells { tets } else { &[] }
    }

    /// A strand's segments; none for other bodies.
    pub fn segments(&self) -> &[[u32; 2]] {
        if let Cells::Segments(segments) = &self.cells { segments } else { &[] }
    }

    /// A shell's triangles, or a solid's boundary.
    ///
    /// The boundary is the tet faces that occur once, ordered by tet and then by opposite corner.
    /// A tet with the corners of an earlier one does not count. Each has its indices ascending, so it carries no orientation.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        if let Cells::Triangles(triangles) = &self.cells {
            return triangles.clone();
        }
        let mut faces = Vec::new();
        let mut counts = BTreeMap::new();
        let mut seen = BTreeSet::new();
        let is_new = |tet: &&[u32; 4]| {
            let mut corners = **tet;
            corners.sort_unstable();
            seen.insert(corners)
        };
        for &[a, b, c, d] in self.tets().iter().filter(is_new) {
            for mut face in [[b, c, d], [a, c, d], [a, b, d], [a, b, c]] {
                face.sort_unstable();
                *counts.entry(face).or_insert(0usize) += 1;
                faces.push(face);
            }
        }
        faces.retain(|face| counts[face] == 1);
        faces
    }

    /// A strand's segments as given, or the distinct sides `[low, high]` of [`Body::triangles`]
    /// with `low < high`, ascending.
    pub fn edges(&self) -> Vec<[u32; 2]> {
        if let Cells::Segments(segments) = &self.cells {
            return segments.clone();
        }
        let sides = self.triangles().into_iter().flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
        distinct(sides.filter(|(a, b)| a != b).map(|(a, b)| [a.min(b), a.max(b)]))
    }

    /// The vertices that some element uses, ascending.
    pub fn used_vertices(&self) -> Vec<u32> {
        match &self.cells {
            Cells::Tets(tets) => distinct(tets.concat()),
            Cells::Triangles(triangles) => distinct(triangles.concat()),
            Cells::Segments(segments) => distinct(segments.concat()),
            Cells::Particles => (0..self.positions.len() as u32).collect(),
        }
    }

    /// The vertices of a solid's boundary, or the used vertices of another body, ascending.
    pub fn surface_vertices(&self) -> Vec<u32> {
        match self.cells {
            Cells::Tets(_) => distinct(self.triangles().concat()),
            _ => self.used_vertices(),
        }
    }

    fn is_off(&self, vertices: &[u32], against: &Body) -> bool {
        self.vertex_masks
            .as_ref()
            .is_some_and(|masks| vertices.iter().all(|&v| masks[v as usize] & against.group == 0))
    }
}

fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}

/// Bodies, numbered by their place in the list, and what is kept from colliding.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The bodies.
    pub bodies: Vec<Body>,
    /// Pairs of different bodies that do not interact, in either order.
    pub excluded_bodies: Vec<(u32, u32)>,
    /// A body, some of its vertices, a body (perhaps the same) and some of its vertices. A pair is
    /// dropped if one primitive has any vertex in one set and the other has any in the other set.
    pub excluded_vertices: Vec<(u32, Vec<u32>, u32, Vec<u32>)>,
}

/// A primitive's body and vertex indices.
pub(crate) type Side<'a> = (u32, &'a [u32]);

impl Scene {
    pub(crate) fn body(&self, body: u32) -> &Body {
        &self.bodies[body as usize]
    }

    /// Whether every filter lets this pair of primitives through.
    pub(crate) fn allows(&self, a: Side, b: Side) -> bool {
        let blocks = |a: Side, b: Side| {
            self.body(a.0).is_off(a.1, self.body(b.0))
                || self.excluded_vertices.iter().any(|(body_a, set_a, body_b, set_b)| {
                    share_a_vertex(a, (*body_a, set_a)) && share_a_vertex(b, (*body_b, set_b))
                })
        };
        self.interact(a.0, b.0) && !blocks(a, b) && !blocks(b, a)
    }

    fn interact(&self, i: u32, j: u32) -> bool {
        let (a, b) = (self.body(i), self.body(j));
        if i == j {
            return a.self_collision && !a.is_static;
        }
        let both_static = a.is_static && b.is_static;
        let excluded = self.excluded_bodies.iter().any(|&pair| pair == (i, j) || pair == (j, i));
        let apart = a.world.is_some() && b.world.is_some() && a.world != b.world;
        !both_static && !apart && !excluded && a.group & b.mask != 0 && b.group & a.mask != 0
    }
}

pub(crate) fn share_a_vertex(a: Side, b: Side) -> bool {
    a.0 == b.0 && a.1.iter().any(|vertex| b.1.contains(vertex))
}
