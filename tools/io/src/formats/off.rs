//! Geomview's Object File Format, as text.

use super::layouts;
use crate::builder::Builder;
use crate::cursor::{Cursor, Extras, Layout};
use crate::error::Parsed;
use crate::scalar::Scalar::{F64, I32};
use crate::shape::Shape;

/// The length of the keyword that `text` begins with: `OFF` after any of `ST`, `C` and `N`, which
/// announce further columns. The counts may follow without a space, as they do in ModelNet.
pub(crate) fn keyword_length(text: &[u8]) -> Option<usize> {
    let prefix = text.iter().take_while(|byte| b"STCNstcn".contains(byte)).count();
    let (keyword, after) = text[prefix..].split_at_checked(3)?;
    let alone = !after.first().is_some_and(u8::is_ascii_alphabetic);
    (alone && keyword.eq_ignore_ascii_case(b"OFF")).then_some(prefix + 3)
}

pub(crate) fn read(bytes: &[u8], mesh: &mut Builder) -> Parsed {
    layouts::read(bytes, mesh, records)
}

fn records(cursor: &mut Cursor, mesh: &mut Builder) -> Parsed {
    cursor.has_word();
    let keyword = &cursor.rest()[..keyword_length(cursor.rest()).unwrap_or(0)];
    cursor.skip(keyword.len());
    if cursor.accept("BINARY") {
        return Err(cursor.fault("binary OFF files are not read; save the mesh as text"));
    }
    let is_free = cursor.layout == Layout::Free;
    let (vertices, faces) = cursor.record(|cursor| {
        let vertices = cursor.count(I32, "the number of vertices")?;
        let faces = cursor.count(I32, "the number of faces")?;
        if cursor.has_value() {
            cursor.integer(I32, "the number of edges")?;
        }
        Ok((vertices, faces))
    })?;
    let columns = keyword.iter().map(|letter| match letter.to_ascii_uppercase() {
        b'T' => 2,
        b'N' => 3,
        b'C' => 4,
        _ => 0,
    });
    let mut extras = Extras::new(columns.sum());
    for _ in 0..vertices {
        cursor.record(|cursor| {
            mesh.read_vertex(cursor, F64, 3)?;
            extras.skip(cursor)
        })?;
    }
    let mut nodes = Vec::new();
    for _ in 0..faces {
        cursor.record(|cursor| {
            let size = cursor.count(I32, "the number of corners of a face")?;
            cursor.indices(I32, size, 0, vertices, &mut nodes)?;
            // Each face on a line of its own may have a colour, or none.
            if is_free { Ok(()) } else { cursor.skip_extra_numbers().map(drop) }
        })?;
        mesh.add(Shape::Polygon, &nodes, cursor.place())?;
    }
    cursor.expect_end("the last face")
}
