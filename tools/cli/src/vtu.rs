//! Bodies and their collisions for ParaView.

use std::collections::HashSet;
use std::path::Path;

use pliant_io::{Array, Cells, Error, write_bodies};

use crate::bodies::{Body, sorted, sorted_faces};
use crate::marks::{Mark, Part, Place};

/// Writes the bodies, with an array `collides` on the vertices and another on the cells.
pub fn write(path: &Path, bodies: &[Body], marks: &[Mark]) -> Result<(), Error> {
    let mut parts = vec![Vec::new(); bodies.len()];
    for (id, part) in marks.iter().flat_map(|mark| mark.parts) {
        parts[id.index()].push(part);
    }
    let array = |marked: fn(&Body, &[Part]) -> Vec<bool>| {
        let values = bodies.iter().zip(&parts).flat_map(|(body, parts)| marked(body, parts));
        Array::marks("collides", values)
    };
    let on_vertices = Vec::from_iter([array(vertices)].into_iter().chain(depths(bodies, marks)));
    let mut on_cells = vec![array(cells)];
    if bodies.iter().all(|body| !body.origin.cells.is_empty()) {
        let numbers = bodies.iter().flat_map(|body| &body.origin.cells);
        on_cells.push(Array::integers("cell", numbers.map(|&cell| cell.into())));
    }
    let meshes = bodies.iter().map(|body| (body.origin.number, &body.mesh));
    write_bodies(path, meshes, &on_vertices, &on_cells)
}

/// The arrays `depth` and `normal` of each vertex's deepest contact, if any mark has a depth.
fn depths(bodies: &[Body], marks: &[Mark]) -> Vec<Array> {
    let mut ways = Vec::from_iter(bodies.iter().map(|body| vec![None; body.mesh.positions.len()]));
    for mark in marks {
        if let (Place::Sunk { depth, normal, .. }, (id, Part::Vertex(vertex))) =
            (mark.place, mark.parts[0])
        {
            let deepest = &mut ways[id.index()][vertex as usize];
            if deepest.is_none_or(|(most, _)| depth > most) {
                *deepest = Some((depth, normal));
            }
        }
    }
    if ways.iter().flatten().all(Option::is_none) {
        return Vec::new();
    }
    let (depths, normals): (Vec<f64>, Vec<_>) =
        ways.into_iter().flatten().map(Option::unwrap_or_default).unzip();
    vec![Array::scalars("depth", depths), Array::vectors("normal", normals)]
}

/// The corners of a tet that holds a vertex are left out: they may be far from the other body.
fn vertices(body: &Body, parts: &[Part]) -> Vec<bool> {
    let mut marked = vec![false; body.mesh.positions.len()];
    for part in parts.iter().filter(|part| !matches!(part, Part::Tet(_))) {
        part.corners(body).iter().for_each(|&vertex| marked[vertex as usize] = true);
    }
    marked
}

/// A face of a solid marks its tet, and an edge the cells around it.
fn cells(body: &Body, parts: &[Part]) -> Vec<bool> {
    let count = match &body.mesh.cells {
        Cells::Tets(tets) => tets.len(),
        Cells::Triangles(triangles) => triangles.len(),
        Cells::Segments(segments) => segments.len(),
        Cells::Points => return vertices(body, parts),
    };
    let mut marked = vec![false; count];
    let (mut faces, mut edges) = (HashSet::new(), HashSet::new());
    for &part in parts {
        match part {
            Part::Face(face) if !body.tets().is_empty() => {
                faces.insert(sorted(body.triangles[face as usize]));
            }
            Part::Face(cell) | Part::Tet(cell) => marked[cell as usize] = true,
            Part::Triangle(corners) => _ = faces.insert(sorted(corners)),
            Part::Edge([a, b]) => edges.extend([[a, b], [b, a]]),
            Part::Vertex(_) | Part::Whole => {}
        }
    }
    let has_edge =
        |corners: &[u32]| corners.iter().any(|&a| corners.iter().any(|&b| edges.contains(&[a, b])));
    for (marked, &tet) in marked.iter_mut().zip(body.tets()) {
        *marked |= sorted_faces(tet).iter().any(|face| faces.contains(face)) || has_edge(&tet);
    }
    if body.tets().is_empty() {
        marked
            .iter_mut()
            .zip(&body.triangles)
            .for_each(|(marked, face)| *marked |= has_edge(face) || faces.contains(&sorted(*face)));
        marked
            .iter_mut()
            .zip(body.segments())
            .for_each(|(marked, ends)| *marked |= edges.contains(ends));
    }
    marked
}
