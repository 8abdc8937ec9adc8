//! `pliant ccd`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use pliant::{Counters, Impact, ImpactOptions, ImpactStatus};

use crate::any::{self, AnyFlag};
use crate::bodies::{self, Body};
use crate::flags::{Flags, Format};
use crate::frames;
use crate::pairs::{self, Pair, Skip, Tally, skipping};
use crate::query::{Query, contents};
use crate::table::{self, Row, Value};
use crate::text::{Noun, counted, progress, shortened, tell};

/// Find the impacts between the frames of moving meshes
///
/// The files are frames of one body, with the same vertices and elements, and each --body adds
/// another. In step N, each vertex
/// moves in a straight line from frame N at time 0 to frame N + 1 at time 1. The pairs are those of
/// `near`. A time is never late, and without a separation, whether a pair touches is exact.
#[derive(Args)]
#[command(after_help = "\
CSV columns: step,kind,v0,v1,v2,v3,toi,status
With --body or --split, body_a,body_b follow.

The status is hit, touching (already at time 0) or unresolved (treat it as a hit).
--out shows the first step that has an impact, at its start.

Examples:
  pliant ccd before.obj after.obj --out impacts.png
  pliant ccd frames/*.ply --earliest --check
  pliant ccd --body shirt/*.obj --body torso/*.obj --body floor.stl --no-self
  pliant ccd t0.obj t1.obj --separation 0.001 --cap-separation 0.2 --format csv")]
pub struct Arguments {
    /// Two or more mesh files, in order of time
    #[arg(value_name = "FRAME", required_unless_present = BODY, num_args = 2..)]
    frames: Vec<PathBuf>,
    #[command(flatten)]
    others: Sequences,
    /// Pairs meet at this distance
    #[arg(long, value_name = "S", default_value_t = 0.0)]
    #[arg(allow_negative_numbers = true, value_parser = pairs::distance)]
    separation: f64,
    /// Limit each pair's separation to FRACTION (at most 0.999) of its gap at the start of the step,
    /// and leave out the pairs that touch then
    #[arg(long, value_name = "FRACTION")]
    #[arg(allow_negative_numbers = true, value_parser = pairs::fraction)]
    cap_separation: Option<f64>,
    /// Find only the first impact of each step; faster
    #[arg(long)]
    earliest: bool,
    #[command(flatten)]
    only: AnyFlag,
    #[command(flatten)]
    skip: Skip,
    #[command(flatten)]
    flags: Flags,
}

const BODY: &str = "body";

/// The frames of each `--body`. Deriving would join them into one list.
struct Sequences(Vec<Vec<PathBuf>>);

impl Args for Sequences {
    fn augment_args(command: Command) -> Command {
        let help = "The frames of another body, or one file for a body at rest; may be repeated";
        let body = Arg::new(BODY).long(BODY).value_name("FRAME").help(help).num_args(1..);
        command.arg(body.action(ArgAction::Append).value_parser(value_parser!(PathBuf)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Sequences {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let bodies = matches.get_occurrences::<PathBuf>(BODY).into_iter().flatten();
        Ok(Self(bodies.map(|frames| frames.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

const IMPACT: Noun = ["impact", "impacts"];

impl Arguments {
    fn options(&self) -> ImpactOptions<'static> {
        let options = ImpactOptions::new().separation(self.separation);
        let options = skipping!(options.earliest_only(self.earliest), self.skip.neighbours);
        let options = self.skip.skip_unfolded.map_or(options, |cos| options.skip_unfolded(cos));
        self.cap_separation.map_or(options, |fraction| options.cap_separation(fraction))
    }
}

/// The number of steps, which all bodies that move must agree on.
fn steps(sequences: &[Vec<PathBuf>]) -> Result<usize> {
    let most = sequences.iter().map(Vec::len).max().unwrap_or(0);
    ensure!(most > 1, "every body has one frame, so nothing moves");
    for frames in sequences.iter().filter(|frames| frames.len() > 1) {
        let (first, count) = (frames[0].display(), frames.len());
        ensure!(count == most, "the body of {first} has {count} frames, and another has {most}");
    }
    Ok(most - 1)
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (options, Arguments { frames, others, only, flags, .. }) = (arguments.options(), arguments);
    let has_several = !others.0.is_empty() || flags.split.is_some();
    if !has_several {
        for offset in &flags.offset {
            ensure!(
                offset.body == 0,
                "--offset names body {}, but all frames are body 0",
                offset.body
            );
        }
        if flags.no_self {
            tell("note", "the frames are of one body, so --no-self leaves out every impact");
        }
    }
    let sequences =
        Vec::from_iter([frames].into_iter().chain(others.0).filter(|own| !own.is_empty()));
    let (steps, inputs, mut models) = (steps(&sequences)?, sequences.concat(), Vec::new());
    let firsts = Vec::from_iter(sequences.iter().map(|frames| frames[0].clone()));
    let mut query = Query::open_with(&inputs, &firsts, flags, |path, options| {
        let model = bodies::read(path, options)?;
        models.push(model.clone());
        Ok(contents(model))
    })?;
    for path in &inputs {
        fs::metadata(path).with_context(|| format!("{}: cannot read the file", path.display()))?;
    }
    let bar = progress(steps)?;
    let (mut totals, mut rows, mut shown) = (Totals::default(), Vec::new(), None);
    for step in 0..steps {
        let mut ends = Vec::new();
        for (file, frames) in sequences.iter().enumerate().filter(|(_, frames)| frames.len() > 1) {
            frames::advance(&mut query, file, &models[file], &frames[step + 1])?;
            ends.push(frames[step + 1].display().to_string());
        }
        let place = || format!("step {step}, to {}", ends.join(", "));
        if only.any {
            let any = query.time(|scene, _| scene.any_impact(options)).with_context(place)?;
            totals.seconds += query.seconds;
            if any || step + 1 == steps {
                bar.finish_and_clear();
                query.seconds = totals.seconds;
                return any::report(&query, any, IMPACT);
            }
            bar.inc(1);
            continue;
        }
        let mut impacts =
            query.time(|scene, _| scene.impacts_with(options)).with_context(place)?.to_vec();
        pairs::drop_repeats(&mut impacts, &query, pair);
        if query.flags.out.is_some() && totals.count == 0 && (step == 0 || !impacts.is_empty()) {
            let starts = query.bodies.iter().map(|body| body.mesh.positions.clone());
            shown = Some((Vec::from_iter(starts), impacts.clone()));
        }
        totals.add(step, &impacts, &query);
        let found = impacts.iter().map(|impact| Record::new(step, impact, &query.bodies));
        match query.flags.format {
            Format::Text => {}
            Format::Csv => bar.suspend(|| table::print_csv_part(step == 0, has_several, found))?,
            Format::Json => rows.extend(found),
        }
        bar.inc(1);
    }
    drop(bar);
    let mut marks = Vec::new();
    if let Some((starts, impacts)) = shown {
        query.bodies.iter_mut().zip(starts).for_each(|(body, start)| body.mesh.positions = start);
        marks.extend(impacts.iter().map(|impact| {
            let pair = [impact.body_a, impact.body_b];
            pairs::mark(&query.bodies, impact.kind, pair, impact.vertices, impact.weights)
        }));
    }
    let saved = query.save(marks)?;
    if !matches!(query.flags.format, Format::Csv) {
        let steps = counted(steps, ["step", "steps"]);
        let head = if has_several {
            format!("{}{steps}\n", query.describe_bodies())
        } else {
            let [first, last] = [0, inputs.len() - 1].map(|frame| inputs[frame].display());
            format!("{steps} from {first} to {last}, {}\n", bodies::describe(&query.bodies))
        };
        let summary = || head + &totals.summary() + &saved;
        table::print(query.flags.format, has_several, &rows, totals.seconds, summary)?;
    }
    Ok(query.status(totals.count > 0))
}

/// What the summary tells of the steps so far.
#[derive(Default)]
struct Totals {
    count: usize,
    seconds: f64,
    counters: Counters,
    kinds: Tally,
    statuses: Tally,
    /// A line for each step that has an impact.
    steps: Vec<String>,
}

impl Totals {
    fn add(&mut self, step: usize, impacts: &[Impact], query: &Query) {
        self.count += impacts.len();
        self.seconds += query.seconds;
        self.counters += query.scene.counters();
        for impact in impacts {
            self.kinds.add(pairs::names(impact.kind)[1]);
            self.statuses.add(pairs::status(impact.status));
        }
        if let Some(first) = impacts.iter().map(|impact| impact.time).reduce(f64::min) {
            let count = counted(impacts.len(), IMPACT);
            self.steps.push(format!("  step {step}: {count}, the first at time {first:?}"));
        }
    }

    fn summary(&self) -> String {
        let left_out = match self.counters.left_out {
            0 => String::new(),
            count => format!("  left out, as they touch at the start: {count}\n"),
        };
        [
            format!("{} in {:.2} ms\n", counted(self.count, IMPACT), self.seconds * 1e3),
            shortened(self.steps.iter().cloned()),
            self.kinds.line("by kind"),
            self.statuses.line("by status"),
            left_out,
            pairs::stages(self.counters),
        ]
        .concat()
    }
}

fn pair(impact: &Impact, bodies: &[Body]) -> Pair {
    Pair::new(bodies, impact.kind, [impact.body_a, impact.body_b], impact.vertices)
}

/// The part of an impact that is printed.
struct Record {
    step: usize,
    pair: Pair,
    time: f64,
    status: ImpactStatus,
}

impl Record {
    fn new(step: usize, impact: &Impact, bodies: &[Body]) -> Self {
        Self { step, pair: pair(impact, bodies), time: impact.time, status: impact.status }
    }
}

impl Row for Record {
    const COLUMNS: &[&str] =
        &["step", "kind", "v0", "v1", "v2", "v3", "toi", "status", "body_a", "body_b"];
    const OPTIONAL: usize = 2;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let (kind, [a, b], [v0, v1, v2, v3]) = self.pair.values();
        let (time, status) = (Value::Real(self.time), Value::Word(pairs::status(self.status)));
        [Value::Whole(self.step), kind, v0, v1, v2, v3, time, status, a, b]
    }
}
