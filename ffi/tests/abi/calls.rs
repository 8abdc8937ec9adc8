//! Random sequences of calls, good and bad, on a C scene and a mirror. The fuzzer runs these too.

use std::ptr::{null, null_mut, without_provenance_mut};

use pliant::{BodyId, Scope};
use pliant_ffi::*;
use pliant_oracle::Point;

use crate::host::{Scene, defaults, describe, in_turn, ok, packed, run};
use crate::queries::Both;
use crate::support::Mirror;
use crate::support::generate::Generator;

pub struct Session {
    c: Scene,
    mirror: Mirror,
    generator: Generator,
    removed: Vec<pliant_body>,
}

/// `points` in one of the layouts, and the memory that holds them.
fn laid_out(points: &[Point], layout: u8) -> (pliant_positions, (Vec<f64>, Vec<f32>)) {
    let count = points.len();
    let doubles: Vec<f64> = match layout % 3 {
        0 => points.as_flattened().into(),
        1 => points.iter().flat_map(|&[x, y, z]| [x, y, z, f64::NAN, f64::NAN]).collect(),
        _ => (0..3).flat_map(|k| points.iter().map(move |p| p[k])).collect(),
    };
    let floats = Vec::from_iter(doubles.iter().map(|&x| x as f32));
    let fits = points.as_flattened().iter().all(|&x| f64::from(x as f32) == x);
    let (d, f) = (|at| doubles.as_ptr().wrapping_add(at), |at| floats.as_ptr().wrapping_add(at));
    let positions = match (layout % 3, layout >= 3 && fits) {
        (0, false) => pliant_f64(d(0), count, 24),
        (0, true) => pliant_f32(f(0), count, 0),
        (1, false) => pliant_f64(d(0), count, 40),
        (1, true) => pliant_f32(f(0), count, 20),
        (_, false) => pliant_f64_columns(d(0), d(count), d(2 * count), count),
        (_, true) => pliant_f32_columns(f(0), f(count), f(2 * count), count),
    };
    (positions, (doubles, floats))
}

impl Session {
    pub fn new(generator: Generator) -> Self {
        Self {
            c: Scene::new(),
            mirror: Mirror::on(&[], []),
            generator,
            removed: vec![pliant_body::default()],
        }
    }

    /// Makes a few calls, then runs a check, and returns which and how many records it compared.
    pub fn round(&mut self) -> (usize, usize) {
        for _ in 0..self.generator.rng.u8(1..5) {
            let ids = self.mirror.ids();
            if ids.len() <= self.generator.rng.usize(..4) {
                let body = self.generator.body();
                assert_eq!(self.c.add(&body), self.mirror.add(body).into());
                continue;
            }
            let [a, b] = [(); 2].map(|()| ids[self.generator.rng.usize(..ids.len())]);
            match self.generator.rng.u8(..8) {
                0 => self.configure(),
                1 | 2 => self.blunder(a),
                _ => self.edit(a, b),
            }
        }
        let chosen = self.generator.some_of(&self.mirror.ids());
        let handles = Vec::from_iter(chosen.iter().map(|&id| pliant_body::from(id)));
        let (scope, kind) = match self.generator.rng.u8(..4) {
            0 => (Scope::Among(&chosen), PLIANT_SCOPE_AMONG),
            1 => (Scope::Involving(&chosen), PLIANT_SCOPE_INVOLVING),
            _ => (Scope::All, PLIANT_SCOPE_ALL),
        };
        let c_scope = pliant_scope { kind, bodies: handles.as_ptr(), count: handles.len() };
        // The oracle's check gets a third of the turns.
        let check = self.generator.rng.usize(..Both::CHECKS.len() + 2).saturating_sub(2);
        let (c, mirror, generator) = (&self.c, &mut self.mirror, &mut self.generator);
        (check, Both::CHECKS[check](&mut Both { c, mirror, generator, scope, c_scope }))
    }

    fn configure(&mut self) {
        let rng = &mut self.generator.rng;
        let options = pliant_scene_options {
            run: Some(in_turn),
            user: without_provenance_mut(rng.usize(..9)),
            threads: rng.u32(1..8),
            strategy: rng.i32(0..4),
            cell_size: f64::from(rng.u8(..3)),
            ..defaults(pliant_scene_options_init)
        };
        ok(unsafe { pliant_scene_configure(self.c.0, &options) });
    }

