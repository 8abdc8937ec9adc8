//! Colliders that follow their transforms.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use glam::{Quat, Vec3, vec3};
use pliant_bevy::*;

use crate::{app, updated};

fn tet() -> Collider {
    Collider::solid([[0, 1, 2, 3]]).with_vertices([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])
}

fn dust(app: &mut App, at: Vec3) -> Entity {
    app.world_mut().spawn((Collider::particles(), Positions(vec![at]))).id()
}

#[test]
fn a_child_collides_where_it_is_drawn_in_the_same_frame() {
    let mut app = app();
    // A response may still come between the collisions and the propagation.
    let respond = (|| {}).after(CollisionSystems).before(TransformSystems::Propagate);
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).add_systems(PostUpdate, respond);
    let [origin, near, far] = [vec3(0.2, 0.2, 0.2), vec3(9.5, 3.0, 0.5), vec3(19.5, 3.0, 0.5)]
        .map(|at| dust(&mut app, at));
    app.update();

    let turned = Transform::from_xyz(10.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(90f32.to_radians()))
        .with_scale(Vec3::splat(2.5));
    let parent = app.world_mut().spawn(turned).id();
    let parts = (tet(), Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(parent));
    let follower = app.world_mut().spawn((parts.clone(), FollowTransform)).id();
    let unasked = app.world_mut().spawn(parts).id();
    let hits = |app: &mut App| {
        let collisions = updated(app);
        assert!(collisions.contains(unasked, origin));
        [origin, near, far].map(|dust| collisions.contains(follower, dust))
    };
    assert_eq!(hits(&mut app), [false, true, false]);
    app.world_mut().get_mut::<Transform>(parent).unwrap().translation.x = 20.0;
    assert_eq!(hits(&mut app), [false, false, true]);

    let placement = |app: &App| {
        let own = app.world().entity(follower).get_ref::<Placement>().unwrap();
        (own.0, own.last_changed())
    };
    let (before, drawn) = (placement(&app), app.world().get::<GlobalTransform>(follower).unwrap());
    assert!(before.0.abs_diff_eq(drawn.affine(), 1e-5));
    app.update();
    assert_eq!(placement(&app), before, "one that stands still is not touched");

    app.world_mut().entity_mut(follower).remove::<FollowTransform>();
    app.world_mut().get_mut::<Transform>(parent).unwrap().translation.x = 10.0;
    assert_eq!(hits(&mut app), [false, false, true]);
}

#[test]
fn a_global_transform_alone_is_taken_as_it_is_in_any_schedule() {
    let mut app = App::new();
    app.add_plugins(PliantPlugin::new(FixedPostUpdate));
    let dust = dust(&mut app, vec3(5.2, 0.2, 0.2));
    let place = GlobalTransform::from_xyz(5.0, 0.0, 0.0);
    let solid = app.world_mut().spawn((tet(), place, FollowTransform)).id();
    app.world_mut().run_schedule(FixedPostUpdate);
    assert!(app.world().resource::<Collisions>().contains(solid, dust));

    app.world_mut().entity_mut(solid).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    app.world_mut().run_schedule(FixedPostUpdate);
    let error = app.world().get::<ColliderError>(solid).unwrap();
    assert_eq!(error.0.cause(), pliant::Cause::BadTransform);
}
