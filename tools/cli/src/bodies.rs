//! Mesh files as the bodies of a scene.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use pliant::{BodyId, Scene};
use pliant_io::{Cells, Mesh};
pub use pliant_sim::bounds;

use crate::flags::Flags;
use crate::text::{counted, tell};

/// A mesh file that has been added to a scene.
pub struct Body {
    pub path: PathBuf,
    /// With its offsets applied.
    pub mesh: Mesh,
    /// The positions at the end of the step, if it moves.
    pub end: Option<Vec<[f64; 3]>>,
    pub id: BodyId,
    /// The triangles that results name: a shell's own, or a solid's boundary.
    pub triangles: Vec<[u32; 3]>,
}

/// Adds a body per path to `scene`, which must be empty. `read` takes its number and path.
pub fn load(
    paths: &[PathBuf],
    flags: &Flags,
    scene: &mut Scene,
    mut read: impl FnMut(usize, &Path) -> Result<Mesh>,
) -> Result<Vec<Body>> {
    for offset in &flags.offset {
        ensure!(
            offset.body < paths.len(),
            "--offset names body {}, but with {} the last body is {}",
            offset.body,
            counted(paths.len(), ["mesh", "meshes"]),
            paths.len().saturating_sub(1),
        );
    }
    let load = |(index, path): (usize, &PathBuf)| {
        let mut mesh = read(index, path)?;
        shift(&mut mesh.positions, index, flags);
        let elements = match &mesh.cells {
            Cells::Tets(tets) => pliant::Mesh::Tets(tets),
            Cells::Triangles(triangles) => pliant::Mesh::Triangles(triangles),
            Cells::Segments(segments) => pliant::Mesh::Segments(segments),
            Cells::Points => pliant::Mesh::Particles,
        };
        let id = scene
            .add(pliant::Body::new(&mesh.positions, elements).self_collision(!flags.no_self))
            .map_err(|error| anyhow!(error.cause()))
            .with_context(|| format!("{} (body {index})", path.display()))?;
        Ok(Body {
            path: path.clone(),
            mesh,
            end: None,
            id,
            triangles: scene.triangles(id)?.to_vec(),
        })
    };
    paths.iter().enumerate().map(load).collect()
}

/// Applies the offsets of the body numbered `body`.
pub fn shift(positions: &mut [[f64; 3]], body: usize, flags: &Flags) {
    for offset in flags.offset.iter().filter(|offset| offset.body == body) {
        for position in &mut *positions {
            *position = [0, 1, 2].map(|axis| position[axis] + offset.shift[axis]);
        }
    }
}

/// Reads a mesh, and reports its skipped cells.
pub fn read(path: &Path) -> Result<Mesh> {
    let mesh = pliant_io::read(path)?;
    if !mesh.skipped.is_empty() {
        let kinds = mesh.skipped.iter().map(|cells| format!("{}: {}", cells.kind, cells.count));
        let kinds = kinds.collect::<Vec<_>>().join(", ");
        tell("note", format_args!("{}: skipped cells ({kinds})", path.display()));
    }
    Ok(mesh)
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

    /// The positions of the vertices that take part in queries.
    pub fn used_points(&self) -> impl Iterator<Item = DVec3> + Clone {
        let mut used = vec![self.mesh.cells == Cells::Points; self.mesh.positions.len()];
        let corners = [
            self.tets().as_flattened(),
            self.triangles.as_flattened(),
            self.segments().as_flattened(),
        ];
        corners.into_iter().flatten().for_each(|&vertex| used[vertex as usize] = true);
        self.mesh.positions.iter().zip(used).filter_map(|(&p, used)| used.then_some(p.into()))
    }

    /// As in "a solid of 491 tets and 200 vertices".
    pub fn describe(&self) -> String {
        self.mesh.to_string()
    }
}
