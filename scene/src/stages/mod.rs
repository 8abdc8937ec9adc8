//! What each query adds to the pipeline: its tests and its records.

pub(crate) mod batch;
pub(crate) mod candidates;
pub(crate) mod clearances;
pub(crate) mod constraints;
pub(crate) mod contacts;
pub(crate) mod curves;
mod depths;
pub(crate) mod impacts;
pub(crate) mod intersections;
pub(crate) mod penetrations;
mod per_vertex;
pub(crate) mod picking;
pub(crate) mod points;
mod prepared;
pub(crate) mod proximities;
mod reduction;
mod surfaces;
pub(crate) mod volumes;
