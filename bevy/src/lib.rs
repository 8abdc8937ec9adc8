//! Pliant as a Bevy plugin.
//!
//! Give an entity a [`Collider`], keep its [`Positions`] up to date, and read [`Collisions`] or the
//! messages [`CollisionStart`] and [`CollisionEnd`] after [`CollisionSystems`].
//!
//! ```
//! use bevy_app::App;
//! use glam::Vec3;
//! use pliant_bevy::{Collider, Collisions, PliantPlugin, Positions};
//!
//! let mut app = App::new();
//! app.add_plugins(PliantPlugin::default());
//! let corners = Positions(vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
//! let solid = app.world_mut().spawn((Collider::solid([[0, 1, 2, 3]]), corners)).id();
//! let dust = app.world_mut().spawn((Collider::particles(), Positions(vec![Vec3::splat(0.2)]))).id();
//! app.update();
//!
//! let collisions = app.world().resource::<Collisions>();
//! assert!(collisions.contains(solid, dust));
//! assert!(collisions.contacts().of(dust).all(|contact| contact.entities == [dust, solid]));
//! ```

mod bodies;
mod collisions;
mod components;
mod exclusions;
mod pool;
mod records;
mod tracked;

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
    }
}
