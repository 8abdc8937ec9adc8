//! What the commands on pairs of surface primitives share.

use std::collections::HashSet;

use clap::Args;
use glam::DVec3;
use pliant::{BodyId, Counters, ImpactStatus, PairKind};

use crate::bodies::Body;
pub use crate::flags::distance;
use crate::flags::number;
use crate::marks::{Mark, Part, Place};
use crate::query::Query;
use crate::table::Value;

/// Flags that leave out pairs which lie close along a body's surface.
#[derive(Args, Clone, Copy)]
pub struct Neighbours {
    /// Within a body, also leave out pairs with corners that a path of at most N edges joins
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip_ring: u32,
    /// Within a body, also leave out pairs that lie within R of each other in its file, or in its first frame
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = distance)]
    pub skip_at_rest: Option<f64>,
}

/// Gives a query's options the flags of [`Neighbours`].
macro_rules! skipping {
    ($options:expr, $flags:expr) => {{
        let options = $options.skip_ring($flags.skip_ring);
        $flags.skip_at_rest.map_or(options, |distance| options.skip_at_rest(distance))
    }};
}
pub(crate) use skipping;

/// Those, and the normal test.
#[derive(Args, Clone, Copy)]
pub struct Skip {
    #[command(flatten)]
    pub neighbours: Neighbours,
    /// Leave out pairs on adjacent triangles whose normals have a cosine above COSINE, such as
    /// -0.9; this can lose collisions
    #[arg(long, value_name = "COSINE", allow_negative_numbers = true, value_parser = cosine)]
    pub skip_unfolded: Option<f64>,
}

pub fn fraction(text: &str) -> Result<f64, String> {
    number(text, |x| 0.0 < x && x <= 0.999, "above 0 and at most 0.999")
}

fn cosine(text: &str) -> Result<f64, String> {
    number(text, |x| x.abs() <= 1.0, "from -1 to 1")
}

/// A kind's name in a row, and in a summary.
pub fn names(kind: PairKind) -> [&'static str; 2] {
    match kind {
        PairKind::VertexFace => ["vf", "vertex-face"],
        PairKind::EdgeEdge => ["ee", "edge-edge"],
        PairKind::VertexEdge => ["ve", "vertex-edge"],
        _ => ["vv", "vertex-vertex"],
    }
}

pub fn status(status: ImpactStatus) -> &'static str {
    match status {
        ImpactStatus::Hit => "hit",
        ImpactStatus::Touching => "touching",
        _ => "unresolved",
    }
}

/// Two primitives, by the numbers that results give their bodies and vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair {
    kind: &'static str,
    bodies: [usize; 2],
    /// Those that the kind does not use are `None`.
    vertices: [Option<u32>; 4],
}

impl Pair {
    pub fn new(bodies: &[Body], kind: PairKind, ids: [BodyId; 2], vertices: [u32; 4]) -> Self {
        let (bodies, [first, second]) = (ids.map(|id| &bodies[id.index()]), kind.arities());
        let number = |at: usize| bodies[usize::from(at >= first)].vertex_number(vertices[at]);
        let vertices = std::array::from_fn(|at| (at < first + second).then(|| number(at)));
        Self { kind: names(kind)[0], bodies: bodies.map(|body| body.origin.number), vertices }
    }

    /// The columns `kind`, `body_a` and `body_b`, and `v0` to `v3`.
    pub fn values(self) -> (Value, [Value; 2], [Value; 4]) {
        let vertices = self.vertices.map(|vertex| vertex.map_or(Value::Empty, Value::from));
        (Value::Word(self.kind), self.bodies.map(Value::Whole), vertices)
    }
}

/// Drops the pairs that come again because a vertex or an edge is in two parts of one body.
pub fn drop_repeats<T>(found: &mut Vec<T>, query: &Query, pair: fn(&T, &[Body]) -> Pair) {
    if query.has_mixed_bodies() {
        let mut seen = HashSet::new();
        found.retain(|found| seen.insert(pair(found, &query.bodies)));
    }
}

/// The first primitive's point, and both primitives.
pub fn locate(
    bodies: &[Body],
    kind: PairKind,
    ids: [BodyId; 2],
    vertices: [u32; 4],
    weights: [f64; 4],
) -> ([f64; 3], [(BodyId, Part); 2]) {
    let (first, second) = vertices.split_at(kind.arities()[0]);
    let part = |corners: &[u32]| match *corners {
        [a, b, c] => Part::Triangle([a, b, c]),
        [a, b] => Part::Edge([a, b]),
        _ => Part::Vertex(corners[0]),
    };
    let body = &bodies[ids[0].index()];
    let point: DVec3 = first.iter().zip(weights).map(|(&v, weight)| weight * body.point(v)).sum();
    (point.into(), [(ids[0], part(first)), (ids[1], part(&second[..kind.arities()[1]]))])
}

/// Marks both primitives, and puts a dot on the first one's closest point.
pub fn mark(
    bodies: &[Body],
    kind: PairKind,
    ids: [BodyId; 2],
    vertices: [u32; 4],
    weights: [f64; 4],
) -> Mark {
    let (point, parts) = locate(bodies, kind, ids, vertices, weights);
    Mark { place: Place::Point(point), parts }
}

/// Counts names, in the order in which they first come.
#[derive(Default)]
pub struct Tally(Vec<(&'static str, usize)>);

impl Tally {
    pub fn add(&mut self, name: &'static str) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += 1,
            None => self.0.push((name, 1)),
        }
    }

    /// As in "  by kind: 3 vertex-face, 5 edge-edge", or nothing if nothing was counted.
    pub fn line(&self, label: &str) -> String {
        let counts = Vec::from_iter(self.0.iter().map(|(name, count)| format!("{count} {name}")));
        if counts.is_empty() {
            String::new()
        } else {
            format!("  {label}: {}\n", counts.join(", "))
        }
    }
}

/// How many pairs each stage let through.
pub fn stages(counters: Counters) -> String {
    let Counters { candidates, boxes, dops, planes, edges, tested, .. } = counters;
    format!(
        "pairs let through: {candidates} by the search, {boxes} by axes, {dops} by 26-DOPs, \
         {planes} by planes, {edges} by edges, {tested} by exclusions\n"
    )
}
