//! A file's content together with the name that errors give it.

use std::borrow::Cow;
use std::path::Path;

use crate::builder::Builder;
use crate::detect::{Format, detect};
use crate::error::{Error, Fault};
use crate::formats::{gmsh, medit, obj, off, ply, stl, tetgen, vtk};
use crate::{Mesh, encoding};

pub(crate) struct Source<'a> {
    name: String,
    /// The content, after [`encoding::normalise`].
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Source<'a> {
    pub fn new(name: String, bytes: Cow<'a, [u8]>) -> Result<Self, Error> {
        match encoding::normalise(&bytes) {
            Ok(text) => Ok(Self { name, bytes: text.map_or(bytes, Cow::Owned) }),
            Err(fault) => Err(fault.in_file(&name, &bytes)),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path)
            .map_err(|cause| Error::new(path, format!("cannot read the file: {cause}")))?;
        Self::new(path.display().to_string(), bytes.into())
    }

    pub fn format(&self) -> Result<Format, Error> {
        detect(&self.name, &self.bytes).map_err(|fault| self.error(fault))
    }

    pub fn parse(&self, format: Format) -> Result<Mesh, Error> {
        let read = match format {
            Format::Gmsh => gmsh::read,
            Format::Medit => medit::read,
            Format::Obj => obj::read,
            Format::Off => off::read,
            Format::Ply => ply::read,
            Format::Stl => stl::read,
            Format::TetGen => tetgen::read_joined,
            Format::Vtk => vtk::legacy::read,
            Format::Vtu => vtk::xml::read,
        };
        let mut mesh = Builder::default();
        read(&self.bytes, &mut mesh).and_then(|()| mesh.finish()).map_err(|fault| self.error(fault))
    }

    pub fn error(&self, fault: Fault) -> Error {
        fault.in_file(&self.name, &self.bytes)
    }
}
