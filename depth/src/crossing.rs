//! Where an edge enters a solid, and the smooth normal there.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::unit;
use pliant_narrow::{Piercing, segment_piercing};

use crate::{Body, DepthMethod};

/// Faces whose normals have a lesser cosine than this, about 41°, lie across a sharp edge.
const CREASE: f64 = 0.75;

/// The crossing of the surface that is nearest to `outside`, as its offset from `inside` and the
/// unit normal there. For an edge of the solid's `own`, the faces at its ends do not count.
pub(crate) fn crossing(
    solid: &Body<'_>,
    [inside, outside]: [DVec3; 2],
    own: bool,
    method: DepthMethod,
) -> Result<Option<(DVec3, DVec3)>, Error> {
    let Some(surface) = &solid.surface else { return Ok(None) };
    let mut best: Option<(u32, Piercing)> = None;
    surface.along(inside.into(), (outside - inside).into(), 1.0, &mut |face| {
        let corners = solid.triangle(face);
        // By position, which also covers the other side of a fresh cut.
        if !(own && corners.iter().any(|&corner| corner == inside || corner == outside))
            && let Some(hit) =
                segment_piercing([inside.into(), outside.into()], corners.map(Into::into))
            && best.is_none_or(|(other, best)| (hit.along, other) > (best.along, face))
        {
            best = Some((face, hit));
        }
        1.0
    })?;
    let edge = outside - inside;
    Ok(best.map(|(face, hit)| {
        // The edge tells which side is out, even if the solid was mirrored after it was wound.
        let sign = if hit.outward { 1.0 } else { -1.0 };
        let normal = smooth_normal(solid, face, hit.weights, method).map(|normal| sign * normal);
        (edge * hit.along, normal.or_else(|| unit(edge)).unwrap_or(DVec3::Z))
    }))
}

/// The corners' normals, interpolated; or the face's own if that would point behind the face.
/// A corner's normal is the mean of those of the faces around it, weighted by area. Only the
/// thesis's method counts those across a sharp edge.
fn smooth_normal(
    solid: &Body<'_>,
    face: u32,
    weights: [f64; 3],
    method: DepthMethod,
) -> Option<DVec3> {
    let flat = unit(solid.area_normal(face))?;
    let counts = |normal: &DVec3| {
        method == DepthMethod::Smoothed || unit(*normal).is_some_and(|own| own.dot(flat) > CREASE)
    };
    let mut sum = DVec3::ZERO;
    for (corner, weight) in solid.face(face).into_iter().zip(weights) {
        let around = solid.faces_at.of(corner).iter().map(|&face| solid.area_normal(face));
        sum += weight * unit(around.filter(counts).sum()).unwrap_or(flat);
    }
    Some(if sum.dot(flat) > 1e-6 { sum / sum.length() } else { flat })
}
