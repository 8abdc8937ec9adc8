//! How deep vertices lie in solids, and which way is out. `no_std`, no allocation.
//!
//! The consistent method is that of chapter 6 of Bruno Heidelberger's thesis (ETH Zurich, no. 17055).
//! It measures where a body's edges enter the solid and carries that inward,
//! so a vertex is pushed back the way it came even when another side is nearer.
//!
//! ```
//! use pliant_core::{Block, Elements, Exhaustive, Indexed, Positions, Primitives, Serial};
//! use pliant_depth::{Adjacency, Body, Depths, Contact, DepthMethod, Target};
//!
//! // A flat pyramid, and a needle that enters its base and almost comes out of its side.
//! let corners = Positions::new([[0.0; 3], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [3.0, 3.0, 1.0]])?;
//! let faces = Elements::from_arrays(&[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], 4)?;
//! let points = Positions::new([[3.0, 3.0, -1.0], [3.0, 3.0, 0.25], [3.0, 3.0, 0.75]])?;
//! let segments = Elements::from_arrays(&[[0, 1], [1, 2]], 3)?;
//!
//! // Four faces need no index. For more, use `pliant_hash_sorted::Sorted` and its index.
//! let primitives = Primitives::new(corners.view(), faces)?;
//! let surface = Target::new(&Exhaustive, Indexed { primitives, index: &[] });
//! let mut memory = [0; 8];
//! let bodies = [
//!     Body::new(points.view()).with_neighbours(Adjacency::neighbours(segments, &mut memory)?),
//!     // Without an incidence, normals are not smoothed.
//!     Body::new(corners.view()).with_surface(surface, Adjacency::default()),
//! ];
//!
//! let contacts = [1, 2].map(|vertex| Contact::new(0, vertex, 1, 0));
//! let (mut scratch, mut out) = ([Block::ZERO; 4], [None; 2]);
//! Depths::new(DepthMethod::Consistent, &Serial).find(&bodies, &contacts, &mut scratch, &mut out)?;
//! let tip = out[1].unwrap();
//! assert_eq!((tip.depth, tip.normal, tip.face), (0.75, [0.0, 0.0, -1.0], 0));
//!
//! Depths::new(DepthMethod::Nearest, &Serial).find(&bodies, &contacts, &mut [], &mut out)?;
//! assert!(out[1].unwrap().normal[2] > 0.9);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod adjacency;
mod blend;
mod body;
mod crossing;
mod field;
mod run;
mod surface;
mod tunnel;

pub use adjacency::Adjacency;
pub use body::{Bodies, Body};
pub use pliant_narrow::pick::Target;
pub use run::Depths;

/// How to measure a penetration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DepthMethod {
    /// From where the vertex's body enters the solid. Neighbours get like answers, which change
    /// smoothly as the bodies move and do not flip past the middle of the solid.
    Consistent,
    /// To the nearest point of the solid's surface. In a vertex's own body, that is the nearest
    /// which a straight line reaches through adjacent tets from the one that holds the vertex.
    Nearest,
}

/// A vertex that lies in a solid, or on its surface.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[non_exhaustive]
pub struct Contact {
    /// The number of the vertex's body.
    pub body: u32,
    /// The vertex.
    pub vertex: u32,
    /// The number of the solid.
    pub other_body: u32,
    /// The tet that holds it. Only a vertex in its own body needs this.
    pub tet: u32,
}

impl Contact {
    /// A `vertex` of `body` that lies in a `tet` of `other_body`.
    pub fn new(body: u32, vertex: u32, other_body: u32, tet: u32) -> Self {
        Self { body, vertex, other_body, tet }
    }

    fn is_own(&self) -> bool {
        self.body == self.other_body
    }
}

/// The way out of a solid for a vertex in it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Penetration {
    /// How far it is. Never negative or NaN.
    pub depth: f64,
    /// Its direction: a unit vector that points out of the solid.
    pub normal: [f64; 3],
    /// The triangle of the solid's surface that takes the opposite force: the first along the
    /// normal, or else the nearest.
    pub face: u32,
    /// The share of that force for each corner of the face. They add up to one.
    pub face_weights: [f64; 3],
    /// The method that gave this. It is the nearest also where the consistent one had nothing to
    /// start from: for particles, and for a body that is wholly enclosed.
    pub method: DepthMethod,
}
