//! The frames of one body, read one at a time.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use pliant::Coordinates;
use pliant_io::{Cells, Mesh};

use crate::bodies::{self, Body};
use crate::flags::Flags;
use crate::text::{VERTEX, counted};

/// The positions in the file at `path`, with offsets applied, if it has the topology of `body`.
pub fn read(path: &Path, body: &Body, flags: &Flags) -> Result<Vec<[f64; 3]>> {
    let mut mesh = pliant_io::read(path)?;
    if let Some([found, first]) = difference([&mesh, &body.mesh]) {
        let (path, first_path) = (path.display(), body.path.display());
        bail!("{path}: frames must share their topology, but {found}, and in {first_path} {first}");
    }
    bodies::shift(&mut mesh.positions, body.id.index(), flags);
    let checked = Coordinates::from(&mesh.positions).check(mesh.positions.len());
    checked.map_err(|cause| anyhow!(cause)).with_context(|| path.display().to_string())?;
    Ok(mesh.positions)
}

/// The first thing in which two meshes differ, positions aside, as it is in each.
fn difference(meshes: [&Mesh; 2]) -> Option<[String; 2]> {
    let [a, b] = meshes.map(|mesh| cells(&mesh.cells));
    let vertices = meshes.map(|mesh| mesh.positions.len());
    if vertices[0] != vertices[1] {
        return Some(vertices.map(|count| format!("there are {}", counted(count, VERTEX))));
    }
    if (a.noun, a.corners.len()) != (b.noun, b.corners.len()) {
        return Some(meshes.map(|mesh| format!("it is {}", bodies::describe(mesh))));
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
