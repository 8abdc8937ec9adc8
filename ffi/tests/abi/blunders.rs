//! Random calls that have to fail.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use pliant::{BodyId, Transform};
use pliant_ffi::*;

use crate::edits::Scenes;
use crate::host::{defaults, describe, ok, packed, run};
use crate::layouts::{laid_out, matrix};
use crate::shortage::retried;

/// A call that has to fail. The next check shows that it changed nothing.
pub fn blunder(Scenes { c, mirror, generator, removed, .. }: &mut Scenes, id: BodyId) {
    let (scene, body, count) = (c.0, pliant_body::from(id), mirror.body(id).positions.len());
    if count == 0 {
        return;
    }
    let (mut points, other) = (generator.positions(count), generator.body());
    let rng = &mut generator.rng;
    let (good, stale) = (packed(&points), removed[rng.usize(..removed.len())]);
    let mut results = pliant_results::default();
    let set = |positions| unsafe { pliant_scene_set_step(scene, body, good, positions) };
    let replace = |options| retried(|| unsafe { pliant_scene_replace(scene, body, &options) });
    let (mut rows, identity) = (Transform::IDENTITY.rows(), Transform::IDENTITY.rows());
    let (still, _memory) = matrix(&identity, rng.u8(..6));
    let place = |end| unsafe { pliant_scene_set_transform_step(scene, body, still, end) };
    let set_many = |bodies: [pliant_body; 2], positions| unsafe {
        pliant_scene_set_many_positions(scene, bodies.as_ptr(), 2, positions)
    };
    let (status, expected) = match rng.u8(..22) {
        0 => (set(pliant_positions { x: null(), ..good }), PLIANT_ERROR_ARGUMENT),
        1 => (
            set(pliant_positions { x: good.x.wrapping_byte_add(1), ..good }),
            PLIANT_ERROR_ARGUMENT,
        ),
        2 => (
            set(pliant_positions { stride_bytes: rng.usize(1..24), ..good }),
            PLIANT_ERROR_ARGUMENT,
        ),
        3 => (set(pliant_positions { y: good.x, ..good }), PLIANT_ERROR_ARGUMENT),
        4 => (set(pliant_positions { scalar: rng.i32(2..), ..good }), PLIANT_ERROR_ARGUMENT),
        5 => (set(pliant_positions { count: rng.usize(..count), ..good }), PLIANT_ERROR_COUNT),
        6 => (
            set(pliant_positions { count: rng.usize((1 << 30) + 1..), ..good }),
            PLIANT_ERROR_COUNT,
        ),
        7 => {
            points[rng.usize(..count)][rng.usize(..3)] =
                [f64::NAN, f64::INFINITY, -2e30][rng.usize(..3)];
            let (bad, _memory) = laid_out(&points, rng.u8(..3));
            (
                unsafe {
                    pliant_scene_set_step(scene, body, packed(&mirror.body(id).positions), bad)
                },
                PLIANT_ERROR_COORDINATE,
            )
        }
        8 => (unsafe { pliant_scene_set_positions(scene, stale, good) }, PLIANT_ERROR_STALE),
        9 => (pliant_scene_exclude(scene, body, stale), PLIANT_ERROR_STALE),
        10 => (
            replace(pliant_body_options {
                size: rng.usize(..offset_of!(pliant_body_options, has_world)),
                ..describe(&other)
            }),
            PLIANT_ERROR_ARGUMENT,
        ),
        11 => {
            let corners = [0, 0, 0, other.positions.len() as u32];
            let options = pliant_body_options {
                kind: PLIANT_BODY_SOLID,
                elements: corners.as_ptr(),
                element_count: 1,
                ..describe(&other)
            };
            (replace(options), PLIANT_ERROR_INDEX)
        }
        12 => {
            let scope = pliant_scope { kind: PLIANT_SCOPE_AMONG, bodies: &stale, count: 1 };
            let options = pliant_surface_options { scope, ..defaults(pliant_surface_options_init) };
            (
                unsafe { pliant_scene_impacts(scene, 0.0, &options, &mut results) },
                PLIANT_ERROR_STALE,
            )
        }
        13 => {
            rows[rng.usize(..3)][rng.usize(..4)] = [f64::NAN, f64::INFINITY, -2e30][rng.usize(..3)];
            let (bad, _memory) = matrix(&rows, rng.u8(..6));
            (place(bad), PLIANT_ERROR_COORDINATE)
        }
        14 => (place(pliant_transform { entries: null(), ..still }), PLIANT_ERROR_ARGUMENT),
        15 => {
            let column_stride = [0, usize::MAX / 3, usize::MAX][rng.usize(..3)];
            (place(pliant_transform { column_stride, ..still }), PLIANT_ERROR_ARGUMENT)
        }
        16 => (set_many([body, body], good), PLIANT_ERROR_COUNT),
        17 => (set_many([body, stale], good), PLIANT_ERROR_STALE),
        18 => {
            let mut twice = points.repeat(2);
            twice[count + rng.usize(..count)][0] = f64::NAN;
            (set_many([body, body], packed(&twice)), PLIANT_ERROR_COORDINATE)
        }
        19 => (
            unsafe { pliant_scene_add_instance(scene, stale, &mut Default::default()) },
            PLIANT_ERROR_STALE,
        ),
        20 => (
            pliant_scene_set_thickness(scene, body, [-1.0, f64::NAN][rng.usize(..2)]),
            PLIANT_ERROR_ARGUMENT,
        ),
        _ => {
            let gone = run(|out| unsafe { pliant_scene_contacts(scene, null(), out) });
            ok(pliant_results_destroy(gone));
            (
                unsafe {
                    pliant_read_contacts(gone, 0, 0, null_mut(), size_of::<pliant_contact>())
                },
                PLIANT_ERROR_STALE,
            )
        }
    };
    assert_eq!((status, results.id), (expected, 0), "{}", crate::host::message());
}
