//! [`Scene`]'s methods, which check their input and call the stages.

mod any;
mod bodies;
mod picker;
mod points;
mod queries;
mod scene;
mod settings;
mod solvers;
mod volumes;

pub use picker::Picker;
pub use scene::{Canceller, Scene};
