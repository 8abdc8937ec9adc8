//! The plugin in a headless app.

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use glam::{Affine3A, Mat3, Vec3, vec3};
use pliant::{
    Body, CandidateOptions, Caps, Cause, ContactOptions, DepthMethod, Impact, ProximityOptions,
    Ray, Scene,
};
use pliant_bevy::*;

/// A tet, and two particles inside it that are entities of their own.
struct Game {
    app: App,
    solid: Entity,
    dust: Entity,
    bystander: Entity,
}

const INSIDE: Vec3 = Vec3::splat(0.2);
const TET: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

impl Game {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins(PliantPlugin::default());
        let world = app.world_mut();
        let solid = world.spawn((Collider::solid([[0, 1, 2, 3]]), Positions(TET.into()))).id();
        let [dust, bystander] = [INSIDE, vec3(0.6, 0.1, 0.1)]
            .map(|at| world.spawn((Collider::particles(), Positions(vec![at]))).id());
        let mut game = Self { app, solid, dust, bystander };
        assert_eq!(game.messages().0.len(), 2);
        game
    }

    fn dust(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.dust)
    }

    fn collisions(&self) -> &Collisions {
        self.app.world().resource()
    }

    fn scene(&mut self) -> &mut Scene {
        self.app.world_mut().resource_mut::<Collisions>().into_inner().scene_mut()
    }

    fn settings(&mut self) -> Mut<'_, CollisionSettings> {
        self.app.world_mut().resource_mut()
    }

    fn messages(&mut self) -> (Vec<[Entity; 2]>, Vec<[Entity; 2]>) {
        self.app.update();
        let world = self.app.world_mut();
        let starts =
            world.resource_mut::<Messages<CollisionStart>>().drain().map(|m| [m.0, m.1]).collect();
        (
            starts,
            world.resource_mut::<Messages<CollisionEnd>>().drain().map(|m| [m.0, m.1]).collect(),
        )
    }

    /// Runs a frame, in which only the dust and the solid may start (1) or stop (-1) colliding.
    #[track_caller]
    fn expect(&mut self, change: i8) {
        let pair = [self.dust.min(self.solid), self.dust.max(self.solid)];
        let only = |due: bool| Vec::from_iter(due.then_some(pair));
        assert_eq!(self.messages(), (only(change > 0), only(change < 0)));
        assert!(self.collisions().contains(self.solid, self.bystander));
    }

    fn error(&mut self) -> Option<Cause> {
        self.dust().get::<ColliderError>().map(|error| error.0.cause())
    }
}

#[test]
fn a_collision_starts_once_and_ends_once() {
    let mut game = Game::new();
    game.expect(0);
    game.dust().get_mut::<Positions>().unwrap()[0] = Vec3::ONE;
    game.expect(-1);
    game.expect(0);
    game.dust().get_mut::<Positions>().unwrap().push(INSIDE);
    game.expect(1);
    let contacts = game.collisions().contacts();
    let of_dust = Vec::from_iter(contacts.of(game.dust).map(|hit| (hit.entities, hit.vertex)));
    assert_eq!(of_dust, [([game.dust, game.solid], 1)]);
    assert_eq!((contacts.of(game.solid).count(), contacts.of(Entity::PLACEHOLDER).count()), (2, 0));
}

#[test]
fn every_way_of_leaving_ends_it() {
    let mut game = Game::new();
    game.dust().insert(Disabled);
    game.expect(-1);
    game.dust().remove::<Disabled>();
    game.expect(1);
    game.dust().remove::<Collider>();
    game.expect(-1);
    game.dust().insert(Collider::particles());
    game.expect(1);
    game.dust().insert(Collider::particles().with_filter(1, 2));
    game.expect(-1);
    game.dust().get_mut::<Collider>().unwrap().mask = 1;
    game.expect(1);
    let ignored = ExcludedColliders(vec![game.solid, Entity::PLACEHOLDER]);
    game.dust().insert(ignored);
    game.expect(-1);
    game.dust().remove::<ExcludedColliders>();
    game.expect(1);

    let body = game.collisions().body(game.dust).unwrap();
    assert_eq!(game.collisions().entity(body), Some(game.dust));
    game.dust().despawn();
    game.expect(-1);
    assert_eq!((game.collisions().body(game.dust), game.collisions().entity(body)), (None, None));
    // It takes the number of the despawned one's body.
    game.dust = game.app.world_mut().spawn((Collider::particles(), Positions(vec![INSIDE]))).id();
    game.expect(1);
}

