//! `pliant penetrations`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant::{BodyId, Interpenetration, PenetrationOptions};

use crate::bodies::Body;
use crate::flags::Flags;
use crate::marks::{Mark, Place};
use crate::pairs::{self, Neighbours, Pair, Tally, skipping};
use crate::query::{Collision, Found, Query};
use crate::table::{Row, Value};
use crate::text::Noun;

/// Find all that overlaps, with the way out
///
/// That is the vertices in solids and in shells given --fill, the edges that pass through other
/// surfaces, and what is nearer than its --thickness. The normal is the way to move body_a, and the
/// depth is how far. Kinds and vertices are as for `near`. Touching counts.
#[derive(Args)]
#[command(after_help = "\
CSV columns: kind,body_a,body_b,v0,v1,v2,v3,depth,nx,ny,nz

Examples:
  pliant penetrations samples/ring.mesh samples/bar.mesh --out penetrations.png
  pliant penetrations torso.stl shirt.obj --fill 0 --thickness 1:0.002 --format csv")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    #[command(flatten)]
    skip: Neighbours,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Arguments { meshes, skip, flags }: Arguments) -> Result<ExitCode> {
    let mut query = Query::open(&meshes, flags)?;
    let options = skipping!(PenetrationOptions::new(), skip);
    let mut found = query.time(|scene, _| scene.penetrations_with(options))?.to_vec();
    pairs::drop_repeats(&mut found, &query, pair);
    query.report(&found)
}

fn pair(found: &Interpenetration, bodies: &[Body]) -> Pair {
    Pair::new(bodies, found.kind, [found.body_a, found.body_b], found.vertices)
}

impl Row for Found<'_, Interpenetration> {
    const COLUMNS: &'static [&'static str] =
        &["kind", "body_a", "body_b", "v0", "v1", "v2", "v3", "depth", "nx", "ny", "nz"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let (kind, [a, b], [v0, v1, v2, v3]) = pair(self.0, self.1).values();
        let [x, y, z] = self.0.normal.map(Value::Real);
        [kind, a, b, v0, v1, v2, v3, Value::Real(self.0.depth), x, y, z]
    }
}

impl Collision for Interpenetration {
    const NOUN: Noun = ["penetration", "penetrations"];
    const RELATION: &str = "with";

    fn bodies(&self) -> [BodyId; 2] {
        [self.body_a.min(self.body_b), self.body_a.max(self.body_b)]
    }

    fn remarks(all: &[Self]) -> String {
        let mut kinds = Tally::default();
        all.iter().for_each(|own| kinds.add(pairs::names(own.kind)[1]));
        let greatest = all.iter().map(|own| own.depth).reduce(f64::max);
        kinds.line("by kind")
            + &greatest.map_or_else(String::new, |depth| format!("greatest depth: {depth:.3e}\n"))
    }

    fn mark(&self, bodies: &[Body]) -> Mark {
        let (point, parts) = pairs::locate(
            bodies,
            self.kind,
            [self.body_a, self.body_b],
            self.vertices,
            self.weights,
        );
        Mark { place: Place::Sunk { point, depth: self.depth, normal: self.normal }, parts }
    }
}