    fn edit(&mut self, a: BodyId, b: BodyId) {
        let Self { c, mirror, generator, removed } = self;
        let (scene, first, second, now) =
            (c.0, a.into(), b.into(), mirror.body(a).positions.clone());
        let (start, end) = (generator.nudged(&now), generator.nudged(&now));
        let [(from, _start), (to, _end)] =
            [&start, &end].map(|own| laid_out(own, generator.rng.u8(..6)));
        match generator.rng.u8(..10) {
            0 | 1 => {
                ok(unsafe { pliant_scene_set_positions(scene, first, from) });
                mirror.set_positions(a, start);
            }
            2..5 => {
                ok(unsafe { pliant_scene_set_step(scene, first, from, to) });
                mirror.set_step(a, start, end);
            }
            5 => {
                let body = generator.body();
                let (positions, _memory) = laid_out(&body.positions, generator.rng.u8(..6));
                ok(unsafe {
                    pliant_scene_replace(
                        scene,
                        first,
                        &pliant_body_options { positions, ..describe(&body) },
                    )
                });
                c.step(first, &body);
                mirror.replace(a, body);
            }
            6 => {
                ok(pliant_scene_remove(scene, first));
                mirror.remove(a);
                removed.push(first);
            }
            7 => {
                ok(pliant_scene_exclude(scene, first, second));
                mirror.exclude(a, b);
            }
            8 => {
                ok(pliant_scene_clear_exclusions(scene, first, second));
                mirror.clear_exclusions(a, b);
            }
            _ => {
                let [of_a, of_b] = [a, b].map(|id| {
                    Vec::from_iter(
                        (0..mirror.body(id).positions.len() as u32).filter(|_| generator.one_in(3)),
                    )
                });
                ok(unsafe {
                    pliant_scene_exclude_vertices(
                        scene,
                        first,
                        of_a.as_ptr(),
                        of_a.len(),
                        second,
                        of_b.as_ptr(),
                        of_b.len(),
                    )
                });
                mirror.exclude_vertices(a, of_a, b, of_b);
            }
        }
    }

    /// A call that has to fail. The next check shows that it changed nothing.
    fn blunder(&mut self, id: BodyId) {
        let (scene, body, count) =
            (self.c.0, pliant_body::from(id), self.mirror.body(id).positions.len());
        if count == 0 {
            return;
        }
        let (mut points, other) = (self.generator.positions(count), self.generator.body());
        let rng = &mut self.generator.rng;
        let (good, stale) = (packed(&points), self.removed[rng.usize(..self.removed.len())]);
        let mut results = pliant_results::default();
        let set = |positions| unsafe { pliant_scene_set_step(scene, body, good, positions) };
        let replace = |options| unsafe { pliant_scene_replace(scene, body, &options) };
        let (status, expected) = match rng.u8(..14) {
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
                        pliant_scene_set_step(
                            scene,
                            body,
                            packed(&self.mirror.body(id).positions),
                            bad,
                        )
                    },
                    PLIANT_ERROR_COORDINATE,
                )
            }
            8 => (unsafe { pliant_scene_set_positions(scene, stale, good) }, PLIANT_ERROR_STALE),
            9 => (pliant_scene_exclude(scene, body, stale), PLIANT_ERROR_STALE),
            10 => (
                replace(pliant_body_options {
                    size: rng.usize(..size_of::<pliant_body_options>()),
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
                let options =
                    pliant_surface_options { scope, ..defaults(pliant_surface_options_init) };
                (
                    unsafe { pliant_scene_impacts(scene, 0.0, &options, &mut results) },
                    PLIANT_ERROR_STALE,
                )
            }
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
}

#[test]
fn random_calls_give_what_rust_and_the_oracle_give() {
    let mut compared = [0; Both::CHECKS.len()];
    for seed in 0..120 {
        let mut session = Session::new(Generator::new(seed));
        for round in 0..12 {
            session.mirror.label = format!("seed {seed}, round {round}");
            let (check, count) = session.round();
            compared[check] += count;
        }
    }
    assert!(compared.iter().all(|&count| count >= 20), "{compared:?}");
}
