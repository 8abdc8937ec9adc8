//! Whole collision queries over mesh views. `no_std`, no allocation.
//!
//! A query runs over [`Job`]s, each a pair of indexed sets of primitives, on any strategy and
//! executor. It leaves sorted [`Pairs`] in lent output.
//!
//! ```
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Positions, Primitives, Serial};
//! use pliant_hash_sorted::Sorted;
//! use pliant_query::{Job, Query, Side};
//!
//! // One body: a tet, and a fifth vertex inside it.
//! let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.25; 3]];
//! let positions = Positions::new(positions)?;
//! let points = Primitives::new(positions.view(), Elements::new(&[0, 1, 2, 3, 4][..], 1, 5)?)?;
//! let tets = Primitives::new(positions.view(), Elements::from_arrays(&[[0, 1, 2, 3]], 5)?)?;
//!
//! let sorted = Sorted::default();
//! let (mut point_index, mut tet_index) = ([Block::ZERO; 32], [Block::ZERO; 32]);
//! sorted.build(&points, &mut point_index, &Serial)?;
//! sorted.build(&tets, &mut tet_index, &Serial)?;
//! let job = Job::within(
//!     Side::new(Indexed { primitives: points, index: &point_index }),
//!     Side::new(Indexed { primitives: tets, index: &tet_index }),
//! );
//!
//! let (mut scratch, mut output) = ([Block::ZERO; 512], [Block::ZERO; 8]);
//! let query = Query::new(&sorted, &Serial);
//! let pairs = query.contacts(&[job], &mut scratch, &mut output)?;
//! assert!(pairs.iter().eq([(4, 0)]));
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod caps;
mod collapse;
mod collect;
mod collector;
mod gaps;
mod job;
mod kept;
mod order;
mod overlap;
mod pairs;
mod query;
mod run;
mod surfaces;

pub use caps::Caps;
#[doc(hidden)]
pub use job::Located;
pub use job::{Job, Jobs, Side};
pub use overlap::IntersectionOptions;
pub use pairs::Pairs;
pub use query::Query;
pub use surfaces::{ImpactOptions, PairImpact};
