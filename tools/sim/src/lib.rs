//! A small reference simulator on Pliant's public API. `docs/simulator.md` describes its models.
//!
//! A [`Setup`] says what is there, a [`World`] moves it step by step, and showing it is left to the
//! caller. The same calls give the same bytes, on any strategy and any number of threads.
//!
//! ```
//! use pliant_sim::{World, scenes};
//!
//! let setup = scenes::cubes();
//! let mut world = World::new(setup.settings, setup.parts)?;
//! while world.step()?.contacts == 0 {}
//! for (id, body) in world.bodies() {
//!     let (points, triangles) = (&body.mesh().positions, world.scene().triangles(id)?);
//!     assert_eq!((points.len(), triangles.len()), (216, 300));
//! }
//! # Ok::<(), pliant::Error>(())
//! ```

mod body;
mod cut;
mod elastic;
mod instrument;
mod link;
mod measure;
mod piece;
pub mod scenes;
mod setup;
pub mod shapes;
mod surroundings;
mod sweep;
mod world;

pub use body::Body;
pub use instrument::{Grip, Instrument};
pub use measure::{boundary, bounds, cells, extent};
pub use pliant_io::Groups;
pub use setup::{Material, Part, Pose, Response, Role, Settings, Setup};
pub use surroundings::{Dragger, Field, Wall};
pub use world::{Report, World};
