//! Registering the plugin's types, for inspectors and saved worlds.

use std::sync::Arc;

use bevy_app::App;
use bevy_reflect::prelude::*;
use glam::Vec3;

use crate::components::Elements;
use crate::{
    Collider, CollisionSettings, CollisionWorld, EndPlacement, EndPositions, ExcludedColliders,
    Placement, Positions, Seams,
};

pub(crate) fn register(app: &mut App) {
    app.register_type::<Collider>()
        .register_type::<Positions>()
        .register_type::<EndPositions>()
        .register_type::<Placement>()
        .register_type::<EndPlacement>()
        .register_type::<CollisionWorld>()
        .register_type::<ExcludedColliders>()
        .register_type::<Seams>()
        .register_type::<CollisionSettings>();
    #[cfg(feature = "transform")]
    app.register_type::<crate::FollowTransform>();
    // An `Arc` is opaque to reflection, so a collider's mesh is saved through serde.
    app.register_type_data::<Arc<Elements>, ReflectSerialize>()
        .register_type_data::<Arc<Elements>, ReflectDeserialize>()
        .register_type_data::<Arc<[Vec3]>, ReflectSerialize>()
        .register_type_data::<Arc<[Vec3]>, ReflectDeserialize>();
}
