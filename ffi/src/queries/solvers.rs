//! Penetrations, clearances and times per vertex.

use pliant::{Clearance, ClearanceOptions, Interpenetration, PenetrationOptions};

use super::surfaces::with_common;
use crate::boundary::{enter, sized};
use crate::results::{Found, Window, copy_numbers, query};
use crate::*;

/// Two primitives that have passed each other, or are nearer than their thicknesses, and the way out.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_penetration {
    /// The first primitive's body. Of two of one kind, the lower comes first.
    pub body_a: pliant_body,
    /// The second primitive's body.
    pub body_b: pliant_body,
    /// The first primitive's corners, then the second's. The last one fills any places left.
    pub vertices: [u32; 4],
    /// The weight of each of `vertices` in the point of its primitive that has to get free.
    pub weights: [f64; 4],
    /// The unit vector along which the first has to move.
    pub normal: [f64; 3],
    /// How far, thicknesses included. Never negative.
    pub depth: f64,
    /// What they are.
    pub kind: pliant_pair_kind,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::growing!(pliant_penetration.padding);

impl From<&Interpenetration> for pliant_penetration {
    #[inline]
    fn from(own: &Interpenetration) -> Self {
        let Interpenetration { vertices, weights, normal, depth, .. } = *own;
        let (body_a, body_b, kind) = (own.body_a.into(), own.body_b.into(), own.kind as i32);
        Self { body_a, body_b, vertices, weights, normal, depth, kind, padding: 0 }
    }
}

/// Finds all that overlaps, ordered by kind, bodies and vertices: the vertices in solids and filled shells,
/// the edges that pass through other surfaces, and what is nearer than its thicknesses. Bodies that overlap
/// or touch always give a record. Of the options it takes `scope`, and for thickness `skip_ring` and
/// `skip_at_rest`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_penetrations(
    scene: pliant_scene,
    options: *const pliant_surface_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let options = with_common!(PenetrationOptions::new(), own, buffers);
            Ok(Found::Penetrations(scene.penetrations_with(options)?))
        })
    }
}

/// Copies `count` penetrations, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_penetrations(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_penetration,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Penetrations(all) => unsafe {
            Window(first, count, records, record_size).copy(&all)
        },
        other => Err(other.mismatch()),
    })
}

/// How much room a vertex has.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_clearance {
    /// Its body.
    pub body: pliant_body,
    /// The least of the limit and the gaps of all pairs that it is a corner of. A gap is a distance less
    /// the thicknesses, so it can be negative. This is never too great.
    pub clearance: f64,
    /// How far it may move: a little under half its clearance, and never negative.
    pub bound: f64,
    /// The vertex.
    pub vertex: u32,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::growing!(pliant_clearance.padding);

impl From<&Clearance> for pliant_clearance {
    #[inline]
    fn from(&Clearance { body, vertex, clearance, bound, .. }: &Clearance) -> Self {
        Self { body: body.into(), clearance, bound, vertex, padding: 0 }
    }
}

/// Finds the room of each vertex of a surface, up to `limit`, ordered by body and vertex. While every vertex
/// stays within its `bound`, along any path and after rounding, no pair that has a gap closes it. Of the
/// options it takes `scope`, `skip_ring`, `skip_at_rest` and `f64_only`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_clearances(
    scene: pliant_scene,
    limit: f64,
    options: *const pliant_surface_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let options =
                with_common!(ClearanceOptions::new(), own, buffers).f64_only(own.f64_only != 0);
            Ok(Found::Clearances(scene.clearances_with(limit, options)?))
        })
    }
}

/// Copies `count` clearances, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_clearances(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_clearance,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Clearances(all) => unsafe { Window(first, count, records, record_size).copy(&all) },
        other => Err(other.mismatch()),
    })
}

/// Finds, per vertex of the scene as `pliant_scene_first_vertex` counts them, the time of the earliest of
/// `pliant_scene_impacts` that it is a corner of, or infinity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_impact_times(
    scene: pliant_scene,
    separation: f64,
    options: *const pliant_surface_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let kept = own.kept()?;
            Ok(Found::Times(scene.impact_times(own.for_impacts(separation, &kept, buffers)?)?))
        })
    }
}

/// Copies `count` times, from the one numbered `first` on, into `times`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_times(
    results: pliant_results,
    first: usize,
    count: usize,
    times: *mut f64,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Times(all) => unsafe { copy_numbers("times", &all, first, count, times) },
        other => Err(other.mismatch()),
    })
}
