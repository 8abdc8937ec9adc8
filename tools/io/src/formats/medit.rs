//! Medit's format, as text (`.mesh`) and binary (`.meshb`).

use super::layouts;
use crate::builder::{Builder, Regions};
use crate::cursor::{Cursor, Extras, Layout};
use crate::error::Parsed;
use crate::scalar::Endian;
use crate::scalar::Scalar::{self, F32, F64, I32, I64, U32};
use crate::shape::Shape;

/// The codes that stand for keywords in binary files.
#[rustfmt::skip]
const CODES: [(i64, &str); 31] = [
    (3, "dimension"), (4, "vertices"), (54, "end"),
    (5, "edges"), (25, "edgesp2"), (92, "edgesp3"), (93, "edgesp4"),
    (6, "triangles"), (24, "trianglesp2"), (90, "trianglesp3"), (91, "trianglesp4"),
    (7, "quadranglesq1"), (27, "quadranglesq2"), (88, "quadranglesq3"), (89, "quadranglesq4"),
    (8, "tetrahedra"), (30, "tetrahedrap2"), (96, "tetrahedrap3"), (97, "tetrahedrap4"),
    (9, "prisms"), (86, "prismsp2"), (102, "prismsp3"), (103, "prismsp4"),
    (10, "hexahedra"), (33, "hexahedraq2"), (98, "hexahedraq3"), (99, "hexahedraq4"),
    (49, "pyramids"), (87, "pyramidsp2"), (100, "pyramidsp3"), (101, "pyramidsp4"),
];

/// The byte order of a binary file, which begins with the number 1.
pub(crate) fn byte_order(bytes: &[u8]) -> Option<Endian> {
    match bytes {
        [1, 0, 0, 0, ..] => Some(Endian::Little),
        [0, 0, 0, 1, ..] => Some(Endian::Big),
        _ => None,
    }
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    match byte_order(bytes) {
        Some(endian) => {
            binary(&mut Cursor::over(bytes, 4..bytes.len(), Layout::Binary(endian)), mesh)?
        }
        None => layouts::read(bytes, mesh, text)?,
    }
    mesh.has_finite_elements = true;
    Ok(())
}

/// Reads the sections that text and binary files have alike.
struct Sections<'a> {
    real: Scalar,
    integer: Scalar,
    dimension: usize,
    /// The tables of cells that come before the vertices, and wait for them.
    waiting: Vec<(Cursor<'a>, (Shape, usize))>,
}

impl<'a> Sections<'a> {
    fn new(real: Scalar, integer: Scalar) -> Self {
        Self { real, integer, dimension: 3, waiting: Vec::new() }
    }

    /// Reads the section under a keyword in lower case, or returns false if it is to be skipped.
    fn read(
        &mut self,
        keyword: &[u8],
        cursor: &mut Cursor<'a>,
        mesh: &mut Builder,
    ) -> Parsed<bool> {
        match (keyword, cell_type(keyword)) {
            (b"dimension", _) => self.dimension = cursor.dimension()?,
            (b"vertices", _) => {
                let mut references = Extras::new(1);
                for _ in 0..cursor.count(self.integer, "a count")? {
                    cursor.record(|cursor| {
                        mesh.read_vertex(cursor, self.real, self.dimension)?;
                        self.reference(cursor, &mut references)
                    })?;
                }
                for (mut cursor, kind) in std::mem::take(&mut self.waiting) {
                    self.cells(&mut cursor, kind, mesh)?;
                    if !matches!(cursor.layout, Layout::Binary(_)) {
                        keyword_of(&mut cursor)?;
                    }
                }
            }
            (_, Some(kind)) if mesh.positions.is_empty() => {
                self.waiting.push((cursor.clone(), kind));
                return Ok(false);
            }
            (_, Some(kind)) => self.cells(cursor, kind, mesh)?,
            (_, None) => return Ok(false),
        }
        Ok(true)
    }

    fn cells(
        &self,
        cursor: &mut Cursor,
        (shape, size): (Shape, usize),
        mesh: &mut Builder,
    ) -> Parsed {
        let (mut nodes, mut references, mut regions) =
            (Vec::new(), Extras::new(1), Regions::default());
        for _ in 0..cursor.count(self.integer, "a count")? {
            let reference = cursor.record(|cursor| {
                cursor.indices(self.integer, size, 1, mesh.positions.len(), &mut nodes)?;
                self.reference(cursor, &mut references)
            })?;
            regions.enter(reference, mesh);
            mesh.add(shape, &nodes, cursor.place())?;
        }
        Ok(())
    }

