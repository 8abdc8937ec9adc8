//! Test scenes, and a mirror that keeps the library's scene and the oracle's alike.
//!
//! To cover a new query, give it a variant of [`Ask`].

mod ask;
pub mod bodies;
pub mod depths;
pub mod generate;
mod mirror;
mod rearrange;
mod strategies;

pub use ask::{Ask, KINDS, Record};
pub use mirror::Mirror;
pub use strategies::with_cell_size;
