//! A forked child has none of its parent's threads. This is a program of its own, as no other test may
//! be in a call at the fork.
#![cfg(unix)]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every call is to C's functions"
)]

use std::io::Write;
use std::panic::catch_unwind;
use std::ptr::null;

use pliant_ffi::*;

unsafe extern "C" {
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    safe fn alarm(seconds: u32) -> u32;
    safe fn _exit(status: i32) -> !;
}

/// Enough for a query to be shared among threads.
const PARTICLES: usize = 100_000;

/// A tet that is full of particles.
fn scene(threads: u32) -> pliant_scene {
    let corners = [0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 4.0];
    let dust = Vec::from_iter((0..3 * PARTICLES).map(|at| (at % 997) as f64 / 997.0));
    let (mut scene, mut body, tet) =
        (pliant_scene::default(), pliant_body::default(), [0, 1, 2, 3]);
    let solid = pliant_body_options {
        positions: pliant_f64(corners.as_ptr(), 4, 0),
        elements: tet.as_ptr(),
        element_count: 1,
        ..Default::default()
    };
    let particles = pliant_body_options {
        positions: pliant_f64(dust.as_ptr(), PARTICLES, 0),
        kind: PLIANT_BODY_PARTICLES,
        ..Default::default()
    };
    let options = pliant_scene_options { threads, ..Default::default() };
    assert_eq!(unsafe { pliant_scene_create(&options, &mut scene) }, PLIANT_OK);
    assert_eq!(unsafe { pliant_scene_add(scene, &solid, &mut body) }, PLIANT_OK);
    assert_eq!(unsafe { pliant_scene_add(scene, &particles, &mut body) }, PLIANT_OK);
    scene
}

fn query(scene: pliant_scene) {
    let mut results = pliant_results::default();
    assert_eq!(unsafe { pliant_scene_contacts(scene, null(), &mut results) }, PLIANT_OK);
    assert_eq!((results.count, pliant_results_destroy(results)), (PARTICLES, PLIANT_OK));
}

#[test]
fn a_forked_child_can_query() {
    // On the shared pool, and on one of their own.
    let inherited = [0, 3].map(scene);
    inherited.into_iter().for_each(query);
    // qemu 7.2 fails an assertion of its own when a forked child starts a thread.
    let is_emulated = std::env::var_os("PLIANT_RUNNER").is_some();
    if is_emulated {
        _ = writeln!(std::io::stderr(), "skipped under an emulator: a new pool in a forked child");
    }
    let threads = if is_emulated { 1 } else { 3 };
    let child = unsafe { fork() };
    if child == 0 {
        // The signal ends a child that hangs.
        alarm(60);
        let outcome = catch_unwind(|| {
            for scene in [inherited, [0, threads].map(scene)].concat() {
                query(scene);
                assert_eq!(pliant_scene_destroy(scene), PLIANT_OK);
            }
        });
        _exit(outcome.is_err().into());
    }
    let mut status = -1;
    assert!(child > 0 && unsafe { waitpid(child, &mut status, 0) } == child);
    assert_eq!(status, 0, "the child hung or failed");
    inherited.into_iter().for_each(query);
}
