//! Recorded runs of the simulator, replayed to every strategy and to parry3d.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use pliant::Strategy;
use pliant_io::Cells;
use pliant_sim::{Role, World, scenes};

use crate::ours::Ours;
use crate::parry::{Merged, Parry, Setup};
use crate::peers::{agreed_results, finalists};
use crate::shapes::Shape;
use crate::timing::{Time, figure, race_by};
use crate::workload::{Contender, FRAMES, Frame, Job};
use crate::{Options, Result};

const SKIPPING: Job = Job::Intersections { skip_neighbours: true };

/// Each scene, the step from which on it is recorded, when much collides, and what is asked of it.
const ROWS: [(&str, usize, &[Job]); 11] = [
    ("boldie", 200, &[Job::Contacts]),
    ("pitbull", 25, &[Job::Contacts]),
    ("mixed", 90, &[Job::Contacts]),
    ("membranes", 120, &[Job::Contacts]),
    ("rod", 300, &[Job::Contacts]),
    ("multirod", 300, &[Job::Contacts]),
    ("cubes", 0, &[Job::Contacts]),
    ("spheres", 120, &[Job::Contacts]),
    ("tori", 90, &[SKIPPING, Job::SweptBoxes]),
    ("cloth", 60, &[SKIPPING, Job::SweptBoxes]),
    ("pile", 55, &[Job::Contacts]),
];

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

/// Like [`race`](crate::timing::race). On one thread it takes processor time, which leaves out
/// whatever else the machine does.
pub fn race_on(
    threads: usize,
    contenders: &mut [&mut dyn Contender],
    passes: usize,
) -> Result<Vec<Time>> {
    let start = Instant::now();
    let clock = || -> Duration {
        if threads == 1 { ProcessTime::now().as_duration() } else { start.elapsed() }
    };
    race_by(contenders, FRAMES, passes, &clock)
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Scene | Job | Elements | Results | Threads | Sorted, ms | Uniform | Hierarchical | Group | parry3d | Ratio |"
    );
    println!("|---|---|{}", "--:|".repeat(9));
    for (name, first, jobs) in ROWS.into_iter().filter(|row| options.wants(&[row.0])) {
        let steps = Run::new(name)?.record(first)?;
        for &job in jobs {
            let frames = if job == Job::SweptBoxes { steps.clone() } else { stills(&steps) };
            for &threads in &options.threads {
                let cells = row(job, &frames, threads, options);
                let cells = cells.map_err(|error| format!("{name}: {error}"))?;
                println!("| {name} | {} | {} | {cells} |", job.name(), frames[0].primitives());
            }
        }
    }
    Ok(())
}

fn row(job: Job, frames: &[Frame], threads: usize, options: &Options) -> Result<String> {
    let mut ours = Vec::new();
    for &strategy in Strategy::ALL {
        let mut own = Ours::new(job, frames, threads)?;
        own.scene.set_strategy(strategy);
        ours.push(own);
    }
    let merged = Merged::new(job, frames)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let setups = Setup::all(job, threads, true).into_iter().filter(|_| !options.alone);
    let mut peers = finalists(setups.map(|setup| Parry::new(&merged, setup, &pool)))?;
    let mut all = Vec::from_iter(ours.iter_mut().map(|own| own as &mut dyn Contender));
    all.extend(peers.iter_mut().map(|peer| peer as &mut dyn Contender));
    let results = agreed_results(&mut all, frames.len())?;
    let times = race_on(threads, &mut all, options.passes)?;
    let (own, others) = times.split_at(Strategy::ALL.len());
    let peer = others.iter().map(|time| time.total).reduce(f64::min);
    let peer =
        peer.map_or("|".into(), |ms| format!("{} | **{:.1}**", figure(ms), ms / own[0].total));
    let own = Vec::from_iter(own.iter().map(|time| figure(time.total))).join(" | ");
    Ok(format!("{results} | {threads} | {own} | {peer}"))
}
