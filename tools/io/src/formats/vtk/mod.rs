//! VTK's legacy and XML formats, and what they share: cell types and lists of cells.

mod array;
pub(crate) mod legacy;
mod tag;
pub(crate) mod xml;

use crate::builder::{Builder, Shape};
use crate::cursor::Cursor;
use crate::error::Parsed;
use crate::scalar::Scalar;

/// Reads a coordinate. Text that is declared as 32-bit is rounded to that, as VTK does, so that
/// a text file and its binary twin give the same mesh.
#[inline]
fn coordinate(cursor: &mut Cursor, scalar: Scalar) -> Parsed<f64> {
    let value = cursor.real(scalar, "a coordinate")?;
    cursor.finite(if scalar == Scalar::F32 { (value as f32).into() } else { value })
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
            Some((shape, _)) => mesh.add(shape, nodes, cursor.place()),
        }
    }
}

/// The shape of a cell type, and its number of points where that is fixed and the cell is used.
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
        7 => (Shape::Polygon, None),
        8 => (Shape::Pixel, Some(4)),
        9 => (Shape::Quad, Some(4)),
        30 => (Shape::Quad, Some(6)),
        23 => (Shape::Quad, Some(8)),
        28 => (Shape::Quad, Some(9)),
        70 | 77 => (Shape::Quad, None),
        10 => (Shape::Tet, Some(4)),
        24 => (Shape::Tet, Some(10)),
        71 | 78 => (Shape::Tet, None),
        11 | 12 | 25 | 29 | 33 | 72 | 79 => (Shape::HEXAHEDRON, None),
        13 | 15 | 16 | 26 | 31 | 32 | 73 | 80 => (Shape::PRISM, None),
        14 | 27 | 37 | 74 | 81 => (Shape::PYRAMID, None),
        41 | 42 => (Shape::POLYHEDRON, None),
        36 => (Shape::Other("quadratic polygon"), None),
        _ => return None,
    })
}
