//! Files that are frames of one body.

use std::path::{Path, PathBuf};

use crate::assemble::{Assembly, add_centres};
use crate::wording::{VERTEX, counted};
use crate::{Cells, Error, Mesh, Model, Options, Part, source};

/// A later frame of a [`Model`].
#[derive(Debug, Clone)]
pub struct Frame {
    /// For each of the model's parts.
    pub positions: Vec<Vec<[f64; 3]>>,
    /// The other files that it names.
    pub linked: Vec<PathBuf>,
}

/// The positions in the file at `path`, which is a later frame of the mesh `first` from `first_path`.
///
/// # Errors
/// As for [`read`](crate::read), or the two differ in more than their positions.
pub fn read_frame(path: &Path, first: &Mesh, first_path: &Path) -> Result<Vec<[f64; 3]>, Error> {
    let later = Later::read(path, &first.positions, Options::default())?;
    match difference([&later.at_first.parts[0].mesh, first]) {
        None => Ok(later.positions),
        Some(found) => Err(mismatch(path, &first_path.display().to_string(), found)),
    }
}

impl Model {
    /// Reads the file at `path` as a later frame, with the same options.
    ///
    /// # Errors
    /// As for [`read`](crate::read), or the two differ in more than their positions, or vertices
    /// that were welded have parted.
    pub fn read_frame(&self, path: &Path) -> Result<Frame, Error> {
        let Later { at_first, positions, linked } =
            Later::read(path, &self.positions, self.options)?;
        let found = counts([positions.len(), self.positions.len()])
            .or_else(|| parts_difference([&at_first.parts, &self.parts]));
        if let Some(found) = found {
            return Err(mismatch(path, &self.name, found));
        }
        let at = |vertex: u32| positions[vertex as usize];
        if let Some([b, a]) = at_first.welds.into_iter().find(|&[b, a]| at(a) != at(b)) {
            let cause = format!("vertices {a} and {b} lie apart, but are welded in {}", self.name);
            return Err(Error::new(path, cause));
        }
        let own = |part: &Part| part.vertices.iter().copied().map(at).collect();
        Ok(Frame { positions: self.parts.iter().map(own).collect(), linked })
    }
}

/// How cells are split and welded depends on positions, and must not change from frame to frame.
/// So a later frame's cells are put together at the first frame's positions.
struct Later {
    at_first: Assembly,
    positions: Vec<[f64; 3]>,
    linked: Vec<PathBuf>,
}

impl Later {
    fn read(path: &Path, first: &[[f64; 3]], options: Options) -> Result<Self, Error> {
        let mut file = source::read(path)?;
        let (mut positions, linked) = (file.mesh.positions.clone(), file.linked());
        file.mesh.positions.iter_mut().zip(first).for_each(|(own, first)| *own = *first);
        let at_first = file.assemble(options)?;
        add_centres(&at_first.centres, &mut positions);
        Ok(Self { at_first, positions, linked })
    }
}

fn mismatch(path: &Path, other: &str, [found, first]: [String; 2]) -> Error {
    Error::new(
        path,
        format!("frames must share their topology, but {found}, and in {other} {first}"),
    )
}

fn counts(vertices: [usize; 2]) -> Option<[String; 2]> {
    let told = || vertices.map(|count| format!("there are {}", counted(count, VERTEX)));
    (vertices[0] != vertices[1]).then(told)
}

fn parts_difference(parts: [&[Part]; 2]) -> Option<[String; 2]> {
    let in_pair = |(a, b): (&Part, &Part)| {
        let vertices = || a.vertices.iter().zip(&b.vertices).find(|(a, b)| a != b);
        difference([&a.mesh, &b.mesh])
            .or_else(|| vertices().map(|(a, b)| [a, b].map(|at| format!("a part has vertex {at}"))))
    };
    parts[0].iter().zip(parts[1]).find_map(in_pair).or_else(|| {
        let told = |parts: &[Part]| format!("it has {}", counted(parts.len(), ["part", "parts"]));
        (parts[0].len() != parts[1].len()).then(|| parts.map(told))
    })
}

/// The first thing in which two meshes differ, positions aside, as it is in each.
fn difference(meshes: [&Mesh; 2]) -> Option<[String; 2]> {
    let [a, b] = meshes.map(|mesh| cells(&mesh.cells));
    if let Some(found) = counts(meshes.map(|mesh| mesh.positions.len())) {
        return Some(found);
    }
    if (a.noun, a.corners.len()) != (b.noun, b.corners.len()) {
        return Some(meshes.map(|mesh| format!("it is {mesh}")));
    }
    let cell = a.corners.iter().zip(b.corners).position(|(a, b)| a != b)? / a.arity;
    let corners = |of: &Flat<'_>| of.corners[cell * of.arity..][..of.arity].to_vec();
    Some([a, b].map(|of| format!("{} {cell} has the vertices {:?}", of.noun, corners(&of))))
}

/// Cells of any kind.
struct Flat<'a> {
    noun: &'static str,
    arity: usize,
    corners: &'a [u32],
}

fn cells(cells: &Cells) -> Flat<'_> {
    let (noun, arity, corners) = match cells {
        Cells::Tets(tets) => ("tet", 4, tets.as_flattened()),
        Cells::Triangles(triangles) => ("triangle", 3, triangles.as_flattened()),
        Cells::Segments(segments) => ("segment", 2, segments.as_flattened()),
        Cells::Points => ("particle", 1, &[][..]),
    };
    Flat { noun, arity, corners }
}
