//! Distances, normals and weights, and the batch forms that tell which pairs are near.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../narrow/tests/pairs/cases.rs"]
mod cases;
#[path = "../../narrow/tests/pairs/culling.rs"]
mod culling;
#[path = "../../narrow/tests/pairs/distance.rs"]
mod distance;
#[path = "shared/harder.rs"]
mod harder;
#[path = "../../narrow/tests/pairs/motions.rs"]
mod motions;
#[path = "shared/moving.rs"]
mod moving;

use fastrand::Rng;
use pliant_core::{MIN_COORDINATE, SimdLevel};
use pliant_narrow::batch::{Counters, Surfaces};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::new(input);
    let pair = moving::motion(rng).still();
    let truth = distance::check_distance(&pair, "distance");

    // Each primitive gets half of a reach that is about their distance.
    let reach = rng.pick(&[truth.next_up(), truth, truth * 0.999_999, truth * 1.01, 0.0]);
    let radius = if reach < 2.0 * MIN_COORDINATE { 0.0 } else { (reach / 2.0).min(1e30) };
    let context = format!("{pair:?}, {truth:e}, radius {radius:e}");
    culling::check_near(&[pair; 4], &[radius; 4]);
    culling::with_sets(&[pair], &[radius], false, |sets, ids| {
        let surfaces = Surfaces::new(sets).unwrap();
        let near = surfaces.near(ids[0][0], ids[1][0]);
        // The true distance was rounded to nearest, unless it is zero.
        let within = truth < 2.0 * radius || truth == 0.0;
        assert!(near || !within, "{context}");
        assert!(!near || truth - 2.0 * radius <= pair.width() * cases::power(-43), "{context}");
        let kept = Vec::from_iter(SimdLevel::available().map(|simd| {
            let [mut a, mut b] = ids.clone();
            surfaces.cull(simd, 1.0, &mut a, &mut b, &mut Counters::default()).unwrap()
        }));
        assert!(kept[0] == kept[1] && (kept[0] == 1 || !within), "{kept:?} of {context}");
    });
});
