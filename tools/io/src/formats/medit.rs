//! Medit's text format, `.mesh`.

use crate::builder::{Builder, Shape};
use crate::cursor::{Cursor, Extras};
use crate::error::Parsed;
use crate::scalar::Scalar::{F64, I32};

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::new(bytes);
    let (mut dimension, mut has_tets) = (3, false);
    while let Some(word) = cursor.next_word() {
        if !word[0].is_ascii_alphabetic() {
            return Err(cursor.expected("a keyword (is the count above too small?)", word));
        }
        let keyword = word.to_ascii_lowercase();
        cursor.has_word();
        match (&keyword[..], cell_type(&keyword)) {
            (b"end", _) => return Ok(()),
            (b"meshversionformatted", _) => drop(cursor.count(I32, "the version")?),
            (b"dimension", _) => dimension = cursor.dimension()?,
            (b"vertices", _) => table(cursor, |cursor| {
                mesh.positions.push(cursor.point(F64, dimension)?);
                Ok(())
            })?,
            (_, Some((shape, size))) => {
                has_tets |= shape == Shape::Tet;
                let mut nodes = Vec::new();
                table(cursor, |cursor| {
                    cursor.indices(I32, size, 1, mesh.positions.len(), &mut nodes)?;
                    mesh.add(shape, &nodes, cursor.place())
                })?;
            }
            (_, None) => skip_section(cursor),
        }
    }
    // Some writers leave `End` out. Once the tets are in, nothing that follows is used.
    if has_tets { Ok(()) } else { Err(cursor.unexpected("`End`")) }
}

/// Reads a count and that many rows, skipping the reference number that ends each.
fn table(cursor: &mut Cursor, mut row: impl FnMut(&mut Cursor) -> Parsed) -> Parsed {
    let mut references = Extras::default();
    for _ in 0..cursor.count(I32, "a count")? {
        cursor.record(|cursor| row(cursor).and_then(|()| references.skip(cursor)))?;
    }
    Ok(())
}

/// Moves to the next line that begins with a keyword.
fn skip_section(cursor: &mut Cursor) {
    while let Some(word) = cursor.clone().next_word() {
        // `nan` and `inf` in a table of normals are not keywords.
        if word[0].is_ascii_alphabetic() && fast_float2::parse::<f64, _>(word).is_err() {
            return;
        }
        cursor.has_word();
        cursor.line();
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
        b"pyramids" => (Shape::PYRAMID, triangle * (2 * edge + 1) / 3),
        b"prisms" | b"pentahedra" => (Shape::PRISM, triangle * edge),
        b"hexahedra" | b"hexaedra" => (Shape::HEXAHEDRON, edge * edge * edge),
        _ => return None,
    })
}
