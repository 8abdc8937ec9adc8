//! `pliant curves`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant::{Curve, IntersectionOptions};

use crate::flags::Flags;
use crate::marks::{Mark, Part, Place};
use crate::query::Query;
use crate::table::{Row, Value};
use crate::text::counted;

/// Find the polylines along which surfaces meet
///
/// They join the segments in which the triangles of `intersect` meet. A row is a point, and a closed
/// curve does not repeat its first. Triangles that overlap in one plane add no segment.
#[derive(Args)]
#[command(after_help = "\
CSV columns: curve,body_a,body_b,closed,x,y,z

Example:
  pliant curves samples/ring.mesh samples/bar.mesh --out curves.png")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    /// Leave out triangles that share a vertex index, even if they cross; faster
    #[arg(long, alias = "skip-neighbors")]
    skip_neighbours: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Arguments { meshes, skip_neighbours, flags }: Arguments) -> Result<ExitCode> {
    let mut query = Query::open(&meshes, flags)?;
    let options = IntersectionOptions::new().skip_neighbours(skip_neighbours);
    let curves = query.time(|scene, _| scene.intersection_curves(options))?;
    let rows = curves.iter().enumerate().flat_map(|(number, curve)| {
        let [a, b] = [curve.body_a, curve.body_b].map(|id| query.bodies[id.index()].origin.number);
        curve.points.iter().map(move |&point| Point([number, a, b, curve.is_closed.into()], point))
    });
    query.deliver(&Vec::from_iter(rows), curves.iter().flat_map(marks), || {
        let (total, closed) = (
            counted(curves.len(), ["curve", "curves"]),
            curves.iter().filter(|own| own.is_closed).count(),
        );
        format!(
            "{}{total} in {:.2} ms\n  closed: {closed}\n",
            query.describe_bodies(),
            query.seconds * 1e3
        )
    })?;
    Ok(query.status(!curves.is_empty()))
}

fn marks(Curve { body_a, body_b, is_closed, points, .. }: Curve<'_>) -> impl Iterator<Item = Mark> {
    (0..points.len() - usize::from(!is_closed && points.len() > 1)).map(move |at| Mark {
        place: Place::Segment([points[at], points[(at + 1) % points.len()]]),
        parts: [(body_a, Part::Whole), (body_b, Part::Whole)],
    })
}

struct Point([usize; 4], [f64; 3]);

impl Row for Point {
    const COLUMNS: &'static [&'static str] =
        &["curve", "body_a", "body_b", "closed", "x", "y", "z"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        self.0.map(Value::Whole).into_iter().chain(self.1.map(Value::Real))
    }
}
