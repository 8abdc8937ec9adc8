//! Whole-scene proximities and impacts.

use crate::number::read;
use crate::queries::{CandidateKind, Pair, candidates, radius, sum_rounded_up};
use crate::{Body, PairKind, Point, Scene, Time, distance_at, first_within};

/// Two surface primitives.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfacePair {
    /// What they are.
    pub kind: PairKind,
    /// Which they are.
    pub pair: Pair,
    /// The corners of each.
    pub vertices: [Vec<u32>; 2],
    /// The positions of all those at the start of the step.
    pub start: Vec<Point>,
    /// And at its end.
    pub end: Vec<Point>,
    /// The distance asked for plus both thicknesses, rounded up.
    pub reach: f64,
}

/// The [`candidates`] that may come within `distance` plus their thicknesses, sorted by kind and pair.
pub fn surface_pairs(scene: &Scene, swept: bool, distance: f64) -> Vec<SurfacePair> {
    let kinds = [
        (PairKind::VertexFace, CandidateKind::VertexFace, [1, 3]),
        (PairKind::EdgeEdge, CandidateKind::EdgeEdge, [2, 2]),
        (PairKind::VertexEdge, CandidateKind::VertexEdge, [1, 2]),
        (PairKind::VertexVertex, CandidateKind::VertexVertex, [1, 1]),
    ];
    let elements = Vec::from_iter(scene.bodies.iter().map(|body| (body.edges(), body.triangles())));
    let corners = |body: u32, element: u32, arity: usize| match arity {
        1 => vec![element],
        2 => elements[body as usize].0[element as usize].to_vec(),
        _ => elements[body as usize].1[element as usize].to_vec(),
    };
    // Each side takes half, which must not read as zero unless the whole does.
    let margin = if read(distance) == 0.0 { 0.0 } else { distance.max(2e-90) / 2.0 };
    let mut found = Vec::new();
    for (kind, boxes, [m, n]) in kinds {
        for pair @ (a, i, b, j) in candidates(scene, boxes, swept, margin) {
            let vertices = [corners(a, i, m), corners(b, j, n)];
            let sides = [(scene.body(a), &vertices[0]), (scene.body(b), &vertices[1])];
            let points = |of: fn(&Body) -> &[Point]| {
                let all = sides
                    .iter()
                    .flat_map(|&(body, own)| own.iter().map(move |&v| of(body)[v as usize]));
                all.collect()
            };
            let start = points(|body| &body.positions);
            let end = points(|body| body.end.as_ref().unwrap_or(&body.positions));
            let [first, second] = sides.map(|(body, own)| radius(body, own, margin));
            let reach = sum_rounded_up(first, second);
            found.push(SurfacePair { kind, pair, vertices, start, end, reach });
        }
    }
    found
}

/// The pairs whose distance at the start, rounded to nearest, is within their reach, and that distance.
pub fn proximities(scene: &Scene, distance: f64) -> Vec<(SurfacePair, f64)> {
    let measure = |pair: SurfacePair| {
        let distance = distance_at(pair.kind, &pair.start, &pair.start, 0.0);
        (distance <= pair.reach).then_some((pair, distance))
    };
    surface_pairs(scene, false, distance).into_iter().filter_map(measure).collect()
}

/// The pairs that come within their reach during the step, and when they first do.
pub fn impacts(scene: &Scene, separation: f64) -> Vec<(SurfacePair, Time)> {
    let time = |pair: SurfacePair| {
        first_within(pair.kind, &pair.start, &pair.end, pair.reach).map(|time| (pair, time))
    };
    surface_pairs(scene, true, separation).into_iter().filter_map(time).collect()
}
