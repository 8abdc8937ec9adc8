//! The readers and the writer, through the public API.

mod bodies;
mod cells;
mod damaged;
mod data;
mod errors;
mod forms;
mod polygons;
mod samples;
mod saved;
mod scenes;
mod solids;
mod writing;
mod written;

use glam::DVec3;
use pliant_io::{Cells, Mesh, Model, Options};

#[track_caller]
fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Mesh {
    pliant_io::read_bytes(name, bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn load(path: impl AsRef<std::path::Path>) -> Mesh {
    pliant_io::read(path).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn model(name: &str, bytes: impl AsRef<[u8]>, options: Options) -> Model {
    Model::read_bytes(name, bytes.as_ref(), options).unwrap_or_else(|error| panic!("{error}"))
}

/// A legacy VTK grid, from (type, nodes).
fn vtk_cells(points: impl IntoIterator<Item = DVec3>, cells: &[(u8, Vec<u32>)]) -> String {
    let points =
        Vec::from_iter(points.into_iter().map(|DVec3 { x, y, z }| format!("{x} {y} {z}\n")));
    let (mut list, mut types) = (String::new(), String::new());
    for (code, nodes) in cells {
        list += &format!("{} {nodes:?}\n", nodes.len()).replace(['[', ',', ']'], "");
        types += &format!("{code}\n");
    }
    let (count, size) = (cells.len(), list.split_whitespace().count());
    format!(
        "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n{}\
         CELLS {count} {size}\n{list}CELL_TYPES {count}\n{types}",
        points.len(),
        points.concat()
    )
}

#[track_caller]
fn triangles(mesh: &Mesh) -> &[[u32; 3]] {
    if let Cells::Triangles(faces) = &mesh.cells { faces } else { panic!("{mesh} is no shell") }
}

fn skipped(mesh: &Mesh) -> Vec<(&str, usize)> {
    mesh.skipped.iter().map(|skipped| (skipped.kind.as_str(), skipped.count)).collect()
}

/// The signed volume of each tet, or of each triangle's cone to the origin.
fn volumes(mesh: &Mesh) -> Vec<f64> {
    let at = |index: u32| mesh.positions[index as usize];
    let volume = |apex: [f64; 3], base: [u32; 3]| {
        let [a, b, c] = base.map(|corner| [0, 1, 2].map(|axis| at(corner)[axis] - apex[axis]));
        let term = |[i, j, k]: [usize; 3]| a[i] * (b[j] * c[k] - b[k] * c[j]);
        (term([0, 1, 2]) + term([1, 2, 0]) + term([2, 0, 1])) / 6.0
    };
    match &mesh.cells {
        Cells::Tets(tets) => tets.iter().map(|&[a, b, c, d]| volume(at(a), [b, c, d])).collect(),
        Cells::Triangles(faces) => faces.iter().map(|&face| volume([0.0; 3], face)).collect(),
        other => panic!("{other:?} have no volume"),
    }
}
