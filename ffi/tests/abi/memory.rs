//! Refusing each allocation of a call in turn. The random calls refuse some of every call's.

use std::fmt::Debug;
use std::ptr::null;
use std::sync::Mutex;

use pliant_ffi::*;
use pliant_oracle::Point;

use crate::allocator::refusing;
use crate::host::{Scene, defaults, describe, message, ok, read_all};
use crate::layouts::laid_out;
use crate::shortage::memory;
use crate::support::bodies::{Place, block, cloud};

/// Held while the table of handles, which all tests share, is being filled or must not grow.
pub static TABLE: Mutex<()> = Mutex::new(());

/// Two blocks that overlap.
fn blocks() -> (Scene, [pliant_body; 2]) {
    let scene = Scene::new();
    let bodies = [0.0, 0.3].map(|by| scene.add(&block([2; 3]).shifted([by, 2.0 * by, 3.0 * by])));
    (scene, bodies)
}

/// Makes `call` on new scenes, refusing each of its allocations once, and from there on. A call that
/// fails must leave the contacts as they were, and give the usual `answer` when it is made again.
#[track_caller]
fn survives<T: Default, A: Debug + PartialEq>(
    call: impl Fn(pliant_scene, [pliant_body; 2], &mut T) -> pliant_status,
    answer: impl Fn(&Scene, T) -> A,
) {
    let ((scene, bodies), mut out, before) = (blocks(), T::default(), blocks().0.contacts());
    let (status, allocations) = refusing(0..0, || call(scene.0, bodies, &mut out));
    ok(status);
    let (expected, mut failures) = (answer(&scene, out), 0);
    for refused in (0..allocations).flat_map(|n| [n..n + 1, n..usize::MAX]) {
        let ((scene, bodies), mut out) = (blocks(), T::default());
        let (mut status, _) = refusing(refused.clone(), || call(scene.0, bodies, &mut out));
        if status == PLIANT_ERROR_OUT_OF_MEMORY {
            assert!(message().contains("the system has no more"), "{}", message());
            assert_eq!(scene.contacts(), before, "{refused:?}");
            (status, failures) = (call(scene.0, bodies, &mut out), failures + 1);
        }
        ok(status);
        assert_eq!(answer(&scene, out), expected, "{refused:?}");
    }
    assert!(failures > 0);
}

#[test]
fn an_edit_that_runs_out_of_memory_changes_nothing() {
    let (dust, moved) = (cloud(200, 2.0), block([2; 3]).shifted([0.1; 3]).positions);
    let ((columns, _memory), (both, _more)) = (
        laid_out(&dust.positions, 2),
        laid_out(&[&moved[..], &block([2; 3]).positions].concat(), 1),
    );
    let (options, solid) =
        (pliant_body_options { positions: columns, ..describe(&dust) }, block([5; 3]));
    let (replacement, shift) =
        (describe(&solid), [1., 0., 0., 0.2, 0., 1., 0., 0., 0., 0., 1., 0.]);
    let transform = pliant_transform_f64(shift.as_ptr(), 4, 1);
    let contacts = |scene: &Scene, body: pliant_body| (scene.contacts(), body);
    unsafe {
        survives(|scene, _, out| pliant_scene_add(scene, &options, out), contacts);
        survives(|scene, [a, _], out| pliant_scene_add_instance(scene, a, out), contacts);
        survives(|scene, [a, _], _| pliant_scene_replace(scene, a, &replacement), contacts);
        survives(|scene, [a, _], _| pliant_scene_set_transform(scene, a, transform), contacts);
        survives(
            |scene, all, _| pliant_scene_set_many_steps(scene, all.as_ptr(), 2, both, both),
            contacts,
        );
        survives(
            |scene, [a, b], _| pliant_scene_exclude_vertices(scene, a, &26, 1, b, &0, 1),
            contacts,
        );
    }
}

