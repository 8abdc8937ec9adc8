//! `pliant intersect`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant::{BodyId, Intersection, IntersectionOptions};

use crate::any::{self, AnyFlag};
use crate::bodies::Body;
use crate::flags::Flags;
use crate::marks::{Mark, Part, Place};
use crate::query::{Collision, Found, Query};
use crate::table::{Row, Value};
use crate::text::{Noun, tell};

/// Find the triangles that meet other triangles or strands
///
/// A solid takes part with its boundary. Touching counts, except that triangles of one body may
/// meet in a corner or an edge that they share, by index or by position.
#[derive(Args)]
#[command(after_help = "\
CSV columns: body_a,face_a,body_b,face_b

Examples:
  pliant intersect cloth.obj --out crossings.png
  pliant intersect shirt.obj torso.ply --no-self --format csv
  pliant intersect part.stl --check")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    /// Leave out triangles that share a vertex index, even if they cross; faster
    #[arg(long, alias = "skip-neighbors")]
    skip_neighbours: bool,
    /// Add the columns `cell_a` and `cell_b`: the files' cells that the faces come from
    #[arg(long)]
    cells: bool,
    #[command(flatten)]
    only: AnyFlag,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut query = Query::open(&arguments.meshes, arguments.flags)?;
    if query.bodies.iter().all(|body| body.triangles.is_empty()) {
        tell("note", "`intersect` needs triangles or tets, and no mesh has any");
    }
    let options = IntersectionOptions::new().skip_neighbours(arguments.skip_neighbours);
    if arguments.only.any {
        let any = query.time(|scene, _| scene.any_intersection(options))?;
        return any::report(&query, any, Intersection::NOUN);
    }
    let mut pairs = query.time(|scene, _| scene.intersections_with(options))?.to_vec();
    if query.draws() {
        // Asked again, so that a picture does not change the time reported.
        pairs = query.scene.intersections_with(options.locate(true))?.to_vec();
    }
    if query.has_mixed_bodies() {
        pairs.sort_by_key(|pair| numbers(pair, &query.bodies));
    }
    query.all_columns = arguments.cells;
    query.report(&pairs)
}

fn faces(pair: &Intersection) -> [(BodyId, u32); 2] {
    [(pair.body_a, pair.element_a), (pair.body_b, pair.element_b)]
}

/// The body and the face of each side.
fn numbers(pair: &Intersection, bodies: &[Body]) -> [[usize; 2]; 2] {
    faces(pair).map(|(id, face)| {
        let origin = &bodies[id.index()].origin;
        [origin.number, (origin.first_face + face) as usize]
    })
}

impl Row for Found<'_, Intersection> {
    const COLUMNS: &'static [&'static str] =
        &["body_a", "face_a", "body_b", "face_b", "cell_a", "cell_b"];
    const OPTIONAL: usize = 2;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let &Found(pair, bodies) = self;
        let cells = faces(pair).into_iter().map(|(id, face)| bodies[id.index()].cell_of_face(face));
        numbers(pair, bodies).into_iter().flatten().map(Value::Whole).chain(cells.map(Value::from))
    }
}

impl Collision for Intersection {
    const NOUN: Noun = ["intersecting pair", "intersecting pairs"];
    const RELATION: &str = "with";

    fn bodies(&self) -> [BodyId; 2] {
        [self.body_a, self.body_b]
    }

    fn mark(&self, _: &[Body]) -> Mark {
        Mark {
            place: self.meeting.map_or(Place::Unknown, Place::Segment),
            parts: faces(self).map(|(body, face)| (body, Part::Face(face))),
        }
    }
}
