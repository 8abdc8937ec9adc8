//! Runs scenes and checks how they end.

mod forces;
mod papers;
mod resting;
mod surgery;
mod tools;

use glam::DVec3;
use pliant::{BodyId, Serial};
use pliant_sim::{Body, Part, Report, Settings, Setup, World, bounds};

fn world(settings: Settings, parts: impl IntoIterator<Item = Part>) -> World {
    let mut world = World::new(settings, parts).unwrap();
    world.scene_mut().set_executor(Serial);
    world
}

fn run(world: &mut World, steps: usize) -> Vec<Report> {
    (0..steps).map(|_| world.step().unwrap()).collect()
}

fn play(setup: Setup) -> (World, Vec<Report>) {
    let mut world = world(setup.settings, setup.parts);
    let reports = run(&mut world, setup.steps);
    (world, reports)
}

fn id(world: &World, index: usize) -> BodyId {
    world.bodies().nth(index).unwrap().0
}

fn body(world: &World, index: usize) -> &Body {
    world.bodies().nth(index).unwrap().1
}

fn points(body: &Body) -> impl Iterator<Item = DVec3> {
    body.mesh().positions.iter().map(|&point| point.into())
}

fn extent(body: &Body) -> [DVec3; 2] {
    bounds(points(body)).unwrap()
}

fn most(reports: &[Report], of: impl Fn(&Report) -> f64) -> f64 {
    reports.iter().map(of).fold(0.0, f64::max)
}
