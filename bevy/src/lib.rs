#![doc = include_str!("../README.md")]

mod bodies;
mod collisions;
mod components;
mod exclusions;
#[cfg(feature = "mesh")]
mod mesh;
mod pool;
mod records;
#[cfg(feature = "reflect")]
mod reflect;
mod shared_scene;
mod tracked;
#[cfg(feature = "transform")]
mod transform;
#[cfg(feature = "mesh")]
mod weld;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
pub use collisions::{CollisionEnd, CollisionSettings, CollisionStart, Collisions};
pub use components::{
    Collider, ColliderError, CollisionWorld, EndPlacement, EndPositions, ExcludedColliders,
    Placement, Positions, Seam, Seams,
};
pub use pliant;
pub use records::{Record, Records};
#[cfg(feature = "transform")]
pub use transform::FollowTransform;

/// Finds the collisions of all [`Collider`]s, by default in `PostUpdate`.
#[derive(Debug, Clone)]
pub struct PliantPlugin {
    schedule: InternedScheduleLabel,
}

impl PliantPlugin {
    /// Runs in `schedule`, such as `FixedPostUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for PliantPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The plugin's systems. Move colliders before them, and respond after them.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CollisionSystems;

impl Plugin for PliantPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<CollisionSettings>()
            .init_resource::<Collisions>()
            .add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_systems(self.schedule, collisions::update.in_set(CollisionSystems));
        #[cfg(feature = "transform")]
        app.add_systems(
            self.schedule,
            transform::follow.before(collisions::update).in_set(CollisionSystems),
        );
        #[cfg(feature = "reflect")]
        reflect::register(app);
    }
}
