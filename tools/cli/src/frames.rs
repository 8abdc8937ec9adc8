//! The frames of moving bodies, read one at a time.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use pliant::Coordinates;
use pliant_io::Model;

use crate::bodies;
use crate::query::Query;

/// Starts the next step of the bodies of a `file`, whose first frame is `first`. It ends at the
/// positions at `path`, with offsets applied.
pub fn advance(query: &mut Query, file: usize, first: &Model, path: &Path) -> Result<()> {
    let frame = first.read_frame(path)?;
    query.protect(&frame.linked)?;
    let own = query.bodies.iter_mut().filter(|body| body.origin.file == file);
    for (body, mut end) in own.zip(frame.positions) {
        bodies::shift(&mut end, body.origin.number, &query.flags);
        let checked = Coordinates::from(&end).check(end.len());
        checked.map_err(|cause| anyhow!(cause)).with_context(|| path.display().to_string())?;
        if let Some(start) = body.end.replace(end) {
            body.mesh.positions = start;
        }
    }
    Ok(())
}
