//! Which way a closed surface is wound, as it lies now.

use glam::DVec3;

use super::table::Store;
use crate::types::primitive::{BodyKind, PrimitiveKind};

/// The tets that tell whether a solid has been mirrored. A few of them may be inverted.
const VOTERS: usize = 15;

impl Store {
    /// What turns a body's normals outward: 1 or -1, or zero if it has no inside.
    pub(crate) fn outward(&self, index: u32) -> f64 {
        if self[index].has_inside() { self.winding_sign(index) } else { 0.0 }
    }

    /// 1 if a body's triangles are wound outward, and -1 if inward.
    pub(crate) fn winding_sign(&self, index: u32) -> f64 {
        let (body, mesh) = (&self[index], &self.meshes[self[index].mesh]);
        let points = self.points(body, 0);
        let sum: f64 = if body.kind == BodyKind::Solid {
            // Its boundary was wound outward at rest.
            let tets = mesh.topology.elements(PrimitiveKind::Tets).arrays::<4>();
            let voters = tets.iter().step_by(tets.len() / VOTERS + 1);
            let sign = |corners: [[f64; 3]; 4]| {
                let [a, b, c, d] = corners.map(DVec3::from);
                let volume = (b - a).cross(c - a).dot(d - a);
                f64::from(i8::from(volume > 0.0) - i8::from(volume < 0.0))
            };
            voters
                .map(|tet| {
                    sign(tet.map(|corner| mesh.rest[corner as usize]))
                        * sign(tet.map(|corner| points.get(corner)))
                })
                .sum()
        } else {
            let triangles = mesh.topology.elements(PrimitiveKind::Triangles).arrays::<3>();
            let origin = triangles.first().map_or(DVec3::ZERO, |first| points.get(first[0]).into());
            let corners = triangles
                .iter()
                .map(|face| face.map(|corner| DVec3::from(points.get(corner)) - origin));
            corners.map(|[a, b, c]| a.cross(b).dot(c)).sum()
        };
        if sum < 0.0 { -1.0 } else { 1.0 }
    }
}
