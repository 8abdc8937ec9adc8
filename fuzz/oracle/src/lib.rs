//! Brute-force answers in rational arithmetic, to test Pliant against.
//!
//! Nothing here is shared with the library, neither code nor method: where the library analyses
//! orientation signs, the oracle clips polygons and solves linear systems. Every primitive is
//! closed and may be degenerate. Coordinates and lengths under 1e-90 in magnitude read as zero.
//!
//! # Panics
//! The oracle judges valid input only. A number that is not finite, an index out of range or a
//! list that is too short is a mistake in the calling test, and fails that test.

mod algebra;
mod bounds;
mod ccd;
pub mod depth;
pub mod distance;
mod number;
mod overlap;
mod placement;
pub mod points;
mod projection;
mod queries;
pub mod rays;
mod scene;
mod solvers;
mod surfaces;

pub use ccd::{PairKind, Time, distance_at, first_touch, first_within};
pub use overlap::{neighbours_intersect, point_in_tet, segment_meets_triangle, triangles_meet};
pub use placement::{Rows, place};
pub use queries::{CandidateKind, Contact, Pair, candidates, contacts, intersections};
pub use scene::{Body, Cells, Scene};
pub use solvers::{clearances, overlapping_bodies};
pub use surfaces::{SurfacePair, impacts, proximities, surface_pairs};

/// A position.
pub type Point = [f64; 3];
