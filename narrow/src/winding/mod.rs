//! Generalized winding numbers: the solid angle under which a point sees a surface, over 4π.
//!
//! Nothing here uses a fused multiply-add, so the numbers are the same on every SIMD level.
//! `docs/exactness.md` derives both methods.

mod angles;
mod clusters;
mod open_edges;

pub use angles::{Four, four};
pub use clusters::{Clusters, Node};
pub use open_edges::winding_of_open_edges;
