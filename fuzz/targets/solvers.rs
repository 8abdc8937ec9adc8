//! Penetrations, clearances and capped steps, against the oracle.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../scene/tests/scene/solvers/checks.rs"]
mod checks;
#[path = "shared/interleaved.rs"]
mod interleaved;
#[path = "../../scene/tests/scene/solvers/shapes.rs"]
mod shapes;
#[path = "shared/space.rs"]
mod space;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use fastrand::Rng;
use interleaved::Interleaved;
use pliant::{ProximityOptions, Scene, Scope, Serial, SimdLevel};
use space::Space;
use support::Mirror;
use support::generate::Generator;

/// `Debug` tells all floats apart, the two zeros too.
fn printed(scene: &mut Scene, limit: f64) -> String {
    let reduced = scene
        .proximities_with(limit, ProximityOptions::new().reduce(true).skip_at_rest(limit / 2.0));
    format!("{:?}", (scene.penetrations(), scene.clearances(limit), reduced))
}

/// A scene under edits.
fn edited(mut rng: Rng) {
    let scale = 2_f64.powi(rng.pick(&[0, 0, 0, -230, -140, 58]));
    let (space, mut generator) = (Space::of(scale), Generator::new(rng.u64(..256)));
    (generator.rng, generator.scale) = (rng, scale);
    let (mut mirror, limit) = (Mirror::on(&[], []), generator.length());
    for _ in 0..generator.rng.u8(2..6) {
        let (ids, rng) = (mirror.ids(), &mut generator.rng);
        if rng.one_in(4) && !ids.is_empty() {
            let id = rng.pick(&ids);
            let mut moved = mirror.body(id).positions.clone();
            space.disturb(&mut moved, rng);
            mirror.set_positions(id, moved);
        } else {
            generator.edit(&mut mirror);
        }
        // This leaves indexes and scratch behind for the next edit to make stale.
        printed(&mut mirror.scene, limit);
    }
    let (threads, seed) = (generator.rng.pick(&[1, 2, 7]), generator.rng.u64(..256));
    mirror.scene.set_executor(Interleaved { threads, seed });
    let chosen = generator.some_of(&mirror.ids());
    let scope = generator.rng.pick(&[
        Scope::All,
        Scope::All,
        Scope::Among(&chosen),
        Scope::Involving(&chosen),
    ]);
    match generator.rng.bool() {
        true => _ = checks::check_penetrations(&mut mirror, scope),
        false => checks::check_clearances(&mut mirror, limit, scope, &mut generator.rng),
    }
    let interleaved = printed(&mut mirror.scene, limit);
    mirror.scene.set_executor(Serial);
    mirror.scene.set_simd(SimdLevel::BASELINE);
    assert_eq!(printed(&mut mirror.scene, limit), interleaved);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = Rng::new(input);
    match rng.u8(..8) {
        0 => checks::check_capped_steps(&mut rng, "capped"),
        1..5 => _ = checks::check_convex_pair(&mut rng, "convex"),
        _ => edited(rng),
    }
});
