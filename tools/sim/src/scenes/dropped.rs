//! Any meshes, dropped on the floor or left where they are.

use glam::DVec3;
use pliant_io::{Cells, Mesh};

use super::stage;
use crate::measure::{bounds, extent, joints, size};
use crate::shapes::mapped;
use crate::{Field, Material, Part, Settings, Setup};

/// A soft body of any mesh, in units of which so many make a `metre`.
///
/// Solids are elastic, closed shells keep their shape, and other shells and strands are cloth.
pub fn softened(mesh: Mesh, metre: f64) -> Part {
    let (material, self_collision) = match &mesh.cells {
        // A fine mesh needs more substeps than it gets to be stiff by its springs alone.
        Cells::Tets(_) => (Material { matching: 20.0, ..Material::elastic(12.0 * metre) }, true),
        Cells::Triangles(faces) if 2 * joints(&mesh.cells).len() >= 3 * faces.len() => {
            (Material { damping: 10.0, ..Material::matched(200.0) }, false)
        }
        _ => (Material::cloth(25.0 * metre), true),
    };
    Part { self_collision, ..Part::soft(mesh, material) }
}

/// The size of the largest mesh, which is to behave as if it were a metre long.
fn metre(meshes: &[Mesh]) -> f64 {
    let metre = meshes.iter().map(size).fold(0.0, f64::max);
    if metre > 0.0 { metre } else { 1.0 }
}

/// Drops the meshes on each other, the first one lowest. They keep their units: gravity and
/// stiffness are scaled so that the largest behaves as if it were a metre long.
pub fn dropped(meshes: &[Mesh]) -> Setup {
    let metre = metre(meshes);
    let mut top = 0.1 * metre;
    let parts = meshes.iter().map(|mesh| {
        let [least, greatest] = extent(mesh);
        let foot = least.midpoint(greatest).with_y(least.y);
        let height = top + 0.1 * metre;
        top = height + (greatest.y - least.y);
        softened(mapped(mesh, |point| point - foot + DVec3::Y * height), metre)
    });
    let parts = parts.collect();
    let fields = vec![Field::Uniform(DVec3::NEG_Y * 9.81 * metre)];
    let settings = Settings { fields, ..Settings::on_floor() };
    Setup { settings, parts, steps: 240, view: stage(metre, top) }
}

/// Leaves the meshes where they are, weightless in still air. Each collides with itself.
pub fn placed(meshes: &[Mesh]) -> Setup {
    let metre = metre(meshes);
    let part = |mesh: &Mesh| Part { self_collision: true, ..softened(mesh.clone(), metre) };
    let view = bounds(meshes.iter().flat_map(extent)).unwrap_or_default();
    let parts = meshes.iter().map(part).collect();
    Setup { settings: Settings::default().in_air(3.0), parts, steps: 240, view }
}
