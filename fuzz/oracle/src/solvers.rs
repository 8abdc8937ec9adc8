//! Which bodies overlap, and how much room each vertex has.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Scene, contacts, intersections, proximities};

/// The bodies, the lower first, of which one has a vertex of its surface in the other's tets, or whose
/// surfaces meet.
pub fn overlapping_bodies(scene: &Scene) -> BTreeSet<(u32, u32)> {
    let surfaces = Vec::from_iter(scene.bodies.iter().map(|body| body.surface_vertices()));
    let inside =
        contacts(scene).into_iter().filter(|own| surfaces[own.0 as usize].contains(&own.1));
    let crossing = intersections(scene, false).into_iter().map(|own| (own.0, own.2));
    inside.map(|own| (own.0.min(own.2), own.0.max(own.2))).chain(crossing).collect()
}

/// Per body and vertex of its surface: the least of `limit` and the gaps of the pairs that it is a corner
/// of. Only the pairs of bodies that are `wanted` count.
pub fn clearances(
    scene: &Scene,
    limit: f64,
    wanted: impl Fn(u32, u32) -> bool,
) -> BTreeMap<(u32, u32), f64> {
    let mut least = BTreeMap::new();
    for (number, body) in (0..).zip(&scene.bodies) {
        least.extend(body.surface_vertices().into_iter().map(|vertex| ((number, vertex), limit)));
    }
    for (pair, distance) in
        proximities(scene, limit).into_iter().filter(|own| wanted(own.0.pair.0, own.0.pair.2))
    {
        let sides = [pair.pair.0, pair.pair.2].into_iter().zip(&pair.vertices);
        let radius = |(body, corners): (u32, &Vec<u32>)| {
            corners
                .iter()
                .map(|&corner| scene.body(body).thickness[corner as usize])
                .fold(0.0, f64::max)
        };
        let gap = distance - sides.clone().map(radius).sum::<f64>();
        for corner in
            sides.flat_map(|(body, corners)| corners.iter().map(move |&corner| (body, corner)))
        {
            least.entry(corner).and_modify(|own: &mut f64| *own = own.min(gap));
        }
    }
    least
}
