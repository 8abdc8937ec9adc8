//! Triangles that are shaded smoothly, except across creases.

use glam::{DVec3, Vec3};
use pliant_sim::Groups;

use super::drawing::{Colour, Drawing, Vertex};

/// The cosine of the angle between two faces beyond which their edge is a crease.
const CREASE: f64 = 0.77;

/// A side of a triangle: its vertices, ascending, and the numbers of its corners at them.
pub type Side = ([u32; 2], [u32; 2]);

/// All sides, so that those of one edge come together. Corners are numbered three to a triangle.
pub fn sides(triangles: &[[u32; 3]]) -> Vec<Side> {
    let corners = triangles.as_flattened();
    let mut sides = Vec::from_iter((0..corners.len() as u32).map(|corner| {
        let mut ends = [corner, corner - corner % 3 + (corner + 1) % 3];
        ends.sort_by_key(|&end| corners[end as usize]);
        (ends.map(|end| corners[end as usize]), ends)
    }));
    sides.sort_unstable();
    sides
}

pub struct Surface {
    /// For each vertex, the point that it is a copy of, and whether it lies on a section.
    sources: Vec<(u32, bool)>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// `is_section` tells the faces that show only because tets are left out.
    pub fn new(
        points: &[[f64; 3]],
        faces: &[[u32; 3]],
        is_section: impl Fn(usize) -> bool,
    ) -> Self {
        let normals = Vec::from_iter(faces.iter().map(|face| {
            let [a, b, c] = face.map(|vertex| DVec3::from(points[vertex as usize]));
            (b - a).cross(c - a).normalize_or_zero()
        }));
        let mut groups = Groups::new(3 * faces.len());
        for [a, b] in sides(faces).array_windows().filter(|[a, b]| a.0 == b.0) {
            let [own, other] = [a, b].map(|side| side.1[0] as usize / 3);
            if normals[own].dot(normals[other]) > CREASE && is_section(own) == is_section(other) {
                (0..2).for_each(|end| groups.join(a.1[end], b.1[end]));
            }
        }
        let (mut sources, mut triangles) = (Vec::new(), faces.to_vec());
        let corners = triangles.as_flattened_mut();
        for corner in 0..corners.len() {
            let leader = groups.leader(corner as u32) as usize;
            corners[corner] = if leader < corner {
                corners[leader]
            } else {
                sources.push((corners[corner], is_section(corner / 3)));
                sources.len() as u32 - 1
            };
        }
        Self { sources, triangles }
    }

    /// The second colour is that of sections. One that is not opaque makes the surface glass.
    pub fn draw(&self, points: &[[f64; 3]], colours: [Colour; 2], drawing: &mut Drawing) {
        let first = drawing.vertices.len();
        for &(source, is_section) in &self.sources {
            let position = drawing.point(points[source as usize]);
            let colour = colours[usize::from(is_section)];
            drawing.vertices.push(Vertex { position, normal: [0.0; 3], colour });
        }
        let own = &mut drawing.vertices[first..];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(own[vertex as usize].position));
            let area = (b - a).cross(c - a);
            for &vertex in triangle {
                let normal = &mut own[vertex as usize].normal;
                *normal = (Vec3::from(*normal) + area).into();
            }
        }
        own.iter_mut()
            .for_each(|own| own.normal = Vec3::from(own.normal).normalize_or(Vec3::Y).into());
        let list = if colours[0][3] == u8::MAX { &mut drawing.opaque } else { &mut drawing.glass };
        list.extend(self.triangles.iter().map(|triangle| triangle.map(|v| v + first as u32)));
    }
}
