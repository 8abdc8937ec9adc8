//! What a host writes around the ABI.

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use pliant_ffi::*;
use pliant_oracle::{Body, Cells, Point};

use crate::shortage::retried;

pub fn message() -> String {
    unsafe { CStr::from_ptr(pliant_error_message()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(status: pliant_status) {
    assert_eq!(status, PLIANT_OK, "{}", message());
}

pub fn defaults<T>(init: unsafe extern "C" fn(*mut T, usize) -> pliant_status) -> T {
    let mut options = MaybeUninit::uninit();
    ok(unsafe { init(options.as_mut_ptr(), size_of::<T>()) });
    unsafe { options.assume_init() }
}

pub struct Scene(pub pliant_scene);

impl Scene {
    /// One that starts no thread.
    pub fn new() -> Self {
        let mut scene = pliant_scene::default();
        let options = pliant_scene_options { threads: 1, ..defaults(pliant_scene_options_init) };
        ok(unsafe { pliant_scene_create(&options, &mut scene) });
        Self(scene)
    }

    pub fn add(&self, body: &Body) -> pliant_body {
        let mut handle = pliant_body::default();
        ok(unsafe { pliant_scene_add(self.0, &describe(body), &mut handle) });
        self.step(handle, body);
        handle
    }

    pub fn step(&self, handle: pliant_body, body: &Body) {
        if let Some(end) = &body.end {
            ok(retried(|| unsafe {
                pliant_scene_set_step(self.0, handle, packed(&body.positions), packed(end))
            }));
        }
    }

    pub fn contacts(&self) -> Vec<pliant_contact> {
        records(pliant_read_contacts, |out| unsafe { pliant_scene_contacts(self.0, null(), out) })
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        pliant_scene_destroy(self.0);
    }
}

pub fn packed(points: &[Point]) -> pliant_positions {
    pliant_f64(points.as_ptr().cast(), points.len(), 0)
}

pub fn describe(body: &Body) -> pliant_body_options {
    let (kind, elements, element_count) = match &body.cells {
        Cells::Tets(all) => (PLIANT_BODY_SOLID, all.as_ptr().cast(), all.len()),
        Cells::Triangles(all) => (PLIANT_BODY_SHELL, all.as_ptr().cast(), all.len()),
        Cells::Segments(all) => (PLIANT_BODY_STRAND, all.as_ptr().cast(), all.len()),
        Cells::Particles => (PLIANT_BODY_PARTICLES, null(), 0),
    };
    let thickness = body.thickness.first().copied().unwrap_or_default();
    let even = body.thickness.iter().all(|&own| own == thickness);
    pliant_body_options {
        positions: packed(&body.positions),
        kind,
        elements,
        element_count,
        thickness,
        vertex_thickness: if even { null() } else { body.thickness.as_ptr() },
        vertex_masks: body.vertex_masks.as_ref().map_or(null(), Vec::as_ptr),
        self_collision: body.self_collision.into(),
        is_static: body.is_static.into(),
        group: body.group,
        mask: body.mask,
        has_world: body.world.is_some().into(),
        world: body.world.unwrap_or(1),
        ..defaults(pliant_body_options_init)
    }
}

pub type Reader<T> =
    unsafe extern "C" fn(pliant_results, usize, usize, *mut T, usize) -> pliant_status;

pub fn run(query: impl Fn(*mut pliant_results) -> pliant_status) -> pliant_results {
    let mut results = pliant_results::default();
    ok(retried(|| query(&mut results)));
    results
}

/// All records of a query.
pub fn records<T: Default + Clone>(
    reader: Reader<T>,
    query: impl Fn(*mut pliant_results) -> pliant_status,
) -> Vec<T> {
    read_all(reader, run(query))
}

/// Reads all records a few at a time, and destroys them.
pub fn read_all<T: Default + Clone>(reader: Reader<T>, results: pliant_results) -> Vec<T> {
    let mut all = vec![T::default(); results.count];
    for (number, part) in all.chunks_mut(7).enumerate() {
        ok(unsafe { reader(results, 7 * number, part.len(), part.as_mut_ptr(), size_of::<T>()) });
    }
    ok(pliant_results_destroy(results));
    all
}

/// A pool of no threads, which makes only so many of the calls as `user`'s address says.
pub unsafe extern "C" fn in_turn(
    user: *mut c_void,
    count: usize,
    worker: pliant_worker,
    work: *mut c_void,
) {
    (0..count.min(user.addr())).for_each(|_| unsafe { worker(work) });
}
