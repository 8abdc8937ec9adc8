//! What the uniform, hierarchical and group strategies share. `no_std`, no allocation.
//!
//! Use one of those crates: this one is not API, but for the [`Occupancy`] that they hand out.
//!
//! An index holds each primitive's box, and a table whose buckets list the primitives of the cells
//! that hash to them. In a search, each primitive of one set is a *probe* that looks up its cells
//! in the other's table. A pair is reported only in the first cell that both boxes lie in, so it
//! comes once. A *scheme* chooses the cells and their buckets.
#![no_std]

mod build;
mod directory;
mod layout;
mod occupancy;
mod output;
mod probe;
mod scheme;
mod search;
mod size;

#[doc(hidden)]
pub use build::{Draft, Table};
#[doc(hidden)]
pub use layout::{Index, LEVELS, Record, Shape};
pub use occupancy::Occupancy;
#[doc(hidden)]
pub use probe::Probe;
#[doc(hidden)]
pub use scheme::{Scheme, scratch_size, search};
#[doc(hidden)]
pub use search::{Finder, parts};
#[doc(hidden)]
pub use size::{check_cell_size, longest_side};
