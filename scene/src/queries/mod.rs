//! The queries, a file each, and what they have in common.

mod candidates;
mod contacts;
mod engine;
mod intersections;

use alloc::vec::Vec;

pub use candidates::{Candidate, CandidateKind, CandidateOptions, Candidates};
pub use contacts::{Contact, ContactOptions};
pub(crate) use engine::Engine;
pub use intersections::{Intersection, IntersectionOptions};

use crate::results::Pool;

/// The memory of each query's results.
#[derive(Default)]
pub(crate) struct Pools {
    /// The sorted pairs that records are made from.
    pairs: engine::Table,
    contacts: Pool<Vec<Contact>>,
    intersections: Pool<Vec<Intersection>>,
    candidates: Pool<engine::Table>,
}
