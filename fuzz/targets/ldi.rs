//! Layered depth images in software, against the oracle's rays.
#![no_main]
#![allow(dead_code, reason = "the module of the seeded tests comes without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../ldi/tests/images/surfaces.rs"]
mod surfaces;

use fastrand::Rng;
use surfaces::{Case, check_watertight, render};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rng = &mut Rng::new(input);
    if rng.bool() {
        check_watertight(rng);
    } else {
        let case = Case::new(rng);
        case.check(&render(case.view, &case.surfaces, &mut Vec::new()), &case.truth(), 1e-7);
    }
});
