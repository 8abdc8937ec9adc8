//! VTK's legacy format: grids and polygonal data, as text and binary.

use super::grid::{Extent, Lattice};
use super::{CellList, DATA_SETS, DataSet, coordinate};
use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place, quote};
use crate::scalar::{Endian, Scalar::F64, Scalar::I32, Scalar::U8};
use crate::shape::Shape;

const SIGNATURE: &[u8] = b"vtk datafile";

/// What Gmsh puts into the title.
const GMSH: &[u8] = b"Created by Gmsh";

/// A cursor on the title, if one of the comments that open the file is VTK's first line.
pub(crate) fn after_signature(bytes: &[u8]) -> Option<Cursor<'_>> {
    let mut cursor = Cursor::new(bytes);
    while !cursor.has_field() && !cursor.rest().is_empty() {
        let line = cursor.line();
        let words = line.get(1..).unwrap_or_default().split(u8::is_ascii_whitespace);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).take(2).collect();
        if words.join(&b' ').eq_ignore_ascii_case(SIGNATURE) {
            return Some(cursor);
        }
    }
    None
}

struct Reader<'a> {
    /// In [`Layout::Lines`], for the keywords.
    cursor: Cursor<'a>,
    /// How the numbers under a keyword are stored.
    layout: Layout,
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let (mut reader, kind) = header(bytes)?;
    let is_grid = kind == DataSet::Unstructured;
    if !is_grid && kind != DataSet::Polygonal {
        return reader.structured(kind, mesh);
    }
    mesh.has_finite_elements = is_grid;
    let (mut untyped, mut has_cells) = (None, false);
    while !reader.has_attributes() {
        let Some(word) = reader.cursor.next_word() else {
            if is_grid && !has_cells && untyped.is_none() {
                return Err(reader.cursor.unexpected("`CELLS` (`CELLS 0 0` for particles)"));
            }
            break;
        };
        let vertices = mesh.positions.len();
        match &word.to_ascii_uppercase()[..] {
            b"POINTS" if vertices == 0 => reader.points(mesh)?,
            b"CELLS" if untyped.is_none() => untyped = Some(reader.cells(vertices)?),
            b"CELL_TYPES" => {
                reader.types(&untyped.take().unwrap_or_default(), mesh)?;
                has_cells = true;
            }
            b"VERTICES" => reader.polydata(Shape::Point, mesh)?,
            b"LINES" => reader.polydata(Shape::Polyline, mesh)?,
            b"POLYGONS" => reader.polydata(Shape::Polygon, mesh)?,
            b"TRIANGLE_STRIPS" => reader.polydata(Shape::Strip, mesh)?,
            b"FIELD" => reader.skip_field()?,
            _ => return Err(reader.cursor.expected("a keyword (is a count too small?)", word)),
        }
    }
    // Gmsh saves every point of its geometry, and this format does not tell which are meant.
    if after_signature(bytes).is_some_and(|mut title| {
        title.line().trim_ascii().windows(GMSH.len()).any(|words| words == GMSH)
    }) {
        let points = mesh.cells.iter_mut().filter(|cell| cell.shape == Shape::Point);
        points.for_each(|cell| cell.shape = Shape::ConstructionPoint);
    }
    match untyped {
        Some(cells) if !cells.ends.is_empty() => Err(reader.cursor.unexpected("`CELL_TYPES`")),
        _ => Ok(()),
    }
}

/// Reads up to the first keyword.
fn header(bytes: &[u8]) -> Parsed<(Reader<'_>, DataSet)> {
    let mut cursor = after_signature(bytes)
        .ok_or_else(|| Place::Text(0).fault("expected `# vtk DataFile Version`"))?;
    // The title is free text and may be empty or lost, so the line before `DATASET` decides.
    let mut layout = None;
    for _ in 0..2 {
        let mut ahead = cursor.clone();
        let word = ahead.next_word().unwrap_or_default().to_ascii_uppercase();
        if ahead.accept("DATASET") && matches!(&word[..], b"ASCII" | b"BINARY") {
            layout =
                Some(if word == b"ASCII" { Layout::Free } else { Layout::Binary(Endian::Big) });
            cursor = ahead;
            break;
        }
        if cursor.has_word() {
            cursor.line();
        }
    }
    let layout =
        layout.ok_or_else(|| cursor.fault("expected `ASCII` or `BINARY`, and then `DATASET`"))?;
    if layout == Layout::Free {
        cursor.drop_padding();
    }
    let Some(&(kind, ..)) = DATA_SETS.iter().find(|(_, name, _)| cursor.accept(name)) else {
        return Err(cursor.unexpected("`UNSTRUCTURED_GRID` or `POLYDATA`, or a structured grid"));
    };
    Ok((Reader { cursor, layout }, kind))
}

