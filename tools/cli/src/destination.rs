//! The file that `--out` names.

use std::fs::{self, OpenOptions};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::bodies::Body;
use crate::marks::Mark;
use crate::{picture, vtu};

pub struct Destination {
    pub path: PathBuf,
    is_picture: bool,
}

impl Destination {
    /// Refuses a path that has an unknown extension, is one of `inputs` or cannot be written.
    /// Leaves the file as it is, so a run that fails later destroys nothing.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let name = path.display();
        let is_picture = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("png") => true,
            Some(extension) if extension.eq_ignore_ascii_case("vtu") => false,
            _ => bail!("{name}: --out takes a name that ends in .png or .vtu"),
        };
        let destination = Self { path: path.to_owned(), is_picture };
        destination.protect(inputs)?;
        let is_new = fs::symlink_metadata(path).is_err();
        let probe = OpenOptions::new().append(true).create(true).open(path).map(drop);
        let probe = probe.and_then(|()| if is_new { fs::remove_file(path) } else { Ok(()) });
        probe.with_context(|| cannot_write(path))?;
        Ok(destination)
    }

    /// Refuses to be one of `inputs`.
    pub fn protect(&self, inputs: &[PathBuf]) -> Result<()> {
        let (path, name) = (&self.path, self.path.display());
        // TetGen input is a pair of files, of which only one is named.
        let mut read = inputs.iter().flat_map(|input| {
            [input.clone(), input.with_extension("node"), input.with_extension("ele")]
        });
        // Comparing opens both files, which would disturb a named pipe.
        let is_path = |input: &PathBuf| {
            input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
        };
        if let Some(input) = read.find(is_path) {
            bail!("{name}: --out would overwrite the input {}", input.display());
        }
        Ok(())
    }

    pub fn is_picture(&self) -> bool {
        self.is_picture
    }

    pub fn save(&self, bodies: &[Body], marks: &[Mark]) -> Result<()> {
        if self.is_picture {
            let png = picture::png(bodies, marks)?;
            fs::write(&self.path, png).with_context(|| cannot_write(&self.path))
        } else {
            Ok(vtu::write(&self.path, bodies, marks)?)
        }
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write the file", path.display())
}
