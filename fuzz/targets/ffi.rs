//! Random sequences of C calls, good and bad, against the Rust API and the oracle.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every call is to C's functions"
)]

extern crate pliant_fuzz as fastrand;

#[path = "../../ffi/tests/abi/calls.rs"]
mod calls;
#[path = "../../ffi/tests/abi/host.rs"]
mod host;
#[path = "../../ffi/tests/abi/queries.rs"]
mod queries;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use support::generate::Generator;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = fastrand::Rng::new(input);
    let (rounds, mut generator) = (rng.u8(1..9), Generator::new(rng.u64(..256)));
    generator.rng = rng;
    let mut session = calls::Session::new(generator);
    (0..rounds).for_each(|_| _ = session.round());
});
