//! Programs as they were written against the plugin. They must build and pass unchanged, for as long
//! as the version of Bevy allows.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use glam::{Affine3A, Vec3, vec3};
use pliant_bevy::pliant::{Cause, DepthMethod, Mesh, Ray};
use pliant_bevy::{
    Collider, ColliderError, CollisionEnd, CollisionSettings, CollisionStart, CollisionSystems,
    CollisionWorld, Collisions, EndPlacement, EndPositions, ExcludedColliders, Placement,
    PliantPlugin, Positions, Record, Records, Seam, Seams,
};

const TET: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

#[derive(Resource, Default)]
struct Touching(Vec<[Entity; 2]>);

fn listen(
    mut starts: MessageReader<CollisionStart>,
    mut ends: MessageReader<CollisionEnd>,
    mut touching: ResMut<Touching>,
) {
    for &CollisionEnd(a, b) in ends.read() {
        touching.0.retain(|&pair| pair != [a, b]);
    }
    touching.0.extend(starts.read().map(|&CollisionStart(a, b)| [a, b]));
}

#[test]
fn a_game_with_positions_in_world_space() {
    let mut app = App::new();
    app.add_plugins(PliantPlugin::default())
        .init_resource::<Touching>()
        .add_systems(PostUpdate, listen.after(CollisionSystems));
    let world = app.world_mut();
    let mut settings = world.resource_mut::<CollisionSettings>();
    (settings.contacts, settings.intersections) = (true, true);
    (settings.proximities, settings.impacts) = (Some(0.01), Some(0.0));
    settings.depth = Some(DepthMethod::Consistent);

    let mut tet = Collider::solid([[0, 1, 2, 3]]).with_static(true).with_filter(1, 3);
    (tet.vertex_thickness, tet.vertex_masks) = (Some(vec![0.0; 4]), Some(vec![u32::MAX; 4]));
    assert!(matches!(tet.mesh(), Mesh::Tets([_])) && tet.is_static && tet.self_collision);
    assert_eq!((tet.group, tet.mask, tet.thickness), (1, 3, 0.0));
    let solid = world.spawn((tet, Positions(TET.into()))).id();
    let needle = Collider::strand([[0, 1]]).with_thickness(0.01).with_self_collision(false);
    let ends = vec![Vec3::splat(0.25), vec3(0.25, 0.25, -1.0)];
    let needle = world.spawn((needle, Positions(ends.clone()), EndPositions(ends))).id();
    let inside = |x| (Collider::particles(), Positions(vec![vec3(x, 0.1, 0.1)]));
    world.spawn((inside(0.5), ExcludedColliders(vec![solid])));
    let seam = Seam::new(vec![0], solid, vec![0]);
    assert_eq!((seam.vertices[0], seam.other, seam.other_vertices[0]), (0, solid, 0));
    world.spawn((inside(0.7), Seams(vec![seam])));
    let torn = world.spawn((Collider::shell([[0, 1, 9]]), Positions(TET.into()))).id();
    app.update();

    let collisions = app.world().resource::<Collisions>();
    assert!(collisions.contains(needle, solid) && collisions.error().is_none());
    assert_eq!(collisions.pairs(), [[solid.min(needle), solid.max(needle)]]);
    assert_eq!(collisions.pairs(), app.world().resource::<Touching>().0);
    let contacts: Records<'_, _> = collisions.contacts();
    let Record { entities, record, .. } = contacts.iter().next().unwrap();
    assert_eq!((entities, record.weights), ([needle, solid], [0.25; 4]));
    assert_eq!(collisions.intersections().of(needle).count(), 1);
    assert_eq!(
        collisions.proximities().of(torn).count() + collisions.impacts().of(torn).count(),
        0
    );
    let body = collisions.body(solid).unwrap();
    assert_eq!(collisions.entity(body), Some(solid));
    assert_eq!(collisions.scene().triangles(body).unwrap().len(), 4);
    let ColliderError(error) = app.world().get(torn).unwrap();
    assert!(matches!(error.cause(), Cause::IndexOutOfRange { .. }));

    let (mut collisions, mut tets) = (app.world_mut().resource_mut::<Collisions>(), [None]);
    collisions.scene_mut().picker().unwrap().tets(&[[0.1; 3]], &mut tets).unwrap();
    assert_eq!(tets[0].unwrap().body, body);
    app.world_mut().despawn(needle);
    app.update();
    assert!(app.world().resource::<Touching>().0.is_empty());
}

#[test]
fn a_game_with_placements_worlds_and_picking() -> Result {
    let mut app = App::new();
    app.add_plugins(PliantPlugin::new(FixedPostUpdate));
    let world = app.world_mut();
    let mut settings = world.resource_mut::<CollisionSettings>();
    (settings.impacts, settings.earliest_per_world) = (Some(0.0), true);
    (settings.memory_cap, settings.picking) = (Some(1 << 26), Some(u32::MAX));

    let rock = Collider::solid([[0, 1, 2, 3]]).with_vertices(TET);
    assert_eq!(rock.vertices(), Some(&TET[..]));
    let floor = world.spawn(rock.clone()).id();
    let [start, end] = [3.0, 0.0].map(|z| Affine3A::from_translation(vec3(-0.25, -0.25, z)));
    let falling = world.spawn((rock, Placement(start), EndPlacement(end), CollisionWorld(7))).id();
    world.run_schedule(FixedPostUpdate);

    let collisions = world.resource::<Collisions>();
    assert!(collisions.impacts().of(floor).map(|impact| impact.world).eq([Some(7)]));
    let mut hits = [None];
    collisions.picker()?.rays(&[Ray::new([0.1, 0.1, 9.0], [0.0, 0.0, -1.0])], &mut hits)?;
    assert_eq!(hits[0].and_then(|hit| collisions.entity(hit.body)), Some(falling));
    Ok(())
}

#[test]
#[cfg(all(feature = "mesh", feature = "transform", feature = "reflect"))]
fn a_game_with_meshes_transforms_and_reflection() -> Result {
    use bevy_reflect::GetPath;
    use bevy_transform::components::Transform;
    use pliant_bevy::FollowTransform;

    let mut app = App::new();
    app.add_plugins(PliantPlugin::default());
    let mesh = bevy_mesh::Mesh::from(bevy_shape::Cuboid::default());
    let (cube, map): (Collider, Vec<u32>) = Collider::from_mesh_with_map(&mesh)?;
    assert_eq!((&cube, map.len()), (&Collider::from_mesh(&mesh)?, 24));
    assert_eq!(cube.path::<u32>("group"), Ok(&1));
    let [a, b, _] = [0.0, 0.5, 5.0].map(|x| {
        app.world_mut().spawn((cube.clone(), Transform::from_xyz(x, x, x), FollowTransform)).id()
    });
    app.update();
    assert_eq!(app.world().resource::<Collisions>().pairs(), [[a.min(b), a.max(b)]]);
    Ok(())
}
