//! `pliant clearance`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant::{Clearance, ClearanceOptions};

use crate::flags::Flags;
use crate::marks::{Mark, Part, Place};
use crate::pairs::{self, Neighbours, skipping};
use crate::query::{Found, Query};
use crate::table::{Row, Value};
use crate::text::{VERTEX, counted};

/// Find how much room each vertex has
///
/// A vertex's clearance is the least of D and the gaps of all the pairs of `near` that it is a corner
/// of. If no vertex moves as far as half its clearance, nothing touches. --out marks the vertices with
/// less than D, and --check fails if one has none.
#[derive(Args)]
#[command(after_help = "\
CSV columns: body,vertex,clearance

Examples:
  pliant clearance shirt.obj torso.ply --distance 0.01 --format csv
  pliant clearance shaft.stl housing.stl --distance 0.5 --no-self --out tight.png")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    /// The greatest clearance, in the units of the meshes
    #[arg(long, value_name = "D", allow_negative_numbers = true, value_parser = pairs::distance)]
    distance: f64,
    /// Add the column `bound`: how far the vertex may move, with room for rounding to f32
    #[arg(long)]
    bounds: bool,
    #[command(flatten)]
    skip: Neighbours,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Arguments { meshes, distance, bounds, skip, flags }: Arguments) -> Result<ExitCode> {
    let mut query = Query::open(&meshes, flags)?;
    let options = skipping!(ClearanceOptions::new(), skip);
    let mut found = query.time(|scene, _| scene.clearances_with(distance, options))?.to_vec();
    if query.has_mixed_bodies() {
        let numbers = |own: &Clearance| Found(own, &query.bodies).numbers();
        found.sort_by(|a, b| numbers(a).cmp(&numbers(b)).then(a.clearance.total_cmp(&b.clearance)));
        found.dedup_by_key(|own| numbers(own));
    }
    query.all_columns = bounds;
    let tight = found.iter().filter(|own| own.clearance < distance);
    let marks = tight.clone().map(|own| Mark {
        place: Place::Point(query.bodies[own.body.index()].point(own.vertex).into()),
        parts: [(own.body, Part::Vertex(own.vertex)), (own.body, Part::Whole)],
    });
    query.deliver(&query.rows(&found), marks, || {
        let least = tight.clone().min_by(|a, b| a.clearance.total_cmp(&b.clearance));
        let least = least.map_or_else(String::new, |own| {
            let [body, vertex] = Found(own, &query.bodies).numbers();
            format!("  least clearance: {:?}, at vertex {vertex} of body {body}\n", own.clearance)
        });
        let (total, milliseconds) = (counted(found.len(), VERTEX), query.seconds * 1e3);
        let head = format!(
            "{total} in {milliseconds:.2} ms\n  with less than {distance:?}: {}\n",
            tight.clone().count()
        );
        [query.describe_bodies(), head, least].concat()
    })?;
    Ok(query.status(tight.clone().any(|own| own.clearance <= 0.0)))
}

impl Found<'_, Clearance> {
    fn numbers(&self) -> [usize; 2] {
        let body = &self.1[self.0.body.index()];
        [body.origin.number, body.vertex_number(self.0.vertex) as usize]
    }
}

impl Row for Found<'_, Clearance> {
    const COLUMNS: &'static [&'static str] = &["body", "vertex", "clearance", "bound"];
    const OPTIONAL: usize = 1;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [self.numbers().map(Value::Whole), [self.0.clearance, self.0.bound].map(Value::Real)]
            .into_iter()
            .flatten()
    }
}
