//! The components as an inspector and a saved world see them.

use std::any::TypeId;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_reflect::prelude::*;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use glam::{Affine3A, Vec3};
use pliant_bevy::*;
use serde::de::DeserializeSeed;

use crate::{app, updated};

const TET: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

/// Inserts `component` on an entity of a new app by reflection, optionally by way of text.
fn load<T: Component + Reflect + Clone>(
    component: &T,
    as_text: bool,
    map: &mut EntityHashMap<Entity>,
) -> T {
    let mut app = app();
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let loaded = if as_text {
        let text = serde_json::to_value(ReflectSerializer::new(component, &registry)).unwrap();
        ReflectDeserializer::new(&registry).deserialize(text).unwrap()
    } else {
        component.reflect_clone().unwrap().into_partial_reflect()
    };
    let mut entity = app.world_mut().spawn_empty();
    let reflect = registry.get_type_data::<ReflectComponent>(TypeId::of::<T>()).unwrap();
    reflect.apply_or_insert_mapped(
        &mut entity,
        &*loaded,
        &registry,
        map,
        RelationshipHookMode::Run,
    );
    entity.get::<T>().unwrap().clone()
}

#[test]
fn components_are_saved_and_loaded_whole() {
    fn check<T: Component + Reflect + Clone + PartialEq + std::fmt::Debug>(component: T) {
        assert_eq!(load(&component, true, &mut EntityHashMap::new()), component);
    }
    let mut solid = Collider::solid([[0, 1, 2, 3]]).with_vertices(TET).with_filter(2, 5);
    solid.vertex_thickness = Some(vec![0.5; 4]);
    check(solid);
    check(Collider::shell([[0, 2, 1]]).with_static(true));
    check(Collider::strand([[1, 0]]).with_thickness(0.25));
    check(Collider::particles());
    check(Positions(TET.into()));
    check(EndPositions(TET.into()));
    check(Placement(Affine3A::from_rotation_x(1.0)));
    check(EndPlacement(Affine3A::from_translation(Vec3::Y)));
    check(CollisionWorld(3));
    check(FollowTransform);
}

#[test]
fn loaded_seams_and_exclusions_name_the_loaded_entities() {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn_empty().id());
    let map = &mut EntityHashMap::from([(old, new)]);
    let seams = |other| Seams(vec![Seam::new(vec![0], other, vec![1])]);
    assert_eq!(load(&seams(old), false, map), seams(new));
    assert_eq!(load(&ExcludedColliders(vec![old]), false, map), ExcludedColliders(vec![new]));
}

#[test]
fn an_inspectors_edits_take_effect() {
    let mut app = app();
    let solid = app.world_mut().spawn(Collider::solid([[0, 1, 2, 3]]).with_vertices(TET)).id();
    let dust = Collider::particles().with_vertices([Vec3::splat(0.2)]);
    let dust = app.world_mut().spawn(dust).id();
    for (mask, contacts, collides) in [(1_u32, true, true), (2, true, false), (1, false, false)] {
        let world = app.world_mut();
        let mut collider = world.get_reflect_mut(dust, TypeId::of::<Collider>()).unwrap();
        collider.reflect_path_mut("mask").unwrap().apply(&mask);
        let mut settings = world.resource_mut::<CollisionSettings>();
        settings.reflect_path_mut("contacts").unwrap().apply(&contacts);
        assert_eq!(updated(&mut app).contains(solid, dust), collides);
    }
    let registry = app.world().resource::<AppTypeRegistry>().read();
    assert!(registry.get_type_data::<ReflectResource>(TypeId::of::<CollisionSettings>()).is_some());
}
