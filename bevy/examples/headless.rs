//! Hail falls on a sheet of cloth, and each stone melts away after it has struck. It needs no window.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use glam::{Vec3, vec3};
use pliant_bevy::*;

#[derive(Component)]
struct Velocity(Vec3);

fn spawn(mut commands: Commands, mut settings: ResMut<CollisionSettings>) {
    settings.impacts = Some(0.0);
    let corners = vec![Vec3::ZERO, 4.0 * Vec3::X, 4.0 * Vec3::Z, vec3(4.0, 0.0, 4.0)];
    commands.spawn((
        Name::new("the cloth"),
        Collider::shell([[0, 2, 1], [1, 2, 3]]),
        Positions(corners),
    ));
    for number in 1..4 {
        let start = vec![vec3(number as f32, 2.3 * number as f32, 0.5)];
        commands.spawn((
            Name::new(format!("stone {number}")),
            Collider::particles().with_thickness(0.05),
            EndPositions(start),
            Velocity(Vec3::NEG_Y),
        ));
    }
}

/// Each step starts where the last one ended.
fn fall(stones: Query<(&mut Positions, &mut EndPositions, &Velocity)>) {
    for (mut start, mut end, velocity) in stones {
        start.0.clone_from(&end.0);
        end.iter_mut().for_each(|position| *position += velocity.0);
    }
}

fn melt(collisions: Res<Collisions>, names: Query<&Name>, mut commands: Commands) -> Result {
    for impact in collisions.impacts().iter() {
        let [stone, cloth] = names.get_many(impact.entities)?;
        println!("{stone} strikes {cloth} after {:.0}% of the step", 100.0 * impact.time);
        commands.entity(impact.entities[0]).try_despawn();
    }
    Ok(())
}

fn report(mut starts: MessageReader<CollisionStart>, mut ends: MessageReader<CollisionEnd>) {
    ends.read().for_each(|CollisionEnd(a, b)| println!("{a} and {b} have stopped colliding"));
    starts.read().for_each(|CollisionStart(a, b)| println!("{a} and {b} collide"));
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), PliantPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, fall)
        .add_systems(PostUpdate, (report, melt).chain().after(CollisionSystems));
    (0..9).for_each(|_| app.update());
}
