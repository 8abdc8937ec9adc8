//! Both depth methods on scenes under edits, against a plain version of the thesis's equations.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "shared/interleaved.rs"]
mod interleaved;
#[path = "shared/space.rs"]
mod space;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use std::array::from_fn;

use fastrand::Rng;
use interleaved::Interleaved;
use pliant::{ContactOptions, DepthMethod, Scene, Serial, SimdLevel};
use pliant_oracle::Body;
use space::Space;
use support::Mirror;
use support::bodies::{Place, block, rod, sheet};
use support::depths::{Tally, coil};
use support::generate::Generator;

/// A mesh fine enough for several layers of it to lie in another; shaken hard, it tangles.
fn fine_mesh(rng: &mut Rng, scale: f64) -> Body {
    let body = match rng.u8(..4) {
        0 => sheet(rng.u32(1..7)),
        1 => rod(rng.u32(1..12)),
        _ => block(from_fn(|_| rng.u32(1..4))),
    };
    let body = body.shaken(rng.u64(..256), rng.pick(&[0.0, 0.2, 0.2, 0.9]));
    let (cell, first_axis) = (rng.pick(&[0.25, 0.3, 0.5, 1.0]), rng.usize(..3));
    let corner: [f64; 3] = from_fn(|_| f64::from(rng.i8(-2..8)) / 4.0);
    body.map(|p| from_fn(|k| (corner[k] + cell * p[(first_axis + k) % 3]) * scale))
}

/// `Debug` tells all floats apart, the two zeros too.
fn printed(scene: &mut Scene) -> [String; 2] {
    [DepthMethod::Consistent, DepthMethod::Nearest]
        .map(|method| format!("{:?}", scene.contacts_with(ContactOptions::new().depth(method))))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = Rng::new(input);
    if rng.one_in(40) {
        let cells = [rng.u32(23..27), rng.u32(3..5), rng.u32(1..3)];
        let mut mirror = Mirror::on(&[], [coil(cells, rng.u64(..256), rng.pick(&[0.01, 0.1]))]);
        mirror.check_nearest_through(mirror.ids()[0]);
        return;
    }
    let scale = 2_f64.powi(rng.pick(&[0, 0, 0, -230, -140, 58]));
    let (space, mut generator) = (Space::of(scale), Generator::new(rng.u64(..256)));
    (generator.rng, generator.scale) = (rng, scale);
    let mut mirror = Mirror::on(&[], []);
    for _ in 0..generator.rng.u8(2..6) {
        let (ids, rng) = (mirror.ids(), &mut generator.rng);
        match rng.u8(..4) {
            0 => _ = mirror.add(fine_mesh(rng, scale)),
            1 if !ids.is_empty() => {
                let id = rng.pick(&ids);
                let mut moved = mirror.body(id).positions.clone();
                space.disturb(&mut moved, rng);
                mirror.set_positions(id, moved);
            }
            _ => generator.edit(&mut mirror),
        }
        // This leaves indexes and scratch behind for the next edit to make stale.
        printed(&mut mirror.scene);
    }
    let (threads, seed) = (generator.rng.pick(&[1, 2, 7]), generator.rng.u64(..256));
    mirror.scene.set_executor(Interleaved { threads, seed });
    mirror.check_depths(&mut Tally::default());
    let interleaved = printed(&mut mirror.scene);
    mirror.scene.set_executor(Serial);
    mirror.scene.set_simd(SimdLevel::BASELINE);
    assert_eq!(printed(&mut mirror.scene), interleaved);
});