#[test]
fn a_query_that_runs_out_of_memory_can_be_repeated() {
    let scope = |all: &[pliant_body]| pliant_scope {
        kind: PLIANT_SCOPE_AMONG,
        bodies: all.as_ptr(),
        count: 2,
    };
    let deep = pliant_contact_options {
        depth: PLIANT_DEPTH_CONSISTENT,
        ..defaults(pliant_contact_options_init)
    };
    let spans =
        pliant_volume_options { resolution: 4, spans: 1, ..defaults(pliant_volume_options_init) };
    let (points, _memory) = laid_out(&cloud(9, 3.0).positions, 1);
    unsafe {
        survives(
            |scene, all, out| {
                pliant_scene_contacts(
                    scene,
                    &pliant_contact_options { scope: scope(&all), ..deep },
                    out,
                )
            },
            |_, found| read_all(pliant_read_contacts, found),
        );
        survives(
            |scene, _, out| pliant_scene_intersections(scene, null(), out),
            |_, found| read_all(pliant_read_intersections, found),
        );
        survives(
            |scene, _, out| pliant_scene_proximities(scene, 0.2, null(), out),
            |_, found| read_all(pliant_read_proximities, found),
        );
        survives(
            |scene, _, out| pliant_scene_impacts(scene, 0.2, null(), out),
            |_, found| read_all(pliant_read_impacts, found),
        );
        survives(
            |scene, _, out| pliant_scene_candidates(scene, PLIANT_PAIR_EDGE_EDGE, null(), out),
            |_, found| read_all(pliant_read_candidates, found),
        );
        survives(
            |scene, _, out| pliant_scene_volumes(scene, &spans, out),
            |_, found| read_all(pliant_read_volumes, found),
        );
        survives(
            |scene, [a, _], out: &mut [u8; 9]| {
                pliant_scene_inside(scene, a, points, &spans, out.as_mut_ptr())
            },
            |_, flags| flags,
        );
    }
}

#[test]
fn a_pick_that_runs_out_of_memory_can_be_repeated() {
    fn picks<T: Default + Debug + PartialEq>(
        pick: impl Fn(pliant_scene, *mut T, usize) -> pliant_status,
    ) {
        let call =
            |scene, _, out: &mut [T; 9]| match unsafe { pliant_scene_start_picking(scene, null()) }
            {
                PLIANT_OK => pick(scene, out.as_mut_ptr(), size_of::<T>()),
                status => status,
            };
        survives(call, |_, records| records);
    }
    let (points, _memory) = laid_out(&cloud(9, 2.0).positions, 0);
    unsafe {
        picks(|scene, out, size| pliant_pick_rays(scene, points, points, 9.0, out, size));
        picks(|scene, out, size| pliant_pick_nearest(scene, points, 9.0, out, size));
        picks(|scene, out, size| pliant_pick_tets(scene, points, out, size));
    }
}

#[test]
fn a_table_of_handles_that_cannot_grow_is_an_error() {
    let _alone = TABLE.lock();
    let (scene, mut held) = (Scene::new(), Vec::new());
    let mut query = |refused| {
        let mut results = pliant_results::default();
        let (status, allocations) =
            refusing(refused, || unsafe { pliant_scene_contacts(scene.0, null(), &mut results) });
        held.push(results);
        (status, allocations, results.id)
    };
    // Once its pool is used up, the scene makes as many allocations for each result. The next is the table's.
    let usual = (0..40).map(|_| query(0..0).1).skip(30).min().unwrap();
    let failure = (0..1 << 16).map(|_| query(usual..usize::MAX)).find(|own| own.0 != PLIANT_OK);
    assert_eq!(failure, Some((PLIANT_ERROR_OUT_OF_MEMORY, usual + 1, 0)));
    ok(query(0..0).0);
    held.into_iter().for_each(|results| ok(pliant_results_destroy(results)));
}

#[test]
fn instances_share_their_mesh() {
    let (scene, rock) = (Scene::new(), block([20; 3]));
    let original = scene.add(&rock);
    let alone = memory(scene.0);
    assert!(alone > rock.positions.len() * size_of::<Point>());
    (0..100).for_each(|_| {
        ok(unsafe { pliant_scene_add_instance(scene.0, original, &mut Default::default()) })
    });
    assert!(memory(scene.0) < 2 * alone);
}
