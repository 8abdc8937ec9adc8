//! Random sequences of C calls, good, bad and short of memory, against the Rust API and the oracle.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the modules of the seeded tests come without them")]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every call is to C's functions"
)]

extern crate pliant_fuzz as fastrand;

#[path = "../../ffi/tests/abi/allocator.rs"]
mod allocator;
#[path = "../../ffi/tests/abi/blunders.rs"]
mod blunders;
#[path = "../../ffi/tests/abi/calls.rs"]
mod calls;
#[path = "../../ffi/tests/abi/edits.rs"]
mod edits;
#[path = "../../ffi/tests/abi/host.rs"]
mod host;
#[path = "../../ffi/tests/abi/kept.rs"]
mod kept;
#[path = "../../ffi/tests/abi/layouts.rs"]
mod layouts;
#[path = "../../ffi/tests/abi/queries.rs"]
mod queries;
#[path = "../../ffi/tests/abi/shortage.rs"]
mod shortage;
#[path = "../../scene/tests/scene/support/mod.rs"]
mod support;

use support::generate::Generator;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut rng = fastrand::Rng::new(input);
    let (rounds, mut generator) = (rng.u8(1..9), Generator::new(rng.u64(..256)));
    generator.rng = rng;
    let mut session = calls::Session::new(generator);
    (0..rounds).for_each(|_| session.round());
});
