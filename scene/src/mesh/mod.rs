//! What follows from a body's cells alone, and so can be shared by many bodies.

mod adjacency;
mod boundary;
mod closed;
mod derive;
mod neighbourhood;
mod rims;
mod topology;

pub(crate) use adjacency::{Adjacencies, AdjacencyKind};
pub(crate) use closed::Closed;
pub(crate) use neighbourhood::Neighbourhood;
pub(crate) use rims::STRETCH;
pub(crate) use topology::Topology;
