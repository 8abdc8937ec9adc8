//! `pliant info`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant_io::Cells;
use pliant_narrow::tet_volume;
use pliant_sim::Groups;

use crate::bodies::{self, Body, bounds};
use crate::flags::Flags;
use crate::query::Query;
use crate::table::{Row, Value};
use crate::text::tell;

/// Describe a mesh: its kind, counts, bounds and volume
///
/// A solid's triangles are its boundary, and its volume is the sum of absolute tet volumes. A
/// shell has a volume if it is closed and consistently wound. With --split, each body has a row.
#[derive(Args)]
#[command(after_help = "\
CSV columns: vertices,triangles,tets,volume

Examples:
  pliant info samples/ring.mesh
  pliant info part.stl --format json
  pliant info liver.msh --out liver.png")]
pub struct Arguments {
    /// A mesh file
    mesh: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if arguments.flags.check {
        tell("note", "`info` looks for no collisions; give --check to `intersect` or `contacts`");
    }
    let mut query = Query::open(&[arguments.mesh], arguments.flags)?;
    let infos: Vec<Info> =
        query.time(|_, all| Ok(bodies::by_number(all).into_iter().map(Info::of).collect()))?;
    query.deliver(&infos, [], || {
        let summary = |(info, parts): (&Info, &[Body])| match query.flags.split {
            Some(_) => format!("body {}: {}", parts[0].origin.number, info.summary(parts)),
            None => info.summary(parts),
        };
        infos.iter().zip(bodies::by_number(&query.bodies)).map(summary).collect()
    })?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Clone, Copy)]
struct Info {
    vertices: usize,
    triangles: usize,
    tets: usize,
    inverted_tets: usize,
    boundary_edges: usize,
    /// Or why there is none.
    volume: Result<f64, &'static str>,
}

impl Info {
    /// The volume and the rim are those of the first part, which has the highest dimension.
    fn of(parts: &[Body]) -> Self {
        let body = &parts[0];
        let volumes = body.tets().iter().map(|&tet| signed_volume(body, tet));
        let (boundary_edges, is_closed) = rim(&body.triangles);
        let volume = match body.mesh.cells {
            Cells::Tets(_) => Ok(volumes.clone().map(f64::abs).sum()),
            Cells::Triangles(_) if is_closed => Ok(enclosed_volume(body)),
            Cells::Triangles(_) if boundary_edges > 0 => Err("the surface is open"),
            Cells::Triangles(_) => Err("the surface is not consistently wound"),
            Cells::Segments(_) | Cells::Points => Err("there is no surface"),
        };
        Self {
            vertices: distinct(parts, |part| 0..part.mesh.positions.len() as u32),
            triangles: parts.iter().map(|part| part.triangles.len()).sum(),
            tets: body.tets().len(),
            inverted_tets: volumes.filter(|&volume| volume < 0.0).count(),
            boundary_edges,
            volume,
        }
    }

    fn summary(&self, parts: &[Body]) -> String {
        let (body, points) = (&parts[0], parts.iter().flat_map(Body::used_points));
        let mut lines = vec![(
            "unused vertices",
            (self.vertices - distinct(parts, Body::used_vertices)).to_string(),
        )];
        let counts: &[_] = match body.mesh.cells {
            Cells::Tets(_) => &[
                ("boundary triangles", body.triangles.len()),
                ("inverted tets", self.inverted_tets),
            ],
            Cells::Triangles(_) => &[("boundary edges", self.boundary_edges)],
            Cells::Segments(_) | Cells::Points => &[],
        };
        lines.extend(counts.iter().map(|&(name, count)| (name, count.to_string())));
        if let Some(corners) = bounds(points) {
            let [least, greatest] = corners.map(|corner| corner.to_array());
            lines.push(("bounds", format!("{least:?} to {greatest:?}")));
        }
        let volume = self.volume.map_or_else(|why| format!("none: {why}"), |v| format!("{v:?}"));
        lines.push(("volume", volume));
        let lines = lines.iter().map(|(name, value)| format!("  {name:<20}{value}\n"));
        format!("{}: {}\n{}", body.origin.name, bodies::describe(parts), String::from_iter(lines))
    }
}

impl Row for Info {
    const COLUMNS: &[&str] = &["vertices", "triangles", "tets", "volume"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let counts = [self.vertices, self.triangles, self.tets].map(Value::Whole);
        counts.into_iter().chain([self.volume.map_or(Value::Empty, Value::Real)])
    }
}

/// How many of the file's vertices are among those of the parts.
fn distinct<I: Iterator<Item = u32>>(parts: &[Body], vertices: fn(&Body) -> I) -> usize {
    let numbers = parts.iter().flat_map(|part| vertices(part).map(|at| part.vertex_number(at)));
    BTreeSet::from_iter(numbers).len()
}

fn signed_volume(body: &Body, tet: [u32; 4]) -> f64 {
    tet_volume(tet.map(|vertex| body.point(vertex).into()))
}

/// How many edges have one triangle, and whether every edge is run along equally often each way.
fn rim(triangles: &[[u32; 3]]) -> (usize, bool) {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut sides: Vec<_> =
        sides.filter(|(a, b)| a != b).map(|(a, b)| ([a.min(b), a.max(b)], a < b)).collect();
    sides.sort_unstable();
    let mut edges = sides.chunk_by(|a, b| a.0 == b.0);
    let single = edges.clone().filter(|sides| sides.len() == 1).count();
    (single, edges.all(|sides| 2 * sides.iter().filter(|side| side.1).count() == sides.len()))
}

/// Sums cones from a vertex of each connected part, since cones from afar would cancel in rounding.
fn enclosed_volume(body: &Body) -> f64 {
    let mut parts = Groups::new(body.mesh.positions.len());
    for &[a, b, c] in &body.triangles {
        parts.join(a, b);
        parts.join(a, c);
    }
    let cones =
        body.triangles.iter().map(|&[a, b, c]| signed_volume(body, [parts.leader(a), a, b, c]));
    cones.sum::<f64>().abs()
}
