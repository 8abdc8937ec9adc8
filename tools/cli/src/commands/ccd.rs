//! `pliant ccd`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use pliant::{Counters, Impact, ImpactOptions, ImpactStatus, PairKind};

use crate::flags::{Flags, Format};
use crate::pairs::{self, Skip, Tally};
use crate::query::Query;
use crate::table::{self, Row, Value};
use crate::text::{Noun, counted, progress, shortened, tell};
use crate::{bodies, frames};

/// Find the impacts between the frames of a moving mesh
///
/// The files are frames of one body, with the same vertices and elements. In step N, each vertex
/// moves in a straight line from frame N at time 0 to frame N + 1 at time 1. The pairs are those of
/// `near`. A time is never late, and without a separation, whether a pair touches is exact.
#[derive(Args)]
#[command(after_help = "\
CSV columns: step,kind,v0,v1,v2,v3,toi,status

The status is hit, touching (already at time 0) or unresolved (treat it as a hit).
--out shows the first step that has an impact, at its start.

Examples:
  pliant ccd before.obj after.obj --out impacts.png
  pliant ccd frames/*.ply --earliest --check
  pliant ccd t0.obj t1.obj --separation 0.001 --cap-separation 0.2 --format csv")]
pub struct Arguments {
    /// Two or more mesh files, in order of time
    #[arg(value_name = "FRAME", required = true, num_args = 2..)]
    frames: Vec<PathBuf>,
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
    skip: Skip,
    #[command(flatten)]
    flags: Flags,
}

const IMPACT: Noun = ["impact", "impacts"];

impl Arguments {
    fn options(&self) -> ImpactOptions<'static> {
        let options = ImpactOptions::new().separation(self.separation);
        let options = options.earliest_only(self.earliest).skip_ring(self.skip.skip_ring);
        let options = self.skip.skip_unfolded.map_or(options, |cos| options.skip_unfolded(cos));
        self.cap_separation.map_or(options, |fraction| options.cap_separation(fraction))
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (options, Arguments { frames, flags, .. }) = (arguments.options(), arguments);
    for offset in &flags.offset {
        ensure!(offset.body == 0, "--offset names body {}, but all frames are body 0", offset.body);
    }
    if flags.no_self {
        tell("note", "the frames are of one body, so --no-self leaves out every impact");
    }
    let mut query = Query::open_with(&frames, &frames[..1], flags, |_, path| bodies::read(path))?;
    for path in &frames {
        fs::metadata(path).with_context(|| format!("{}: cannot read the file", path.display()))?;
    }
    let bar = progress(frames.len() - 1)?;
    let (mut totals, mut rows, mut shown) = (Totals::default(), Vec::new(), None);
    for (step, path) in frames[1..].iter().enumerate() {
        let end = frames::read(path, &query.bodies[0], &query.flags)?;
        let body = &mut query.bodies[0];
        if let Some(start) = body.end.replace(end) {
            body.mesh.positions = start;
        }
        let impacts = query.time(|scene, _| scene.impacts_with(options));
        let impacts = impacts.with_context(|| format!("step {step}, to {}", path.display()))?;
        if query.flags.out.is_some() && totals.count == 0 && (step == 0 || !impacts.is_empty()) {
            shown = Some((query.bodies[0].mesh.positions.clone(), impacts.clone()));
        }
        totals.add(step, &impacts, &query);
        let found = impacts.iter().map(|impact| Record::new(step, impact));
        match query.flags.format {
            Format::Text => {}
            Format::Csv => bar.suspend(|| table::print_csv_part(step == 0, found))?,
            Format::Json => rows.extend(found),
        }
        bar.inc(1);
    }
    drop(bar);
    let mut marks = Vec::new();
    if let Some((positions, impacts)) = shown {
        query.bodies[0].mesh.positions = positions;
        marks.extend(impacts.iter().map(|impact| {
            let pair = [(impact.body_a, impact.element_a), (impact.body_b, impact.element_b)];
            pairs::mark(&query.bodies, impact.kind, pair, impact.vertices, impact.weights)
        }));
    }
    let saved = query.save(marks)?;
    if !matches!(query.flags.format, Format::Csv) {
        let summary = || totals.summary(&frames, &query) + &saved;
        table::print(query.flags.format, &rows, totals.seconds, summary)?;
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

    fn summary(&self, frames: &[PathBuf], query: &Query) -> String {
        let [first, last] = [0, frames.len() - 1].map(|frame| frames[frame].display());
        let (steps, body) = (counted(frames.len() - 1, ["step", "steps"]), &query.bodies[0]);
        let left_out = match self.counters.left_out {
            0 => String::new(),
            count => format!("  left out, as they touch at the start: {count}\n"),
        };
        [
            format!("{steps} from {first} to {last}, {}\n", body.describe()),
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

/// The part of an impact that is printed.
struct Record {
    step: usize,
    kind: PairKind,
    vertices: [u32; 4],
    time: f64,
    status: ImpactStatus,
}

impl Record {
    fn new(step: usize, &Impact { kind, vertices, time, status, .. }: &Impact) -> Self {
        Self { step, kind, vertices, time, status }
    }
}

impl Row for Record {
    const COLUMNS: &[&str] = &["step", "kind", "v0", "v1", "v2", "v3", "toi", "status"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let [v0, v1, v2, v3] = pairs::vertex_values(self.kind, self.vertices);
        let [kind, status] =
            [pairs::names(self.kind)[0], pairs::status(self.status)].map(Value::Word);
        [Value::Whole(self.step), kind, v0, v1, v2, v3, Value::Real(self.time), status]
    }
}
