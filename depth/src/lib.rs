//! How deep vertices lie in solids, and which way is out. `no_std`, no allocation.
//!
//! The consistent method is that of chapter 6 of Bruno Heidelberger's thesis (ETH Zurich, no. 17055).
//! It measures where a body's edges enter the solid and carries that inward,
//! so a vertex is pushed back the way it came even when another side is nearer.
//!
//! ```
//! use pliant_core::{Block, Elements, Exhaustive, Indexed, Positions, Primitives, Serial};
//! use pliant_depth::{Adjacency, Body, Depths, Contact, DepthMethod, Target};
//!
//! // A flat pyramid, and a needle that enters its base and almost comes out of its side.
//! let corners = Positions::new([[0.0; 3], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [3.0, 3.0, 1.0]])?;
//! let faces = Elements::from_arrays(&[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], 4)?;
//! let points = Positions::new([[3.0, 3.0, -1.0], [3.0, 3.0, 0.25], [3.0, 3.0, 0.75]])?;
//! let segments = Elements::from_arrays(&[[0, 1], [1, 2]], 3)?;
//!
//! // Four faces need no index. For more, use `pliant_hash_sorted::Sorted` and its index.
//! let primitives = Primitives::new(corners.view(), faces)?;
//! let surface = Target::new(&Exhaustive, Indexed { primitives, index: &[] });
//! let mut memory = [0; 8];
//! let bodies = [
//!     Body::new(points.view()).with_neighbours(Adjacency::neighbours(segments, &mut memory)?),
//!     // Without an incidence, normals are not smoothed.
//!     Body::new(corners.view()).with_surface(surface, Adjacency::default()),
//! ];
//!
//! let contacts = [1, 2].map(|vertex| Contact::new(0, vertex, 1, 0));
//! let (mut scratch, mut out) = ([Block::ZERO; 4], [None; 2]);
//! Depths::new(DepthMethod::Consistent, &Serial).find(&bodies, &contacts, &mut scratch, &mut out)?;
//! let tip = out[1].unwrap();
//! assert_eq!((tip.depth, tip.normal, tip.face), (0.75, [0.0, 0.0, -1.0], 0));
//!
//! Depths::new(DepthMethod::Nearest, &Serial).find(&bodies, &contacts, &mut [], &mut out)?;
//! assert!(out[1].unwrap().normal[2] > 0.9);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod adjacency;
mod body;
mod crossing;
mod exits;
mod normals;
#[doc(hidden)]
pub mod overlap;
mod propagation;
#[doc(hidden)]
pub mod reduce;
mod run;
mod star;
mod surface;
mod task;
mod tet_walk;
mod types;
mod weighted_mean;

pub use adjacency::Adjacency;
pub use body::{Bodies, Body};
pub use pliant_narrow::pick::Target;
pub use run::Depths;
pub use types::{Contact, DepthMethod, Penetration};
