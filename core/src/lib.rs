//! Boxes, mesh views, errors and the traits that Pliant's crates share. `no_std`, no allocation.
//!
//! Input is checked once, when it is wrapped in [`Positions`] and [`Elements`]. [`Primitives`]
//! joins the two into the set of boxes that a [`BroadPhase`] indexes and searches, on the threads
//! of an [`Executor`].
//!
//! ```
//! use pliant_core::{Elements, Positions, Primitives};
//!
//! let positions = Positions::new([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]])?;
//! let triangles = Elements::from_arrays(&[[0, 1, 2]], 3)?;
//! let primitives = Primitives::new(positions.view(), triangles)?;
//! assert_eq!(primitives.bounds(0).max, [1.0, 2.0, 0.0]);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod aabb;
mod broad_phase;
mod cell;
mod cluster;
mod coordinates;
mod curve;
mod dop;
mod elements;
mod error;
mod executor;
mod float_mode;
mod hilbert;
mod locator;
mod lock;
mod memory;
mod positions;
mod primitives;
mod simd;
mod sort;
mod transform;
mod tree;

pub use aabb::Aabb;
pub use broad_phase::{Batch, BroadPhase, Indexed, Pairing, Search};
pub use cell::HashFunction;
pub use coordinates::{CheckedCoordinates, Coordinates, MAX_COORDINATE, MIN_COORDINATE, Scalar};
pub use elements::{Elements, Indices, MAX_PRIMITIVES};
pub use error::Error;
pub use executor::{Executor, Serial};
pub use float_mode::with_default_float_mode;
pub use locator::{Exhaustive, Locator, Visit};
pub use memory::Block;
pub use positions::Positions;
pub use primitives::Primitives;
pub use simd::SimdLevel;
pub use transform::Transform;

/// What Pliant's own crates share beyond the API. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::broad_phase::{Sealed, retain};
    pub use crate::cell::{Cell, Cells, Grid, floor};
    pub use crate::cluster::cluster;
    pub use crate::coordinates::flush;
    pub use crate::curve::{Curve, Entry};
    pub use crate::dop::Dop;
    pub use crate::error::check_count;
    #[cfg(fuzzing)]
    pub use crate::executor::call_after_pop;
    pub use crate::executor::{
        Cancellable, Queue, check_cancelled, for_each, fuzz_scaled, on_workers, try_each,
        until_cancelled,
    };
    pub use crate::float_mode::FloatMode;
    pub use crate::lock::Lock;
    pub use crate::memory::{Carver, CarverMut, blocks_for, greater, lesser, prefetch};
    pub use crate::primitives::{add_up, check_radius};
    pub use crate::simd::{IS_COMPACT, baseline, piece};
    pub use crate::sort::radix_sort;
    pub use crate::tree::{MAX_LEVELS, Node, ROOMY, Tree};
}
