//! Pliant Studio. `docs/studio.md` is its manual.

mod action;
mod camera;
mod draw;
mod files;
mod hand;
mod journal;
mod render;
mod sample;
mod session;
mod stage;
mod ui;
mod view;
mod worker;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Parser;
use pliant_sim::scenes;

use crate::journal::Journal;
use crate::session::Session;
use crate::stage::{Mode, Source, Stage};
use crate::view::{Layer, Style, View};

/// Watch, drag and cut the scenes of Pliant's simulator, or look at meshes of your own.
#[derive(Parser)]
#[command(name = "pliant-studio", version, after_help = AFTER_HELP)]
struct Arguments {
    /// A scene of `pliant simulate`, mesh files, or a recording
    #[arg(value_name = "SCENE|FILE", default_value = "surgery")]
    inputs: Vec<PathBuf>,
    /// What the mesh files are
    #[arg(long = "as", value_enum, default_value_t = Mode::Placed)]
    mode: Mode,
    /// How bodies are drawn
    #[arg(long, value_enum, default_value_t = Style::Surface)]
    style: Style,
    /// What else is shown
    #[arg(long, value_enum, value_delimiter = ',', num_args = 0..=1, default_value = "contacts")]
    show: Vec<Layer>,
    /// Run this many steps at full speed, and pause
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Then save a PNG picture of the window, and exit
    #[arg(long, value_name = "FILE", requires = "steps")]
    screenshot: Option<PathBuf>,
    /// Print a CSV row of counts and times for each step
    #[arg(long)]
    log: bool,
    /// Replay a recording with no window, and exit with status 1 unless it ends as it did
    #[arg(long, conflicts_with = "steps")]
    check: bool,
}

const AFTER_HELP: &str = "\
Examples:
  pliant-studio boldie
  pliant-studio samples/ring.mesh samples/bar.mesh --show contacts,glass
  pliant-studio --as frames frames/*.ply --show intersections
  pliant-studio pliant-001.rec --check";

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed pipe.
fn tell(message: &str) {
    // In one piece, or a row of the log could come between it and its end.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// A session on a scene, a recording or mesh files, whichever the inputs name.
fn open(inputs: &[PathBuf], mode: Mode) -> Result<Session> {
    let source = match inputs {
        [path] if Journal::is_at(path) => {
            let (source, journal) = Journal::read(path)?;
            return Session::replaying(Arc::new(Stage::load(source)?), journal);
        }
        [name] if let Some(entry) = name.to_str().and_then(scenes::named) => Source::Scene(entry),
        [name] if name.extension().is_none() && !name.exists() => {
            let names = Vec::from_iter(scenes::ALL.iter().map(|entry| entry.name)).join(", ");
            anyhow::bail!("{} is neither a file nor one of the scenes {names}", name.display());
        }
        paths => Source::Files(mode, paths.to_vec()),
    };
    Session::new(Arc::new(Stage::load(source)?))
}

fn check(mut session: Session, log: bool) -> Result<ExitCode> {
    loop {
        if let Some(verdict) = session.verdict.take() {
            tell(&verdict.to_string());
            return Ok(ExitCode::from(u8::from(!verdict.is_exact)));
        }
        ensure!(session.is_replaying(), "--check takes a recording");
        let sample = session.step()?;
        log.then(|| sample.print());
    }
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { inputs, mode, style, show, steps, screenshot, log, check } = arguments;
    let session = open(&inputs, mode)?;
    log.then(sample::print_header);
    if check {
        return self::check(session, log);
    }
    let view = View { style, layers: show.into_iter().collect(), ..View::default() };
    ui::show(worker::Start { session, view, steps, log }, screenshot)?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        tell(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
