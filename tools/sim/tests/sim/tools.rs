//! Draggers, rigid tools and blades.

use glam::{DQuat, DVec3, dvec3};
use pliant::Ray;
use pliant_sim::shapes::{block, sheet};
use pliant_sim::{Dragger, Material, Part, Pose, Settings, scenes};

use crate::{body, extent, id, play, points, run, world};

fn cube() -> Part {
    let material = Material { damping: 10.0, ..Material::elastic(25.0) };
    Part::soft(block([4; 3], DVec3::Y / 2.0, DVec3::ONE), material)
}

#[test]
fn a_dragger_lifts_a_body_by_the_picked_point() {
    let mut world = world(Settings::on_floor().in_air(5.0), [cube()]);
    assert!(world.grab(Ray::new([3.0, 5.0, 0.0], [0.0, -1.0, 0.0])).unwrap().is_none());
    let held = world.grab(Ray::new([0.02, 5.0, 0.01], [0.0, -1.0, 0.0])).unwrap().unwrap();
    assert!(held.target.distance(dvec3(0.02, 1.0, 0.01)) < 1e-12);
    let target = dvec3(0.0, 2.0, 0.0);
    world.draggers.push(Dragger { target, ..held });
    run(&mut world, 480);
    let now = Vec::from_iter(points(body(&world, 0)));
    let point: DVec3 = (0..3).map(|i| held.weights[i] * now[held.vertices[i] as usize]).sum();
    // A spring of this frequency sags by g over its square.
    let sag = DVec3::NEG_Y * 9.81 / held.frequency.powi(2);
    assert!(point.distance(target + sag) < 0.004, "{point}");
    assert!(extent(body(&world, 0))[0].y > 0.5);
    world.draggers.clear();
    run(&mut world, 480);
    assert!(extent(body(&world, 0))[0].y < 0.05);
}

#[test]
fn a_tool_keeps_to_its_poses_and_pushes_what_is_in_its_way() {
    let solid = block([1, 3, 3], dvec3(-1.0, 0.5, 0.0), dvec3(0.4, 3.0, 3.0));
    let shell = sheet(3, false, |at| dvec3(-0.8, 3.0 * at.x - 1.0, 3.0 * at.y - 1.5));
    for mesh in [solid, shell] {
        let mut world = world(Settings::on_floor(), [cube(), Part::tool(mesh.clone())]);
        let mut pose = Pose::default();
        for _ in 0..200 {
            pose.translation.x += 0.01;
            pose.rotation *= DQuat::from_rotation_x(0.001);
            world.set_pose(id(&world, 1), pose).unwrap();
            world.step().unwrap();
            let face = extent(body(&world, 1))[1].x;
            assert!(extent(body(&world, 0))[0].x > face - 0.02);
        }
        run(&mut world, 5);
        let mut places = points(body(&world, 1)).zip(&mesh.positions);
        assert!(places.all(|(now, &rest)| now.distance(pose.apply(rest.into())) < 1e-12));
    }
}

#[test]
fn a_cut_parts_a_solid_only_once_it_is_through() {
    let blade = sheet(2, false, |at| dvec3(0.0, 1.1 + 0.2 * at.x, 2.0 * at.y - 1.0));
    let velocity = DVec3::Z * 0.1;
    let mut world = world(Settings::default(), [Part { velocity, ..cube() }, Part::blade(blade)]);
    let mut lower = |from: u32, to: u32| {
        let cuts = (from..to).map(|step| {
            world.set_pose(id(&world, 1), (DVec3::NEG_Y * 0.05 * f64::from(step)).into()).unwrap();
            let report = world.step().unwrap();
            assert!(report.deepest < 1e-9, "the sides of a cut push on each other");
            report.cuts
        });
        let (cuts, cube) = (cuts.sum::<usize>(), body(&world, 0));
        assert!(cube.momentum().distance(velocity) < 1e-9);
        (cuts, cube.pieces(), cube.mesh().positions.len())
    };
    // The plane holds 4 by 4 squares of two faces each, and 5 by 5 vertices.
    assert_eq!(lower(0, 13), (16, 1, 135));
    assert_eq!(lower(13, 30), (16, 2, 150));
}

#[test]
fn slices_fall_off_the_beam_and_go_on_colliding() {
    let (world, reports) = play(scenes::cutting());
    let beam = body(&world, 0);
    assert_eq!(beam.pieces(), 4);
    assert!(extent(beam)[0].y < 0.01);
    assert!(reports[300..].iter().any(|report| report.contacts > 0));
    assert!(reports.last().unwrap().deepest < 0.02);
}
