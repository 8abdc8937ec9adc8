//! Times of impact with no separation, with one and with a capped one, and the culling before them.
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
#[path = "../../narrow/tests/pairs/impact.rs"]
mod impact;
#[path = "../../narrow/tests/pairs/motions.rs"]
mod motions;
#[path = "shared/moving.rs"]
mod moving;

use cases::power;
use fastrand::Rng;
use motions::Motion;
use pliant_narrow::Separation;

/// A share of the pair's width, or about its distance at some time. Half of it is in range too.
fn separation(motion: &Motion, rng: &mut Rng) -> f64 {
    let distance = if rng.one_in(3) {
        let gap = motion.true_distance(rng.pick(&[0.0, 0.25, 0.5, 1.0]));
        rng.pick(&[gap, gap.next_up(), gap.next_down(), gap * 0.9995, gap * 0.99])
    } else {
        motion.width() * power(-rng.pick(&[0, 1, 2, 3, 4, 10, 25, 31, 33, 45, 60]))
    };
    distance.clamp(2e-90, 1e30)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::new(input);
    let (mode, motion) = (rng.u8(..8), moving::motion(rng));
    match mode {
        0..3 => _ = impact::assert_exact(&motion, "touch"),
        3 | 4 => {
            let distance = separation(&motion, rng);
            let found = motion.impact(Separation::new(distance).unwrap());
            impact::assert_separated(&motion, found, distance, "separation");
        }
        5 => impact::assert_capped(&motion, "capped"),
        // Culling is checked against the full test, which is quick enough for whole vectors.
        _ => {
            let mut motions = vec![motion];
            let more = (0..rng.usize(..10)).map(|_| moving::motion(rng));
            motions.extend(more.map(|other| Motion { kind: motion.kind, ..other }));
            let thick = motions.iter().filter(|_| mode == 7);
            culling::check_batch(
                &motions,
                &Vec::from_iter(thick.map(|m| separation(m, rng) / 2.0)),
            );
        }
    }
});
