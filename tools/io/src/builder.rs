//! Collects the vertices and cells of a file of any format, as the file lists them.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use crate::cursor::Cursor;
use crate::error::{Parsed, Place, not_finite};
use crate::links::Links;
use crate::scalar::Scalar;
use crate::shape::Shape;

/// The most bytes of geometry that a file may stand for without holding them: compressed arrays,
/// the cells of structured grids, and instances. The fuzzers reach a smaller limit quickly.
const MAX_INFLATED: usize = if cfg!(fuzzing) { 1 << 20 } else { 1 << 30 };

/// A cell of the file, or one point, segment or triangle of a cell that is a chain of them.
#[derive(Clone)]
pub(crate) struct Cell {
    pub shape: Shape,
    /// Its place among all the cells of the file.
    pub number: u32,
    /// An index of [`Builder::group_names`].
    pub group: u32,
    /// A part of [`Builder::nodes`].
    pub nodes: Range<usize>,
}

impl Cell {
    pub fn corners(&self) -> Range<usize> {
        match self.shape {
            Shape::Point | Shape::Polygon => self.nodes.clone(),
            shape => self.nodes.start..self.nodes.start + shape.corners(),
        }
    }
}

/// Counts of cells by kind.
#[derive(Default, Clone)]
pub(crate) struct Tally(pub BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, kind: &str) {
        match self.0.get_mut(kind) {
            Some(count) => *count += 1,
            None => drop(self.0.insert(kind.to_owned(), 1)),
        }
    }

    /// As in "line: 2, point: 1".
    pub fn list(&self) -> String {
        Vec::from_iter(self.0.iter().map(|(kind, count)| format!("{kind}: {count}"))).join(", ")
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    pub positions: Vec<[f64; 3]>,
    pub cells: Vec<Cell>,
    pub nodes: Vec<u32>,
    /// How many cells the file has listed so far, skipped ones included.
    pub listed: usize,
    /// What no body can hold.
    pub unusable: Tally,
    /// Whether the format is one for finite elements. There a repeated face or line comes from
    /// the export, while in a format for surfaces it is a flaw that queries should find.
    pub has_finite_elements: bool,
    pub notes: Vec<String>,
    pub links: Links,
    /// The number of each name, from 1. Group 0 holds the cells that are in no other.
    groups: HashMap<String, u32>,
    group: u32,
    /// Coordinates that are an error if their vertex turns out to be used.
    not_finite: Vec<(usize, f64, Place)>,
    pub unused_not_finite: usize,
    inflated: usize,
}

/// Vertices.
impl Builder {
    /// Takes a coordinate of the next vertex. One that is not finite becomes 0, and is judged by
    /// [`check_finite`](Self::check_finite).
    #[inline]
    pub fn coordinate(&mut self, value: f64, place: Place) -> f64 {
        if value.is_finite() {
            return value;
        }
        let vertex = self.positions.len();
        if self.not_finite.last().is_none_or(|last| last.0 != vertex) {
            self.not_finite.push((vertex, value, place));
        }
        0.0
    }

    pub fn add_vertex(&mut self, point: [f64; 3], place: Place) {
        let point = point.map(|value| self.coordinate(value, place));
        self.positions.push(point);
    }

    /// Reads a vertex of 2 or 3 coordinates. Those in the plane get z = 0.
    #[inline]
    pub fn read_vertex(&mut self, cursor: &mut Cursor, scalar: Scalar, dimension: usize) -> Parsed {
        let mut point = [0.0; 3];
        for coordinate in point.iter_mut().take(dimension) {
            *coordinate = self.coordinate(cursor.real(scalar, "a coordinate")?, cursor.place());
        }
        self.positions.push(point);
        Ok(())
    }

    /// Checks that no cell uses a vertex that is not finite, of those read since the last call.
    pub fn check_finite(&mut self) -> Parsed {
        let suspects = std::mem::take(&mut self.not_finite);
        if suspects.is_empty() {
            return Ok(());
        }
        let mut used = vec![self.is_particles(); self.positions.len()];
        self.nodes.iter().for_each(|&node| used[node as usize] = true);
        if let Some(&(_, value, place)) = suspects.iter().find(|suspect| used[suspect.0]) {
            return Err(place.fault(not_finite(value)));
        }
        self.unused_not_finite += suspects.len();
        Ok(())
    }

    /// Whether every vertex is a particle, as there are no lines, faces or solid cells.
    pub fn is_particles(&self) -> bool {
        self.cells.iter().all(|cell| cell.shape.dimension() == 0)
    }

