//! All that overlaps, with the way out: first the bare meshes, and then what thickness adds.

mod filled;
mod found;
mod stage;

pub(crate) use stage::PenetrationStage;
