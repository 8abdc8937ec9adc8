//! `pliant contains`, `pliant distance` and `pliant winding`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use pliant::{Scene, SurfaceFields};
use pliant_io::{Cells, Mesh, Part as FilePart};

use crate::bodies::{self, Body};
use crate::flags::{self, Flags};
use crate::marks::{Mark, Part, Place};
use crate::query::{Query, contents};
use crate::table::{Row, Value};
use crate::text::counted;

#[derive(Args)]
struct Files {
    /// A mesh file with triangles or tets: body 0
    #[arg(value_name = "MESH")]
    mesh: PathBuf,
    /// A mesh file whose vertices are the points: body 1
    #[arg(value_name = "POINTS")]
    points: PathBuf,
}

/// Find whether points are inside a closed surface, exactly
///
/// The surface has to be closed, by its indices or by its positions. A point on it counts as inside.
/// --out marks the points inside, and --check fails if there is one.
#[derive(Args)]
#[command(after_help = "\
CSV columns: point,inside

Example:
  pliant contains samples/ring.mesh samples/bar.mesh --out inside.png")]
pub struct Contains {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    flags: Flags,
}

/// Find the signed distances of points from a closed surface
///
/// A distance is negative inside. The nearest point is x,y,z, and the distance's gradient gx,gy,gz.
/// --out marks the points inside, and --check fails if there is one.
#[derive(Args)]
#[command(after_help = "\
CSV columns: point,distance,face,x,y,z,gx,gy,gz

Example:
  pliant distance part.stl scan.ply --format csv")]
pub struct Distance {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    flags: Flags,
}

/// Find the winding numbers of points, for a surface that may be open or dirty
///
/// A number is 1 inside a surface that is wound outward, 0 outside it, and in between near a hole.
/// --out marks the points where it is beyond a half either way, and --check fails if there is one.
#[derive(Args)]
#[command(after_help = "\
CSV columns: point,winding

Example:
  pliant winding scan.ply grid.obj --format csv")]
pub struct Winding {
    #[command(flatten)]
    files: Files,
    /// The most that a number may be off; only a soup of triangles uses any of that
    #[arg(long, value_name = "T", default_value_t = 0.01, allow_negative_numbers = true, value_parser = flags::distance)]
    tolerance: f64,
    #[command(flatten)]
    flags: Flags,
}

pub fn contains(Contains { files, flags }: Contains) -> Result<ExitCode> {
    run(files, flags, |scene, mesh, points| {
        let mut inside = vec![false; points.len()];
        scene.contains(mesh.id, points, &mut inside).map(|()| inside)
    })
}

pub fn distance(Distance { files, flags }: Distance) -> Result<ExitCode> {
    run(files, flags, |scene, mesh, points| {
        let (mut distances, mut faces) = (vec![0.0; points.len()], vec![0; points.len()]);
        let (mut positions, mut gradients) = (points.to_vec(), points.to_vec());
        let fields = SurfaceFields::new().distances(&mut distances).elements(&mut faces);
        scene.signed_distances(
            mesh.id,
            points,
            fields.positions(&mut positions).normals(&mut gradients),
        )?;
        Ok((0..points.len())
            .map(|at| Nearest(distances[at], faces[at], [positions[at], gradients[at]]))
            .collect())
    })
}

pub fn winding(Winding { files, tolerance, flags }: Winding) -> Result<ExitCode> {
    run(files, flags, |scene, mesh, points| {
        let mut numbers = vec![0.0; points.len()];
        scene.winding_numbers(mesh.id, points, tolerance, &mut numbers).map(|()| numbers)
    })
}

/// The vertices of all parts of a file, as particles.
fn all_vertices(parts: &[FilePart]) -> FilePart {
    let numbered = parts.iter().flat_map(|part| part.vertices.iter().zip(&part.mesh.positions));
    let (vertices, positions): (Vec<u32>, _) = BTreeMap::from_iter(numbered).into_iter().unzip();
    let mesh = Mesh { positions, cells: Cells::Points, skipped: Default::default() };
    FilePart { body: 0, name: String::new(), mesh, cells: vertices.clone(), vertices }
}

fn run<A: Answer>(
    Files { mesh, points }: Files,
    flags: Flags,
    ask: impl Fn(&mut Scene, &Body, &[[f64; 3]]) -> Result<Vec<A>, pliant::Error>,
) -> Result<ExitCode> {
    ensure!(
        flags.split.is_none(),
        "--split cannot be used, as the mesh is one body and the points are another"
    );
    let (paths, mut is_points) = ([mesh, points], false);
    let mut query = Query::open_with(&paths, &paths, flags, |path, options| {
        let are_points = std::mem::replace(&mut is_points, true);
        let (mut parts, linked) =
            contents(bodies::read(path, if are_points { Default::default() } else { options })?);
        if are_points {
            parts = vec![all_vertices(&parts)];
        }
        bodies::keep_highest(path, &mut parts);
        Ok((parts, linked))
    })?;
    ensure!(
        !query.bodies[0].triangles.is_empty(),
        "{} has no triangles or tets",
        paths[0].display()
    );
    let answers = query.time(|scene, bodies| ask(scene, &bodies[0], &bodies[1].mesh.positions))?;
    let (rows, [mesh, points]) =
        (Vec::from_iter((0..).zip(answers).map(Point)), [0, 1].map(|at| &query.bodies[at]));
    let inside = rows.iter().map(|row| &row.0).filter(|(_, answer)| answer.is_inside());
    let marks = inside.clone().map(|&(point, _)| Mark {
        place: Place::Point(points.point(point).into()),
        parts: [(points.id, Part::Vertex(point)), (mesh.id, Part::Whole)],
    });
    let count = inside.count();
    query.deliver(&rows, marks, || {
        let total = counted(rows.len(), ["point", "points"]);
        format!(
            "{}{total} in {:.2} ms\n  inside: {count}\n",
            query.describe_bodies(),
            query.seconds * 1e3
        )
    })?;
    Ok(query.status(count > 0))
}

/// What a command finds for one point.
trait Answer {
    const COLUMNS: &'static [&'static str];

    fn is_inside(&self) -> bool;
    /// Those after the point's number.
    fn values(&self) -> impl IntoIterator<Item = Value>;
}

struct Point<A>((u32, A));

impl<A: Answer> Row for Point<A> {
    const COLUMNS: &'static [&'static str] = A::COLUMNS;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [self.0.0.into()].into_iter().chain(self.0.1.values())
    }
}

impl Answer for bool {
    const COLUMNS: &'static [&'static str] = &["point", "inside"];

    fn is_inside(&self) -> bool {
        *self
    }

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [Value::Whole((*self).into())]
    }
}

impl Answer for f64 {
    const COLUMNS: &'static [&'static str] = &["point", "winding"];

    fn is_inside(&self) -> bool {
        self.abs() > 0.5
    }

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [Value::Real(*self)]
    }
}

/// A signed distance, the nearest face, and the point there with the gradient.
struct Nearest(f64, u32, [[f64; 3]; 2]);

impl Answer for Nearest {
    const COLUMNS: &'static [&'static str] =
        &["point", "distance", "face", "x", "y", "z", "gx", "gy", "gz"];

    fn is_inside(&self) -> bool {
        self.0 <= 0.0
    }

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [Value::Real(self.0), self.1.into()]
            .into_iter()
            .chain(self.2.into_iter().flatten().map(Value::Real))
    }
}
