//! A fine surface that a solid carries: each vertex keeps its barycentric weights in one tet.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{DMat3, DVec3};
use pliant::{Body, Scene};

use super::drawing::{Colour, Drawing};
use super::surface::{Surface, sides};

type Points = [[f64; 3]];

pub struct Skin {
    /// For each vertex, its tet and its weights, which are negative where it lies outside.
    anchors: Vec<(u32, [f64; 4])>,
    surface: Surface,
}

fn sorted(mut face: [u32; 3]) -> [u32; 3] {
    face.sort_unstable();
    face
}

/// For each face of a solid's boundary, the one among the numbered tets that it belongs to.
pub fn owners(faces: &[[u32; 3]], tets: impl Iterator<Item = (u32, [u32; 4])>) -> Vec<u32> {
    let places: HashMap<_, usize> = faces.iter().map(|&face| sorted(face)).zip(0..).collect();
    let mut owners = vec![0; faces.len()];
    for (tet, [a, b, c, d]) in tets {
        for face in [[b, c, d], [a, c, d], [a, b, d], [a, b, c]] {
            places.get(&sorted(face)).into_iter().for_each(|&place| owners[place] = tet);
        }
    }
    owners
}

fn anchor(rest: &Points, tets: &[[u32; 4]], tet: u32, point: [f64; 3]) -> (u32, [f64; 4]) {
    let [a, b, c, d] = tets[tet as usize].map(|vertex| DVec3::from(rest[vertex as usize]));
    let edges = DMat3::from_cols(b - a, c - a, d - a).try_inverse();
    let shares = edges.map_or(DVec3::splat(0.25), |inverse| inverse * (DVec3::from(point) - a));
    (tet, [1.0 - shares.element_sum(), shares.x, shares.y, shares.z])
}

/// A round of Loop's subdivision. Face `i` becomes the four from `4 * i` on.
fn subdivide(points: &Points, faces: &[[u32; 3]]) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let point = |vertex: u32| DVec3::from(points[vertex as usize]);
    let mut fine = points.to_vec();
    let mut rings = vec![(DVec3::ZERO, 0.0); points.len()];
    // By the corner that is opposite the edge.
    let mut middles = vec![[0; 3]; faces.len()];
    for edge in sides(faces).chunk_by(|a, b| a.0 == b.0) {
        let ([a, b], mut tips) = (edge[0].0, DVec3::ZERO);
        for &(_, [i, j]) in edge {
            let (face, tip) = (i as usize / 3, (3 - i % 3 - j % 3) as usize);
            middles[face][tip] = fine.len() as u32;
            tips += point(faces[face][tip]) / edge.len() as f64;
        }
        fine.push(point(a).midpoint(point(b)).lerp(tips, 0.25).into());
        for (own, other) in [(a, b), (b, a)] {
            let ring = &mut rings[own as usize];
            *ring = (ring.0 + point(other), ring.1 + 1.0);
        }
    }
    for (own, (sum, count)) in fine.iter_mut().zip(rings).filter(|pair| pair.1.1 > 0.0) {
        *own = DVec3::from(*own).lerp(sum / count, 0.375).into();
    }
    let four = |(&[a, b, c], [d, e, f]): (&[u32; 3], [u32; 3])| {
        [[a, f, e], [b, d, f], [c, e, d], [d, e, f]]
    };
    (fine, faces.iter().zip(middles).flat_map(four).collect())
}

impl Skin {
    /// A solid's `faces`, subdivided. Each part follows the tet of the face that it came from, so
    /// the two sides of a cut come apart.
    pub fn smooth(
        (rest, tets): (&Points, &[[u32; 4]]),
        (faces, owners): (&[[u32; 3]], &[u32]),
        rounds: usize,
        is_section: impl Fn(usize) -> bool,
    ) -> Self {
        let coarse = (rest.to_vec(), faces.to_vec());
        let (points, fine) = (0..rounds).fold(coarse, |own, _| subdivide(&own.0, &own.1));
        let parent = |face: usize| face >> (2 * rounds);
        let mut homes = vec![0; points.len()];
        for (corner, &vertex) in fine.as_flattened().iter().enumerate() {
            homes[vertex as usize] = owners[parent(corner / 3)];
        }
        Self {
            anchors: points
                .iter()
                .zip(homes)
                .map(|(&at, tet)| anchor(rest, tets, tet, at))
                .collect(),
            surface: Surface::new(&points, &fine, |face| is_section(parent(face))),
        }
    }

    /// A given surface. Each vertex follows the tet that holds it, or else that of the nearest face.
    pub fn embedded(
        rest: &Points,
        tets: &[[u32; 4]],
        points: &Points,
        faces: &[[u32; 3]],
    ) -> Result<Self> {
        let mut scene = Scene::new();
        let id = scene.add(Body::solid(rest, tets))?;
        let owners = owners(scene.triangles(id)?, (0..).zip(tets.iter().copied()));
        let (mut held, mut nearest) = (vec![None; points.len()], vec![None; points.len()]);
        let picker = scene.picker()?;
        picker.tets(points, &mut held)?;
        picker.nearest(points, f64::INFINITY, &mut nearest)?;
        let anchors = points.iter().zip(held).zip(nearest).map(|((&point, held), nearest)| {
            let outside = nearest.map(|near| owners[near.element as usize]);
            Some(anchor(rest, tets, held.map(|held| held.tet).or(outside)?, point))
        });
        let anchors = anchors.collect::<Option<_>>().context("the solid has no surface")?;
        Ok(Self { anchors, surface: Surface::new(points, faces, |_| false) })
    }

    pub fn draw(&self, now: &Points, tets: &[[u32; 4]], colours: [Colour; 2], to: &mut Drawing) {
        let carried = self.anchors.iter().map(|&(tet, weights)| {
            let corners = tets[tet as usize].map(|vertex| DVec3::from(now[vertex as usize]));
            (0..4).map(|i| weights[i] * corners[i]).sum::<DVec3>().to_array()
        });
        self.surface.draw(&Vec::from_iter(carried), colours, to);
    }
}
