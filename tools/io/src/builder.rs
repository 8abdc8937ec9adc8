//! Turns the cells of any format into a [`Mesh`].

use std::collections::BTreeMap;

use crate::error::{Parsed, Place};
use crate::{Cells, Mesh, Skipped};

/// What a cell's list of nodes means. Every format lists the corners of a higher-order cell first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Point,
    Line,
    Polyline,
    Triangle,
    Quad,
    /// A quad whose corners come row by row.
    Pixel,
    Polygon,
    Strip,
    Tet,
    /// A cell that no body can hold, with its kind.
    Other(&'static str),
}

impl Shape {
    pub const HEXAHEDRON: Self = Self::Other("hexahedron");
    pub const PRISM: Self = Self::Other("prism");
    pub const PYRAMID: Self = Self::Other("pyramid");
    pub const POLYHEDRON: Self = Self::Other("polyhedron");

    fn corners(self) -> usize {
        match self {
            Self::Point | Self::Other(_) => 0,
            Self::Line | Self::Polyline => 2,
            Self::Triangle | Self::Polygon | Self::Strip => 3,
            Self::Quad | Self::Pixel | Self::Tet => 4,
        }
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    pub positions: Vec<[f64; 3]>,
    tets: Vec<[u32; 4]>,
    triangles: Vec<[u32; 3]>,
    segments: Vec<[u32; 2]>,
    /// How many cells of each of [`KINDS`] were added.
    counts: [usize; KINDS.len()],
    unusable: BTreeMap<String, usize>,
}

/// The names of cells that are kept unless the file has others of a higher dimension.
const KINDS: [&str; 6] = ["point", "line", "triangle", "quad", "polygon", "triangle strip"];
const POINT: usize = 0;
const LINE: usize = 1;
const TRIANGLE: usize = 2;
const POLYGON: usize = 4;
const STRIP: usize = 5;

impl Builder {
    /// Adds a cell that the file lists at `place`. The caller has checked the range of `nodes`.
    #[inline]
    pub fn add(&mut self, shape: Shape, nodes: &[u32], place: Place) -> Parsed {
        let (found, least) = (nodes.len(), shape.corners());
        if found < least {
            return Err(place.fault(format!("this cell has {found} of at least {least} corners")));
        }
        match shape {
            Shape::Point => self.counts[POINT] += 1,
            Shape::Line => self.add_polyline(&nodes[..least]),
            Shape::Polyline => self.add_polyline(nodes),
            Shape::Triangle | Shape::Quad => self.add_polygon(&nodes[..least]),
            Shape::Pixel => self.add_polygon(&[nodes[0], nodes[1], nodes[3], nodes[2]]),
            Shape::Polygon => self.add_polygon(nodes),
            Shape::Strip => self.add_strip(nodes),
            Shape::Tet => self.tets.push([nodes[0], nodes[1], nodes[2], nodes[3]]),
            Shape::Other(kind) => self.skip(kind),
        }
        Ok(())
    }

    fn add_polyline(&mut self, nodes: &[u32]) {
        self.counts[LINE] += 1;
        self.segments.extend(nodes.array_windows());
    }

    fn add_polygon(&mut self, nodes: &[u32]) {
        self.counts[(TRIANGLE + nodes.len() - 3).min(POLYGON)] += 1;
        self.triangles.extend(nodes[1..].array_windows().map(|&[b, c]| [nodes[0], b, c]));
    }

    fn add_strip(&mut self, nodes: &[u32]) {
        self.counts[STRIP] += 1;
        for (turn, &[a, b, c]) in nodes.array_windows().enumerate() {
            // A repeated vertex joins two strips and is not a face.
            if a != b && b != c && a != c {
                self.triangles.push(if turn % 2 == 0 { [a, b, c] } else { [b, a, c] });
            }
        }
    }

    /// Counts a cell that no body can hold.
    pub fn skip(&mut self, kind: &str) {
        match self.unusable.get_mut(kind) {
            Some(count) => *count += 1,
            None => drop(self.unusable.insert(kind.to_owned(), 1)),
        }
    }

    pub fn finish(self) -> Parsed<Mesh> {
        if self.positions.is_empty() {
            return Err(Place::File.fault("the file has no vertices"));
        }
        // Each choice leaves out the first so many of `KINDS`.
        let (cells, left_out) = if !self.tets.is_empty() {
            (Cells::Tets(self.tets), KINDS.len())
        } else if !self.triangles.is_empty() {
            (Cells::Triangles(self.triangles), TRIANGLE)
        } else if !self.segments.is_empty() {
            (Cells::Segments(self.segments), LINE)
        } else if self.unusable.is_empty() {
            (Cells::Points, POINT)
        } else {
            let kinds = self.unusable.iter().map(|(kind, count)| format!("{kind}: {count}"));
            return Err(Place::File.fault(format!(
                "the file has only cells that cannot be used ({}); split them into tets or \
                 triangles",
                kinds.collect::<Vec<_>>().join(", ")
            )));
        };
        let mut skipped = self.unusable;
        let lower = KINDS.into_iter().zip(self.counts).take(left_out);
        skipped.extend(lower.filter(|&(_, count)| count > 0).map(|(kind, n)| (kind.to_owned(), n)));
        let skipped = skipped.into_iter().map(|(kind, count)| Skipped { kind, count }).collect();
        Ok(Mesh { positions: self.positions, cells, skipped })
    }
}
