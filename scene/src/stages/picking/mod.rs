//! The first hit of a ray, the nearest point of a surface, and the tet that holds a point.

mod pickable;
mod stage;

pub(crate) use pickable::{Pickable, offer};
pub(crate) use stage::PickStage;
