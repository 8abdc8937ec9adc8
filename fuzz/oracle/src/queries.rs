//! Whole-scene queries that try every pair of primitives.

use crate::Point;
use crate::bounds::Bounds;
use crate::number::{rational, read};
use crate::overlap::{neighbours_intersect, point_in_tet, segment_meets_triangle, triangles_meet};
use crate::scene::{Body, Cells, Scene, Side, share_a_vertex};

/// `(body, vertex, other_body, tet, weights)`.
pub type Contact = (u32, u32, u32, u32, [f64; 4]);

/// `(body_a, element_a, body_b, element_b)`.
pub type Pair = (u32, u32, u32, u32);

/// The primitives that [`candidates`] pairs up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateKind {
    /// [`Body::used_vertices`] with [`Body::tets`].
    VertexTet,
    /// [`Body::triangles`] with each other.
    FaceFace,
    /// [`Body::surface_vertices`] with [`Body::triangles`].
    VertexFace,
    /// [`Body::edges`] with each other.
    EdgeEdge,
    /// Particles with [`Body::segments`].
    VertexEdge,
    /// Particles with each other.
    VertexVertex,
}

/// The used vertices that lie in a solid, sorted by body, vertex and other body.
///
/// Each comes once per penetrated body, with the lowest tet that the filters allow. In its own
/// body, a vertex is never in a tet that has a corner at its position.
pub fn contacts(scene: &Scene) -> Vec<Contact> {
    let vertices = gather(scene, Inflation::TIGHT, |body| singles(body.used_vertices()));
    let tets = gather(scene, Inflation::TIGHT, |body| numbered(body.tets()));
    let mut found: Vec<Contact> = near_pairs(scene, &vertices, &tets)
        .filter_map(|(vertex, tet)| {
            let ([point], corners) = (vertex.corners, tet.corners);
            if vertex.body == tet.body && corners.contains(&point) {
                return None;
            }
            Some((vertex.body, vertex.index, tet.body, tet.index, point_in_tet(point, corners)?))
        })
        .collect();
    found.dedup_by_key(|&mut (body, vertex, other_body, ..)| (body, vertex, other_body));
    found
}

/// The triangles that meet a triangle or a strand's segment, sorted, the lesser element first.
///
/// Within a body [`neighbours_intersect`] decides, and `skip_neighbours` drops the pairs that
/// share a vertex index.
pub fn intersections(scene: &Scene, skip_neighbours: bool) -> Vec<Pair> {
    let faces = gather(scene, Inflation::TIGHT, |body| numbered(&body.triangles()));
    let segments = gather(scene, Inflation::TIGHT, |body| numbered(body.segments()));
    let face_pairs = near_pairs(scene, &faces, &faces)
        .filter(|(a, b)| (a.body, a.index) < (b.body, b.index))
        .filter(|(a, b)| !(skip_neighbours && share_a_vertex(a.side(), b.side())))
        .filter(|(a, b)| {
            let test = if a.body == b.body { neighbours_intersect } else { triangles_meet };
            test(a.corners, b.corners)
        })
        .map(|(a, b)| pair(a, b));
    let crossings = near_pairs(scene, &segments, &faces)
        .filter(|(segment, face)| segment_meets_triangle(segment.corners, face.corners))
        .map(|(segment, face)| pair(segment, face).min(pair(face, segment)));
    let mut found: Vec<Pair> = face_pairs.chain(crossings).collect();
    found.sort_unstable();
    found
}

/// The pairs of a kind that share no vertex and whose closed boxes overlap, sorted.
///
/// The vertex comes first in mixed kinds, and otherwise the lesser element. A primitive's box reaches
/// beyond its corners, and their end positions if `swept`, by the thickness of its thickest corner
/// plus `margin`. That sum is rounded up, and the bounds to nearest.
pub fn candidates(scene: &Scene, kind: CandidateKind, swept: bool, margin: f64) -> Vec<Pair> {
    let reach = Inflation { swept, margin: Some(read(margin)) };
    let faces = || gather(scene, reach, |body| numbered(&body.triangles()));
    let particles = || {
        let own = |body: &Body| (body.cells == Cells::Particles).then(|| body.used_vertices());
        gather(scene, reach, |body| singles(own(body).unwrap_or_default()))
    };
    match kind {
        CandidateKind::VertexTet => unconnected(
            scene,
            &gather(scene, reach, |body| singles(body.used_vertices())),
            &gather(scene, reach, |body| numbered(body.tets())),
        ),
        CandidateKind::VertexFace => unconnected(
            scene,
            &gather(scene, reach, |body| singles(body.surface_vertices())),
            &faces(),
        ),
        CandidateKind::FaceFace => unconnected_among(scene, &faces()),
        CandidateKind::EdgeEdge => {
            unconnected_among(scene, &gather(scene, reach, |body| numbered(&body.edges())))
        }
        CandidateKind::VertexEdge => unconnected(
            scene,
            &particles(),
            &gather(scene, reach, |body| numbered(body.segments())),
        ),
        CandidateKind::VertexVertex => unconnected_among(scene, &particles()),
    }
}

