//! Materials, the response to collisions, and fields, against what mechanics says.

use glam::{DQuat, DVec3, dvec3};
use pliant_io::Cells;
use pliant_sim::shapes::{ball, block, globe, mapped, mesh, sheet};
use pliant_sim::{Field, Material, Part, Settings, World, scenes};

use crate::{body, extent, id, most, play, points, run, world};

fn cube(centre: DVec3, material: Material) -> Part {
    Part::soft(block([3; 3], centre, DVec3::ONE), material)
}

#[test]
fn a_free_collision_keeps_momentum() {
    let shell = Part::soft(globe(4, |way| way / 2.0), Material::matched(100.0));
    let rag = sheet(8, false, |at| dvec3(0.0, at.x - 0.5, at.y - 0.5));
    let targets = [
        cube(DVec3::ZERO, Material::elastic(15.0)),
        cube(DVec3::ZERO, Material::matched(100.0)),
        shell,
        Part { self_collision: true, ..Part::soft(rag, Material::cloth(20.0)) },
    ];
    for (index, target) in targets.into_iter().enumerate() {
        let shot = cube(dvec3(-1.2, 0.21, 0.13), Material::elastic(15.0));
        let shot = Part { mass: 3.0, velocity: dvec3(6.0, 0.5, 0.0), ..shot };
        let mut world = world(Settings::default(), [shot, target]);
        let total = |world: &World| body(world, 0).momentum() + body(world, 1).momentum();
        let (momentum, energy) = (total(&world), body(&world, 0).kinetic_energy());
        for _ in 0..50 {
            assert!(world.step().unwrap().energy < 1.000_001 * energy, "target {index}");
            assert!(total(&world).distance(momentum) < 1e-9, "target {index}");
        }
        // At least the share of a collision with no bounce, less a little for the spin.
        assert!(body(&world, 1).momentum().x > 0.2 * momentum.x, "target {index}");
    }
}

#[test]
fn both_solid_models_regain_their_shape() {
    for material in [Material::elastic(8.0), Material::matched(25.0)] {
        let part = cube(DVec3::Y * 0.6, Material { damping: 10.0, ..material });
        let rest = part.mesh.positions.clone();
        let mut world =
            world(Settings::on_floor(), [Part { velocity: DVec3::NEG_Y * 6.0, ..part }]);
        world.settings.fields.clear();
        let strain = |world: &World| {
            let now = Vec::from_iter(points(body(world, 0)));
            let reach = |i: usize| DVec3::from(rest[i]).distance(rest[0].into());
            (0..now.len()).map(|i| (now[i].distance(now[0]) - reach(i)).abs()).fold(0.0, f64::max)
        };
        let strains = Vec::from_iter((0..480).map(|_| (world.step().unwrap(), strain(&world)).1));
        assert!(strains.iter().any(|&strain| strain > 0.1), "{material:?}");
        assert!(strains[479] < 0.005, "{material:?}: {}", strains[479]);
    }
}

#[test]
fn a_block_slides_as_far_as_coulomb_says() {
    let material = Material::matched(2000.0);
    // Its middle square is flat, and has no vertex in the way.
    let slab = Part::tool(block([3, 1, 3], DVec3::Y / 2.0, dvec3(30.0, 1.0, 30.0)));
    for ground in [None, Some(slab)] {
        let centre = DVec3::Y * if ground.is_some() { 1.1 } else { 0.1 };
        let tile = Part::soft(block([3, 1, 3], centre, dvec3(1.0, 0.2, 1.0)), material);
        let tile = Part { velocity: DVec3::X * 3.0, ..tile };
        let mut world = world(Settings::on_floor(), [tile].into_iter().chain(ground));
        run(&mut world, 150);
        let (way, expected) = (body(&world, 0).centre().x, 9.0 / (2.0 * material.friction * 9.81));
        assert!((way / expected - 1.0).abs() < 0.05, "{way} for {expected}");
    }
}

