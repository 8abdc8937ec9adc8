//! Placing colliders where Bevy's transforms put their entities.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::GlobalTransform;
use bevy_transform::helper::TransformHelper;

use crate::Placement;

/// Has the plugin write the entity's `GlobalTransform`, scale included, to its [`Placement`] in each update.
///
/// The plugin computes that from the `Transform`s of the entity and its ancestors, so it need not wait
/// for Bevy to propagate them. If any of them has none, it takes the `GlobalTransform` as it is.
/// Removing this leaves the last placement.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, Default)]
#[require(Placement, GlobalTransform)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Default, Debug, Clone, PartialEq)
)]
pub struct FollowTransform;

pub(crate) fn follow(
    followers: Query<(Entity, &GlobalTransform, &mut Placement), With<FollowTransform>>,
    transforms: TransformHelper,
) {
    for (entity, &stored, mut placement) in followers {
        let global = transforms.compute_global_transform(entity).unwrap_or(stored);
        placement.set_if_neq(Placement(global.affine()));
    }
}
