//! Ids, errors, options and records, and the memory that everything is kept in.

pub(crate) mod body;
pub(crate) mod candidates;
pub(crate) mod clearances;
pub(crate) mod constraints;
pub(crate) mod contacts;
pub(crate) mod coverage;
pub(crate) mod curves;
pub(crate) mod error;
pub(crate) mod fields;
pub(crate) mod id;
pub(crate) mod intersections;
pub(crate) mod memory;
pub(crate) mod numbering;
pub(crate) mod penetrations;
pub(crate) mod picks;
pub(crate) mod primitive;
pub(crate) mod results;
pub(crate) mod scope;
pub(crate) mod strategy;
pub(crate) mod surfaces;
pub(crate) mod volumes;
