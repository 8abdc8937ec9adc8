//! The host's thread pool, and Pliant's own.

mod choice;
mod host;

pub(crate) use choice::Pool;
pub use host::*;
