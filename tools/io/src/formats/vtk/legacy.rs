//! VTK's legacy format: unstructured grids and polygonal data, as text and binary.

use super::{CellList, coordinate};
use crate::builder::{Builder, Shape};
use crate::cursor::{Cursor, Layout};
use crate::error::{Parsed, Place, quote};
use crate::scalar::{Endian, Scalar::I32};

const SIGNATURE: &[u8] = b"vtk datafile";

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
    let (mut reader, is_grid) = header(bytes)?;
    let (mut untyped, mut has_cells) = (None, false);
    // The attributes come last, and none of them is used.
    while !reader.cursor.accept("POINT_DATA") && !reader.cursor.accept("CELL_DATA") {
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
    match untyped {
        Some(cells) if !cells.ends.is_empty() => Err(reader.cursor.unexpected("`CELL_TYPES`")),
        _ => Ok(()),
    }
}

/// Reads up to the first keyword, and tells whether the data set is an unstructured grid.
fn header(bytes: &[u8]) -> Parsed<(Reader<'_>, bool)> {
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
    let is_grid = cursor.accept("UNSTRUCTURED_GRID");
    if !is_grid && !cursor.accept("POLYDATA") {
        return Err(cursor.unexpected("`UNSTRUCTURED_GRID` or `POLYDATA`"));
    }
    Ok((Reader { cursor, layout }, is_grid))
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

    fn points(&mut self, mesh: &mut Builder) -> Parsed {
        let count = self.cursor.count(I32, "the number of points")?;
        let scalar = self.cursor.scalar()?;
        self.data(3, |cursor| {
            for _ in 0..count {
                let mut next = || coordinate(cursor, scalar);
                mesh.positions.push([next()?, next()?, next()?]);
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
        let cells = self.cells(mesh.positions.len())?;
        (0..cells.ends.len()).try_for_each(|cell| mesh.add(shape, cells.cell(cell), place))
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
            if self.cursor.accept("string") {
                self.skip_strings(count, name)?;
                self.skip_metadata(components);
            } else {
                let scalar = self.cursor.scalar()?;
                self.data(components, |cursor| cursor.skip_numbers(scalar, count, "a value"))?;
            }
        }
        Ok(())
    }

    fn skip_strings(&mut self, count: usize, name: &[u8]) -> Parsed {
        self.cursor.line();
        for _ in 0..count {
            let rest = self.cursor.rest();
            let Some(&first) = rest.first() else {
                return Err(self.cursor.fault(format!("the file ends inside {}", quote(name))));
            };
            if self.layout == Layout::Free {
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
