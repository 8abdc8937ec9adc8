//! A hollow organ around the x axis, with a narrow entrance at x = 0 and a polyp on its roof.
//!
//! The wall is a surface of rings, thickened in layers. The polyp is more layers on a patch of it.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles, dvec3};
use pliant_io::Cells;

use crate::shapes::{mesh, prism};
use crate::{Material, Part};

/// From the entrance to the far end: x and the radius of the wall's inside, then of its outside.
const OUTLINE: [[f64; 4]; 10] = [
    [0.02, 0.045, 0.0, 0.16],
    [0.08, 0.03, 0.04, 0.2],
    [0.2, 0.03, 0.17, 0.21],
    [0.34, 0.03, 0.28, 0.21],
    [0.46, 0.14, 0.38, 0.28],
    [0.62, 0.3, 0.55, 0.42],
    [0.9, 0.4, 0.89, 0.53],
    [1.2, 0.36, 1.27, 0.48],
    [1.39, 0.17, 1.52, 0.22],
    [1.39, 0.0, 1.52, 0.0],
];
/// The length of an edge in the middle of the wall.
const EDGE: f64 = 0.05;
const LAYERS: u32 = 3;

/// The polyp hangs from the triangles around the vertex that is nearest to this, and around its
/// neighbours.
const FOOT: DVec3 = dvec3(0.93, 0.38, 0.0);
/// Its layers: the radius, and how far below the foot the rim and the middle are.
const POLYP: [[f64; 3]; 8] = [
    [0.056, 0.045, 0.04],
    [0.044, 0.09, 0.09],
    [0.046, 0.135, 0.135],
    [0.075, 0.175, 0.18],
    [0.108, 0.215, 0.225],
    [0.12, 0.265, 0.275],
    [0.106, 0.315, 0.325],
    [0.07, 0.355, 0.38],
];

/// The outline with its corners rounded off, in even steps.
fn rings() -> Vec<DVec4> {
    let mut line = Vec::from(OUTLINE.map(DVec4::from));
    for _ in 0..7 {
        let cut = line.array_windows().flat_map(|&[a, b]| [a.lerp(b, 0.25), a.lerp(b, 0.75)]);
        line = [line[0]].into_iter().chain(cut).chain(line.last().copied()).collect();
    }
    let middle = |ring: DVec4| ring.xy().midpoint(ring.zw());
    let mut lengths = vec![0.0];
    for &[a, b] in line.array_windows() {
        lengths.push(lengths[lengths.len() - 1] + middle(a).distance(middle(b)));
    }
    let total = lengths[lengths.len() - 1];
    let steps = (total / EDGE) as u32;
    let at = |length: f64| line[lengths.partition_point(|&before| before < length)];
    (0..=steps).map(|step| at(total * (f64::from(step) / f64::from(steps)))).collect()
}

/// Each vertex's places on the inside and the outside, and the triangles. The rings have even
/// counts, so no triangle crosses the plane z = 0.
fn surface() -> (Vec<[DVec3; 2]>, Vec<[u32; 3]>) {
    let (mut ends, mut triangles, mut before) = (Vec::new(), Vec::new(), None);
    for ring in rings() {
        let start = ends.len() as u32;
        let count = (2 * (TAU * (ring.y + ring.w) / 4.0 / EDGE).round() as u32).max(1);
        ends.extend((0..count).map(|i| {
            let way = DVec2::from_angle(TAU * f64::from(i) / f64::from(count));
            [ring.xy(), ring.zw()].map(|end| dvec3(end.x, end.y * way.x, end.y * way.y))
        }));
        let Some((first, others)) = before.replace((start, count)) else { continue };
        let (mut i, mut j) = (0, 0);
        while i < others || (j < count && count > 1) {
            let [a, b] = [first + i % others, start + j % count];
            if (i + 1) * count <= (j + 1) * others {
                i += 1;
                triangles.push([a, b, first + i % others]);
            } else {
                j += 1;
                triangles.push([a, b, start + j % count]);
            }
        }
    }
    (ends, triangles)
}

/// Hangs the polyp from the inside, whose vertices come first among the `points`.
fn grow(triangles: &[[u32; 3]], points: &mut Vec<DVec3>, tets: &mut Vec<[u32; 4]>) {
    let around = |vertices: &[u32]| {
        let touches = |triangle: &&[u32; 3]| triangle.iter().any(|own| vertices.contains(own));
        let patch = Vec::from_iter(triangles.iter().filter(touches).copied());
        let mut corners = patch.concat();
        corners.sort_unstable();
        corners.dedup();
        (patch, corners)
    };
    let distance = |&vertex: &u32| points[vertex as usize].distance(FOOT);
    let corners = triangles.as_flattened().iter().copied();
    let centre = corners.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let (foot, inner) = (points[centre as usize], around(&[centre]).1);
    let (patch, roots) = around(&inner);
    let disc = Vec::from_iter(roots.iter().map(|root| {
        let way = (points[*root as usize] - foot).xz().normalize_or_zero();
        if inner.contains(root) { way * 0.53 } else { way }
    }));
    let mut above = roots.clone();
    for [radius, rim, middle] in POLYP {
        let below = Vec::from_iter((points.len() as u32..).take(roots.len()));
        points.extend(disc.iter().map(|at| {
            let drop = middle + (rim - middle) * at.length_squared();
            foot + dvec3(at.x * radius, -drop, at.y * radius)
        }));
        for triangle in &patch {
            let places = triangle.map(|root| roots.partition_point(|&other| other < root) as u32);
            tets.extend(prism(places, |level, place| [&above, &below][level][place as usize]));
        }
        above = below;
    }
}

/// The organ, held around its entrance and from behind. The front of its wall is its cover.
pub(super) fn organ(material: Material) -> Part {
    let (ends, triangles) = surface();
    let count = ends.len() as u32;
    let shares = (0..=LAYERS).map(|layer| f64::from(layer) / f64::from(LAYERS));
    let layer = |share| ends.iter().map(move |[inner, outer]| inner.lerp(*outer, share));
    let mut points = Vec::from_iter(shares.flat_map(layer));
    let wall = |triangle: &[u32; 3]| {
        let triangle = *triangle;
        (0..LAYERS).flat_map(move |layer| {
            prism(triangle, |level, vertex| (layer + level as u32) * count + vertex)
        })
    };
    let (front, back): (Vec<[u32; 3]>, Vec<_>) = triangles
        .iter()
        .partition(|triangle| triangle.iter().map(|&v| ends[v as usize][1].z).sum::<f64>() > 0.0);
    let mut tets = Vec::from_iter(front.iter().flat_map(wall));
    let cover = tets.len();
    tets.extend(back.iter().flat_map(wall));
    grow(&triangles, &mut points, &mut tets);
    let is_held = |outer: DVec3| (0.12..0.28).contains(&outer.x) || outer.z < -0.42;
    let pinned = ends.iter().zip(LAYERS * count..).filter(|pair| is_held(pair.0[1]));
    Part {
        cover,
        pinned: pinned.map(|pair| pair.1).collect(),
        self_collision: true,
        ..Part::soft(mesh(points, Cells::Tets(tets)), material)
    }
}
