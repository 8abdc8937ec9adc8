//! Bad arguments, and callers of other versions.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use pliant::Gpu;
use pliant_ffi::*;

use crate::host::{Scene, defaults, describe, in_turn, message, ok, packed, run};
use crate::support::bodies::{Place, block};

#[track_caller]
fn refused(status: pliant_status, expected: pliant_status, words: &str) {
    assert_eq!(status, expected, "{}", message());
    assert!(message().contains(words), "{}", message());
}

/// Two cubes with a corner in each other.
fn cubes() -> (Scene, pliant_body) {
    let scene = Scene::new();
    scene.add(&block([1; 3]));
    let second = scene.add(&block([1; 3]).shifted([0.5, 0.6, 0.7]));
    (scene, second)
}

#[test]
fn messages_name_the_argument_or_the_body_and_vertex() {
    let ((scene, body), mut points) = (cubes(), block([1; 3]).positions);
    let (scene, mut results, mut count, mut added) = (scene.0, pliant_results::default(), 0, body);
    points[5][1] = f64::NAN;
    let (argument, odd) = (PLIANT_ERROR_ARGUMENT, (&raw mut results).wrapping_byte_add(1));
    unsafe {
        refused(
            pliant_scene_set_positions(scene, body, packed(&points)),
            PLIANT_ERROR_COORDINATE,
            "body 1: vertex 5",
        );
        refused(pliant_scene_contacts(scene, null(), null_mut()), argument, "`results` is null");
        refused(pliant_scene_contacts(scene, null(), odd), argument, "`results` is misaligned");
        refused(
            pliant_scene_contacts(scene, odd.cast(), &mut results),
            argument,
            "`options` is misaligned",
        );
        refused(
            pliant_scene_contacts(scene, &Default::default(), &mut results),
            argument,
            "`_init`",
        );
        refused(pliant_scene_candidates(scene, 6, null(), &mut results), argument, "`kind` is 6");
        refused(
            pliant_scene_impacts(scene, -1.0, null(), &mut results),
            argument,
            "from 0 to 1e30",
        );
        refused(pliant_scene_add(scene, null(), &mut added), argument, "`options` is null");
        assert_eq!(added, pliant_body::default());
        let column = pliant_f64_columns(points.as_ptr().cast(), null(), null(), 8);
        refused(pliant_scene_set_positions(scene, body, column), argument, "stride");
        let wide = pliant_f64(points.as_ptr().cast(), 8, usize::MAX / 8 * 8);
        refused(pliant_scene_set_positions(scene, body, wide), argument, "end of memory");
        let status = pliant_scene_edges(scene, body, [0; 2].as_mut_ptr(), 1, &mut count);
        refused(status, PLIANT_ERROR_OUTPUT_FULL, "there are 18");
        assert_eq!(count, 18);
        let status = pliant_point_in_tet(
            points[0].as_ptr(),
            points[4..].as_ptr().cast(),
            &mut 0,
            null_mut(),
        );
        refused(status, PLIANT_ERROR_COORDINATE, "`tet`: vertex 1");
    }
}

#[test]
fn handles_that_are_null_gone_or_of_another_kind_are_errors() {
    let ((owner, _), mut record) = (cubes(), pliant_contact::default());
    let (scene, size) = (owner.0, size_of_val(&record));
    let results = run(|out| unsafe { pliant_scene_contacts(scene, null(), out) });
    let pick = || unsafe {
        pliant_pick_tets(scene, packed(&[]), null_mut(), size_of::<pliant_tet_point>())
    };
    refused(pick(), PLIANT_ERROR_STALE, "start_picking");
    ok(unsafe { pliant_scene_start_picking(scene, null()) });
    ok(pick());
    owner.contacts();
    refused(pick(), PLIANT_ERROR_STALE, "start_picking");

    let options = pliant_surface_options {
        kept: &results,
        kept_count: 1,
        ..defaults(pliant_surface_options_init)
    };
    let status = unsafe { pliant_scene_impacts(scene, 0.0, &options, &mut Default::default()) };
    refused(status, PLIANT_ERROR_ARGUMENT, "are contacts");
    refused(pliant_scene_cancel(pliant_scene { id: results.id }), PLIANT_ERROR_STALE, "scene");
    refused(pliant_scene_cancel(pliant_scene::default()), PLIANT_ERROR_STALE, "is null");
    drop(owner);
    refused(pliant_scene_cancel(scene), PLIANT_ERROR_STALE, "was destroyed");

    ok(unsafe { pliant_read_contacts(results, 1, 1, &mut record, size) });
    assert_eq!((results.count, record.body.index, record.vertex), (2, 1, 0));
    refused(
        unsafe { pliant_read_contacts(results, 1, usize::MAX, &mut record, size) },
        PLIANT_ERROR_COUNT,
        "there are 2",
    );
    refused(
        unsafe { pliant_read_contacts(results, 0, 1, &mut record, 8) },
        PLIANT_ERROR_ARGUMENT,
        "sizeof",
    );
    refused(
        unsafe { pliant_read_impacts(results, 0, 0, null_mut(), size) },
        PLIANT_ERROR_ARGUMENT,
        "are contacts",
    );
    ok(pliant_results_destroy(results));
    refused(pliant_results_destroy(results), PLIANT_ERROR_STALE, "results");
    ok(pliant_results_destroy(pliant_results::default()));
    ok(pliant_scene_destroy(pliant_scene::default()));
}