#[test]
fn a_collision_lasts_while_any_query_finds_it() {
    let mut game = Game::new();
    let through = vec![vec3(0.2, 0.2, -1.0), vec3(0.2, 0.2, 2.0)];
    game.dust().insert((Collider::strand([[0, 1]]), Positions(through)));
    game.expect(0);
    assert_eq!(game.collisions().intersections().of(game.dust).count(), 2);
    game.settings().intersections = false;
    game.expect(-1);
    game.settings().proximities = Some(0.25);
    game.expect(1);
    assert!(game.collisions().proximities().of(game.dust).all(|near| near.distance <= 0.25));

    (game.settings().proximities, game.settings().impacts) = (None, Some(0.0));
    let (above, below) = (vec![vec3(0.25, 0.25, 3.0)], vec![vec3(0.25, 0.25, -1.0)]);
    game.dust().insert((Collider::particles(), Positions(below), EndPositions(above)));
    game.expect(0);
    let first = game.collisions().impacts().of(game.dust).map(|hit| hit.time).fold(1.0, f64::min);
    assert!(0.249_999 < first && first <= 0.25);
    game.dust().remove::<EndPositions>();
    game.expect(-1);
}

#[test]
fn a_bad_mesh_is_off_until_it_is_mended_and_the_rest_go_on() {
    let mut game = Game::new();
    game.dust().insert(Positions(vec![Vec3::NAN]));
    game.expect(-1);
    assert_eq!(game.error(), Some(Cause::NonFinite { vertex: 0 }));
    game.dust().insert((Collider::strand([[0, 1]]), Positions(vec![INSIDE])));
    game.expect(0);
    game.expect(0);
    assert_eq!(game.error(), Some(Cause::IndexOutOfRange { element: 0, index: 1, vertices: 1 }));
    game.dust().insert((Positions(vec![INSIDE, Vec3::ONE]), EndPositions::default()));
    game.expect(0);
    assert_eq!(game.error(), Some(Cause::WrongCount { expected: 2, found: 0 }));
    game.dust().remove::<EndPositions>();
    game.expect(1);
    assert_eq!(game.error(), None);

    game.dust().insert(Collider::particles().with_thickness(-1.0));
    game.expect(-1);
    game.dust().remove::<Collider>();
    game.expect(0);
    assert_eq!(game.error(), None);
}

#[test]
fn a_seam_outlasts_a_bad_frame_and_other_exclusions() {
    let mut game = Game::new();
    let seam = Seam::new(vec![0], game.solid, vec![3]);
    game.dust().insert(Seams(vec![seam]));
    game.expect(-1);
    let ignored = ExcludedColliders(vec![game.solid]);
    game.dust().insert((ignored, Positions(vec![Vec3::NAN])));
    game.expect(0);
    game.dust().insert(Positions(vec![INSIDE]));
    game.expect(0);
    game.dust().remove::<ExcludedColliders>();
    game.expect(0);
    game.dust().get_mut::<Seams>().unwrap()[0].vertices = vec![0, 1];
    game.expect(1);
    game.dust().get_mut::<Positions>().unwrap().push(INSIDE);
    game.expect(-1);
    game.dust().remove::<Seams>();
    game.expect(1);
}

#[test]
fn seams_follow_cloned_entities() {
    let mut game = Game::new();
    let (solid, dust) = (game.solid, game.dust);
    let seams =
        |others: [Entity; 2]| Seams(others.map(|to| Seam::new(vec![0], to, vec![0])).into());
    let world = game.app.world_mut();
    world.entity_mut(dust).insert(seams([solid, dust]));
    let alone = world.entity_mut(dust).clone_and_spawn();
    assert_eq!(world.get(alone), Some(&seams([solid, alone])));

    let parent = world.spawn_empty().add_children(&[dust, solid]).id();
    let copy = world.entity_mut(parent).clone_and_spawn_with_opt_out(|all| {
        all.linked_cloning(true);
    });
    let [new_dust, new_solid] = world.get::<Children>(copy).unwrap()[..].try_into().unwrap();
    assert_eq!(world.get(new_dust), Some(&seams([new_solid, new_dust])));
    game.app.update();
    assert!(!game.collisions().contains(new_dust, new_solid));
    assert!(game.collisions().contains(new_dust, solid));
}

