//! The experiments of the papers.

use glam::DVec3;
use pliant::{DepthMethod, Rayon, Strategy};
use pliant_io::Cells;
use pliant_sim::{Setup, World, scenes};

use crate::{body, extent, most, play, run, world};

fn by(depth: DepthMethod, mut setup: Setup) -> Setup {
    setup.settings.depth = depth;
    setup
}

#[test]
fn scenes_have_the_papers_sizes_and_start_clear() {
    let sizes = [
        ("boldie", 97, 2062),
        ("pitbull", 2, 19380),
        ("mixed", 8, 1939),
        ("membranes", 10, 5000),
        ("rod", 1, 2000),
        ("multirod", 4, 8000),
        ("cubes", 2, 1250),
        ("spheres", 120, 2400),
        ("tori", 14, 11_200),
        ("cloth", 2, 80_000),
    ];
    let named = sizes
        .map(|(name, bodies, cells)| (name, (scenes::named(name).unwrap().make)(), bodies, cells));
    for (name, setup, bodies, cells) in
        named.into_iter().chain([("pile", scenes::pile(30), 30, 45_000)])
    {
        let counts = setup.parts.iter().map(|part| match &part.mesh.cells {
            Cells::Tets(tets) => tets.len(),
            Cells::Triangles(triangles) => triangles.len(),
            _ => 0,
        });
        let count: usize = counts.sum();
        assert_eq!(setup.parts.len(), bodies, "{name}");
        assert!(count.abs_diff(cells) <= cells / 50, "{name} has {count} cells");
        let mut world = world(setup.settings, setup.parts);
        assert_eq!(world.contacts().unwrap().len(), 0, "{name}");
        assert_eq!(world.scene_mut().intersections().unwrap().len(), 0, "{name}");
    }
}

#[test]
fn the_cubes_bounce_apart_only_with_the_consistent_depth() {
    let (world, reports) = play(scenes::cubes());
    assert!(most(&reports, |report| report.deepest) > 0.5, "they must sink past the middle");
    assert_eq!(reports.last().unwrap().contacts, 0);
    let [left, right] = [0, 1].map(|index| body(&world, index));
    assert!(extent(left)[1].x < extent(right)[0].x);
    assert!(left.momentum().x < 0.0 && right.momentum().x > 0.0);

    let (world, reports) = play(by(DepthMethod::Nearest, scenes::cubes()));
    let passed = body(&world, 0).centre().x > body(&world, 1).centre().x;
    assert!(passed || reports.last().unwrap().contacts > 0);
}

/// The pairs of spheres whose centres are nearer than a radius and a quarter.
fn stuck(world: &World) -> usize {
    let centres = Vec::from_iter(world.bodies().map(|(_, body)| body.centre()));
    let near =
        |(i, a): (usize, &DVec3)| centres[..i].iter().filter(|b| a.distance(**b) < 0.25).count();
    centres.iter().enumerate().map(near).sum()
}

#[test]
fn the_spheres_settle_unstuck() {
    let [consistent, nearest] = [DepthMethod::Consistent, DepthMethod::Nearest].map(|depth| {
        let (world, reports) = play(by(depth, scenes::spheres()));
        let (last, stuck) = (*reports.last().unwrap(), stuck(&world));
        let share = last.energy / most(&reports, |report| report.energy);
        println!("{depth:?}: {stuck} stuck, deepest {:.4}, energy left {share:.1e}", last.deepest);
        (stuck, last, share)
    });
    let (stuck, last, share) = consistent;
    assert_eq!(stuck, 0);
    assert!(last.contacts > 100 && last.deepest < 0.05, "{last:?}");
    assert!(share < 1e-3);
    assert!(nearest.0 > 0);
}

#[test]
fn the_membranes_come_to_rest_in_their_order() {
    let (world, reports) = play(scenes::membranes());
    let heights = Vec::from_iter(world.bodies().map(|(_, body)| body.centre().y));
    // Each is 0.08 thick.
    assert!(heights.array_windows().all(|[a, b]| (0.07..0.09).contains(&(b - a))), "{heights:?}");
    let last = reports.last().unwrap();
    assert!(last.energy < 1e-4 * most(&reports, |report| report.energy), "{last:?}");
    assert!(last.contacts > 100 && last.deepest < 0.008, "{last:?}");
}

#[test]
fn cloth_drapes_and_never_intersects() {
    let setup = scenes::cloth(24);
    let mut world = world(setup.settings, setup.parts);
    let mut impacts = 0;
    for step in 0..setup.steps {
        let report = world.step().unwrap();
        impacts += report.impacts;
        assert_eq!(report.unresolved, 0, "step {step}");
        assert_eq!(world.scene_mut().intersections().unwrap().len(), 0, "step {step}");
    }
    assert!(impacts > 0);
    let ([low, high], [_, top]) = (extent(body(&world, 0)), extent(body(&world, 1)));
    assert!(low.y < 0.1 && (top.y..top.y + 0.05).contains(&high.y), "{low} to {high}, on {top}");
}

#[test]
fn a_run_is_the_same_on_every_strategy_and_thread_count() {
    for (setup, steps) in [(scenes::spheres(), 35), (scenes::cloth(12), 70)] {
        let ends = Strategy::ALL.iter().zip(1..).map(|(&strategy, threads)| {
            let mut world = world(setup.settings.clone(), setup.parts.clone());
            world.scene_mut().set_strategy(strategy);
            world.scene_mut().set_executor(Rayon::with_threads(threads).unwrap());
            let reports = run(&mut world, steps);
            assert!(reports.iter().any(|report| report.contacts + report.proximities > 0));
            Vec::from_iter(world.bodies().map(|(_, body)| body.mesh().clone()))
        });
        assert!(Vec::from_iter(ends).array_windows().all(|[a, b]| a == b));
    }
}
