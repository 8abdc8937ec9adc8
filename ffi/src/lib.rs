//! Pliant's C ABI. `include/pliant.h` is generated from this crate, and states its terms.
//!
//! Rust programs use the crate `pliant` instead. The CMake project builds this one as a static and a
//! shared library.
//!
//! ```
//! use pliant_ffi::*;
//!
//! let mut scene = pliant_scene::default();
//! // SAFETY: Null options are allowed, and `scene` is writable.
//! assert_eq!(unsafe { pliant_scene_create(std::ptr::null(), &mut scene) }, PLIANT_OK);
//! assert_eq!(pliant_scene_destroy(scene), PLIANT_OK);
//! assert_eq!(pliant_scene_destroy(scene), PLIANT_ERROR_STALE);
//! ```
//!
//! # Safety
//! Each pointer is null, misaligned, or leads to as many items as its function states, which no other
//! thread writes during the call. An output overlaps no other argument, and no other thread reads it.
//! The comments on `unsafe` blocks call this *the terms*.
//!
//! # Changing it
//! Nothing may change or go. A struct with a size, or a record, may gain fields at its end, eight bytes
//! at a time so that it has no hidden padding; its `FIRST_SIZE` stays. A new option's default must be
//! zero, which is how an older library tells that it is not set.
//!
//! Only making or configuring a scene may allocate in a way that aborts. All else goes through
//! `boundary::memory`.
#![allow(unsafe_code, reason = "this is the C boundary")]
#![allow(non_camel_case_types, reason = "items are named as C sees them")]
#![allow(clippy::missing_safety_doc, reason = "the terms are the same for all functions")]

mod bodies;
mod boundary;
mod pairs;
mod positions;
mod queries;
mod results;
mod scene;
mod settings;
mod status;
mod threads;
mod transforms;

pub use bodies::*;
pub use pairs::*;
pub use positions::*;
pub use queries::*;
pub use results::*;
pub use scene::*;
pub use settings::*;
pub use status::*;
pub use threads::*;
pub use transforms::*;

/// The version of this header: 10,000 × major + 100 × minor + patch.
pub const PLIANT_VERSION: u32 = 101;

/// Zero is false, and any other value true.
pub type pliant_bool = u32;

/// The library's version, in the form of `PLIANT_VERSION`. It serves headers of any version up to its own.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_version() -> u32 {
    PLIANT_VERSION
}