#[test]
fn a_failed_query_ends_only_the_collisions_of_what_is_gone() {
    let mut game = Game::new();
    game.app
        .world_mut()
        .resource_mut::<Collisions>()
        .scene_mut()
        .set_caps(Caps::default().with_results(0));
    game.expect(0);
    assert_eq!(
        game.collisions().error().map(|error| error.cause()),
        Some(Cause::TooManyResults { cap: 0 })
    );
    game.dust().despawn();
    game.expect(-1);
}

#[test]
fn bevys_threads_give_the_scenes_records_in_the_schedule_that_is_asked_for() {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
    let cloud = Vec::from_iter((0..40_000).map(|i| [37, 41, 43].map(|n| (i % n) as f32 / 50.0)));
    let (mut app, mut scene, corners) = (App::new(), Scene::new(), TET.map(Vec3::into));
    app.add_plugins(PliantPlugin::new(FixedPostUpdate));
    app.world_mut().spawn((Collider::solid([[0, 1, 2, 3]]), Positions(TET.into())));
    app.world_mut()
        .spawn((Collider::particles(), Positions(cloud.iter().map(|&p| p.into()).collect())));
    scene.add(Body::solid(&corners as &[[f32; 3]; 4], &[[0, 1, 2, 3]])).unwrap();
    scene.add(Body::particles(&cloud)).unwrap();
    app.update();
    assert!(app.world().resource::<Collisions>().pairs().is_empty());

    app.world_mut().run_schedule(FixedPostUpdate);
    let expected =
        scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent)).unwrap();
    let found = app.world().resource::<Collisions>().contacts();
    assert!(expected.len() > 10_000 && found.iter().map(|hit| hit.record).eq(&expected));
}

#[test]
fn changed_settings_keep_the_body() {
    let mut game = Game::new();
    let (solid, body) = (game.solid, game.collisions().body(game.dust).unwrap());
    // These are refused once one of their bodies has been replaced.
    let kept = game.scene().surface_candidates(CandidateOptions::new().margin(1.0)).unwrap();
    game.dust().get_mut::<Collider>().unwrap().thickness = 0.5;
    game.expect(0);
    assert_eq!(game.scene().thickness(body), Ok(0.5));
    game.dust().insert(Collider::particles().with_self_collision(false).with_filter(6, 2));
    game.expect(-1);
    assert_eq!(
        (game.scene().filter(body), game.scene().self_collision(body)),
        (Ok((6, 2)), Ok(false))
    );
    game.dust().insert((Collider::particles().with_static(true), CollisionWorld(3)));
    game.expect(1);
    game.app.world_mut().get_mut::<Collider>(solid).unwrap().is_static = true;
    game.expect(-1);
    assert!(game.scene().proximities_with(1.0, ProximityOptions::new().kept(&kept)).is_ok());

    game.dust().get_mut::<Collider>().unwrap().vertex_thickness = Some(vec![0.25]);
    game.expect(0);
    game.dust().get_mut::<Collider>().unwrap().thickness = 2.0;
    game.expect(0);
    assert_eq!(game.scene().thickness(body), Ok(0.25));
    assert!(game.scene().proximities_with(1.0, ProximityOptions::new().kept(&kept)).is_err());
}

#[test]
fn a_collider_meets_its_own_world_and_those_in_none() {
    let mut game = Game::new();
    game.app.world_mut().entity_mut(game.solid).insert(CollisionWorld(0));
    game.expect(0);
    game.dust().insert(CollisionWorld(1));
    game.expect(-1);
    game.dust().get_mut::<CollisionWorld>().unwrap().0 = 0;
    game.expect(1);
    game.dust().insert((CollisionWorld(1), Collider::strand([[0, 0]])));
    game.expect(-1);
    game.dust().remove::<CollisionWorld>();
    game.expect(1);
    assert!(game.collisions().contacts().iter().map(|hit| hit.world).eq([Some(0); 2]));
}

#[test]
fn each_world_has_an_earliest_impact() {
    let mut game = Game::new();
    let [_, early, other] = [(7, -3.0), (7, -1.0), (2, -2.0)].map(|(world, z)| {
        let (start, end) = (Positions(vec![vec3(0.25, 0.25, z)]), vec![vec3(0.25, 0.25, z + 4.0)]);
        let parts = (
            Collider::particles().with_filter(2, 1),
            start,
            EndPositions(end),
            CollisionWorld(world),
        );
        game.app.world_mut().spawn(parts).id()
    });
    game.settings().impacts = Some(0.0);
    game.app.update();
    assert_eq!(game.collisions().impacts().iter().count(), 6);
    game.settings().earliest_per_world = true;
    game.app.update();
    let summary = |hit: Record<Impact>| (hit.world, hit.entities[0], (100.0 * hit.time).round());
    let found = Vec::from_iter(game.collisions().impacts().iter().map(summary));
    assert_eq!(found, [(Some(2), other, 50.0), (Some(7), early, 25.0)]);
}

