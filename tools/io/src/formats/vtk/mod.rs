//! VTK's legacy and XML formats, and what they share: cell types and lists of cells.

mod array;
mod compressor;
mod grid;
pub(crate) mod legacy;
mod piece;
mod tag;
pub(crate) mod xml;

use crate::builder::Builder;
use crate::cursor::Cursor;
use crate::error::{Parsed, Place};
use crate::scalar::Scalar;
use crate::shape::Shape;

#[derive(Clone, Copy, PartialEq, Eq)]
enum DataSet {
    Unstructured,
    Polygonal,
    Image,
    Rectilinear,
    Structured,
}

/// Each kind of data set with its name in legacy files, and in XML.
const DATA_SETS: [(DataSet, &str, &str); 5] = [
    (DataSet::Unstructured, "UNSTRUCTURED_GRID", "UnstructuredGrid"),
    (DataSet::Polygonal, "POLYDATA", "PolyData"),
    (DataSet::Image, "STRUCTURED_POINTS", "ImageData"),
    (DataSet::Rectilinear, "RECTILINEAR_GRID", "RectilinearGrid"),
    (DataSet::Structured, "STRUCTURED_GRID", "StructuredGrid"),
];

/// Reads a coordinate. Text that is declared as 32-bit is rounded to that, as VTK does, so that
/// a text file and its binary twin give the same mesh.
#[inline]
fn coordinate(cursor: &mut Cursor, scalar: Scalar) -> Parsed<f64> {
    let value = cursor.real(scalar, "a coordinate")?;
    Ok(if scalar == Scalar::F32 { (value as f32).into() } else { value })
}

/// Cells whose types are not known yet.
#[derive(Default)]
struct CellList {
    /// Where in `nodes` each cell ends. Never decreases.
    ends: Vec<usize>,
    nodes: Vec<u32>,
}

impl CellList {
    /// The length that `ends` gives `nodes`.
    fn size(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    fn read_end(&mut self, cursor: &mut Cursor, scalar: Scalar) -> Parsed {
        let (before, end) = (self.size(), cursor.count(scalar, "an offset")?);
        if end < before {
            return Err(cursor.fault(format!("the offsets decrease from {before} to {end}")));
        }
        self.ends.push(end);
        Ok(())
    }

    /// The nodes of a cell, once `nodes` is complete.
    fn cell(&self, cell: usize) -> &[u32] {
        let start = if cell == 0 { 0 } else { self.ends[cell - 1] };
        &self.nodes[start..self.ends[cell]]
    }

    /// Adds the cells to `mesh`, all of one shape.
    fn add(&self, shape: Shape, place: Place, mesh: &mut Builder) -> Parsed {
        (0..self.ends.len()).try_for_each(|cell| mesh.add(shape, self.cell(cell), place))
    }

    /// Reads the type of `cell` and adds the cell to `mesh`.
    fn read_type(
        &self,
        cursor: &mut Cursor,
        scalar: Scalar,
        cell: usize,
        mesh: &mut Builder,
    ) -> Parsed {
        let (code, nodes) = (cursor.integer(scalar, "a cell type")?, self.cell(cell));
        match cell_type(code) {
            None => Err(cursor.fault(format!("cell type {code} is not known"))),
            Some((_, Some(size))) if size != nodes.len() => Err(cursor.fault(format!(
                "cell {cell} has {} points, but its type {code} takes {size}",
                nodes.len()
            ))),
            // A quadratic polygon lists its corners, and then the middles of its sides.
            Some((shape, _)) if code == 36 => {
                mesh.add(shape, &nodes[..nodes.len() / 2], cursor.place())
            }
            Some((shape, _)) => mesh.add(shape, nodes, cursor.place()),
        }
    }
}

/// The shape of a cell type, and its number of points where that is fixed.
fn cell_type(code: i64) -> Option<(Shape, Option<usize>)> {
    Some(match code {
        0 => (Shape::Point, Some(0)),
        1 => (Shape::Point, Some(1)),
        2 => (Shape::Point, None),
        3 => (Shape::Line, Some(2)),
        21 => (Shape::Line, Some(3)),
        35 => (Shape::Line, Some(4)),
        68 | 75 => (Shape::Line, None),
        4 => (Shape::Polyline, None),
        5 => (Shape::Triangle, Some(3)),
        22 => (Shape::Triangle, Some(6)),
        34 => (Shape::Triangle, Some(7)),
        69 | 76 => (Shape::Triangle, None),
        6 => (Shape::Strip, None),
        7 | 36 => (Shape::Polygon, None),
        8 => (Shape::Pixel, Some(4)),
        9 => (Shape::Quad, Some(4)),
        30 => (Shape::Quad, Some(6)),
        23 => (Shape::Quad, Some(8)),
        28 => (Shape::Quad, Some(9)),
        70 | 77 => (Shape::Quad, None),
        10 => (Shape::Tet, Some(4)),
        24 => (Shape::Tet, Some(10)),
        71 | 78 => (Shape::Tet, None),
        11 => (Shape::Voxel, Some(8)),
        12 => (Shape::HEXAHEDRON, Some(8)),
        25 | 29 | 33 | 72 | 79 => (Shape::HEXAHEDRON, None),
        13 => (Shape::WEDGE, Some(6)),
        26 | 31 | 32 | 73 | 80 => (Shape::WEDGE, None),
        15 => (Shape::Prism(5), Some(10)),
        16 => (Shape::Prism(6), Some(12)),
        14 => (Shape::Pyramid, Some(5)),
        27 | 37 | 74 | 81 => (Shape::Pyramid, None),
        41 | 42 => (Shape::Polyhedron, None),
        _ => return None,
    })
}
