//! Facts about a mesh.

use glam::DVec3;
use pliant::{Body, Error, Scene};
use pliant_io::{Cells, Mesh};

/// The corners of each cell. Particles have no cells.
pub fn cells(cells: &Cells) -> std::slice::ChunksExact<'_, u32> {
    match cells {
        Cells::Tets(tets) => tets.as_flattened().chunks_exact(4),
        Cells::Triangles(triangles) => triangles.as_flattened().chunks_exact(3),
        Cells::Segments(segments) => segments.as_flattened().chunks_exact(2),
        Cells::Points => [].chunks_exact(1),
    }
}

/// Each edge once, ascending.
pub(crate) fn edges(of: &Cells) -> Vec<[u32; 2]> {
    let mut edges = Vec::new();
    for cell in cells(of) {
        for (i, &a) in cell.iter().enumerate() {
            edges.extend(cell[..i].iter().filter(|&&b| b != a).map(|&b| [a.min(b), a.max(b)]));
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// Two cells that share all corners but one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub cells: [u32; 2],
    /// The corner of each that the other lacks.
    pub tips: [u32; 2],
}

pub(crate) fn joints(of: &Cells) -> Vec<Joint> {
    let mut sides = Vec::new();
    for (cell, index) in cells(of).zip(0..) {
        for (i, &tip) in cell.iter().enumerate() {
            let mut side = [u32::MAX; 4];
            side[..cell.len()].copy_from_slice(cell);
            side[i] = u32::MAX;
            side.sort_unstable();
            sides.push((side, index, tip));
        }
    }
    sides.sort_unstable();
    let shared = sides.array_windows().filter(|[a, b]| a.0 == b.0);
    shared.map(|[a, b]| Joint { cells: [a.1, b.1], tips: [a.2, b.2] }).collect()
}

/// The faces around some of a solid's tets, wound outward.
///
/// # Errors
/// A scene refuses the positions or the tets.
pub fn boundary(positions: &[[f64; 3]], tets: &[[u32; 4]]) -> Result<Vec<[u32; 3]>, Error> {
    let mut scene = Scene::new();
    let id = scene.add(Body::solid(positions, tets))?;
    Ok(scene.triangles(id)?.to_vec())
}

/// Zero if there are no edges. Indices out of range, which a world refuses, count as no length.
pub(crate) fn mean_length(points: &[[f64; 3]], edges: &[[u32; 2]]) -> f64 {
    let point = |vertex: u32| points.get(vertex as usize).copied().map(DVec3::from);
    let lengths = edges.iter().filter_map(|&[a, b]| Some(point(a)?.distance(point(b)?)));
    lengths.sum::<f64>() / edges.len().max(1) as f64
}

/// Whether each vertex takes part.
pub(crate) fn used(mesh: &Mesh) -> Vec<bool> {
    let mut used = vec![mesh.cells == Cells::Points; mesh.positions.len()];
    for &vertex in cells(&mesh.cells).flatten() {
        used.get_mut(vertex as usize).into_iter().for_each(|used| *used = true);
    }
    used
}

/// The least and the greatest corner of the box around the points, if there are any.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.into_iter().map(|p| [p; 2]).reduce(|[a, b], [p, _]| [a.min(p), b.max(p)])
}

/// The box around the vertices that take part.
pub fn extent(mesh: &Mesh) -> [DVec3; 2] {
    let points = mesh.positions.iter().zip(used(mesh));
    bounds(points.filter_map(|(&point, used)| used.then_some(point.into()))).unwrap_or_default()
}

/// The longest side of that box.
pub(crate) fn size(mesh: &Mesh) -> f64 {
    let [least, greatest] = extent(mesh);
    (greatest - least).max_element()
}
