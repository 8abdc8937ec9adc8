//! Writes VTU files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;

use crate::{Cells, Error, Mesh};

/// The name of the arrays that number the meshes.
const BODY: &str = "body";

/// Named values for [`write_vtu`], one for each vertex or each cell.
#[derive(Debug, Clone)]
pub struct Array {
    name: String,
    /// VTK's name for the type of a component.
    scalar: &'static str,
    components: usize,
    length: usize,
    /// Little-endian.
    bytes: Vec<u8>,
}

impl Array {
    /// Values that are 0 or 1, such as "collides".
    pub fn marks(name: &str, values: impl IntoIterator<Item = bool>) -> Self {
        Self::new(name, "UInt8", 1, values.into_iter().map(|mark| [mark.into()]))
    }

    /// Whole numbers.
    pub fn integers(name: &str, values: impl IntoIterator<Item = i64>) -> Self {
        Self::new(name, "Int64", 1, values.into_iter().map(i64::to_le_bytes))
    }

    /// Real numbers, such as depths.
    pub fn scalars(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, "Float64", 1, values.into_iter().map(f64::to_le_bytes))
    }

    /// Vectors, such as normals.
    pub fn vectors(name: &str, values: impl IntoIterator<Item = [f64; 3]>) -> Self {
        Self::new(name, "Float64", 3, values.into_iter().flatten().map(f64::to_le_bytes))
    }

    fn new<const SIZE: usize>(
        name: &str,
        scalar: &'static str,
        components: usize,
        values: impl Iterator<Item = [u8; SIZE]>,
    ) -> Self {
        let bytes = values.collect::<Vec<_>>().into_flattened();
        let length = bytes.len() / (SIZE * components);
        Self { name: name.to_owned(), scalar, components, length, bytes }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let (name, scalar) = (quick_xml::escape::escape(&self.name), self.scalar);
        write!(out, r#"<DataArray type="{scalar}" Name="{name}" format="binary""#)?;
        if self.components > 1 {
            write!(out, r#" NumberOfComponents="{}""#, self.components)?;
        }
        writeln!(out, ">")?;
        let mut encoder = EncoderWriter::new(out, &STANDARD);
        encoder.write_all(&(self.bytes.len() as u64).to_le_bytes())?;
        encoder.write_all(&self.bytes)?;
        writeln!(encoder.finish()?, "\n</DataArray>")
    }
}

/// Writes `meshes` as one unstructured grid, replacing any file at `path`.
///
/// Vertices and cells follow each other mesh by mesh, and particles get a cell for each vertex.
/// Each of `vertex_arrays` and `cell_arrays` covers all the meshes in that order. An array called
/// `body`, the index in `meshes`, is added to both. Numbers are stored in binary, so they read
/// back exactly.
///
/// # Errors
/// The file cannot be written. Before the file is touched: an array has the wrong length or a
/// name that is empty, unprintable or taken, or a cell has an index out of range.
pub fn write_vtu<'a>(
    path: impl AsRef<Path>,
    meshes: impl IntoIterator<Item = &'a Mesh>,
    vertex_arrays: &[Array],
    cell_arrays: &[Array],
) -> Result<(), Error> {
    write_bodies(path, meshes.into_iter().enumerate(), vertex_arrays, cell_arrays)
}

/// As [`write_vtu`], where each mesh comes with its value for the array `body`.
///
/// # Errors
/// As for [`write_vtu`].
pub fn write_bodies<'a>(
    path: impl AsRef<Path>,
    meshes: impl IntoIterator<Item = (usize, &'a Mesh)>,
    vertex_arrays: &[Array],
    cell_arrays: &[Array],
) -> Result<(), Error> {
    let path = path.as_ref();
    let refuse = |cause| Error::new(path, cause);
    let mut grid = Grid::default();
    for (body, mesh) in meshes {
        grid.add(body, mesh).map_err(refuse)?;
    }
    check(vertex_arrays, grid.positions.len(), "vertices").map_err(refuse)?;
    check(cell_arrays, grid.types.len(), "cells").map_err(refuse)?;
    File::create(path)
        .and_then(|file| grid.write(&mut BufWriter::new(file), vertex_arrays, cell_arrays))
        .map_err(|cause| refuse(format!("cannot write the file: {cause}")))
}

fn check(arrays: &[Array], count: usize, items: &str) -> Result<(), String> {
    for (at, Array { name, length, .. }) in arrays.iter().enumerate() {
        if name.is_empty() || name.contains(char::is_control) {
            return Err(format!("the array name {name:?} is empty or unprintable"));
        }
        if name == BODY || arrays[..at].iter().any(|earlier| earlier.name == *name) {
            return Err(format!("the {items} already have an array called `{name}`"));
        }
        if *length != count {
            return Err(format!("the array `{name}` has {length} values for {count} {items}"));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Grid {
    positions: Vec<[f64; 3]>,
    vertex_bodies: Vec<i64>,
    connectivity: Vec<i64>,
    offsets: Vec<i64>,
    types: Vec<[u8; 1]>,
    cell_bodies: Vec<i64>,
}

impl Grid {
    fn add(&mut self, body: usize, mesh: &Mesh) -> Result<(), String> {
        let (base, vertices) = (self.positions.len() as i64, mesh.positions.len());
        let (nodes, size, code): (&[u32], _, _) = match &mesh.cells {
            Cells::Tets(tets) => (tets.as_flattened(), 4, 10),
            Cells::Triangles(triangles) => (triangles.as_flattened(), 3, 5),
            Cells::Segments(segments) => (segments.as_flattened(), 2, 3),
            Cells::Points => (&(0..vertices as u32).collect::<Vec<_>>(), 1, 1),
        };
        for (index, cell) in nodes.chunks_exact(size).enumerate() {
            if let Some(node) = cell.iter().find(|&&node| node as usize >= vertices) {
                return Err(format!(
                    "cell {index} of body {body} uses vertex {node} of {vertices}"
                ));
            }
            self.connectivity.extend(cell.iter().map(|&node| base + i64::from(node)));
            self.offsets.push(self.connectivity.len() as i64);
            self.types.push([code]);
        }
        self.positions.extend(&mesh.positions);
        self.vertex_bodies.resize(self.positions.len(), body as i64);
        self.cell_bodies.resize(self.types.len(), body as i64);
        Ok(())
    }

    fn write(
        self,
        out: &mut impl Write,
        on_vertices: &[Array],
        on_cells: &[Array],
    ) -> io::Result<()> {
        let (points, cells) = (self.positions.len(), self.types.len());
        writeln!(
            out,
            r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<Piece NumberOfPoints="{points}" NumberOfCells="{cells}">"#
        )?;
        let mut section = |name: &str, own: &[Array], given: &[Array]| {
            writeln!(out, "<{name}>")?;
            own.iter().chain(given).try_for_each(|array| array.write(out))?;
            writeln!(out, "</{name}>")
        };
        section("PointData", &[Array::integers(BODY, self.vertex_bodies)], on_vertices)?;
        section("CellData", &[Array::integers(BODY, self.cell_bodies)], on_cells)?;
        section("Points", &[Array::vectors("Points", self.positions)], &[])?;
        let topology = [
            Array::integers("connectivity", self.connectivity),
            Array::integers("offsets", self.offsets),
            Array::new("types", "UInt8", 1, self.types.into_iter()),
        ];
        section("Cells", &topology, &[])?;
        writeln!(out, "</Piece>\n</UnstructuredGrid>\n</VTKFile>")?;
        out.flush()
    }
}
