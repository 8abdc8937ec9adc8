//! Mesh files as the bodies of a scene.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use pliant::{BodyId, Cause, Scene};
use pliant_io::{Cells, Mesh, Model, Options, Part};
pub use pliant_sim::bounds;

use crate::flags::Flags;
use crate::text::{counted, tell};

/// A body of the scene. Where a file has lines beside its faces, say, each is one of these, and
/// results give both the same [`Origin::number`].
pub struct Body {
    pub origin: Origin,
    /// With its offsets applied.
    pub mesh: Mesh,
    /// The positions at the end of the step, if it moves.
    pub end: Option<Vec<[f64; 3]>>,
    pub id: BodyId,
    /// The triangles that results name: a shell's own, or a solid's boundary.
    pub triangles: Vec<[u32; 3]>,
}

/// Where a body comes from, and how results number it and its primitives.
#[derive(Default)]
pub struct Origin {
    pub number: usize,
    /// The place of its file among those that were read.
    pub file: usize,
    /// The file, and the group if it is split by those.
    pub name: String,
    /// How many faces the earlier bodies of the same number have.
    pub first_face: u32,
    /// As in [`Part`], or empty if the body is not from a mesh file.
    pub vertices: Vec<u32>,
    pub cells: Vec<u32>,
    /// The cell of each boundary triangle of a solid, once it is asked for.
    boundary_cells: OnceCell<Vec<u32>>,
}

impl Origin {
    /// That of a body which is in no file.
    pub fn numbered(number: usize) -> Self {
        Self { number, ..Self::default() }
    }
}

/// Adds the parts of each file to `scene`, which must be empty.
pub fn load(
    files: Vec<(&PathBuf, Vec<Part>)>,
    flags: &Flags,
    scene: &mut Scene,
) -> Result<Vec<Body>> {
    let mut bodies: Vec<Body> = Vec::new();
    for (file, (path, parts)) in files.into_iter().enumerate() {
        let (start, first) = (bodies.len(), count(&bodies));
        for Part { body, name, mut mesh, vertices, cells } in parts {
            let number = first + body;
            shift(&mut mesh.positions, number, flags);
            let elements = match &mesh.cells {
                Cells::Tets(tets) => pliant::Mesh::Tets(tets),
                Cells::Triangles(triangles) => pliant::Mesh::Triangles(triangles),
                Cells::Segments(segments) => pliant::Mesh::Segments(segments),
                Cells::Points => pliant::Mesh::Particles,
            };
            let thickness = flags.thickness.iter().rfind(|own| own.body == number);
            let body = pliant::Body::new(&mesh.positions, elements)
                .self_collision(!flags.no_self)
                .thickness(thickness.map_or(0.0, |own| own.radius))
                .filled(flags.fill.contains(&number));
            let id = scene.add(body).map_err(|error| match error.cause() {
                Cause::OpenSurface { edge: [a, b] } => {
                    let edge = [a, b].map(|end| vertices.get(end as usize).copied().unwrap_or(end));
                    anyhow!("--fill needs a closed shell, but {}; if its triangles have vertices of their own, try --weld", Cause::OpenSurface { edge })
                }
                cause => anyhow!(cause),
            });
            let id = id.with_context(|| format!("{} (body {number})", path.display()))?;
            let mut first_face = 0;
            for sibling in bodies.iter().rev().take_while(|other| other.origin.number == number) {
                first_face += (sibling.triangles.len() + sibling.segments().len()) as u32;
                if flags.no_self {
                    scene.exclude(sibling.id, id)?;
                }
            }
            let group = if name.is_empty() { name } else { format!(" ({name})") };
            let name = format!("{}{group}", path.display());
            let origin =
                Origin { file, name, first_face, vertices, cells, ..Origin::numbered(number) };
            bodies.push(Body {
                origin,
                mesh,
                end: None,
                id,
                triangles: scene.triangles(id)?.to_vec(),
            });
        }
        exclude_joints(&bodies[start..], scene)?;
    }
    let offsets = flags.offset.iter().map(|own| ("--offset", own.body));
    let thicknesses = flags.thickness.iter().map(|own| ("--thickness", own.body));
    for (flag, body) in
        offsets.chain(thicknesses).chain(flags.fill.iter().map(|&body| ("--fill", body)))
    {
        let count = count(&bodies);
        ensure!(
            body < count,
            "{flag} names body {body}, but with {} the last body is {}",
            counted(
                count,
                if flags.split.is_some() { ["body", "bodies"] } else { ["mesh", "meshes"] }
            ),
            count - 1,
        );
    }
    for &number in &flags.fill {
        let parts = by_number(&bodies)[number];
        ensure!(
            !parts[0].triangles.is_empty(),
            "--fill names body {number}, which is {} and has no inside",
            describe(parts)
        );
    }
    Ok(bodies)
}

