//! `pliant near`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use pliant::{BodyId, Proximity, ProximityOptions};

use crate::bodies::Body;
use crate::flags::Flags;
use crate::marks::Mark;
use crate::pairs::{self, Pair, Skip, Tally, skipping};
use crate::query::{Collision, Found, Query};
use crate::table::{Row, Value};
use crate::text::Noun;

/// Find the vertices, edges and faces within a distance of each other
///
/// The pairs are vertex-face (vf) and edge-edge (ee), vertex-edge (ve) for a particle and a strand,
/// and vertex-vertex (vv) for particles. A solid takes part with its boundary. Pairs that share a
/// vertex index are left out.
#[derive(Args)]
#[command(after_help = "\
CSV columns: kind,body_a,body_b,v0,v1,v2,v3,distance

Examples:
  pliant near shirt.obj torso.ply --distance 0.002 --no-self --out near.png
  pliant near cloth.obj --distance 0.01 --skip-ring 2 --format csv
  pliant near shaft.stl housing.stl --distance 0.1 --no-self --check")]
pub struct Arguments {
    /// Mesh files, a body each
    #[arg(value_name = "MESH", required = true)]
    meshes: Vec<PathBuf>,
    /// The greatest distance, in the units of the meshes
    #[arg(long, value_name = "D", allow_negative_numbers = true, value_parser = pairs::distance)]
    distance: f64,
    /// Give each contact once, by its closest features, without the tilted pairs of their neighbours
    #[arg(long)]
    reduce: bool,
    #[command(flatten)]
    skip: Skip,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { meshes, distance, reduce, skip, flags } = arguments;
    let mut query = Query::open(&meshes, flags)?;
    let options = skipping!(ProximityOptions::new().reduce(reduce), skip.neighbours);
    let options = skip.skip_unfolded.map_or(options, |cosine| options.skip_unfolded(cosine));
    let mut found = query.time(|scene, _| scene.proximities_with(distance, options))?.to_vec();
    pairs::drop_repeats(&mut found, &query, pair);
    query.deliver(
        &query.rows(&found),
        found.iter().map(|pair| pair.mark(&query.bodies)),
        || {
            let mut kinds = Tally::default();
            found.iter().for_each(|pair| kinds.add(pairs::names(pair.kind)[1]));
            let least = found.iter().map(|pair| pair.distance).reduce(f64::min);
            let least =
                least.map_or(String::new(), |least| format!("  least distance: {least:?}\n"));
            let searched =
                format!("pairs let through: {} by the search\n", query.scene.counters().candidates);
            [query.summary(&found), kinds.line("by kind"), least, searched].concat()
        },
    )?;
    Ok(query.status(!found.is_empty()))
}

fn pair(found: &Proximity, bodies: &[Body]) -> Pair {
    Pair::new(bodies, found.kind, [found.body_a, found.body_b], found.vertices)
}

impl Row for Found<'_, Proximity> {
    const COLUMNS: &'static [&'static str] =
        &["kind", "body_a", "body_b", "v0", "v1", "v2", "v3", "distance"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        let (kind, [a, b], [v0, v1, v2, v3]) = pair(self.0, self.1).values();
        [kind, a, b, v0, v1, v2, v3, Value::Real(self.0.distance)]
    }
}

impl Collision for Proximity {
    const NOUN: Noun = ["near pair", "near pairs"];
    const RELATION: &str = "with";

    fn bodies(&self) -> [BodyId; 2] {
        [self.body_a.min(self.body_b), self.body_a.max(self.body_b)]
    }

    fn mark(&self, bodies: &[Body]) -> Mark {
        pairs::mark(bodies, self.kind, [self.body_a, self.body_b], self.vertices, self.weights)
    }
}
