//! The indexes. Small bodies that are alike share one, and any other body has its own.
//!
//! An index holds no margin, as the search adds that. A large, placed body's is in its own frame, and
//! a query takes an [excerpt](Excerpt) of it to the world.

mod boxes;
mod cache;
mod classes;
mod excerpt;
mod indexes;
mod shared;

pub(crate) use boxes::{BoxIndex, BoxPairs, Tagged};
pub(crate) use classes::Class;
pub(crate) use excerpt::Excerpt;
pub(crate) use indexes::{Indexes, Need, Source};
