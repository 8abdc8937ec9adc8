//! The ways out of all that two bodies, or two parts of one, have in common.
//!
//! The *witnesses* of an overlap are the vertices of one surface that lie inside the other, and the
//! points where an edge of one passes through a face of the other. They fall into connected *regions*.
//! Most regions get one direction: that of the shortest translation which parts them. A region that is
//! wrapped around a body has no such direction, so each of its vertices goes to the nearest face.
//!
//! ```
//! use pliant_core::{Block, Elements, Exhaustive, Indexed, Positions, Primitives, Serial};
//! use pliant_depth::overlap::{Boundary, Overlap};
//! use pliant_depth::{Adjacency, Body, Target};
//!
//! // A tet with a ridge along x, and a wire that cuts across it, 0.25 down. No vertex is inside.
//! let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, -1.0], [0.0, 1.0, -1.0]];
//! let faces = Elements::from_arrays(&[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], 4)?;
//! let (corners, ends) = (Positions::new(corners)?, Positions::new([[0.0, -2.0, -0.25], [0.0, 2.0, -0.25]])?);
//! let segments = Elements::from_arrays(&[[0, 1]], 2)?;
//!
//! let (mut first, mut second) = ([0; 32], [0; 32]);
//! let parts = [(ends.view(), segments, &mut first), (corners.view(), faces, &mut second)];
//! let [wire, tet] = parts.map(|(positions, elements, memory)| {
//!     let set = Indexed { primitives: Primitives::new(positions, elements)?, index: &[] };
//!     let incidence = Adjacency::incidence(elements, memory)?;
//!     Ok(Body::new(positions).with_surface(Target::new(&Exhaustive, set), incidence))
//! });
//! let overlap = Overlap::between(Boundary::open(wire?), Boundary::closed(tet?, true));
//!
//! let found = std::sync::Mutex::new(Vec::new());
//! let receive = |some: &[_]| Ok(found.lock().unwrap().extend_from_slice(some));
//! overlap.resolve(&[], &[[0, 0], [0, 1]], &mut [Block::ZERO; 32], &Serial, &receive)?;
//! let way = found.lock().unwrap()[0];
//! assert_eq!((way.depth, way.normal), (0.25, [0.0, 0.0, 1.0]));
//! # Ok::<(), pliant_core::Error>(())
//! ```

mod boundary;
mod direction;
mod edges;
mod nearest;
mod regions;
mod run;
mod slide;
mod through;
mod touch;
mod types;
mod witness;

pub use boundary::Boundary;
pub use touch::WayOut;
pub use types::{Inside, Overlap};
