//! `pliant simulate`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser};
use clap::{Args, ValueEnum};
use pliant::Scene;
use pliant_io::Cells;
use pliant_sim::{Report, Setup, World, scenes};

use crate::flags::{Format, Strategy};
use crate::recording::Recording;
use crate::table::{self, Row, Value};
use crate::text::{VERTEX, counted, progress};
use crate::{bodies, query};

/// The scene that is made of files.
const DROP: &str = "drop";

/// Run a scene in the reference simulator
///
/// Prints what each step found and how long it took, and saves an animated picture or a series of
/// files for ParaView. All but the times are the same in every run.
#[derive(Args)]
#[command(after_help = "\
CSV columns: step,time,contacts,deepest,proximities,impacts,rounds,unresolved,cuts,energy,\
contact_ms,surface_ms,solver_ms

Examples:
  pliant simulate boldie --out boldie.png
  pliant simulate cubes --depth nearest --format csv
  pliant simulate drop samples/ring.mesh samples/bar.mesh --out drop.vtu")]
pub struct Arguments {
    /// What to simulate
    #[arg(value_parser = scene_names())]
    scene: String,
    /// For `drop`: mesh files with y up, the lowest first
    #[arg(value_name = "MESH", required_if_eq("scene", DROP))]
    meshes: Vec<PathBuf>,
    /// For `drop`: merge a file's vertices at equal positions
    #[arg(long)]
    weld: bool,
    /// How many steps to run [default: until the scene has played out]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// How contacts get their penetration depths
    #[arg(long, value_enum, default_value_t = Depth::Consistent)]
    depth: Depth,
    /// Save an animated .png picture, or for NAME.vtu the files NAME_0000.vtu and on, and NAME.pvd
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The most frames to save, evenly spaced; 1 saves the end alone
    #[arg(long, value_name = "N", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    frames: u32,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Leave out the collisions of each body with itself, until it is cut
    #[arg(long)]
    no_self: bool,
    /// The broad phase, which never changes the results
    #[arg(long, value_enum, default_value_t = Strategy::Sorted)]
    strategy: Strategy,
    /// Threads for the queries, which never changes the results [default: one per core]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(0..=1024))]
    threads: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Depth {
    /// Push each vertex back the way that its body came in
    Consistent,
    /// Push it to the nearest surface, which makes deep overlaps stick
    Nearest,
}

fn scene_names() -> PossibleValuesParser {
    let generated = scenes::ALL.iter().map(|entry| (entry.name, entry.about));
    let all = generated.chain([(DROP, "The given meshes fall on the floor")]);
    PossibleValuesParser::new(all.map(|(name, about)| PossibleValue::new(name).help(about)))
}

impl Arguments {
    fn setup(&self) -> Result<Setup> {
        let mut setup = match scenes::named(&self.scene) {
            Some(entry) => {
                ensure!(self.meshes.is_empty(), "only the scene `{DROP}` takes mesh files");
                (entry.make)()
            }
            None => {
                let read = |path: &PathBuf| {
                    let options = pliant_io::Options { weld: self.weld, split: None };
                    let mut parts = bodies::read(path, options)?.parts;
                    bodies::keep_highest(path, &mut parts);
                    let mesh = parts.swap_remove(0).mesh;
                    // Checked as it is, so that an error names the file's own fault.
                    let added = Scene::new().add(pliant::Body::particles(&mesh.positions));
                    added.map_err(|error| anyhow!("{}: {}", path.display(), error.cause()))?;
                    Ok(mesh)
                };
                scenes::dropped(&self.meshes.iter().map(read).collect::<Result<Vec<_>>>()?)
            }
        };
        setup.steps = self.steps.map_or(setup.steps, |steps| steps as usize);
        setup.settings.depth = match self.depth {
            Depth::Consistent => pliant::DepthMethod::Consistent,
            Depth::Nearest => pliant::DepthMethod::Nearest,
        };
        setup.parts.iter_mut().for_each(|part| part.self_collision &= !self.no_self);
        Ok(setup)
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let setup = arguments.setup()?;
    let record = |out| Recording::new(out, &arguments.meshes, &setup, arguments.frames as usize);
    let mut recording = arguments.out.as_deref().map(record).transpose()?;
    let mut world = World::new(setup.settings, setup.parts)?;
    query::configure(world.scene_mut(), arguments.strategy, arguments.threads)?;
    let title = format!("{}: {}\n", arguments.scene, describe(&world)?);
    let is_csv = matches!(arguments.format, Format::Csv);
    let mut steps: Vec<Step> = Vec::new();
    if is_csv {
        table::print_csv_part(true, false, steps.iter())?;
    }
    let bar = progress(setup.steps)?;
    for number in 0..setup.steps {
        recording.iter_mut().try_for_each(|recording| recording.offer(number, &mut world))?;
        let time = world.time();
        let report = world.step().with_context(|| format!("step {number}"))?;
        steps.push(Step { number, time, report });
        if is_csv {
            bar.suspend(|| table::print_csv_part(false, false, steps.last().into_iter()))?;
        }
        bar.inc(1);
    }
    let saved = recording.map(|recording| recording.finish(&mut world)).transpose()?;
    drop(bar);
    if !is_csv {
        let seconds = steps.iter().flat_map(Step::times).sum::<Duration>().as_secs_f64();
        let text = || title + &summary(&steps, world.time(), seconds) + &saved.unwrap_or_default();
        table::print(arguments.format, false, &steps, seconds, text)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(world: &World) -> Result<String> {
    let (mut vertices, mut tets, mut triangles) = (0, 0, 0);
    for (id, body) in world.bodies() {
        vertices += body.mesh().positions.len();
        tets += if let Cells::Tets(own) = &body.mesh().cells { own.len() } else { 0 };
        triangles += world.scene().triangles(id)?.len();
    }
    let counts = [
        counted(world.bodies().count(), ["body", "bodies"]),
        counted(vertices, VERTEX),
        counted(tets, ["tet", "tets"]),
        counted(triangles, ["triangle", "triangles"]),
    ];
    Ok(counts.join(", "))
}

/// The most, the mean and the last of each column that is ever above zero.
fn summary(steps: &[Step], time: f64, seconds: f64) -> String {
    let count = counted(steps.len(), ["step", "steps"]);
    let mut text = format!("{count} through {time:.2} s, in {seconds:.2} s\n");
    let Some(last) = steps.last() else { return text };
    text += &format!("{:14}{:>12}{:>12}{:>12}\n", "", "most", "mean", "last");
    for (column, name) in Step::COLUMNS.iter().enumerate().skip(2) {
        let number = |step: &Step| match step.values().into_iter().nth(column) {
            Some(Value::Whole(count)) => count as f64,
            Some(Value::Real(number)) => number,
            _ => 0.0,
        };
        let most = steps.iter().map(number).fold(0.0, f64::max);
        let mean = steps.iter().map(number).sum::<f64>() / steps.len() as f64;
        if most > 0.0 || *name == "contacts" {
            let [most, mean, last] = [most, mean, number(last)].map(|x| match x {
                x if x.fract() == 0.0 || x >= 100.0 => format!("{x:.0}"),
                x if x >= 0.1 => format!("{x:.2}"),
                x => format!("{x:.1e}"),
            });
            text += &format!("  {name:12}{most:>12}{mean:>12}{last:>12}\n");
        }
    }
    text
}

struct Step {
    number: usize,
    /// When it starts.
    time: f64,
    report: Report,
}

impl Step {
    fn times(&self) -> [Duration; 3] {
        [self.report.contact_time, self.report.surface_time, self.report.solver_time]
    }
}

impl Row for Step {
    const COLUMNS: &[&str] = &[
        "step",
        "time",
        "contacts",
        "deepest",
        "proximities",
        "impacts",
        "rounds",
        "unresolved",
        "cuts",
        "energy",
        "contact_ms",
        "surface_ms",
        "solver_ms",
    ];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let Report { contacts, deepest, proximities, impacts, rounds, unresolved, cuts, .. } =
            self.report;
        let start = [Value::Whole(self.number), Value::Real(self.time)];
        let counts = [proximities, impacts, rounds, unresolved, cuts].map(Value::Whole);
        let times = self.times().map(|time| Value::Real(time.as_micros() as f64 / 1e3));
        (start.into_iter().chain([Value::Whole(contacts), Value::Real(deepest)]).chain(counts))
            .chain([Value::Real(self.report.energy)])
            .chain(times)
    }
}