#[test]
fn fields_accelerate_as_they_say() {
    let (centre, at) = (DVec3::X, dvec3(1.0, 0.0, 2.0));
    let cases = [
        (Field::Uniform(dvec3(1.0, 2.0, 3.0)), dvec3(1.0, 2.0, 3.0)),
        (Field::Radial { centre, strength: -8.0, radius: 8.0 }, dvec3(0.0, 0.0, -6.0)),
        (Field::Radial { centre, strength: 8.0, radius: 1.0 }, DVec3::ZERO),
        (Field::Vortex { centre, axis: DVec3::Y * 3.0 }, dvec3(6.0, 0.0, 0.0)),
        (Field::Wind { velocity: DVec3::Y * 5.0, drag: 0.2 }, DVec3::Y),
    ];
    for (field, expected) in cases {
        let dust = Part::soft(mesh([at], Cells::Points), Material::elastic(1.0));
        let mut world = world(Settings { fields: vec![field], ..Settings::default() }, [dust]);
        world.step().unwrap();
        let found = body(&world, 0).momentum() / world.time();
        assert!(found.distance(expected) < 0.01, "{field:?}: {found}");
    }
}

#[test]
fn walls_hold_bodies_in() {
    let part = Part::soft(mapped(&ball(), |p| 0.2 * p + DVec3::Y), Material::elastic(20.0));
    let part = Part { velocity: dvec3(9.0, -3.0, -7.0), ..part };
    let mut world = world(Settings::on_floor().walled(1.0), [part]);
    for _ in 0..240 {
        world.step().unwrap();
        let [low, high] = extent(body(&world, 0));
        let outside = (dvec3(-1.0, 0.0, -1.0) - low).max_element().max(high.x.max(high.z) - 1.0);
        assert!(outside < 1e-3, "{low} to {high}");
    }
}

#[test]
fn a_bullet_does_not_pass_through_cloth() {
    let net = sheet(8, false, |at| dvec3(0.0, at.x - 0.5, at.y - 0.5));
    let net = Part::soft(net, Material::cloth(200.0)).pin(|point| point.abs().max_element() > 0.49);
    let bullet = mapped(&ball(), |point| 0.05 * point + dvec3(-0.5, 0.02, 0.03));
    // It goes eight times its width in a step.
    let bullet = Part {
        mass: 0.05,
        velocity: DVec3::X * 200.0,
        ..Part::soft(bullet, Material::matched(3000.0))
    };
    let mut world = world(Settings::default(), [net, bullet]);
    let reports = run(&mut world, 20);
    assert!(most(&reports, |report| report.impacts as f64) > 0.0);
    assert!(body(&world, 1).centre().x < 0.0 && body(&world, 1).momentum().x < 0.0);
}

#[test]
fn a_dropped_mesh_falls_alike_at_any_scale() {
    let turned =
        mapped(&block([3; 3], DVec3::ONE, DVec3::ONE), |p| DQuat::from_rotation_x(0.3) * p);
    let [small, large] = [1.0 / 1024.0, 1024.0].map(|scale| {
        let meshes = [&turned, &ball()].map(|mesh| mapped(mesh, |point| point * scale));
        let (world, reports) = play(scenes::dropped(&meshes));
        assert!(reports.iter().any(|report| report.contacts > 0));
        assert!(extent(body(&world, 0))[0].y < 0.01 * scale);
        Vec::from_iter(points(body(&world, 1)).map(|point| point / scale))
    });
    assert_eq!(small, large);
}

#[test]
fn bodies_come_go_and_change_between_steps() {
    let stiff = Material::elastic(20.0);
    let mut world = world(Settings::on_floor(), [0.5, 1.55].map(|y| cube(DVec3::Y * y, stiff)));
    let [lower, upper] = [0, 1].map(|index| id(&world, index));
    let height = |world: &mut World| (run(world, 200), world.body(upper).unwrap().centre().y).1;
    assert!(height(&mut world) > 1.4);
    world.remove(lower).unwrap();
    assert!(height(&mut world) < 0.8);
    world.set_material(upper, Material::elastic(0.0)).unwrap();
    assert!(height(&mut world) < 0.1);
    let new = world.add(cube(DVec3::splat(5.0), stiff)).unwrap();
    assert_eq!(new.index(), lower.index());
    assert!(world.body(lower).is_none() && world.set_material(lower, stiff).is_err());
    assert!(
        world.add(Part::soft(mesh([DVec3::ZERO], Cells::Segments(vec![[0, 7]])), stiff)).is_err()
    );
}
