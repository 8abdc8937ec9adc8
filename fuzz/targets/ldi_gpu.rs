//! The GPU's three generators, against the oracle's rays. It needs an adapter; lavapipe will do.
#![no_main]
#![allow(dead_code, reason = "the modules of the seeded tests come without them")]

extern crate pliant_fuzz as fastrand;

#[path = "../../ldi-gpu/tests/generators/oracle.rs"]
mod oracle;
#[path = "../../ldi/tests/images/surfaces.rs"]
mod surfaces;

use std::sync::{LazyLock, Mutex};

use fastrand::Rng;
use pliant_ldi_gpu::Gpu;
use surfaces::Case;

/// One for all inputs, so that each meets the buffers that the others have left.
static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| match Gpu::new() {
    Ok(gpu) => Mutex::new(gpu),
    Err(error) => {
        eprintln!("Done nothing, skipped: {error}");
        std::process::exit(std::env::var_os("PLIANT_REQUIRE_GPU").is_some().into());
    }
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&GPU), |input: &[u8]| {
    oracle::check_case(&mut GPU.lock().unwrap(), &Case::new(&mut Rng::new(input)));
});
