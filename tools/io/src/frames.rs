//! Files that are frames of one body.

use std::path::Path;

use crate::wording::{VERTEX, counted};
use crate::{Cells, Error, Mesh};

/// The positions in the file at `path`, which is a later frame of the mesh `first` from `first_path`.
///
/// # Errors
/// As for [`read`](crate::read), or the two differ in more than their positions.
pub fn read_frame(path: &Path, first: &Mesh, first_path: &Path) -> Result<Vec<[f64; 3]>, Error> {
    let mesh = crate::read(path)?;
    let Some([found, first]) = difference([&mesh, first]) else { return Ok(mesh.positions) };
    let other = first_path.display();
    let cause = format!("frames must share their topology, but {found}, and in {other} {first}");
    Err(Error::new(path, cause))
}

/// The first thing in which two meshes differ, positions aside, as it is in each.
fn difference(meshes: [&Mesh; 2]) -> Option<[String; 2]> {
    let [a, b] = meshes.map(|mesh| cells(&mesh.cells));
    let vertices = meshes.map(|mesh| mesh.positions.len());
    if vertices[0] != vertices[1] {
        return Some(vertices.map(|count| format!("there are {}", counted(count, VERTEX))));
    }
    if (a.noun, a.corners.len()) != (b.noun, b.corners.len()) {
        return Some(meshes.map(|mesh| format!("it is {mesh}")));
    }
    let cell = a.corners.iter().zip(b.corners).position(|(a, b)| a != b)? / a.arity;
    let corners = |of: &Flat<'_>| of.corners[cell * of.arity..][..of.arity].to_vec();
    Some([a, b].map(|of| format!("{} {cell} has the vertices {:?}", of.noun, corners(&of))))
}

/// Cells of any kind.
struct Flat<'a> {
    noun: &'static str,
    arity: usize,
    corners: &'a [u32],
}

fn cells(cells: &Cells) -> Flat<'_> {
    let (noun, arity, corners) = match cells {
        Cells::Tets(tets) => ("tet", 4, tets.as_flattened()),
        Cells::Triangles(triangles) => ("triangle", 3, triangles.as_flattened()),
        Cells::Segments(segments) => ("segment", 2, segments.as_flattened()),
        Cells::Points => ("particle", 1, &[][..]),
    };
    Flat { noun, arity, corners }
}
