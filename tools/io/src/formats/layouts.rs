//! Text formats whose records mostly have a line each, but need not.

use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::Parsed;

/// Reads a record from each line, which places faults exactly and allows further columns.
/// If that fails, reads the file again with line breaks as spaces.
pub(super) fn read(
    bytes: &[u8],
    mesh: &mut Builder,
    records: fn(&mut Cursor, &mut Builder) -> Parsed,
) -> Parsed {
    let mut cursor = Cursor::text(bytes);
    let Err(by_lines) = records(&mut cursor.clone(), mesh) else { return Ok(()) };
    (*mesh, cursor.layout) = (Builder::default(), Layout::Free);
    records(&mut cursor, mesh).map_err(|free| {
        let lines = bytes[..cursor.offset()].split(|byte| b"\r\n".contains(byte));
        let lines = lines.filter(|line| !line.is_empty()).count();
        // More records than lines show that the file is of the second kind.
        if mesh.positions.len() + mesh.listed > lines { free } else { by_lines }
    })
}
