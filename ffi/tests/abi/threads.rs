//! The host's threads, calls that meet each other, and allocation.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::Mutex;
use std::thread;

use pliant_ffi::*;

use crate::allocator::refusing;
use crate::host::{Scene, defaults, ok, packed, read_all, run};
use crate::memory::TABLE;
use crate::support::bodies::{cloud, small_crowd};

fn crowd() -> Scene {
    let scene = Scene::new();
    small_crowd().iter().for_each(|body| _ = scene.add(body));
    scene
}

/// Runs workers on new threads, after the closure that `user` points to.
unsafe extern "C" fn spawn(
    user: *mut c_void,
    count: usize,
    worker: pliant_worker,
    work: *mut c_void,
) {
    unsafe { (*user.cast::<&dyn Fn()>())() };
    let work = work.expose_provenance();
    thread::scope(|scope| {
        for _ in 0..count {
            scope.spawn(|| unsafe { worker(std::ptr::with_exposed_provenance_mut(work)) });
        }
    });
}

fn host(scene: &Scene, before: &&dyn Fn()) {
    let user = std::ptr::from_ref(before).cast_mut().cast();
    let options = pliant_scene_options {
        run: Some(spawn),
        user,
        threads: 3,
        ..defaults(pliant_scene_options_init)
    };
    ok(unsafe { pliant_scene_configure(scene.0, &options) });
}

#[test]
fn host_threads_give_the_same_records_and_find_the_scene_busy() {
    let (scene, statuses) = (crowd(), Mutex::new(Vec::new()));
    let meddle: &dyn Fn() = &|| {
        let calls =
            [pliant_scene_destroy(scene.0), unsafe { pliant_scene_start_picking(scene.0, null()) }];
        statuses.lock().unwrap().extend(calls);
    };
    host(&scene, &meddle);
    assert_eq!(scene.contacts(), crowd().contacts());
    let statuses = statuses.lock().unwrap();
    assert!(!statuses.is_empty() && statuses.iter().all(|&status| status == PLIANT_ERROR_BUSY));
}

#[test]
fn a_running_query_can_be_cancelled() {
    let (scene, mut results) = (crowd(), pliant_results::default());
    let cancel: &dyn Fn() = &|| ok(pliant_scene_cancel(scene.0));
    host(&scene, &cancel);
    assert_eq!(
        unsafe { pliant_scene_contacts(scene.0, null(), &mut results) },
        PLIANT_ERROR_CANCELLED
    );
}

#[test]
fn threads_pick_together() {
    let (scene, points) = (crowd(), cloud(2000, 20.0).positions);
    ok(unsafe { pliant_scene_start_picking(scene.0, null()) });
    let pick = || {
        let mut found = vec![pliant_tet_point::default(); points.len()];
        ok(unsafe {
            pliant_pick_tets(
                scene.0,
                packed(&points),
                found.as_mut_ptr(),
                size_of::<pliant_tet_point>(),
            )
        });
        found
    };
    let alone = pick();
    assert!(alone.iter().filter(|own| own.body.generation != 0).count() > 1000);
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(pick(), alone)))));
}

#[test]
fn a_query_on_pliants_own_threads_can_run_out_of_memory() {
    let expected = crowd().contacts();
    for threads in [0, 3] {
        let options = pliant_scene_options { threads, ..defaults(pliant_scene_options_init) };
        let (scene, mut results) = (crowd(), pliant_results::default());
        ok(unsafe { pliant_scene_configure(scene.0, &options) });
        // A query that fails frees all that it had, so each gets further than the last.
        let mut query = |n| {
            refusing(n..usize::MAX, || unsafe {
                pliant_scene_contacts(scene.0, null(), &mut results)
            })
            .0
        };
        let mut statuses = (0..).map(|n| (n, query(n)));
        let (failures, status) = statuses.find(|own| own.1 != PLIANT_ERROR_OUT_OF_MEMORY).unwrap();
        ok(status);
        assert!(failures > 0 && read_all(pliant_read_contacts, results) == expected);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (scene, dust) = (crowd(), cloud(99, 20.0));
    let (body, x) = (scene.add(&dust), dust.positions.as_flattened());
    let columns = pliant_f64_columns(x.as_ptr(), x[99..].as_ptr(), x[198..].as_ptr(), 99);
    let scope = pliant_scope { kind: PLIANT_SCOPE_INVOLVING, bodies: &body, count: 1 };
    let options = pliant_contact_options {
        scope,
        depth: PLIANT_DEPTH_CONSISTENT,
        ..defaults(pliant_contact_options_init)
    };
    let (mut contact, mut picks) =
        (pliant_contact::default(), [pliant_surface_point::default(); 99]);
    // The table of handles is shared with the other tests, so it is given room for them too.
    let _alone = TABLE.lock();
    let room = Vec::from_iter(
        (0..64).map(|_| run(|out| unsafe { pliant_scene_contacts(scene.0, &options, out) })),
    );
    room.into_iter().for_each(|results| ok(pliant_results_destroy(results)));
    let mut frame = || {
        ok(unsafe { pliant_scene_set_positions(scene.0, body, columns) });
        let mut results = pliant_results::default();
        ok(unsafe { pliant_scene_contacts(scene.0, &options, &mut results) });
        ok(unsafe { pliant_read_contacts(results, 0, 1, &mut contact, size_of_val(&contact)) });
        ok(pliant_results_destroy(results));
        ok(unsafe { pliant_scene_start_picking(scene.0, null()) });
        ok(unsafe {
            pliant_pick_nearest(scene.0, columns, 1.0, picks.as_mut_ptr(), size_of_val(&picks[0]))
        });
    };
    let allocations = [(); 5].map(|()| refusing(0..0, &mut frame).1);
    assert!(allocations[0] > 0 && allocations[3..] == [0; 2], "{allocations:?}");
}
