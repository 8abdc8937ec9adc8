//! What each query adds to the pipeline: its tests and its records.

pub(crate) mod candidates;
pub(crate) mod contacts;
mod depths;
pub(crate) mod impacts;
pub(crate) mod intersections;
pub(crate) mod picking;
pub(crate) mod proximities;
mod surfaces;
pub(crate) mod volumes;
