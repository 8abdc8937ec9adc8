//! The sorted strategy, on each SIMD level.
#![no_main]

extern crate pliant_fuzz as fastrand;

#[path = "shared/broad.rs"]
mod broad;
use broad::{parameters, sets};

libfuzzer_sys::fuzz_target!(|input: &[u8]| broad::run(input, |rng, _| {
    pliant_hash_sorted::Sorted::new().with_simd(parameters::simd(rng))
}));
