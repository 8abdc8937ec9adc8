//! The positions, placements, settings and exclusions of all bodies.
//!
//! Positions lie in flat [columns](columns), which indexes and tests read in place. Only a large body
//! that is placed by a transform stays out of them, for as long as no query needs all its vertices.

mod body;
mod columns;
mod edit;
mod exclusions;
mod layout;
mod motion;
mod orientation;
mod refresh;
mod slab;
mod table;
mod view;

pub(crate) use body::StoredBody;
pub(crate) use exclusions::Rule;
pub(crate) use motion::clamp_to_range;
pub(crate) use refresh::Refresh;
pub(crate) use table::Store;
pub(crate) use view::{Thickness, Vertices};
