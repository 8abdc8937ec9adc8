//! The polylines along which surfaces meet.

use pliant::Curve;

use crate::boundary::{enter, sized};
use crate::results::{Found, Window, copy_numbers, query};
use crate::status::fail;
use crate::*;

/// A polyline along which two surfaces meet, or one meets itself.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_curve {
    /// The lower body, or the only one.
    pub body_a: pliant_body,
    /// The other body.
    pub body_b: pliant_body,
    /// How many points `pliant_read_curve_points` has for it. Where the surfaces only touch, that is one.
    pub point_count: u32,
    /// Whether it goes on from its last point to its first, which is not repeated.
    pub is_closed: pliant_bool,
}
sized::growing!(pliant_curve.is_closed);

impl From<Curve<'_>> for pliant_curve {
    fn from(Curve { body_a, body_b, is_closed, points, .. }: Curve<'_>) -> Self {
        Self {
            body_a: body_a.into(),
            body_b: body_b.into(),
            point_count: points.len() as u32,
            is_closed: is_closed.into(),
        }
    }
}

/// Joins the segments in which the triangles of `pliant_scene_intersections` meet into polylines, ordered
/// by their two bodies. A curve ends where a surface does, and where more than two segments meet. Triangles that
/// overlap in one plane add no segment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_intersection_curves(
    scene: pliant_scene,
    options: *const pliant_intersection_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            Ok(Found::Curves(scene.intersection_curves(own.read(buffers)?)?))
        })
    }
}

/// Copies `count` curves, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_curves(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_curve,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Curves(all) => unsafe {
            Window(first, count, records, record_size)
                .fill(all.len(), |first| (first..).map_while(|at| all.get(at)))
        },
        other => Err(other.mismatch()),
    })
}

/// Copies `count` points of the curve numbered `curve`, from the one numbered `first` on, three coordinates each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_curve_points(
    results: pliant_results,
    curve: usize,
    first: usize,
    count: usize,
    points: *mut f64,
) -> pliant_status {
    enter(|| match results.found()? {
        Found::Curves(all) => {
            let missing = || {
                fail(
                    PLIANT_ERROR_COUNT,
                    format_args!("there is no curve {curve} among {}", all.len()),
                )
            };
            // SAFETY: The terms.
            unsafe {
                copy_numbers(
                    "points",
                    all.get(curve).ok_or_else(missing)?.points,
                    first,
                    count,
                    points.cast(),
                )
            }
        }
        other => Err(other.mismatch()),
    })
}