/// How many bodies results tell apart.
pub fn count(bodies: &[Body]) -> usize {
    bodies.last().map_or(0, |last| last.origin.number + 1)
}

/// The bodies of each number.
pub fn by_number(bodies: &[Body]) -> Vec<&[Body]> {
    bodies.chunk_by(|a, b| a.origin.number == b.origin.number).collect()
}

/// Leaves out the pairs that share a vertex of the file, as the scene does within a body.
fn exclude_joints(of_file: &[Body], scene: &mut Scene) -> Result<()> {
    if of_file.len() == 1 {
        return Ok(());
    }
    let mut uses = Vec::new();
    for body in of_file {
        uses.extend(
            body.used_vertices().map(|vertex| (body.vertex_number(vertex), body.id, vertex)),
        );
    }
    uses.sort_unstable();
    for joint in uses.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(_, a, of_a)) in joint.iter().enumerate() {
            joint[..at]
                .iter()
                .try_for_each(|&(_, b, of_b)| scene.exclude_vertices(a, &[of_a], b, &[of_b]))?;
        }
    }
    Ok(())
}

/// Applies the offsets of the body numbered `body`.
pub fn shift(positions: &mut [[f64; 3]], body: usize, flags: &Flags) {
    for offset in flags.offset.iter().filter(|offset| offset.body == body) {
        for position in &mut *positions {
            *position = [0, 1, 2].map(|axis| position[axis] + offset.shift[axis]);
        }
    }
}

/// Reads a mesh file, and prints its notes.
pub fn read(path: &Path, options: Options) -> Result<Model> {
    let model = Model::read(path, options)?;
    model.notes.iter().for_each(|note| tell("note", format_args!("{}: {note}", path.display())));
    Ok(model)
}

/// Keeps of each body only its part of the highest dimension, and says what is lost.
pub fn keep_highest(path: &Path, parts: &mut Vec<Part>) {
    parts.dedup_by(|lower, highest| {
        if lower.body == highest.body {
            tell("note", format_args!("{}: skipped {}", path.display(), lower.mesh));
        }
        lower.body == highest.body
    });
}

/// As in "a shell of 2 triangles and 6 vertices, with 2 particles", for the bodies of one number.
pub fn describe(parts: &[Body]) -> String {
    Vec::from_iter(parts.iter().map(|part| part.mesh.to_string())).join(", with ")
}

/// The triangular faces of a tet, each with its corners sorted.
pub fn sorted_faces(mut tet: [u32; 4]) -> [[u32; 3]; 4] {
    tet.sort_unstable();
    let [a, b, c, d] = tet;
    [[a, b, c], [a, b, d], [a, c, d], [b, c, d]]
}

pub fn sorted(mut face: [u32; 3]) -> [u32; 3] {
    face.sort_unstable();
    face
}

impl Body {
    /// Empty unless the body is a solid.
    pub fn tets(&self) -> &[[u32; 4]] {
        if let Cells::Tets(tets) = &self.mesh.cells { tets } else { &[] }
    }

    /// Empty unless the body is a strand.
    pub fn segments(&self) -> &[[u32; 2]] {
        if let Cells::Segments(segments) = &self.mesh.cells { segments } else { &[] }
    }

    pub fn point(&self, vertex: u32) -> DVec3 {
        self.mesh.positions[vertex as usize].into()
    }

    /// The number that the file gives a vertex.
    pub fn vertex_number(&self, vertex: u32) -> u32 {
        if self.origin.vertices.is_empty() { vertex } else { self.origin.vertices[vertex as usize] }
    }

    /// The file's cell that one of the triangles or segments comes from.
    pub fn cell_of_face(&self, face: u32) -> u32 {
        let Origin { cells, boundary_cells, .. } = &self.origin;
        let of_boundary = || {
            let mut owners: HashMap<_, _> =
                self.triangles.iter().map(|&face| (sorted(face), 0)).collect();
            for (&tet, &cell) in self.tets().iter().zip(cells) {
                for face in sorted_faces(tet) {
                    owners.entry(face).and_modify(|owner| *owner = cell);
                }
            }
            self.triangles.iter().map(|&face| owners[&sorted(face)]).collect()
        };
        let cells =
            if self.tets().is_empty() { cells } else { boundary_cells.get_or_init(of_boundary) };
        cells[face as usize]
    }

    /// The positions of the vertices that take part in queries.
    pub fn used_points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.used_vertices().map(|vertex| self.point(vertex))
    }

    pub fn used_vertices(&self) -> impl Iterator<Item = u32> + Clone + use<> {
        let mut used = vec![self.mesh.cells == Cells::Points; self.mesh.positions.len()];
        let corners = [
            self.tets().as_flattened(),
            self.triangles.as_flattened(),
            self.segments().as_flattened(),
        ];
        corners.into_iter().flatten().for_each(|&vertex| used[vertex as usize] = true);
        (0..).zip(used).filter_map(|(vertex, used)| used.then_some(vertex))
    }
}
