//! The queries, a file each, and what they have in common.

mod candidates;
mod contacts;
mod engine;
mod impacts;
mod intersections;
mod picking;
mod picks;
mod proximities;
mod surfaces;
mod volumes;

use alloc::vec::Vec;

pub use candidates::{Candidate, CandidateKind, CandidateOptions, Candidates, KeptCandidates};
pub use contacts::{Contact, ContactOptions};
pub(crate) use engine::{Engine, Table};
pub use impacts::{Impact, ImpactOptions};
pub use intersections::{Intersection, IntersectionOptions};
pub use picking::Picker;
pub use picks::{PickOptions, Ray, SurfacePoint, TetPoint};
pub use proximities::{Proximity, ProximityOptions};
pub use volumes::{Volume, VolumeOptions, Volumes};

use crate::results::Pool;

/// The memory of each query's results.
#[derive(Default)]
pub(crate) struct Pools {
    /// The sorted pairs that records are made from.
    pairs: engine::Table,
    contacts: Pool<Vec<Contact>>,
    gauge: crate::depths::Gauge,
    picking: picking::Picking,
    intersections: Pool<Vec<Intersection>>,
    proximities: Pool<Vec<Proximity>>,
    hits: impacts::Hits,
    impacts: Pool<Vec<Impact>>,
    sampler: crate::volumes::Sampler,
    volumes: Pool<crate::volumes::Found>,
    candidates: Pool<engine::Table>,
}
