//! Points against one body's surface: whether they are inside, how far, and their winding numbers.

mod stage;
mod surface;

pub(crate) use stage::PointStage;
