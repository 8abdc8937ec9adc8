//! Triangles that meet triangles or segments.

use pliant::{Intersection, IntersectionOptions};

use crate::boundary::{enter, sized};
use crate::results::{Found, Window, any, query};
use crate::scene::Buffers;
use crate::status::Outcome;
use crate::*;

/// Options of `pliant_scene_intersections`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_intersection_options {
    /// Set by `pliant_intersection_options_init`.
    pub size: usize,
    /// Default all bodies.
    pub scope: pliant_scope,
    /// Leaves out triangles that share a vertex index, even if they cross. It is faster. Default false.
    pub skip_neighbours: pliant_bool,
    /// Also works out where each pair meets. Default false.
    pub locate: pliant_bool,
}
sized::options!(pliant_intersection_options.locate);

impl pliant_intersection_options {
    /// # Safety
    /// The terms.
    pub(crate) unsafe fn read(self, buffers: &mut Buffers) -> Outcome<IntersectionOptions<'_>> {
        // SAFETY: The terms.
        let options =
            IntersectionOptions::new().scope(unsafe { self.scope.read(&mut buffers.ids) }?);
        Ok(options.skip_neighbours(self.skip_neighbours != 0).locate(self.locate != 0))
    }
}

/// Two of the `pliant_scene_triangles` that meet, or one and a strand's segment.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_intersection {
    /// The lower body, or the only one.
    pub body_a: pliant_body,
    /// The other body.
    pub body_b: pliant_body,
    /// The first body's triangle or segment: within one body, the lower one.
    pub element_a: u32,
    /// The second body's.
    pub element_b: u32,
    /// With `locate`, the ends of the segment in which they meet, rounded; otherwise zero. Of an overlap in
    /// one plane, the two points farthest apart.
    pub meeting: [[f64; 3]; 2],
}
sized::growing!(pliant_intersection.meeting);

impl From<&Intersection> for pliant_intersection {
    #[inline]
    fn from(
        &Intersection { body_a, element_a, body_b, element_b, meeting, .. }: &Intersection,
    ) -> Self {
        let meeting = meeting.unwrap_or_default();
        Self { body_a: body_a.into(), body_b: body_b.into(), element_a, element_b, meeting }
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_intersection_options_init(
    options: *mut pliant_intersection_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Finds the triangles that meet other triangles or strands, exactly, ordered by the first body, its
/// element, the second body and its element. Within one body, a common corner or edge is no meeting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_intersections(
    scene: pliant_scene,
    options: *const pliant_intersection_options,
    results: *mut pliant_results,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            Ok(Found::Intersections(scene.intersections_with(own.read(buffers)?)?))
        })
    }
}

/// Writes whether `pliant_scene_intersections` would find any. It stops at the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_any_intersection(
    scene: pliant_scene,
    options: *const pliant_intersection_options,
    found: *mut pliant_bool,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe {
        any(scene, options, found, |scene, buffers, own| {
            Ok(scene.any_intersection(own.read(buffers)?)?)
        })
    }
}

/// Copies `count` intersections, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_intersections(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_intersection,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Intersections(all) => unsafe {
            Window(first, count, records, record_size).copy(&all)
        },
        other => Err(other.mismatch()),
    })
}
