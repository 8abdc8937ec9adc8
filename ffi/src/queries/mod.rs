//! The queries, a file each with its options, its records and its functions.

mod candidates;
mod constraints;
mod contacts;
mod intersections;
mod picking;
mod scope;
mod solvers;
mod surfaces;
mod volumes;

pub use candidates::*;
pub use constraints::*;
pub use contacts::*;
pub use intersections::*;
pub use picking::*;
pub use scope::*;
pub use solvers::*;
pub use surfaces::*;
pub use volumes::*;