#[test]
fn a_caller_with_a_newer_header_works_until_it_sets_a_new_option() {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Longer<T>(T, u64);

    let ((scene, _), mut results) = (cubes(), pliant_results::default());
    let mut options = Longer(pliant_contact_options::default(), 7);
    ok(unsafe { pliant_contact_options_init((&raw mut options).cast(), size_of_val(&options)) });
    ok(unsafe { pliant_scene_contacts(scene.0, (&raw const options).cast(), &mut results) });
    let mut records = [Longer(pliant_contact::default(), 7); 2];
    ok(unsafe {
        pliant_read_contacts(results, 0, 2, records.as_mut_ptr().cast(), size_of_val(&records[0]))
    });
    assert!(
        records
            .iter()
            .map(|own| (own.0, own.1))
            .eq(scene.contacts().into_iter().map(|own| (own, 0)))
    );
    ok(pliant_results_destroy(results));

    options.1 = 1;
    let status =
        unsafe { pliant_scene_contacts(scene.0, (&raw const options).cast(), &mut results) };
    refused(status, PLIANT_ERROR_UNSUPPORTED, "does not have");
}

#[test]
fn a_caller_with_the_first_header_has_no_world_and_no_memory_cap() {
    let ((scene, body), cube) = (cubes(), block([1; 3]));
    // What follows such a struct is not the caller's.
    let size = offset_of!(pliant_scene_options, memory_cap);
    let options = pliant_scene_options { size, threads: 1, memory_cap: 1, ..Default::default() };
    ok(unsafe { pliant_scene_configure(scene.0, &options) });
    let size = offset_of!(pliant_body_options, has_world);
    let options = pliant_body_options { size, has_world: 1, ..describe(&cube) };
    ok(unsafe { pliant_scene_replace(scene.0, body, &options) });
    let mut settings = pliant_body_settings::default();
    ok(unsafe { pliant_scene_settings(scene.0, body, &mut settings, size_of_val(&settings)) });
    assert_eq!((settings.has_world, scene.contacts().len()), (0, 16));

    let mut counters = pliant_counters { replayed: 7, ..Default::default() };
    ok(unsafe {
        pliant_scene_counters(scene.0, &mut counters, offset_of!(pliant_counters, replayed))
    });
    assert_eq!(counters.replayed, 7);
}

#[test]
fn caps_hold_and_a_bad_configuration_changes_none() {
    let ((scene, _), mut results) = (cubes(), pliant_results::default());
    let plain = pliant_scene_options { threads: 1, ..defaults(pliant_scene_options_init) };
    let configure = |options| unsafe { pliant_scene_configure(scene.0, &options) };
    for capped in [
        pliant_scene_options { result_cap: 1, ..plain },
        pliant_scene_options { overlap_cap: 1, ..plain },
    ] {
        ok(configure(capped));
        refused(
            configure(pliant_scene_options { run: Some(in_turn), threads: 0, ..plain }),
            PLIANT_ERROR_ARGUMENT,
            "`threads` is 0",
        );
        refused(
            configure(pliant_scene_options { cell_size: -1.0, ..plain }),
            PLIANT_ERROR_ARGUMENT,
            "cell size",
        );
        refused(
            unsafe { pliant_scene_contacts(scene.0, null(), &mut results) },
            PLIANT_ERROR_CAP,
            "more than 1",
        );
    }
    let solid = block([1; 3]);
    let particles = pliant_body_options { kind: PLIANT_BODY_PARTICLES, ..describe(&solid) };
    refused(
        unsafe { pliant_scene_add(scene.0, &particles, &mut Default::default()) },
        PLIANT_ERROR_COUNT,
        "found 6",
    );
}

#[test]
fn the_gpu_gives_the_volume_or_says_why_not() {
    let (scene, _) = cubes();
    for backend in [PLIANT_BACKEND_COMPUTE, PLIANT_BACKEND_ORDERED, PLIANT_BACKEND_UNORDERED] {
        let (mut results, mut found) = (pliant_results::default(), pliant_volume::default());
        let options = pliant_volume_options { backend, ..defaults(pliant_volume_options_init) };
        let status = unsafe { pliant_scene_volumes(scene.0, &options, &mut results) };
        if adapter::open().is_none() {
            return refused(status, PLIANT_ERROR_GPU, "adapter");
        }
        ok(unsafe { pliant_read_volumes(results, 0, 1, &mut found, size_of_val(&found)) });
        assert!((found.volume - 0.06).abs() < 1e-3, "{found:?}");
        ok(pliant_results_destroy(results));
    }
}

#[path = "../../../ldi-gpu/tests/generators/adapter.rs"]
mod adapter;