fn shift(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(vec3(x, y, z))
}

#[test]
fn a_placement_moves_the_vertices() {
    let mut game = Game::new();
    game.dust().insert(Placement(shift(0.0, 0.0, -1.0)));
    game.expect(-1);
    // It outlasts a new mesh.
    game.dust().insert(Positions(vec![INSIDE; 2]));
    game.expect(0);
    game.dust().remove::<Placement>();
    game.expect(1);

    // A quarter turn about z, and then a shift.
    let turn =
        Affine3A::from_mat3_translation(Mat3::from_cols(Vec3::Y, -Vec3::X, Vec3::Z), Vec3::X);
    game.dust().insert((Positions(vec![vec3(0.125, 0.75, 0.5)]), Placement(turn)));
    game.expect(0);
    let weights = game.collisions().contacts().of(game.dust).next().unwrap().weights;
    assert_eq!(weights, [0.125, 0.25, 0.125, 0.5]);

    game.dust().get_mut::<Placement>().unwrap().0 = shift(0.0, 0.0, -1.5);
    game.settings().impacts = Some(0.0);
    game.expect(-1);
    game.dust().insert(EndPlacement(shift(0.0, 0.0, 2.5)));
    game.expect(1);
    let first = game.collisions().impacts().of(game.dust).map(|hit| hit.time).fold(1.0, f64::min);
    assert!(0.249_999 < first && first <= 0.25);
    game.dust().remove::<EndPlacement>();
    game.expect(-1);

    game.dust().insert(Placement(Affine3A::NAN));
    game.expect(0);
    assert_eq!(game.error(), Some(Cause::BadTransform));
    game.dust().insert(Placement(turn));
    game.expect(1);
    assert_eq!(game.error(), None);
}

/// A long row of particles, of which only the first is in the tet.
fn row() -> Vec<Vec3> {
    (0..50_000).map(|x| INSIDE + x as f32 * Vec3::X).collect()
}

#[test]
fn clones_of_a_collider_share_its_vertices() {
    let (mut game, row) =
        (Game::new(), Collider::particles().with_self_collision(false).with_vertices(row()));
    // It comes first, so the others start as copies of it, and must not keep its settings.
    let parts = (row.clone().with_filter(1, 2), Placement(shift(0.0, 5.0, 0.0)), CollisionWorld(1));
    let first = game.app.world_mut().spawn(parts).id();
    game.expect(0);
    game.dust().insert((row.clone(), Positions::default()));
    game.expect(0);
    let (dust, two) = (game.collisions().body(game.dust).unwrap(), game.scene().memory());
    assert_eq!(game.scene().world(dust), Ok(None));

    game.app.world_mut().despawn(first);
    game.expect(0);
    for y in 2..50 {
        game.app.world_mut().spawn((row.clone(), Placement(shift(0.0, y as f32, 0.0))));
    }
    game.expect(0);
    assert!(game.scene().memory() < 2 * two);

    // Vertices of its own are no other entity's.
    game.dust().insert(Positions(vec![Vec3::NEG_ONE; 50_000]));
    game.expect(-1);
    let late = game.app.world_mut().spawn(row.clone()).id();
    assert_eq!(game.messages().0, [[late.min(game.solid), late.max(game.solid)]]);
    game.dust().insert(Positions::default());
    game.expect(1);
    game.dust().insert(row.clone().with_vertices(vec![Vec3::NEG_ONE; 50_000]));
    game.expect(-1);
    game.dust().insert((row, EndPositions(vec![INSIDE; 50_000])));
    game.expect(1);
}

#[test]
fn a_collider_over_the_memory_cap_is_off_until_it_fits() {
    let mut game = Game::new();
    game.settings().memory_cap = Some(1 << 20);
    game.dust().insert(Positions(row()));
    game.expect(-1);
    game.expect(0);
    assert_eq!(game.error(), Some(Cause::OutOfMemory { cap: Some(1 << 20) }));
    assert_eq!(game.collisions().error(), None);
    game.settings().memory_cap = None;
    game.expect(1);
    assert_eq!(game.error(), None);
}