    /// Accounts for `bytes` that are about to be made from fewer in the file.
    pub fn inflate(&mut self, bytes: usize, place: Place) -> Parsed {
        self.inflated = self.inflated.saturating_add(bytes);
        if self.inflated > MAX_INFLATED {
            let limit = MAX_INFLATED >> 20;
            return Err(place.fault(format!("the mesh inflates past the limit of {limit} MiB")));
        }
        Ok(())
    }

    /// As [`inflate`](Self::inflate), for so many vertices and elements.
    pub fn generate(&mut self, vertices: usize, elements: usize, place: Place) -> Parsed {
        let bytes = vertices.saturating_mul(size_of::<[f64; 3]>());
        self.inflate(bytes.saturating_add(elements.saturating_mul(size_of::<Cell>())), place)
    }
}

/// Cells.
impl Builder {
    /// Adds a cell that the file lists at `place`. The caller checks the range of `nodes`.
    #[inline]
    pub fn add(&mut self, shape: Shape, nodes: &[u32], place: Place) -> Parsed {
        let shape = match (shape, nodes.len()) {
            (Shape::Polygon | Shape::Polyline, 1) => Shape::Point,
            (Shape::Polygon, 2) => Shape::Line,
            (Shape::Polygon, 3) => Shape::Triangle,
            (Shape::Polygon, 4) => Shape::Quad,
            _ => shape,
        };
        let (found, least) = (nodes.len(), shape.corners());
        if found < least {
            return Err(place.fault(format!("this cell has {found} of at least {least} corners")));
        }
        match shape {
            Shape::Point => nodes.chunks(1).for_each(|point| self.push(shape, point)),
            Shape::Polyline => nodes.windows(2).for_each(|ends| self.push(shape, ends)),
            Shape::Strip => {
                for (turn, &[a, b, c]) in nodes.array_windows().enumerate() {
                    // A repeated vertex joins two strips and is not a face.
                    if a != b && b != c && a != c {
                        self.push(shape, &if turn % 2 == 0 { [a, b, c] } else { [b, a, c] });
                    }
                }
            }
            Shape::Pixel => self.push(Shape::Quad, &[0, 1, 3, 2].map(|at| nodes[at])),
            Shape::Voxel => {
                self.push(Shape::HEXAHEDRON, &[0, 1, 3, 2, 4, 5, 7, 6].map(|at| nodes[at]));
            }
            Shape::Polyhedron => self.unusable.add(shape.name()),
            _ => self.push(shape, nodes),
        }
        self.listed += 1;
        Ok(())
    }

    #[inline]
    fn push(&mut self, shape: Shape, nodes: &[u32]) {
        let start = self.nodes.len();
        self.nodes.extend_from_slice(nodes);
        let (number, group) = (self.listed as u32, self.group);
        self.cells.push(Cell { shape, number, group, nodes: start..self.nodes.len() });
    }

    /// Counts a cell that no body can hold.
    pub fn skip(&mut self, kind: &str) {
        self.unusable.add(kind);
        self.listed += 1;
    }

    /// Skips those of the latest cells for which `marks` is true.
    pub fn skip_latest(&mut self, marks: &[bool], kind: &str) {
        let first = self.listed - marks.len();
        let from = self.cells.partition_point(|cell| (cell.number as usize) < first);
        self.cells.extract_if(from.., |cell| marks[cell.number as usize - first]).for_each(drop);
        marks.iter().filter(|&&mark| mark).for_each(|_| self.unusable.add(kind));
    }

    /// Puts the cells that follow into the group of this name, and returns its number.
    pub fn enter_group(&mut self, name: &str) -> u32 {
        let next = self.groups.len() as u32 + 1;
        self.group = *self.groups.entry_ref(name).or_insert(next);
        self.group
    }

    /// The name of each group. The first is empty.
    pub fn group_names(&self) -> Vec<&str> {
        let mut names = vec![""; self.groups.len() + 1];
        self.groups.iter().for_each(|(name, &group)| names[group as usize] = name);
        names
    }
}

/// Groups cells by a number that the file gives each of them.
#[derive(Default)]
pub(crate) struct Regions(Option<f64>);

impl Regions {
    #[inline]
    pub fn enter(&mut self, region: Option<f64>, mesh: &mut Builder) {
        if let Some(number) = region.filter(|_| region != self.0) {
            mesh.enter_group(&format!("region {number}"));
            self.0 = region;
        }
    }
}
