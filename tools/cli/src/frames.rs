//! The frames of one body, read one at a time.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use pliant::Coordinates;

use crate::bodies::{self, Body};
use crate::flags::Flags;

/// The positions in the file at `path`, with offsets applied, if it has the topology of `body`.
pub fn read(path: &Path, body: &Body, flags: &Flags) -> Result<Vec<[f64; 3]>> {
    let mut positions = pliant_io::read_frame(path, &body.mesh, &body.path)?;
    bodies::shift(&mut positions, body.id.index(), flags);
    let checked = Coordinates::from(&positions).check(positions.len());
    checked.map_err(|cause| anyhow!(cause)).with_context(|| path.display().to_string())?;
    Ok(positions)
}
