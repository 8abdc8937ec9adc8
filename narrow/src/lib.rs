//! Exact tests, distances and continuous collision detection for pairs of points, segments,
//! triangles and tets. `no_std`, no allocation.
//!
//! Every yes or no is that of real arithmetic on the given floats. Primitives are closed, so
//! touching counts, and they may be flat or of zero length. Magnitudes under 1e-90 read as zero.
//! A primitive with a coordinate that is NaN or beyond 1e30 meets nothing; for [`closest`] and
//! [`impact`] it is an error.
//!
//! ```
//! let tet = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! assert_eq!(pliant_narrow::point_in_tet([0.25; 3], tet), Some([0.25; 4]));
//! ```
//!
//! [`batch`] gives the same answers for many pairs at once, with SIMD.
#![no_std]

pub mod batch;
mod ccd;
mod closest;
#[doc(hidden)]
pub mod curves;
mod int;
mod kind;
mod locate;
mod minkowski;
mod moving;
mod number;
mod orient;
pub mod pick;
mod pierce;
mod polygon;
mod read;
mod segment;
mod single;
mod tet;
mod triangle;
#[doc(hidden)]
pub mod winding;
#[cfg(test)]
mod worst;

pub use ccd::{Impact, ImpactStatus, Separation};
pub use closest::Closest;
pub use kind::PairKind;
pub use pierce::{Piercing, ray_piercing, segment_piercing};
pub use single::{
    closest, closest_at, impact, locate_segment_triangle, locate_triangles, neighbours_intersect,
    point_in_tet, point_in_tet_half_spaces, segment_meets_triangle, tet_volume, triangles_meet,
};