    /// Reads the number that ends each row.
    fn reference(&self, cursor: &mut Cursor, extras: &mut Extras) -> Parsed<Option<f64>> {
        match cursor.layout {
            Layout::Binary(_) => cursor.real(self.integer, "a reference").map(Some),
            _ => extras.skip(cursor),
        }
    }
}

/// The next keyword in lower case, or `None` at the end of the file.
fn keyword_of(cursor: &mut Cursor) -> Parsed<Option<Vec<u8>>> {
    match cursor.next_word() {
        Some(word) if !word[0].is_ascii_alphabetic() => {
            Err(cursor.expected("a keyword (is the count above too small?)", word))
        }
        word => Ok(word.map(<[u8]>::to_ascii_lowercase)),
    }
}

fn text(cursor: &mut Cursor, mesh: &mut Builder) -> Parsed {
    let mut sections = Sections::new(F64, I32);
    while let Some(keyword) = keyword_of(cursor)? {
        match (&keyword[..], cursor.has_word()) {
            (b"end", _) => return Ok(()),
            (_, false) if !b"end".starts_with(&keyword) => return Err(cursor.unexpected("a count")),
            (b"meshversionformatted", _) => drop(cursor.count(I32, "the version")?),
            _ if sections.read(&keyword, cursor, mesh)? => {}
            _ => skip_section(cursor),
        }
    }
    // Some writers leave `End` out.
    if mesh.cells.is_empty() {
        return Err(cursor.unexpected("`End`"));
    }
    if mesh.cells.iter().all(|cell| cell.shape.dimension() < 3) {
        mesh.notes.push("`End` is missing, so the file may be cut short".to_owned());
    }
    Ok(())
}

/// Moves to the next keyword, past numbers and lines of quoted text.
fn skip_section(cursor: &mut Cursor) {
    while let Some(word) = cursor.clone().next_word() {
        // `nan` and `inf` in a table of normals are not keywords.
        let is_number = fast_float2::parse::<f64, _>(word).is_ok();
        if word[0].is_ascii_alphabetic() && !is_number {
            return;
        }
        cursor.next_word();
        if !is_number {
            cursor.line();
        }
    }
}

/// Each section has a code, the offset of the next one, and then what text has.
fn binary(cursor: &mut Cursor, mesh: &mut Builder) -> Parsed {
    let (mut sections, offset) = match cursor.integer(I32, "the version")? {
        1 => (Sections::new(F32, I32), U32),
        2 => (Sections::new(F64, I32), U32),
        3 => (Sections::new(F64, I32), I64),
        4 => (Sections::new(F64, I64), I64),
        other => return Err(cursor.fault(format!("the version is {other}; it must be 1 to 4"))),
    };
    loop {
        let code = cursor.integer(I32, "a keyword")?;
        let keyword = CODES.iter().find(|known| known.0 == code).map_or("", |known| known.1);
        if keyword == "end" {
            return Ok(());
        }
        let next = cursor.count(offset, "the offset of the next keyword")?;
        if !sections.read(keyword.as_bytes(), cursor, mesh)? {
            let ahead = next.checked_sub(cursor.offset());
            cursor
                .skip(ahead.ok_or_else(|| cursor.fault(format!("the offset {next} points back")))?);
        }
    }
}

/// The shape and the number of nodes of the cells under a keyword in lower case.
fn cell_type(keyword: &[u8]) -> Option<(Shape, usize)> {
    let (name, order) = match keyword {
        [name @ .., b'p' | b'q', digit @ b'1'..=b'4'] => (name, usize::from(digit - b'0')),
        name => (name, 1),
    };
    let edge = order + 1;
    let triangle = edge * (edge + 1) / 2;
    Some(match name {
        b"edges" => (Shape::Line, edge),
        b"triangles" => (Shape::Triangle, triangle),
        b"quadrilaterals" | b"quadrangles" => (Shape::Quad, edge * edge),
        b"tetrahedra" | b"tetrahedrons" => (Shape::Tet, triangle * (edge + 2) / 3),
        b"pyramids" => (Shape::Pyramid, triangle * (2 * edge + 1) / 3),
        b"prisms" | b"pentahedra" => (Shape::WEDGE, triangle * edge),
        b"hexahedra" | b"hexaedra" => (Shape::HEXAHEDRON, edge * edge * edge),
        _ => return None,
    })
}
