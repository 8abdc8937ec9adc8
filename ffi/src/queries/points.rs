//! Points against one body's surface, exactly.

use crate::boundary::{enter, pointers};
use crate::*;

/// Writes 1 or 0 for each of `points`: whether it is inside a shell or a solid's boundary, or on it. That is exact.
///
/// The surface has to be closed, by its indices or by its positions. A point is inside if the surface winds
/// around it, or where triangles are wound against each other, if a ray from it crosses an odd number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_contains(
    scene: pliant_scene,
    body: pliant_body,
    points: pliant_positions,
    inside: *mut u8,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms. A `bool` is a byte, and each is written before it is read.
            let (points, out) = unsafe {
                (
                    points.coordinates("points", &mut buffers.points[0])?,
                    pointers::cleared("inside", inside.cast(), points.count)?,
                )
            };
            Ok(scene.contains(body.id()?, points, out)?)
        })
    })
}

/// Writes the nearest point of a closed surface to each of `points`. The distances are negative where
/// `pliant_scene_contains` says so, and the normals are their gradients.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_signed_distances(
    scene: pliant_scene,
    body: pliant_body,
    points: pliant_positions,
    fields: *const pliant_surface_fields,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            let (points, out) = unsafe {
                (
                    points.coordinates("points", &mut buffers.points[0])?,
                    pliant_surface_fields::open(fields, points.count)?,
                )
            };
            Ok(scene.signed_distances(body.id()?, points, out)?)
        })
    })
}

/// Writes how often a body's triangles wind around each of `points`, within `tolerance`: 1 inside a surface
/// that is wound outward, 0 outside it, and in between near a hole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_winding_numbers(
    scene: pliant_scene,
    body: pliant_body,
    points: pliant_positions,
    tolerance: f64,
    numbers: *mut f64,
) -> pliant_status {
    enter(|| {
        scene.with(|scene, buffers| {
            // SAFETY: The terms.
            let (points, out) = unsafe {
                (
                    points.coordinates("points", &mut buffers.points[0])?,
                    pointers::cleared("numbers", numbers, points.count)?,
                )
            };
            Ok(scene.winding_numbers(body.id()?, points, tolerance, out)?)
        })
    })
}
