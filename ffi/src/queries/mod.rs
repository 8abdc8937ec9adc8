//! The queries, a file each with its options, its records and its functions.

mod candidates;
mod contacts;
mod intersections;
mod picking;
mod scope;
mod surfaces;
mod volumes;

pub use candidates::*;
pub use contacts::*;
pub use intersections::*;
pub use picking::*;
pub use scope::*;
pub use surfaces::*;
pub use volumes::*;
