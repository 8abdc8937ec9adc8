//! The uniform grid, with its cell filters.
#![no_main]

extern crate pliant_fuzz as fastrand;

#[path = "shared/broad.rs"]
mod broad;
use broad::{parameters, sets};

libfuzzer_sys::fuzz_target!(|input: &[u8]| broad::run(input, parameters::uniform));
