//! What every command does around its query: load, time, save and print.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use pliant::{BodyId, Rayon, Scene};
use pliant_io::{Model, Options, Part};

use crate::bodies::{self, Body};
use crate::destination::Destination;
use crate::flags::{Flags, Strategy};
use crate::marks::Mark;
use crate::table::{self, Row};
use crate::text::{Noun, counted, shortened};

/// A result that says two bodies, or two parts of one, collide.
pub trait Collision: Sized {
    const NOUN: Noun;
    /// What stands between the two bodies in the summary, as in "body 0 *inside* body 1".
    const RELATION: &'static str;

    fn bodies(&self) -> [BodyId; 2];

    /// Lines that end the summary.
    fn remarks(_: &[Self]) -> String {
        String::new()
    }

    /// How `--out` shows it.
    fn mark(&self, bodies: &[Body]) -> Mark;
}

/// A collision as a row, which gives the numbers of the files and not of the scene.
pub struct Found<'a, C>(pub &'a C, pub &'a [Body]);

/// The parts of a file, and the other files that it names.
pub type Contents = (Vec<Part>, Vec<PathBuf>);

pub fn contents(model: Model) -> Contents {
    (model.parts, model.linked)
}

/// Applies `--strategy` and `--threads`.
pub fn configure(scene: &mut Scene, strategy: Strategy, threads: Option<usize>) -> Result<()> {
    scene.set_strategy(strategy.into());
    if let Some(threads) = threads {
        let pool = Rayon::with_threads(threads);
        scene.set_executor(pool.with_context(|| format!("cannot start {threads} threads"))?);
    }
    Ok(())
}

/// One run of a command.
pub struct Query {
    pub scene: Scene,
    /// By [`BodyId::index`].
    pub bodies: Vec<Body>,
    pub flags: Flags,
    /// Whether rows have their [optional columns](Row::OPTIONAL).
    pub all_columns: bool,
    destination: Option<Destination>,
    /// What the latest [`time`](Self::time) measured.
    pub seconds: f64,
}

impl Query {
    /// Checks the flags, and only then reads the meshes.
    pub fn open(paths: &[PathBuf], flags: Flags) -> Result<Self> {
        Self::open_with(paths, paths, flags, |path, options| {
            bodies::read(path, options).map(contents)
        })
    }

    /// As [`open`](Self::open), where `read` makes the bodies, and `inputs` are all files to be read.
    pub fn open_with(
        inputs: &[PathBuf],
        paths: &[PathBuf],
        flags: Flags,
        mut read: impl FnMut(&Path, Options) -> Result<Contents>,
    ) -> Result<Self> {
        let destination =
            flags.out.as_deref().map(|out| Destination::new(out, inputs)).transpose()?;
        let mut scene = Scene::new();
        configure(&mut scene, flags.strategy, flags.threads)?;
        scene.set_memory_cap(flags.memory_cap.map(|megabytes| megabytes.saturating_mul(1_000_000)));
        let caps = pliant::Caps::default().with_results(flags.results_cap);
        scene.set_caps(caps.with_overlaps(flags.overlaps_cap));
        let mut query = Self {
            scene,
            bodies: Vec::new(),
            flags,
            all_columns: false,
            destination,
            seconds: 0.0,
        };
        let mut files = Vec::new();
        for path in paths {
            let (parts, linked) = read(path, query.flags.reading())?;
            query.protect(&linked)?;
            files.push((path, parts));
        }
        query.bodies = bodies::load(files, &query.flags, &mut query.scene)?;
        Ok(query)
    }

    /// Checks that `--out` is none of the files that an input has named.
    pub fn protect(&self, linked: &[PathBuf]) -> Result<()> {
        self.destination.as_ref().map_or(Ok(()), |destination| destination.protect(linked))
    }

    /// Whether bodies share a number, so that the scene's results need sorting and may repeat.
    pub fn has_mixed_bodies(&self) -> bool {
        self.bodies.len() > bodies::count(&self.bodies)
    }

