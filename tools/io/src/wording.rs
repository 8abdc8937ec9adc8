//! Counts and meshes in words.

use std::fmt;

use crate::{Cells, Mesh};

/// A noun's singular and plural.
pub type Noun = [&'static str; 2];

/// The noun for vertices.
pub const VERTEX: Noun = ["vertex", "vertices"];

/// As in "1 vertex" or "2 vertices".
pub fn counted(count: usize, noun: Noun) -> String {
    format!("{count} {}", noun[usize::from(count != 1)])
}

/// As in "a solid of 491 tets and 200 vertices".
impl fmt::Display for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertices = self.positions.len();
        let (kind, count, noun) = match &self.cells {
            Cells::Tets(tets) => ("solid", tets.len(), ["tet", "tets"]),
            Cells::Triangles(faces) => ("shell", faces.len(), ["triangle", "triangles"]),
            Cells::Segments(segments) => ("strand", segments.len(), ["segment", "segments"]),
            Cells::Points => return f.write_str(&counted(vertices, ["particle", "particles"])),
        };
        write!(f, "a {kind} of {} and {}", counted(count, noun), counted(vertices, VERTEX))
    }
}
