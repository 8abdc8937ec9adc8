//! The other files that a file names: pieces, buffers and includes.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use crate::builder::Builder;
use crate::error::{Parsed, Place};

/// What opening a file again counts as at least, so that files which name each other soon stop.
const LEAST_SIZE: usize = 1 << 16;

#[derive(Default, Clone)]
pub(crate) struct Links {
    /// Where names start from. `None` for a mesh in memory, which opens no files.
    folder: Option<PathBuf>,
    /// The files that have been opened, by their canonical paths.
    pub opened: HashSet<PathBuf>,
}

impl Links {
    /// Names start from the folder of the file at `path`.
    pub fn beside(path: &Path) -> Self {
        Self { folder: path.parent().map(Path::to_owned), opened: HashSet::new() }
    }
}

/// The path and the content of the file that is named at `place`.
pub(crate) fn open(name: &str, place: Place, mesh: &mut Builder) -> Parsed<(String, Vec<u8>)> {
    let refuse = |cause: &str| place.fault(format!("cannot read the file {name:?}: {cause}"));
    let folder = mesh.links.folder.as_ref().ok_or_else(|| refuse("the mesh is in memory"))?;
    // Files written on Windows name folders with backslashes.
    let path = folder.join(name.replace('\\', "/"));
    let canonical = path.canonicalize().map_err(|cause| refuse(&cause.to_string()))?;
    if !canonical.is_file() {
        return Err(refuse("it is not a regular file"));
    }
    let bytes = std::fs::read(&canonical).map_err(|cause| refuse(&cause.to_string()))?;
    if !mesh.links.opened.insert(canonical) {
        mesh.inflate(bytes.len().max(LEAST_SIZE), place)?;
    }
    Ok((path.display().to_string(), bytes))
}
