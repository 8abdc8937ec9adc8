//! Containment, signed distances, winding numbers, intersection curves and the any-hit forms.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../scene/tests/scene/curves.rs"]
mod curves;
#[path = "shared/interleaved.rs"]
mod interleaved;
#[path = "../../scene/tests/scene/points.rs"]
mod points;
#[path = "shared/space.rs"]
mod space;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use std::array::from_fn;

use fastrand::Rng;
use interleaved::Interleaved;
use pliant::SimdLevel;
use space::Space;
use support::Mirror;
use support::bodies::Place;
use support::generate::Generator;

/// Points on the lattice of a surface, before and after it is disturbed.
fn on_a_lattice(rng: &mut Rng) {
    let space = Space::new(rng);
    let mut mirror = Mirror::on(&[], [points::surface(rng).map(|p| space.place(p))]);
    let (id, count) = (mirror.ids()[0], rng.usize(..7));
    mirror.scene.set_executor(Interleaved { threads: rng.pick(&[1, 3]), seed: rng.u64(..256) });
    mirror.scene.set_simd(rng.pick(&[SimdLevel::best(), SimdLevel::BASELINE]));
    let mut points = Vec::from_iter(
        (0..count).map(|_| space.place(from_fn(|_| f64::from(rng.i8(-2..14)) / 4.0))),
    );
    for _ in 0..rng.u8(1..3) {
        points::check(&mut mirror, id, &points, rng.pick(&[0.0, 1e-3, 0.5]));
        let mut moved = mirror.body(id).positions.clone();
        space.disturb(if rng.bool() { &mut moved } else { &mut points }, rng);
        mirror.set_positions(id, moved);
    }
}

fn edited(mut rng: Rng) {
    let mut generator = Generator::new(rng.u64(..256));
    (generator.scale, generator.rng) = (2_f64.powi(rng.pick(&[0, 0, 0, -230, -140, 58])), rng);
    let mut mirror = Mirror::on(&[], []);
    mirror.scene.set_executor(Interleaved { threads: 3, seed: generator.rng.u64(..256) });
    for _ in 0..generator.rng.u8(2..6) {
        generator.rearrange(&mut mirror);
        match (generator.rng.u8(..3), mirror.ids().last()) {
            (0, _) => _ = curves::check_curves(&mut mirror),
            (1, Some(&id)) => _ = points::check(&mut mirror, id, &generator.positions(3), 1e-3),
            _ => _ = curves::check_any(&mut mirror.scene, generator.length()),
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = Rng::new(input);
    if rng.bool() { on_a_lattice(&mut rng) } else { edited(rng) }
});
