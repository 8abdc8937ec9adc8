//! `pliant ccd-queries`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};
use pliant::PairKind;
use pliant_io::{CcdQuery, Cells, Mesh, Part};
use pliant_narrow::{Impact, Separation};

use crate::bodies::{self, Body};
use crate::flags::Flags;
use crate::marks::Mark;
use crate::pairs::{self, Tally};
use crate::query::Query;
use crate::table::{Row, Value};
use crate::text::counted;

/// Answer a file of single continuous collision queries
///
/// The file has the format of the CCD benchmarks: eight rows per query, four points at time 0 and
/// then at time 1. A row holds a numerator and a denominator per coordinate, and may end in a label.
/// The queries' first primitives are body 0, and their second ones body 1. They run on one thread.
#[derive(Args)]
#[command(after_help = "\
CSV columns: query,toi,status

The status is hit, touching (already at time 0), unresolved (treat it as a hit) or miss.

Examples:
  pliant ccd-queries vertex-face.csv --kind vf
  pliant ccd-queries edge-edge.csv --kind ee --separation 1e-6 --format csv")]
pub struct Arguments {
    /// The file of queries
    file: PathBuf,
    /// What the four points are
    #[arg(long, value_enum)]
    kind: Kind,
    /// Pairs meet at this distance
    #[arg(long, value_name = "S", default_value_t = 0.0)]
    #[arg(allow_negative_numbers = true, value_parser = pairs::distance)]
    separation: f64,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A vertex, then the corners of a triangle
    Vf,
    /// The ends of an edge, then those of another
    Ee,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { file, kind, separation, flags } = arguments;
    let kind = match kind {
        Kind::Vf => PairKind::VertexFace,
        Kind::Ee => PairKind::EdgeEdge,
    };
    let labels_hold = separation == 0.0 && flags.offset.is_empty();
    let (separation, paths) = (Separation::new(separation)?, [file.clone(), file]);
    let (mut motions, mut side) = (Vec::new(), 0);
    let mut query = Query::open_with(&paths, &paths, flags, |path, _| {
        if side == 0 {
            motions = pliant_io::read_ccd_queries(path)?;
        }
        let mesh = primitives(&motions, kind, side);
        side += 1;
        let part = Part { body: 0, name: String::new(), mesh, vertices: vec![], cells: vec![] };
        Ok((vec![part], Vec::new()))
    })?;
    for motion in &mut motions {
        for points in [&mut motion.start, &mut motion.end] {
            let (first, second) = points.split_at_mut(kind.arities()[0]);
            bodies::shift(first, 0, &query.flags);
            bodies::shift(second, 1, &query.flags);
        }
    }
    let answer = |(number, motion): (usize, &CcdQuery)| {
        let impact = pliant_narrow::impact(kind, motion.start, motion.end, separation)?;
        Ok(Answer { number, impact })
    };
    let answers: Vec<Answer> =
        query.time(|_, _| motions.iter().enumerate().map(answer).collect())?;
    let marks = answers.iter().zip(&motions);
    let marks = marks.filter_map(|(answer, motion)| answer.mark(&query.bodies, kind, motion));
    query.deliver(&answers, marks, || {
        let mut statuses = Tally::default();
        answers.iter().for_each(|answer| statuses.add(answer.status()));
        let (count, seconds) = (counted(answers.len(), ["query", "queries"]), query.seconds);
        let (total, mean) = (seconds * 1e3, seconds * 1e6 / answers.len() as f64);
        let head = format!("{}: {count} in {total:.2} ms, {mean:.2} µs each\n", paths[0].display());
        let labels = if labels_hold { against_labels(&answers, &motions) } else { String::new() };
        [head, statuses.line("by status"), labels].concat()
    })?;
    Ok(query.status(answers.iter().any(|answer| answer.impact.is_some())))
}

/// One side of every query at the start, as a mesh that has them in order.
fn primitives(motions: &[CcdQuery], kind: PairKind, side: usize) -> Mesh {
    let (from, arity) = (side * kind.arities()[0], kind.arities()[side]);
    let points = motions.iter().flat_map(|motion| &motion.start[from..from + arity]);
    let positions: Vec<_> = points.copied().collect();
    let corners = Vec::from_iter(0..positions.len() as u32);
    let cells = match arity {
        1 => Cells::Points,
        2 => Cells::Segments(corners.as_chunks().0.to_vec()),
        _ => Cells::Triangles(corners.as_chunks().0.to_vec()),
    };
    Mesh { positions, cells, skipped: Vec::new() }
}

fn against_labels(answers: &[Answer], motions: &[CcdQuery]) -> String {
    let mut tally = Tally::default();
    for (answer, motion) in answers.iter().zip(motions) {
        match (motion.hit, answer.impact.is_some()) {
            (None, _) => {}
            (Some(true), false) => tally.add("missed"),
            (Some(false), true) => tally.add("false"),
            _ => tally.add("right"),
        }
    }
    tally.line("by the file's labels")
}

struct Answer {
    number: usize,
    impact: Option<Impact>,
}

impl Answer {
    fn status(&self) -> &'static str {
        self.impact.map_or("miss", |impact| pairs::status(impact.status))
    }

    fn mark(&self, bodies: &[Body], kind: PairKind, motion: &CcdQuery) -> Option<Mark> {
        let closest =
            pliant_narrow::closest_at(kind, motion.start, motion.end, self.impact?).ok()?;
        let number = self.number as u32;
        let vertices = match kind {
            PairKind::VertexFace => [number, 3 * number, 3 * number + 1, 3 * number + 2],
            _ => [0, 1, 0, 1].map(|end| 2 * number + end),
        };
        let pair = [0, 1].map(|side| bodies[side].id);
        Some(pairs::mark(bodies, kind, pair, vertices, closest.weights))
    }
}

impl Row for Answer {
    const COLUMNS: &[&str] = &["query", "toi", "status"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let time = self.impact.map_or(Value::Empty, |impact| Value::Real(impact.time));
        [Value::Whole(self.number), time, Value::Word(self.status())]
    }
}