    /// The collisions as rows.
    pub fn rows<'a, C>(&'a self, collisions: &'a [C]) -> Vec<Found<'a, C>> {
        collisions.iter().map(|collision| Found(collision, &self.bodies)).collect()
    }

    /// Runs `--repeat` rounds of setting all positions and asking, and keeps the least time.
    pub fn time<T>(
        &mut self,
        mut ask: impl FnMut(&mut Scene, &[Body]) -> Result<T, pliant::Error>,
    ) -> Result<T> {
        let mut least = f64::INFINITY;
        let mut round = || {
            let start = Instant::now();
            for body in &self.bodies {
                match &body.end {
                    Some(end) => self.scene.set_step(body.id, &body.mesh.positions, end)?,
                    None => self.scene.set_positions(body.id, &body.mesh.positions)?,
                }
            }
            let answer = ask(&mut self.scene, &self.bodies);
            least = least.min(start.elapsed().as_secs_f64());
            answer
        };
        // Each answer is dropped before the next round, which then reuses its memory as a frame would.
        let answer =
            (1..self.flags.repeat).try_for_each(|_| round().map(drop)).and_then(|()| round());
        self.seconds = least;
        answer.with_context(|| {
            let files = self.bodies.chunk_by(|a, b| a.origin.file == b.origin.file);
            let names = files.map(|parts| parts[0].origin.name.as_str());
            names.collect::<Vec<_>>().join(", ")
        })
    }

    /// Whether `--out` asks for a picture.
    pub fn draws(&self) -> bool {
        self.destination.as_ref().is_some_and(Destination::is_picture)
    }

    /// Saves and prints the collisions, and gives the status that `--check` asks for.
    pub fn report<C: Collision>(&self, collisions: &[C]) -> Result<ExitCode>
    where
        for<'a> Found<'a, C>: Row,
    {
        let marks = collisions.iter().map(|collision| collision.mark(&self.bodies));
        self.deliver(&self.rows(collisions), marks, || self.summary(collisions))?;
        Ok(self.status(!collisions.is_empty()))
    }

    /// The status that `--check` asks for.
    pub fn status(&self, collides: bool) -> ExitCode {
        ExitCode::from(u8::from(self.flags.check && collides))
    }

    /// Saves the marks if `--out` is given, then prints the rows or the summary.
    pub fn deliver(
        &self,
        rows: &[impl Row],
        marks: impl IntoIterator<Item = Mark>,
        summary: impl FnOnce() -> String,
    ) -> Result<()> {
        let saved = self.save(marks)?;
        table::print(self.flags.format, self.all_columns, rows, self.seconds, || summary() + &saved)
    }

    /// Saves the marks if `--out` is given, and returns what a summary says of that.
    pub fn save(&self, marks: impl IntoIterator<Item = Mark>) -> Result<String> {
        let Some(destination) = &self.destination else { return Ok(String::new()) };
        destination.save(&self.bodies, &Vec::from_iter(marks))?;
        Ok(format!("wrote {}\n", destination.path.display()))
    }

    /// A line for each body.
    pub fn describe_bodies(&self) -> String {
        shortened(bodies::by_number(&self.bodies).into_iter().map(|parts| {
            let origin = &parts[0].origin;
            format!("body {}: {}, {}", origin.number, origin.name, bodies::describe(parts))
        }))
    }

    pub fn summary<C: Collision>(&self, collisions: &[C]) -> String {
        let bodies = self.describe_bodies();
        let mut counts = BTreeMap::new();
        for collision in collisions {
            let numbers = collision.bodies().map(|id| self.bodies[id.index()].origin.number);
            *counts.entry(numbers).or_insert(0_usize) += 1;
        }
        let pairs = shortened(counts.into_iter().map(|([a, b], count)| {
            let other = if a == b { "itself".to_owned() } else { format!("body {b}") };
            format!("  body {a} {} {other}: {count}", C::RELATION)
        }));
        let total = counted(collisions.len(), C::NOUN);
        format!("{bodies}{total} in {:.2} ms\n{pairs}", self.seconds * 1e3)
            + &C::remarks(collisions)
    }
}