#[test]
fn queries_and_exclusions_over_the_memory_cap_fail_until_they_fit() {
    let mut game = Game::new();
    let cause = |game: &Game| game.collisions().error().map(|error| error.cause());
    game.dust().insert(Positions(vec![INSIDE; 500]));
    (game.settings().proximities, game.settings().memory_cap) = (Some(0.0), Some(1 << 20));
    game.expect(0);
    assert_eq!(cause(&game), Some(Cause::OutOfMemory { cap: Some(1 << 20) }));
    game.settings().proximities = None;
    game.expect(0);
    assert_eq!(cause(&game), None);

    let seams = Seams(vec![Seam::new((0..500).collect(), game.solid, vec![3]); 1000]);
    game.dust().insert(seams);
    for _ in 0..2 {
        game.expect(0);
        assert_eq!(cause(&game), Some(Cause::OutOfMemory { cap: Some(1 << 20) }));
        assert_eq!(game.collisions().contacts().iter().count(), 0);
    }
    game.settings().memory_cap = None;
    game.expect(-1);
}

/// What a ray up through the tet hits, and how far away.
fn pick(collisions: &Collisions) -> Result<Option<(Entity, f64)>> {
    let mut hits = [None];
    collisions.picker()?.rays(&[Ray::new([0.25, 0.25, -8.0], [0.0, 0.0, 1.0])], &mut hits)?;
    Ok(hits[0].map(|hit| (collisions.entity(hit.body).unwrap(), hit.distance)))
}

#[test]
fn readers_pick_among_the_groups_that_are_asked_for() {
    assert_eq!(pick(&Collisions::default()).unwrap(), None, "before the first update");
    let mut game = Game::new();
    let off = pick(game.collisions()).unwrap_err().to_string();
    assert!(off.contains("CollisionSettings::picking"), "{off}");

    let sheet = Collider::shell([[0, 1, 2]]).with_vertices(TET).with_filter(2, 2);
    let sheet = game.app.world_mut().spawn((sheet, Placement(shift(0.0, 0.0, -1.0)))).id();
    for (mask, hit) in [(3, Some((sheet, 7.0))), (1, Some((game.solid, 8.0))), (4, None)] {
        game.settings().picking = Some(mask);
        game.expect(0);
        assert_eq!(pick(game.collisions()).unwrap(), hit);
    }
    game.settings().picking = Some(3);
    game.app.world_mut().entity_mut(sheet).insert(Placement(shift(0.0, 0.0, -3.0)));
    game.expect(0);
    let system = game.app.world_mut().run_system_cached(|all: Res<Collisions>| pick(&all).ok());
    assert_eq!(system.unwrap(), Some(Some((sheet, 5.0))));
    game.app.world_mut().despawn(sheet);
    game.expect(0);
    let (collisions, mut tets) = (game.collisions(), [None]);
    assert_eq!(pick(collisions).unwrap(), Some((game.solid, 8.0)));
    collisions.picker().unwrap().tets(&[[0.1; 3]], &mut tets).unwrap();
    assert_eq!(tets[0].map(|found| found.body), collisions.body(game.solid));
}

#[test]
fn many_readers_pick_at_once_after_the_scene_was_changed() {
    let mut game = Game::new();
    game.settings().picking = Some(u32::MAX);
    game.dust().insert(Positions(row()));
    game.expect(0);
    let body = game.collisions().body(game.solid).unwrap();
    game.scene().set_positions(body, &TET.map(|at| (at + Vec3::Z).to_array())).unwrap();
    let (collisions, hit) = (game.collisions(), Some((game.solid, 9.0)));
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(pick(collisions).unwrap(), hit)));
    });
}

#[test]
fn picking_over_the_memory_cap_fails_until_it_fits() {
    let mut game = Game::new();
    (game.settings().contacts, game.settings().intersections) = (false, false);
    game.dust().insert(Positions(row()));
    game.app.update();
    (game.settings().memory_cap, game.settings().picking) = (Some(1 << 16), Some(1));
    game.app.update();
    let error = pick(game.collisions()).unwrap_err();
    let cause = error.downcast_ref::<pliant::Error>().map(pliant::Error::cause);
    assert_eq!(cause, Some(Cause::OutOfMemory { cap: Some(1 << 16) }));
    game.settings().memory_cap = None;
    game.app.update();
    assert_eq!(pick(game.collisions()).unwrap(), Some((game.solid, 8.0)));
}