impl Reader<'_> {
    /// Reads the numbers under the keyword line that has just been read, in tuples of `components`.
    fn data(&mut self, components: usize, read: impl FnOnce(&mut Cursor) -> Parsed) -> Parsed {
        if self.layout != Layout::Free {
            self.cursor.line();
        }
        self.cursor.layout = self.layout;
        read(&mut self.cursor)?;
        self.cursor.layout = Layout::Lines;
        self.skip_metadata(components);
        Ok(())
    }

    /// Whether the attributes begin. They come last, and none of them is used.
    fn has_attributes(&mut self) -> bool {
        self.cursor.accept("POINT_DATA") || self.cursor.accept("CELL_DATA")
    }

    fn structured(&mut self, kind: DataSet, mesh: &mut Builder) -> Parsed {
        let (mut extent, mut lattice) = (None, Lattice::default());
        let (mut coordinates, mut has_origin, mut has_spacing) =
            (<[Vec<f64>; 3]>::default(), false, false);
        while !self.has_attributes() {
            let Some(word) = self.cursor.next_word() else {
                if kind == DataSet::Image && !(has_origin && has_spacing) {
                    return Err(self.cursor.unexpected("`ORIGIN` or `SPACING`"));
                }
                break;
            };
            let place = self.cursor.place();
            match (&word.to_ascii_uppercase()[..], kind) {
                (b"DIMENSIONS", _) => {
                    let [x, y, z] = self.numbers()?.map(|size| size - 1.0);
                    extent = Some(Extent::new([0.0, x, 0.0, y, 0.0, z], place, mesh)?);
                }
                (b"EXTENT", _) => extent = Some(Extent::new(self.numbers()?, place, mesh)?),
                (b"ORIGIN", _) => (lattice.origin, has_origin) = (self.numbers()?, true),
                (b"SPACING" | b"ASPECT_RATIO", _) => {
                    (lattice.spacing, has_spacing) = (self.numbers()?, true)
                }
                (b"DIRECTION", _) => lattice.direction = self.numbers()?,
                ([axis @ b'X'..=b'Z', rest @ ..], _) if rest == b"_COORDINATES" => {
                    let count = self.cursor.count(I32, "the number of coordinates")?;
                    let (scalar, values) =
                        (self.cursor.scalar()?, &mut coordinates[usize::from(axis - b'X')]);
                    self.data(1, |cursor| {
                        (0..count)
                            .try_for_each(|_| coordinate(cursor, scalar).map(|x| values.push(x)))
                    })?;
                }
                (b"POINTS", DataSet::Structured) => self.points(mesh)?,
                (b"FIELD", _) => self.skip_field()?,
                _ => return Err(self.cursor.expected("a keyword (is a count too small?)", word)),
            }
        }
        let extent = extent.ok_or_else(|| self.cursor.fault("the grid has no `DIMENSIONS`"))?;
        match kind {
            DataSet::Image => extent.add_image_points(&lattice, mesh),
            DataSet::Rectilinear => extent.add_product_points(&coordinates, mesh)?,
            _ => {}
        }
        extent.add_cells(0, mesh)
    }

    /// Numbers on the line of a keyword, which are text in any file.
    fn numbers<const N: usize>(&mut self) -> Parsed<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.cursor.coordinate(F64)?;
        }
        Ok(numbers)
    }

    fn points(&mut self, mesh: &mut Builder) -> Parsed {
        let count = self.cursor.count(I32, "the number of points")?;
        let scalar = self.cursor.scalar()?;
        self.data(3, |cursor| {
            for _ in 0..count {
                let mut next =
                    || coordinate(cursor, scalar).map(|x| mesh.coordinate(x, cursor.place()));
                let point = [next()?, next()?, next()?];
                mesh.positions.push(point);
            }
            Ok(())
        })
    }

    fn cells(&mut self, vertices: usize) -> Parsed<CellList> {
        let count = self.cursor.count(I32, "the number of cells")?;
        let size = self.cursor.count(I32, "the size of the cell list")?;
        let place = self.cursor.place();
        let mut cells = CellList::default();
        let found = if self.cursor.accept("OFFSETS") {
            self.offsets_and_connectivity(count, vertices, &mut cells)?;
            cells.size()
        } else {
            self.data(1, |cursor| {
                for _ in 0..count {
                    for _ in 0..cursor.count(I32, "the size of a cell")? {
                        cells.nodes.push(cursor.index(I32, 0, vertices)?);
                    }
                    cells.ends.push(cells.nodes.len());
                }
                Ok(())
            })?;
            cells.size() + count
        };
        if found != size {
            return Err(
                place.fault(format!("the cell list announces {size} numbers but has {found}"))
            );
        }
        Ok(cells)
    }

    /// The layout of version 5.1, in which `count` includes a first offset of 0.
    fn offsets_and_connectivity(
        &mut self,
        count: usize,
        vertices: usize,
        cells: &mut CellList,
    ) -> Parsed {
        let scalar = self.cursor.scalar()?;
        self.data(1, |cursor| {
            if count > 0 && cursor.count(scalar, "an offset")? != 0 {
                return Err(cursor.fault("the first offset is not 0"));
            }
            (1..count).try_for_each(|_| cells.read_end(cursor, scalar))
        })?;
        self.cursor.expect("CONNECTIVITY")?;
        let scalar = self.cursor.scalar()?;
        self.data(1, |cursor| cursor.indices(scalar, cells.size(), 0, vertices, &mut cells.nodes))
    }

    fn types(&mut self, cells: &CellList, mesh: &mut Builder) -> Parsed {
        let (count, listed) = (self.cursor.count(I32, "the number of cells")?, cells.ends.len());
        if count != listed {
            return Err(self.cursor.fault(format!("there are {count} types for {listed} cells")));
        }
        self.data(1, |cursor| {
            (0..count).try_for_each(|cell| cells.read_type(cursor, I32, cell, mesh))
        })
    }

    fn polydata(&mut self, shape: Shape, mesh: &mut Builder) -> Parsed {
        let place = self.cursor.place();
        self.cells(mesh.positions.len())?.add(shape, place, mesh)
    }

    /// Skips arrays that belong to the whole data set, such as its time.
    fn skip_field(&mut self) -> Parsed {
        self.cursor.field();
        for _ in 0..self.cursor.count(I32, "the number of arrays")? {
            let name = self.cursor.next_word().unwrap_or_default();
            if name == b"NULL_ARRAY" {
                continue;
            }
            let components = self.cursor.count(I32, "the number of components")?;
            let count = self.cursor.count(I32, "the number of tuples")?.saturating_mul(components);
            // A variant has a line of text in any file.
            let is_variant = self.cursor.accept("variant");
            if is_variant || self.cursor.accept("string") || self.cursor.accept("utf8_string") {
                self.skip_strings(count, name, is_variant || self.layout == Layout::Free)?;
                self.skip_metadata(components);
            } else if self.cursor.accept("bit") {
                let count = if self.layout == Layout::Free { count } else { count.div_ceil(8) };
                self.data(components, |cursor| cursor.skip_numbers(U8, count, "a bit"))?;
            } else {
                let scalar = self.cursor.scalar()?;
                self.data(components, |cursor| cursor.skip_numbers(scalar, count, "a value"))?;
            }
        }
        Ok(())
    }

    fn skip_strings(&mut self, count: usize, name: &[u8], is_text: bool) -> Parsed {
        self.cursor.line();
        for _ in 0..count {
            let rest = self.cursor.rest();
            let Some(&first) = rest.first() else {
                return Err(self.cursor.fault(format!("the file ends inside {}", quote(name))));
            };
            if is_text {
                self.cursor.line();
                continue;
            }
            // The two highest bits give the width of the length that they begin.
            let width = 8 >> (first >> 6);
            let tail = rest.iter().take(width).skip(1);
            let length = tail.fold(u64::from(first & 0x3F), |n, &byte| n << 8 | u64::from(byte));
            self.cursor.skip(width);
            self.cursor.skip(length.try_into().unwrap_or(usize::MAX));
        }
        Ok(())
    }

    /// Skips the metadata that may follow an array. An empty line ends it, unless that stands
    /// for a component with no name.
    fn skip_metadata(&mut self, components: usize) {
        if !self.cursor.accept("METADATA") {
            return;
        }
        self.cursor.line();
        loop {
            match self.cursor.line().trim_ascii() {
                [] => return,
                b"COMPONENT_NAMES" => {
                    for _ in 0..components.min(self.cursor.rest().len()) {
                        self.cursor.line();
                    }
                }
                _ => {}
            }
        }
    }
}
