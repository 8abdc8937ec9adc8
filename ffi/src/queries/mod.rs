//! The queries, a file each with its options, its records and its functions.

mod candidates;
mod constraints;
mod contacts;
mod curves;
mod fields;
mod intersections;
mod picking;
mod points;
mod scope;
mod solvers;
mod surfaces;
mod volumes;

pub use candidates::*;
pub use constraints::*;
pub use contacts::*;
pub use curves::*;
pub use fields::*;
pub use intersections::*;
pub use picking::*;
pub use points::*;
pub use scope::*;
pub use solvers::*;
pub use surfaces::*;
pub use volumes::*;
