//! All the bodies of a file, with the numbers that the file gives their vertices and cells.

use std::path::{Path, PathBuf};

use crate::assemble::{Assembly, weld};
use crate::builder::Builder;
use crate::source::{self, File};
use crate::wording::{VERTEX, counted};
use crate::{Error, Mesh};

/// How [`Model::read`] makes bodies of a file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// Merges the used vertices at equal positions into the first of them.
    pub weld: bool,
    /// `None` makes one body of the file.
    pub split: Option<Split>,
}

/// What becomes a body of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    /// Each OBJ object, glTF node or physical group, or what else the format groups cells by.
    Groups,
    /// Each set of cells that shared vertices connect.
    Connected,
}

/// The elements of one dimension in one body.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// Counts from 0 in each file.
    pub body: usize,
    /// The name of the body's group, or empty.
    pub name: String,
    /// The first part of a file that is not split keeps the unused vertices. Others have only
    /// their own.
    pub mesh: Mesh,
    /// The file's number for each vertex of `mesh`, ascending. Vertices that were added at the
    /// centres of cells are numbered after the file's own.
    pub vertices: Vec<u32>,
    /// For each element of `mesh`, the place of its cell among all the cells of the file.
    pub cells: Vec<u32>,
}

/// All that takes part of a file.
#[derive(Debug, Clone)]
pub struct Model {
    /// Sorted by body, and then from solid to particles. Never empty.
    pub parts: Vec<Part>,
    /// What a user should know of how the file was read.
    pub notes: Vec<String>,
    /// The other files that it names, such as pieces.
    pub linked: Vec<PathBuf>,
    pub(crate) name: String,
    pub(crate) options: Options,
    /// Of all vertices, as [`Part::vertices`] numbers them.
    pub(crate) positions: Vec<[f64; 3]>,
}

impl Model {
    /// Reads the mesh file at `path`.
    ///
    /// # Errors
    /// As for [`read`](crate::read).
    pub fn read(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        Self::new(source::read(path.as_ref())?, options)
    }

    /// Reads a mesh from memory, as [`read_bytes`](crate::read_bytes) does.
    ///
    /// # Errors
    /// As for [`read`](crate::read).
    pub fn read_bytes(name: &str, bytes: &[u8], options: Options) -> Result<Self, Error> {
        Self::new(source::read_bytes(name, bytes)?, options)
    }

    fn new(file: File, options: Options) -> Result<Self, Error> {
        let (name, linked, mut notes) =
            (file.name.clone(), file.linked(), notes(&file.mesh, options));
        let Assembly { parts, positions, centres, skipped, .. } = file.assemble(options)?;
        if !skipped.0.is_empty() {
            notes.insert(0, format!("skipped cells ({})", skipped.list()));
        }
        if !centres.is_empty() {
            let cells = counted(centres.len(), ["distorted cell", "distorted cells"]);
            notes.push(format!("added a vertex at the centre of {cells}"));
        }
        Ok(Self { parts, notes, linked, name, options, positions })
    }
}

fn notes(file: &Builder, options: Options) -> Vec<String> {
    let mut notes = file.notes.clone();
    if file.unused_not_finite > 0 {
        let vertices = counted(file.unused_not_finite, VERTEX);
        notes.push(format!(
            "skipped {vertices} that no cell uses, with coordinates that are not finite"
        ));
    }
    if !options.weld
        && let Some(count) = weld::seams(file)
    {
        let vertices = counted(count, ["vertex lies", "vertices lie"]);
        notes
            .push(format!("{vertices} on others; if the cells there should be joined, use --weld"));
    }
    notes
}
