//! The exact tests for overlap, one pair at a time and in batches, and where pairs meet.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../narrow/tests/pairs/batch.rs"]
mod batch;
#[path = "../../narrow/tests/pairs/cases.rs"]
mod cases;
#[path = "shared/harder.rs"]
mod harder;
#[path = "../../narrow/tests/pairs/meeting.rs"]
mod meeting;
#[path = "../../narrow/tests/pairs/single.rs"]
mod single;

use cases::{Case, lattice};
use fastrand::Rng;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::new(input);
    // Up to one more than a vector has lanes.
    let count = rng.pick(&[1, 1, 2, 3, 9]);
    let cases = Vec::from_iter((0..count).map(|_| Case::of(harder::harder(lattice(rng), rng))));
    for case in &cases {
        single::check_point_in_tet(case);
        single::check_segment(case);
        single::check_triangles(case, rng);
    }
    meeting::check_meetings(&cases[0], true);
    // The length decides whether the filters in `f32` run first.
    let batches = batch::Batches::new(&cases, vec![rng.pick(&[9, 10])]);
    batches.check_points_in_tets();
    batches.check_segments();
    batches.check_triangles();
});
