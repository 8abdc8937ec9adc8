//! The smooth normals of a solid's surface.

use glam::DVec3;
use pliant_core::internal::ROOMY;
use pliant_narrow::pick::unit;

use crate::{Body, DepthMethod};

/// Faces whose normals have a lesser cosine than this, about 41°, lie across a sharp edge.
const CREASE: f64 = 0.75;
/// The faces whose normals are kept.
const KEPT: usize = if ROOMY { 64 } else { 1 };

/// The normals of the faces that were asked for lately: edges cross each several times.
pub(crate) struct SmoothNormals {
    method: DepthMethod,
    /// A solid and a face.
    faces: [Option<[u32; 2]>; KEPT],
    /// The face's own, which is zero if it has no area, and those of its corners.
    normals: [[DVec3; 4]; KEPT],
}

impl SmoothNormals {
    #[inline(always)]
    pub(crate) fn new(method: DepthMethod) -> Self {
        Self { method, faces: [None; _], normals: [[DVec3::ZERO; _]; _] }
    }

    /// The corners' normals, interpolated; or the face's own if that would point behind the face.
    #[inline]
    pub(crate) fn at(
        &mut self,
        (number, solid): (u32, &Body<'_>),
        face: u32,
        [u, v, w]: [f64; 3],
    ) -> Option<DVec3> {
        #[allow(clippy::modulo_one, reason = "without room, one is kept")]
        let slot = face as usize % KEPT;
        if self.faces[slot].replace([number, face]) != Some([number, face]) {
            self.normals[slot] = of_face(solid, face, self.method).unwrap_or_default();
        }
        let [flat, a, b, c] = self.normals[slot];
        let sum = DVec3::ZERO + u * a + v * b + w * c;
        if sum.dot(flat) > 1e-6 {
            Some(sum / sum.length())
        } else {
            (flat != DVec3::ZERO).then_some(flat)
        }
    }
}

/// A corner's normal is the mean of those of the faces around it, weighted by area. Only the
/// thesis's method counts those across a sharp edge.
fn of_face(solid: &Body<'_>, face: u32, method: DepthMethod) -> Option<[DVec3; 4]> {
    let (own, faces) = (solid.area_normal(face), solid.faces());
    let (mut normals, scale) = ([unit(own)?; 4], 1.0 / own.abs().max_element().max(1e-300));
    let flat = normals[0];
    for (corner, out) in solid.face(face).into_iter().zip(&mut normals[1..]) {
        let mut sum = DVec3::ZERO;
        for &[a, b, c] in
            solid.faces_at.of(corner).iter().filter_map(|&face| faces.get(face as usize))
        {
            let normal = (solid.point(b) - solid.point(a)).cross(solid.point(c) - solid.point(a));
            // In units of the face's own area, the squares are in range.
            let (along, squared) = ((normal * scale).dot(flat), (normal * scale).length_squared());
            let counts = (method == DepthMethod::Smoothed)
                | (along * along.abs() > CREASE * CREASE * squared);
            sum += normal * f64::from(u8::from(counts));
        }
        *out = unit(sum).unwrap_or(flat);
    }
    Some(normals)
}
