//! Exact, deterministic collisions and self-collisions of deforming meshes.
//!
//! Add [`Body`]s to a [`Scene`], set their positions every frame, and ask:
//!
//! ```
//! use pliant::{Body, Scene};
//!
//! let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
//! let mut scene = Scene::new();
//! let solid = scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
//! let dust = scene.add(Body::particles(&[[5.0_f32; 3]]))?;
//! assert!(scene.contacts()?.is_empty());
//!
//! scene.set_positions(dust, &[[0.25_f32; 3]])?;
//! for contact in scene.contacts()? {
//!     assert_eq!((contact.body, contact.other_body), (dust, solid));
//!     assert_eq!(contact.weights, [0.25; 4]);
//! }
//! # Ok::<(), pliant::Error>(())
//! ```
//!
//! Answers are those of real arithmetic on the given floats, in a fixed order, and the same on any
//! number of threads. Without the default features `std` and `parallel`, the crate needs only `alloc`.
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Each folder uses only those above it, and a query passes through them from the bottom up.
// `docs/architecture.md` follows one.
mod types;

mod mesh;

mod store;

mod broad;

mod pipeline;

mod stages;

mod api;

pub use api::{Canceller, Picker, Scene};
pub use pliant_core::{
    Coordinates, Error as Cause, Executor, Scalar, Serial, SimdLevel, Transform,
};
pub use pliant_depth::{DepthMethod, Penetration};
pub use pliant_ldi::{Region, Span};
#[cfg(feature = "gpu")]
pub use pliant_ldi_gpu::Gpu;
pub use pliant_narrow::batch::Counters;
pub use pliant_narrow::{ImpactStatus, PairKind};
#[cfg(feature = "parallel")]
pub use pliant_parallel::Rayon;
pub use pliant_query::Caps;
pub use types::body::{Body, Mesh};
pub use types::candidates::{
    Candidate, CandidateKind, CandidateOptions, Candidates, KeptCandidates,
};
pub use types::clearances::{Clearance, ClearanceOptions};
pub use types::constraints::{Constraint, Constraints, PairRecord};
pub use types::contacts::{Contact, ContactOptions};
pub use types::curves::{Curve, Curves};
pub use types::error::Error;
pub use types::fields::{SurfaceFields, TetFields};
pub use types::id::BodyId;
pub use types::intersections::{Intersection, IntersectionOptions};
pub use types::penetrations::{Interpenetration, PenetrationOptions};
pub use types::picks::{PickOptions, Ray, SurfacePoint, TetPoint};
pub use types::results::{Results, ResultsIter};
pub use types::scope::Scope;
pub use types::strategy::Strategy;
pub use types::surfaces::{Impact, ImpactOptions, Proximity, ProximityOptions};
pub use types::volumes::{Backend, Volume, VolumeOptions, Volumes};

/// The parameters of the papers' [strategies](Strategy).
pub mod hash {
    pub use pliant_core::HashFunction;
    pub use pliant_hash_group::Group;
    pub use pliant_hash_hierarchical::Hierarchical;
    pub use pliant_hash_uniform::Uniform;
}
