//! Recorded runs of the simulator.

use pliant_io::Cells;
use pliant_sim::{Role, World, scenes};

use crate::Result;
use crate::shapes::Shape;
use crate::workload::{FRAMES, Frame};

/// A run of one of the simulator's scenes.
pub struct Run {
    world: World,
    steps: usize,
}

impl Run {
    pub fn new(name: &str) -> Result<Self> {
        let setup = (scenes::named(name).ok_or("no such scene")?.make)();
        Ok(Self { world: World::new(setup.settings, setup.parts)?, steps: 0 })
    }

    /// Goes on to the step `first`, and records [`FRAMES`] consecutive ones, each with its end.
    /// Blades collide with nothing, and are left out.
    pub fn record(&mut self, first: usize) -> Result<Vec<Frame>> {
        let (mut states, mut rng) = (Vec::<Vec<Shape>>::new(), fastrand::Rng::with_seed(0));
        while self.steps <= first + FRAMES {
            if self.steps >= first {
                let bodies = self.world.bodies().filter(|(_, body)| body.role() != Role::Blade);
                let shapes = bodies.map(|(_, body)| {
                    let (arity, corners) = match &body.mesh().cells {
                        Cells::Tets(tets) => (4, tets.concat()),
                        Cells::Triangles(triangles) => (3, triangles.concat()),
                        _ => (4, Vec::new()),
                    };
                    // A floor puts many vertices exactly in one plane, where the rounded tests that
                    // parry3d is lent cannot match exact answers.
                    let mut shaken =
                        |x: f64| x + 1e-6 * f64::from(rng.u32(..)) / f64::from(u32::MAX);
                    let points = body.mesh().positions.iter().map(|point| point.map(&mut shaken));
                    Shape { points: points.collect(), arity, corners }
                });
                states.push(shapes.collect());
            }
            if self.world.step()?.cuts > 0 && self.steps >= first {
                return Err(format!("step {} cuts a body while it is recorded", self.steps).into());
            }
            self.steps += 1;
        }
        let steps = states.array_windows();
        Ok(steps
            .map(|[start, end]| Frame { start: start.clone(), end: Some(end.clone()) })
            .collect())
    }
}

/// The steps' starts alone.
pub fn stills(steps: &[Frame]) -> Vec<Frame> {
    steps.iter().map(|step| step.start.clone().into()).collect()
}
