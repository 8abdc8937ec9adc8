//! Geomview's Object File Format, as text.

use crate::builder::{Builder, Shape};
use crate::cursor::{Cursor, Extras};
use crate::error::Parsed;
use crate::scalar::Scalar::{F64, I32};

/// The length of the keyword that `text` begins with: `OFF` after any of `ST`, `C` and `N`, which
/// announce further columns. The counts may follow without a space, as they do in ModelNet.
pub(crate) fn keyword_length(text: &[u8]) -> Option<usize> {
    let prefix = text.iter().take_while(|byte| b"STCNstcn".contains(byte)).count();
    let (keyword, after) = text[prefix..].split_at_checked(3)?;
    let alone = !after.first().is_some_and(u8::is_ascii_alphabetic);
    (alone && keyword.eq_ignore_ascii_case(b"OFF")).then_some(prefix + 3)
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    let cursor = &mut Cursor::new(bytes);
    cursor.has_word();
    cursor.skip(keyword_length(cursor.rest()).unwrap_or(0));
    if cursor.accept("BINARY") {
        return Err(cursor.fault("binary OFF files are not read; save the mesh as text"));
    }
    let (vertices, faces) = cursor.record(|cursor| {
        let vertices = cursor.count(I32, "the number of vertices")?;
        let faces = cursor.count(I32, "the number of faces")?;
        if cursor.has_field() {
            cursor.integer(I32, "the number of edges")?;
        }
        Ok((vertices, faces))
    })?;
    let mut extras = Extras::default();
    for _ in 0..vertices {
        cursor.record(|cursor| {
            mesh.positions.push(cursor.point(F64, 3)?);
            extras.skip(cursor)
        })?;
    }
    let mut nodes = Vec::new();
    for _ in 0..faces {
        cursor.record(|cursor| {
            let size = cursor.count(I32, "the number of corners of a face")?;
            cursor.indices(I32, size, 0, vertices, &mut nodes)?;
            // Each face may have a colour of its own, or none.
            cursor.skip_extra_numbers()
        })?;
        let shape = match nodes.len() {
            1 => Shape::Point,
            2 => Shape::Line,
            _ => Shape::Polygon,
        };
        mesh.add(shape, &nodes, cursor.place())?;
    }
    cursor.expect_end("the last face")
}
