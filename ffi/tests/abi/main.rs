//! The C ABI, called as C would call it, against the Rust API and the oracle.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every call is to C's functions"
)]

mod allocator;
mod blunders;
mod calls;
mod edits;
mod errors;
mod header;
mod host;
mod kept;
mod layouts;
mod memory;
mod queries;
mod shortage;
#[allow(dead_code, unused_imports, reason = "the scene's tests use the rest")]
#[path = "../../../scene/tests/scene/support/mod.rs"]
mod support;
mod threads;
