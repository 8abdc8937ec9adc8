//! From a file's bytes to its cells, with the name that errors give it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::assemble::{Assembly, assemble};
use crate::builder::Builder;
use crate::detect::{Format, detect};
use crate::error::{Error, Fault, Parsed};
use crate::formats::{abaqus, gltf, gmsh, medit, obj, off, ply, stl, tetgen, vtk};
use crate::links::Links;
use crate::{Mesh, Options, Skipped, encoding};

pub(crate) struct Source<'a> {
    name: String,
    /// The content, after [`encoding::normalise`].
    pub bytes: Cow<'a, [u8]>,
}

/// A file that has been parsed.
pub(crate) struct File {
    pub name: String,
    pub mesh: Builder,
}

pub(crate) fn read(path: &Path) -> Result<File, Error> {
    let source = Source::open(path)?;
    let mesh = match source.format()? {
        Format::TetGen => tetgen::read_pair(path, &source)?,
        format => source.parse(format, Links::beside(path))?,
    };
    Ok(File { name: source.name, mesh })
}

pub(crate) fn read_bytes(name: &str, bytes: &[u8]) -> Result<File, Error> {
    let source = Source::new(name.to_owned(), bytes.into())?;
    Ok(File { mesh: source.parse(source.format()?, Links::default())?, name: source.name })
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

    fn format(&self) -> Result<Format, Error> {
        detect(&self.name, &self.bytes).map_err(|fault| self.error(fault))
    }

    fn parse(&self, format: Format, links: Links) -> Result<Builder, Error> {
        let read = match format {
            Format::Abaqus => abaqus::read,
            Format::Gltf => gltf::read,
            Format::Gmsh => gmsh::read,
            Format::Medit => medit::read,
            Format::Obj => obj::read,
            Format::Off => off::read,
            Format::Ply => ply::read,
            Format::Stl => stl::read,
            Format::TetGen => tetgen::read_joined,
            Format::Vtk => vtk::legacy::read,
            Format::VtkXml => vtk::xml::read,
        };
        let mut mesh = Builder::default();
        mesh.links = links;
        self.read_into(&mut mesh, read)?;
        Ok(mesh)
    }

    /// Adds the vertices and cells that `read` finds here to `mesh`.
    pub fn read_into(
        &self,
        mesh: &mut Builder,
        read: fn(&[u8], &mut Builder) -> Parsed,
    ) -> Result<(), Error> {
        read(&self.bytes, mesh)
            .and_then(|()| mesh.check_finite())
            .map_err(|fault| self.error(fault))
    }

    pub fn error(&self, fault: Fault) -> Error {
        fault.in_file(&self.name, &self.bytes)
    }
}

impl File {
    pub fn linked(&self) -> Vec<PathBuf> {
        self.mesh.links.opened.iter().cloned().collect()
    }

    pub fn assemble(self, options: Options) -> Result<Assembly, Error> {
        assemble(self.mesh, options).map_err(|fault| fault.in_file(&self.name, &[]))
    }

    /// The part of the highest dimension.
    pub fn into_mesh(self) -> Result<Mesh, Error> {
        let Assembly { mut parts, skipped_or_lower, .. } = self.assemble(Options::default())?;
        let skipped = skipped_or_lower.0.into_iter().map(|(kind, count)| Skipped { kind, count });
        Ok(Mesh { skipped: skipped.collect(), ..parts.swap_remove(0).mesh })
    }
}
