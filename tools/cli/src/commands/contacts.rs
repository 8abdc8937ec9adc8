//! `pliant contacts`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, ValueEnum};
use pliant::{BodyId, Contact, ContactOptions, DepthMethod};

use crate::any::{self, AnyFlag};
use crate::bodies::Body;
use crate::flags::Flags;
use crate::marks::{Mark, Part, Place};
use crate::query::{Collision, Found, Query};
use crate::table::{Row, Value};
use crate::text::{Noun, counted, tell};

/// Find the vertices that lie in a solid
///
/// Each vertex of any body is reported once per solid that holds it, with the tet and its
/// barycentric weights there, its depth, and the normal that points out of the solid.
/// Touching counts. At least one mesh needs tets.
#[derive(Args)]
#[command(after_help = "\
CSV columns: body,vertex,other_body,tet,w0,w1,w2,w3,depth,nx,ny,nz

Examples:
  pliant contacts samples/ring.mesh samples/bar.mesh --out contacts.png
  pliant contacts liver.msh liver.msh --offset 1:0.5,-0.2,0 --format csv
  pliant contacts liver.msh scalpel.stl --no-self --check")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    /// How to work out penetration depths and normals
    #[arg(long, value_enum, default_value_t = Depth::Consistent)]
    depth: Depth,
    /// Add the column `cell`: the file's cell that the tet comes from
    #[arg(long)]
    cells: bool,
    #[command(flatten)]
    only: AnyFlag,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Depth {
    /// From where the body enters the solid, so that no vertex is pushed out of the far side
    Consistent,
    /// To the nearest point of the solid's surface
    Nearest,
    /// Consistent, with normals smoothed across sharp edges too, as in Heidelberger's thesis
    Smoothed,
    /// Leave those columns empty
    None,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut query = Query::open(&arguments.meshes, arguments.flags)?;
    if query.bodies.iter().all(|body| body.tets().is_empty()) {
        tell(
            "note",
            "`contacts` needs tets, and no mesh has any; for surfaces use `pliant intersect`",
        );
    }
    let options = ContactOptions::new().depth(match arguments.depth {
        Depth::Consistent => Some(DepthMethod::Consistent),
        Depth::Nearest => Some(DepthMethod::Nearest),
        Depth::Smoothed => Some(DepthMethod::Smoothed),
        Depth::None => None,
    });
    if arguments.only.any {
        let any = query.time(|scene, _| scene.any_contact(options))?;
        return any::report(&query, any, Contact::NOUN);
    }
    let mut contacts = query.time(|scene, _| scene.contacts_with(options))?.to_vec();
    if query.has_mixed_bodies() {
        contacts.sort_by_key(|contact| numbers(contact, &query.bodies));
        contacts.dedup_by_key(|contact| numbers(contact, &query.bodies));
    }
    query.all_columns = arguments.cells;
    query.report(&contacts)
}

/// The columns `body`, `vertex`, `other_body` and `tet`.
fn numbers(contact: &Contact, bodies: &[Body]) -> [usize; 4] {
    let [body, other] = contact.bodies().map(|id| &bodies[id.index()]);
    let vertex = body.vertex_number(contact.vertex);
    [body.origin.number, vertex as usize, other.origin.number, contact.tet as usize]
}

impl Row for Found<'_, Contact> {
    const COLUMNS: &'static [&'static str] = &[
        "body",
        "vertex",
        "other_body",
        "tet",
        "w0",
        "w1",
        "w2",
        "w3",
        "depth",
        "nx",
        "ny",
        "nz",
        "cell",
    ];
    const OPTIONAL: usize = 1;

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let &Found(contact, bodies) = self;
        let pair = numbers(contact, bodies).map(Value::Whole);
        let cell = bodies[contact.other_body.index()].origin.cells[contact.tet as usize];
        let depth = contact.penetration.map_or([Value::Empty; 4], |way| {
            [way.depth, way.normal[0], way.normal[1], way.normal[2]].map(Value::Real)
        });
        [pair, contact.weights.map(Value::Real), depth].into_iter().flatten().chain([cell.into()])
    }
}

impl Collision for Contact {
    const NOUN: Noun = ["contact", "contacts"];
    const RELATION: &str = "inside";

    fn bodies(&self) -> [BodyId; 2] {
        [self.body, self.other_body]
    }

    fn remarks(contacts: &[Self]) -> String {
        let ways = contacts.iter().filter_map(|contact| contact.penetration);
        let greatest = ways.clone().map(|way| way.depth).reduce(f64::max);
        let mut text =
            greatest.map_or_else(String::new, |depth| format!("greatest depth: {depth:.3e}\n"));
        if let count @ 1.. = ways.filter(|way| way.method == DepthMethod::Nearest).count() {
            text += &format!("to the nearest surface: {}\n", counted(count, Self::NOUN));
        }
        text
    }

    fn mark(&self, bodies: &[Body]) -> Mark {
        let point = bodies[self.body.index()].point(self.vertex).into();
        Mark {
            place: self.penetration.map_or(Place::Point(point), |way| Place::Sunk {
                point,
                depth: way.depth,
                normal: way.normal,
            }),
            parts: [(self.body, Part::Vertex(self.vertex)), (self.other_body, Part::Tet(self.tet))],
        }
    }
}
