//! Reads and writes the mesh files of Pliant's tools.
//!
//! [`read`] takes Gmsh, TetGen, Medit, Abaqus, VTK, glTF, OBJ, PLY, STL and OFF files, and gives
//! their cells of the highest dimension. A [`Model`] has all that takes part, and can be welded or
//! split. [`write_vtu`] saves meshes for ParaView. `docs/files.md` says what is read of each
//! format.
//!
//! ```
//! let text = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
//! let mesh = pliant_io::read_bytes("square.obj", text.as_bytes())?;
//! assert_eq!(mesh.cells, pliant_io::Cells::Triangles(vec![[0, 1, 2], [0, 2, 3]]));
//! # Ok::<(), pliant_io::Error>(())
//! ```

mod assemble;
mod builder;
mod cursor;
mod detect;
mod encoding;
mod error;
mod formats;
mod frames;
mod groups;
mod links;
mod mesh;
mod model;
mod queries;
mod scalar;
mod shape;
mod source;
mod tags;
pub mod wording;
mod write;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use error::Error;
pub use frames::{Frame, read_frame};
pub use groups::Groups;
pub use mesh::{Cells, Mesh, Skipped};
pub use model::{Model, Options, Part, Split};
pub use queries::{CcdQuery, read_ccd_queries};
pub use write::{Array, write_bodies, write_vtu};

/// Reads the mesh file at `path`. For TetGen, name either the `.node` or the `.ele` file.
///
/// The content decides the format, and the extension only where the content does not.
/// Memory follows the data that is present, never a count or a tag that the file states.
///
/// # Errors
/// The file cannot be opened, is cut short, contradicts itself, uses a coordinate that is not
/// finite or an index out of range, inflates past the limit, or has only cells that [`Cells`]
/// cannot hold.
pub fn read(path: impl AsRef<Path>) -> Result<Mesh, Error> {
    source::read(path.as_ref())?.into_mesh()
}

/// Reads a mesh from memory as [`read`] would from a file called `name`.
///
/// No file is opened, so for TetGen `bytes` holds the `.node` text and then the `.ele` text,
/// and a mesh that names other files is an error.
///
/// # Errors
/// As for [`read`].
pub fn read_bytes(name: &str, bytes: &[u8]) -> Result<Mesh, Error> {
    source::read_bytes(name, bytes)?.into_mesh()
}

/// The folder of test meshes: `$PLIANT_DATA`, else `../shared/data` from the workspace root.
///
/// Prints a "skipped" line and returns `None` if it is missing.
///
/// # Panics
/// If it is missing and `PLIANT_REQUIRE_DATA` is set.
#[doc(hidden)]
pub fn test_data() -> Option<PathBuf> {
    let folder = std::env::var_os("PLIANT_DATA").map_or_else(
        || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data"),
        PathBuf::from,
    );
    if folder.is_dir() {
        return Some(folder);
    }
    let missing = format!("no test data at {} (set PLIANT_DATA)", folder.display());
    assert!(std::env::var_os("PLIANT_REQUIRE_DATA").is_none(), "{missing}");
    let thread = std::thread::current();
    // The test harness captures `eprintln!`, but not the handle.
    let _ = writeln!(std::io::stderr(), "skipped {}: {missing}", thread.name().unwrap_or("test"));
    None
}
