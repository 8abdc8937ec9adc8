//! The scenes that run on penetrations, and on clearances.

use glam::DVec3;
use pliant_sim::{Setup, World, scenes};

use crate::{body, extent, points, world};

/// Plays 1,000 steps, and shows the world to `check` after each.
fn watch(setup: Setup, mut check: impl FnMut(usize, &mut World)) -> World {
    let mut world = world(setup.settings, setup.parts);
    for step in 0..1000 {
        world.step().unwrap();
        check(step, &mut world);
    }
    world
}

fn all_points(world: &World) -> Vec<DVec3> {
    world.bodies().flat_map(|(_, body)| points(body)).collect()
}

#[test]
fn a_stack_of_boxes_neither_sinks_nor_drifts() {
    let setup = scenes::stack();
    let (start, mut most) =
        (all_points(&world(setup.settings.clone(), setup.parts.clone())), 0.0_f64);
    let world = watch(setup, |_, world| {
        most = all_points(world)
            .iter()
            .zip(&start)
            .fold(most, |most, (now, &then)| now.distance(then).max(most));
    });
    println!("no vertex moved by more than {:.2}% of a side", most / 0.003);
    assert!(most < 0.02 * 0.3, "{most}");
    assert!(world.bodies().all(|(_, body)| body.kinetic_energy() < 1e-6));
}

#[test]
fn no_beam_passes_through_another() {
    let mut closest = f64::INFINITY;
    let world = watch(scenes::beams(), |_, world| {
        let heights = Vec::from_iter(world.bodies().map(|(_, body)| body.centre().y));
        for [below, above] in heights.as_chunks::<3>().0.array_windows() {
            closest = above.iter().flat_map(|a| below.map(|b| a - b)).fold(closest, f64::min);
        }
    });
    // They are 0.04 thick.
    assert!(closest > 0.025, "{closest}");
    assert!((body(&world, 17).centre().y - 0.22).abs() < 0.01);
}

#[test]
fn probes_push_a_block_in_and_it_recovers() {
    let (mut before, mut lowest, mut counts) = (Vec::new(), [f64::INFINITY; 3], [0; 3]);
    let world = watch(scenes::probe(), |step, world| {
        for record in world.scene_mut().penetrations().unwrap() {
            let (probe, sign) = if record.body_a.index() > 0 {
                (record.body_a, 1.0)
            } else {
                (record.body_b, -1.0)
            };
            // Out of the block is up, or at the side of a dent towards its middle.
            assert!(
                sign * record.normal[1] > 0.0 && record.depth < 0.05,
                "step {step}: {record:?}"
            );
            counts[probe.index() - 1] += 1;
        }
        if step == 30 {
            before = points(body(world, 0)).collect();
        }
        for (probe, lowest) in lowest.iter_mut().enumerate() {
            let tool = body(world, probe + 1);
            *lowest = lowest.min(extent(tool)[0].y - tool.part().thickness);
        }
    });
    assert!(
        lowest.iter().all(|&y| y < 0.48 - 0.1) && counts.iter().all(|&count| count > 400),
        "{lowest:?}, {counts:?}"
    );
    let left = points(body(&world, 0))
        .zip(before)
        .map(|(now, then)| now.distance(then))
        .fold(0.0, f64::max);
    assert!(left < 0.01, "{left}");
}

#[test]
fn a_cloth_within_its_bounds_drapes_and_never_intersects() {
    let world = watch(scenes::drape(101), |step, world| {
        assert!(world.scene_mut().intersections().unwrap().is_empty(), "step {step}");
    });
    let (cloth, obstacle) = (body(&world, 0), body(&world, 1));
    let ([low, high], top) = (extent(cloth), extent(obstacle)[1].y);
    assert!(
        high.y > top && high.y < top + 0.05 && low.y < 0.15 && (high - low).x < 1.2,
        "{low}, {high}"
    );
    assert!(obstacle.pose().rotation.to_axis_angle().1 > 2.5, "{:?}", obstacle.pose());
}
