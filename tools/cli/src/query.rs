//! What every command does around its query: load, time, save and print.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use pliant::{BodyId, Rayon, Scene};
use pliant_io::Mesh;

use crate::bodies::{self, Body};
use crate::destination::Destination;
use crate::flags::{Flags, Strategy};
use crate::marks::Mark;
use crate::table::{self, Row};
use crate::text::{Noun, counted, shortened};

/// A result that says two bodies, or two parts of one, collide.
pub trait Collision: Row + Sized {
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
    destination: Option<Destination>,
    /// What the latest [`time`](Self::time) measured.
    pub seconds: f64,
}

impl Query {
    /// Checks the flags, and only then reads the meshes.
    pub fn open(paths: &[PathBuf], flags: Flags) -> Result<Self> {
        Self::open_with(paths, paths, flags, |_, path| bodies::read(path))
    }

    /// As [`open`](Self::open), where `read` makes the bodies, and `inputs` are all files to be read.
    pub fn open_with(
        inputs: &[PathBuf],
        paths: &[PathBuf],
        flags: Flags,
        read: impl FnMut(usize, &Path) -> Result<Mesh>,
    ) -> Result<Self> {
        let destination =
            flags.out.as_deref().map(|out| Destination::new(out, inputs)).transpose()?;
        let mut scene = Scene::new();
        configure(&mut scene, flags.strategy, flags.threads)?;
        let bodies = bodies::load(paths, &flags, &mut scene, read)?;
        Ok(Self { scene, bodies, flags, destination, seconds: 0.0 })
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
            let names = self.bodies.iter().map(|body| body.path.display().to_string());
            names.collect::<Vec<_>>().join(", ")
        })
    }

    /// Whether `--out` asks for a picture.
    pub fn draws(&self) -> bool {
        self.destination.as_ref().is_some_and(Destination::is_picture)
    }

    /// Saves and prints the collisions, and gives the status that `--check` asks for.
    pub fn report<C: Collision>(&self, collisions: &[C]) -> Result<ExitCode> {
        let marks = collisions.iter().map(|collision| collision.mark(&self.bodies));
        self.deliver(collisions, marks, || self.summary(collisions))?;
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
        table::print(self.flags.format, rows, self.seconds, || summary() + &saved)
    }

    /// Saves the marks if `--out` is given, and returns what a summary says of that.
    pub fn save(&self, marks: impl IntoIterator<Item = Mark>) -> Result<String> {
        let Some(destination) = &self.destination else { return Ok(String::new()) };
        destination.save(&self.bodies, &Vec::from_iter(marks))?;
        Ok(format!("wrote {}\n", destination.path.display()))
    }

    /// A line for each body.
    pub fn describe_bodies(&self) -> String {
        shortened(self.bodies.iter().map(|body| {
            format!("body {}: {}, {}", body.id.index(), body.path.display(), body.describe())
        }))
    }

    pub fn summary<C: Collision>(&self, collisions: &[C]) -> String {
        let bodies = self.describe_bodies();
        let mut counts = BTreeMap::new();
        for collision in collisions {
            *counts.entry(collision.bodies().map(BodyId::index)).or_insert(0_usize) += 1;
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
