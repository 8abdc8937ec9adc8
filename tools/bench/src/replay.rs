//! Recorded runs of the simulator, replayed to every strategy and to parry3d.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use pliant::Strategy;
use pliant_io::Cells;
use pliant_sim::{World, scenes};

use crate::ours::Ours;
use crate::parry::{Merged, Parry, Setup};
use crate::peers::{agreed_results, finalists};
use crate::shapes::Shape;
use crate::timing::{figure, race_by};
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

/// The bodies at the start of each of [`FRAMES`] consecutive steps, and at the end of the last.
fn record(name: &str, first: usize) -> Result<Vec<Vec<Shape>>> {
    let setup = (scenes::named(name).ok_or("no such scene")?.make)();
    let mut world = World::new(setup.settings, setup.parts)?;
    let (mut states, mut rng) = (Vec::new(), fastrand::Rng::with_seed(0));
    for step in 0..=first + FRAMES {
        if step >= first {
            let shapes = world.bodies().map(|(_, body)| {
                let (arity, corners) = match &body.mesh().cells {
                    Cells::Tets(tets) => (4, tets.concat()),
                    Cells::Triangles(triangles) => (3, triangles.concat()),
                    _ => (3, Vec::new()),
                };
                // A floor puts many vertices exactly in one plane, where the rounded tests that
                // parry3d is lent cannot match exact answers.
                let mut shaken = |x: f64| x + 1e-6 * f64::from(rng.u32(..)) / f64::from(u32::MAX);
                let points = body.mesh().positions.iter().map(|point| point.map(&mut shaken));
                Shape { points: points.collect(), arity, corners }
            });
            states.push(shapes.collect());
        }
        world.step()?;
    }
    Ok(states)
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Scene | Job | Elements | Results | Threads | Sorted, ms | Uniform | Hierarchical | Group | parry3d | Ratio |"
    );
    println!("|---|---|{}", "--:|".repeat(9));
    for (name, first, jobs) in ROWS.into_iter().filter(|row| options.wants(&[row.0])) {
        let states = record(name, first)?;
        for &job in jobs {
            let frames = Vec::from_iter(states.array_windows().map(|[start, end]| Frame {
                start: start.clone(),
                end: (job == Job::SweptBoxes).then(|| end.clone()),
            }));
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
    // On one thread, processor time leaves out whatever else the machine does.
    let start = Instant::now();
    let clock = || -> Duration {
        if threads == 1 { ProcessTime::now().as_duration() } else { start.elapsed() }
    };
    let times = race_by(&mut all, frames.len(), options.passes, &clock)?;
    let (own, others) = times.split_at(Strategy::ALL.len());
    let peer = others.iter().map(|time| time.total).reduce(f64::min);
    let peer =
        peer.map_or("|".into(), |ms| format!("{} | **{:.1}**", figure(ms), ms / own[0].total));
    let own = Vec::from_iter(own.iter().map(|time| figure(time.total))).join(" | ");
    Ok(format!("{results} | {threads} | {own} | {peer}"))
}
