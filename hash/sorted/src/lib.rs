//! Pliant's default broad phase: an 8-wide BVH, ordered by a Hilbert-curve hash and refitted. It has
//! no parameters. `no_std`, no allocation.
//!
//! Each primitive is hashed to the number of its grid cell along a Hilbert curve, and a counting
//! sort puts them in that order. A crowded cell gets a finer grid of its own, so no cell size is
//! ever chosen. Eight consecutive boxes make a leaf, stored axis by axis and tested at once; eight
//! leaves make a node of the next level, and so on. Each box is stored once, however large it is,
//! so no pair is found twice.
//!
//! ```
//! use core::ops::ControlFlow;
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial};
//! use pliant_hash_sorted::Sorted;
//!
//! let positions = Positions::new([[0.0; 3], [2.0; 3], [1.0; 3], [3.0; 3], [4.0; 3]])?;
//! let segments = Elements::from_arrays(&[[0, 1], [2, 3], [4, 4]], 5)?;
//! let primitives = Primitives::new(positions.view(), segments)?;
//!
//! let sorted = Sorted::default();
//! let (mut index, mut scratch) = ([Block::ZERO; 32], [Block::ZERO; 1024]);
//! sorted.build(&primitives, &mut index, &Serial)?;
//! let set = Indexed { primitives, index: &index };
//! let search = Search::new(set, set, Pairing::WithinAscending);
//! let mut pairs = Vec::new();
//! for part in 0..sorted.parts(3, 3) {
//!     sorted.search(&search, part, &mut scratch, &mut |batch| {
//!         pairs.extend(batch.firsts.iter().zip(&*batch.seconds).map(|(&a, &b)| (a, b)));
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!(pairs, [(0, 1)]);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod build;
mod fit;
mod lanes;
mod layout;
mod leaf;
mod locate;
mod neighbours;
mod order;
mod output;
mod padding;
mod placed;
mod rows;
mod search;
mod strategy;
mod traversal;

#[doc(hidden)]
pub use placed::Placed;
pub use strategy::Sorted;