struct Primitive<const N: usize> {
    body: u32,
    index: u32,
    vertices: [u32; N],
    corners: [Point; N],
    bounds: Bounds,
}

impl<const N: usize> Primitive<N> {
    fn side(&self) -> Side<'_> {
        (self.body, &self.vertices)
    }
}

/// What a box takes in besides the start positions.
#[derive(Clone, Copy)]
struct Inflation {
    swept: bool,
    /// Added to the thickness. With `None` the thickness is ignored too.
    margin: Option<f64>,
}

impl Inflation {
    const TIGHT: Self = Self { swept: false, margin: None };

    fn bounds(self, body: &Body, vertices: &[u32]) -> Bounds {
        let end = body.end.as_ref().filter(|_| self.swept).unwrap_or(&body.positions);
        let radius = self.margin.map_or(0.0, |margin| radius(body, vertices, margin));
        let vertices = vertices.iter().map(|&v| v as usize);
        Bounds::of_balls(vertices.flat_map(|v| [(body.positions[v], radius), (end[v], radius)]))
    }
}

/// The thickness of the thickest of `vertices` plus `margin`, rounded up.
pub(crate) fn radius(body: &Body, vertices: &[u32], margin: f64) -> f64 {
    let thickness = vertices.iter().map(|&v| read(body.thickness[v as usize])).fold(0.0, f64::max);
    sum_rounded_up(thickness, margin)
}

pub(crate) fn sum_rounded_up(a: f64, b: f64) -> f64 {
    let short = rational(a + b) < rational(a) + rational(b);
    if short { (a + b).next_up() } else { a + b }
}

fn singles(vertices: Vec<u32>) -> Vec<(u32, [u32; 1])> {
    vertices.into_iter().map(|vertex| (vertex, [vertex])).collect()
}

fn numbered<const N: usize>(elements: &[[u32; N]]) -> Vec<(u32, [u32; N])> {
    (0..).zip(elements.iter().copied()).collect()
}

/// The primitives that `pick` lists for each body, in order of body and index.
fn gather<const N: usize>(
    scene: &Scene,
    reach: Inflation,
    pick: impl Fn(&Body) -> Vec<(u32, [u32; N])>,
) -> Vec<Primitive<N>> {
    let mut all = Vec::new();
    for (number, body) in (0..).zip(&scene.bodies) {
        all.extend(pick(body).into_iter().map(|(index, vertices)| Primitive {
            body: number,
            index,
            vertices,
            corners: vertices.map(|v| body.positions[v as usize].map(read)),
            bounds: reach.bounds(body, &vertices),
        }));
    }
    all
}

/// The pairs whose boxes overlap and that the filters allow, in the order of the two lists.
fn near_pairs<'a, const M: usize, const N: usize>(
    scene: &Scene,
    firsts: &'a [Primitive<M>],
    seconds: &'a [Primitive<N>],
) -> impl Iterator<Item = (&'a Primitive<M>, &'a Primitive<N>)> {
    firsts
        .iter()
        .flat_map(move |a| {
            seconds.iter().filter(|b| a.bounds.overlaps(&b.bounds)).map(move |b| (a, b))
        })
        .filter(|(a, b)| scene.allows(a.side(), b.side()))
}

fn unconnected<const M: usize, const N: usize>(
    scene: &Scene,
    firsts: &[Primitive<M>],
    seconds: &[Primitive<N>],
) -> Vec<Pair> {
    near_pairs(scene, firsts, seconds)
        .filter(|(a, b)| !share_a_vertex(a.side(), b.side()))
        .map(|(a, b)| pair(a, b))
        .collect()
}

fn unconnected_among<const N: usize>(scene: &Scene, primitives: &[Primitive<N>]) -> Vec<Pair> {
    let mut found = unconnected(scene, primitives, primitives);
    found.retain(|&(body_a, a, body_b, b)| (body_a, a) < (body_b, b));
    found
}

fn pair<const M: usize, const N: usize>(a: &Primitive<M>, b: &Primitive<N>) -> Pair {
    (a.body, a.index, b.body, b.index)
}
