//! Penetration depths, straight from chapter 6 of Heidelberger's thesis.
//!
//! Crossings are found in rational arithmetic, against every face. The equations have square roots,
//! so they are evaluated in floats, and each result says how much rounding could have changed it.

use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use crate::algebra::{difference, solve, with_first_weight};
use crate::number::{Unit, ratio, read, round};
use crate::{Body, Cells, Point, distance};

/// The relative error allowed in what the equations start from.
const ROUNDING: f64 = 1e-8;

/// A vertex's depth and direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// Equations 6.2 and 6.6, or zero if they are negative.
    pub depth: f64,
    /// Equations 6.4 and 6.8.
    pub normal: Point,
    /// How far off a right normal may be, and a right depth per length of the edges that led to it.
    /// It is 1 or more where rounding decides.
    pub slack: f64,
}

/// Where a line passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How far along it.
    pub t: f64,
    /// The barycentric weights there.
    pub weights: [f64; 3],
}

fn minus(a: Point, b: Point) -> Point {
    from_fn(|k| a[k] - b[k])
}

fn times(factor: f64, a: Point) -> Point {
    a.map(|x| factor * x)
}

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|k| a[k] * b[k]).sum()
}

fn length(a: Point) -> f64 {
    a[0].hypot(a[1]).hypot(a[2])
}

fn sum(terms: impl IntoIterator<Item = Point>) -> Point {
    terms.into_iter().fold([0.0; 3], |sum, term| from_fn(|k| sum[k] + term[k]))
}

fn corners<const N: usize>(body: &Body, element: [u32; N]) -> [Point; N] {
    element.map(|vertex| body.positions[vertex as usize].map(read))
}

/// Solves `origin + t (head - tail) = a + u (b - a) + v (c - a)` for `t >= 0` and a point of the
/// triangle. Also tells whether the line runs along the triangle's normal, and not against it.
fn meet(
    origin: Point,
    [tail, head]: [Point; 2],
    triangle: [Point; 3],
) -> Option<(RBig, Hit, bool)> {
    let unit = Unit::of_points(&[origin, tail, head], &triangle);
    let (line, corners) = (unit.vectors(&[origin, tail, head]), unit.vectors(&triangle));
    let [u, v] = [1, 2].map(|i| difference(&corners[i], &corners[0]));
    let (back, right) = (difference(&line[1], &line[2]), difference(&line[0], &corners[0]));
    let (x, denominator) = solve(&[&u[..], &v, &back], &right);
    if denominator.is_zero() {
        return None;
    }
    let weights = with_first_weight(&x[..2], &denominator);
    let weights: [RBig; 3] = from_fn(|i| ratio(weights[i].clone(), denominator.clone()));
    let outward = denominator < 0.into();
    let t = ratio(x[2].clone(), denominator);
    let hit = Hit { t: round(&t), weights: weights.each_ref().map(round) };
    (t >= RBig::ZERO && weights.iter().all(|w| *w >= RBig::ZERO)).then_some((t, hit, outward))
}

/// Where `origin + t * direction`, for `t >= 0`, passes through a triangle whose plane it is not in.
pub fn ray_hit(origin: Point, direction: Point, triangle: [Point; 3]) -> Option<Hit> {
    crossing(origin, direction, triangle).map(|(hit, _)| hit)
}

/// Whether a segment meets a triangle whose plane it is not in.
pub fn passes_through(segment: [Point; 2], triangle: [Point; 3]) -> bool {
    meet(segment[0], segment, triangle).is_some_and(|(t, ..)| t <= RBig::ONE)
}

/// As [`ray_hit`], and whether it passes from behind.
pub(crate) fn crossing(
    origin: Point,
    direction: Point,
    triangle: [Point; 3],
) -> Option<(Hit, bool)> {
    meet(origin, [[0.0; 3], direction], triangle).map(|(_, hit, outward)| (hit, outward))
}

/// The distance from `point` to the nearest of `triangles`, if there is any.
pub fn nearest(point: Point, triangles: impl Iterator<Item = [Point; 3]>) -> Option<f64> {
    let to_box = |triangle: &[Point; 3]| {
        let gap = |k: usize, side: f64| {
            triangle.iter().map(|p| side * (p[k] - point[k])).fold(f64::INFINITY, f64::min)
        };
        length(from_fn(|k| gap(k, 1.0).max(gap(k, -1.0)).max(0.0)))
    };
    let mut triangles = Vec::from_iter(triangles.map(|triangle| (to_box(&triangle), triangle)));
    triangles.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut least = f64::INFINITY;
    for (to_box, triangle) in &triangles {
        if *to_box < least * (1.0 + ROUNDING) {
            least = least.min(distance::point_triangle(point, *triangle).sqrt());
        }
    }
    triangles.first().map(|_| least)
}

/// A solid, and its boundary faces as they are wound.
#[derive(Clone, Copy, Debug)]
pub struct Solid<'a> {
    /// The solid.
    pub body: &'a Body,
    /// Its faces.
    pub faces: &'a [[u32; 3]],
    /// A corner's normal leaves out the faces whose own have at most this cosine with the crossed one's.
    pub crease: Option<f64>,
}

/// A point that tells a vertex its depth: a crossing, whose own is zero, or a processed neighbour.
struct Source {
    offset: Point,
    estimate: Estimate,
}

impl Solid<'_> {
    /// The direction of the summed area normals of some faces, and its slack.
    fn normal_of<'a>(&self, faces: impl Iterator<Item = &'a [u32; 3]>) -> (Point, f64) {
        let (mut total, mut terms) = ([0.0; 3], 0.0);
        for [a, b, c] in faces.map(|&face| corners(self.body, face)) {
            let (u, v) = (minus(b, a), minus(c, a));
            let (i, j) = (|k: usize| (k + 1) % 3, |k: usize| (k + 2) % 3);
            total = sum([total, from_fn(|k| u[i(k)] * v[j(k)] - u[j(k)] * v[i(k)])]);
            terms += length(u) * length(v);
        }
        match length(total) {
            0.0 => ([0.0; 3], 1.0),
            length => (times(1.0 / length, total), ROUNDING * terms / length),
        }
    }

    /// The vertex normals of a face, interpolated; its own normal if they point behind it.
    fn smooth_normal(&self, face: &[u32; 3], weights: [f64; 3]) -> (Point, f64) {
        let (flat, mut slack) = self.normal_of([face].into_iter());
        let smooth = sum(face.iter().zip(weights).map(|(corner, weight)| {
            let mut in_doubt = false;
            let around = self.faces.iter().filter(|f| f.contains(corner)).filter(|&other| {
                let (normal, own) = self.normal_of([other].into_iter());
                self.crease.is_none_or(|least| {
                    in_doubt |=
                        normal != [0.0; 3] && (dot(normal, flat) - least).abs() <= own + slack;
                    dot(normal, flat) > least
                })
            });
            let (normal, own) = self.normal_of(around);
            slack += weight * own + f64::from(in_doubt);
            times(weight, normal)
        }));
        match dot(smooth, flat) - 1e-6 {
            ahead if ahead.abs() <= slack => (flat, 1.0),
            ..0.0 => (flat, slack),
            _ => (times(1.0 / length(smooth), smooth), slack / length(smooth)),
        }
    }

    /// Stage 2: the crossing of the edge from `inside` that is nearest to `outside`.
    fn crossing(&self, inside: Point, outside: Point, own: bool) -> Option<Source> {
        let mut found: Vec<(f64, Estimate)> = Vec::new();
        for face in self.faces {
            let triangle = corners(self.body, *face);
            let apart = |k: usize| {
                let (low, high) = (inside[k].min(outside[k]), inside[k].max(outside[k]));
                triangle.iter().all(|p| p[k] < low) || triangle.iter().all(|p| p[k] > high)
            };
            if (0..3).any(apart) || own && [inside, outside].iter().any(|p| triangle.contains(p)) {
                continue;
            }
            let met = meet(inside, [inside, outside], triangle).filter(|met| met.0 <= RBig::ONE);
            if let Some((_, hit, outward)) = met {
                let (normal, slack) = self.smooth_normal(face, hit.weights);
                let normal = if outward { normal } else { times(-1.0, normal) };
                found.push((hit.t, Estimate { depth: 0.0, normal, slack }));
            }
        }
        let &(t, mut estimate) = found.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Any face that is as near may be the one.
        for (_, rival) in found.iter().filter(|rival| rival.0 >= t * (1.0 - ROUNDING)) {
            let apart = length(minus(rival.normal, estimate.normal));
            estimate.slack = estimate.slack.max(rival.slack + apart);
        }
        Some(Source { offset: times(t, minus(outside, inside)), estimate })
    }

    /// The estimates for the vertices of `body` that are `inside` this solid, which may be their
    /// `own`. Those that propagation does not reach have none.
    pub fn consistent(
        &self,
        body: &Body,
        inside: &BTreeSet<u32>,
        own: bool,
    ) -> BTreeMap<u32, Estimate> {
        let point = |vertex: u32| corners(body, [vertex])[0];
        let stage = |sources: &dyn Fn(u32, u32) -> Option<Source>, done: &BTreeMap<u32, _>| {
            let waiting = inside.iter().filter(|vertex| !done.contains_key(vertex));
            let estimates = waiting.filter_map(|&vertex| {
                let around = neighbours(body, vertex).into_iter();
                Some((
                    vertex,
                    weighted(around.filter_map(|other| sources(vertex, other)).collect())?,
                ))
            });
            estimates.collect::<BTreeMap<u32, Estimate>>()
        };
        let crossing = |vertex, other| {
            (!inside.contains(&other)).then(|| self.crossing(point(vertex), point(other), own))?
        };
        let mut processed = stage(&crossing, &BTreeMap::new());
        loop {
            let neighbour = |vertex, other| {
                let offset = minus(point(other), point(vertex));
                Some(Source { offset, estimate: *processed.get(&other)? })
            };
            let border = stage(&neighbour, &processed);
            if border.is_empty() {
                return processed;
            }
            processed.extend(border);
        }
    }

    /// The distance from `point` to the nearest face.
    pub fn nearest(&self, point: Point) -> f64 {
        let triangles = self.faces.iter().map(|&face| corners(self.body, face));
        nearest(point, triangles).unwrap_or(f64::INFINITY)
    }

    /// The distance from `point` to the surface of the part of the solid that `tet` lies in.
    ///
    /// A ball around the point grows through adjacent tets until it meets the boundary. Where no tet
    /// is inverted, a straight line through those tets leads there.
    pub fn nearest_through(&self, point: Point, tet: u32) -> f64 {
        let tets = self.body.tets();
        let (mut reached, mut front, mut next) = (BTreeSet::new(), BTreeSet::new(), tet as usize);
        loop {
            let [a, b, c, d] = tets[next];
            reached.insert(next);
            for face in [[b, c, d], [a, c, d], [a, b, d], [a, b, c]] {
                let holds = |other: &usize| face.iter().all(|v| tets[*other].contains(v));
                let beyond = (0..tets.len()).filter(|&other| other != next).find(holds);
                if beyond.is_none_or(|other| !reached.contains(&other)) {
                    let squared = distance::point_triangle(point, corners(self.body, face));
                    front.insert((squared.to_bits(), beyond));
                }
            }
            while reached.contains(&next) {
                match front.pop_first().expect("the solid has a boundary") {
                    (_, Some(other)) => next = other,
                    (squared, None) => return f64::from_bits(squared).sqrt(),
                }
            }
        }
    }
}

fn neighbours(body: &Body, vertex: u32) -> BTreeSet<u32> {
    let elements: Vec<&[u32]> = match &body.cells {
        Cells::Tets(tets) => tets.iter().map(|tet| &tet[..]).collect(),
        Cells::Triangles(triangles) => triangles.iter().map(|triangle| &triangle[..]).collect(),
        Cells::Segments(segments) => segments.iter().map(|segment| &segment[..]).collect(),
        Cells::Particles => Vec::new(),
    };
    let around = elements.into_iter().filter(|element| element.contains(&vertex)).flatten();
    around.copied().filter(|&other| other != vertex).collect()
}

/// Equations 6.1 to 6.4 and, alike, 6.5 to 6.8.
fn weighted(mut sources: Vec<Source>) -> Option<Estimate> {
    let distance = |source: &Source| length(source.offset);
    let least = sources.iter().map(distance).reduce(f64::min)?;
    // The weight is undefined at no distance. In the limit, only such sources count.
    sources.retain(|source| least > 0.0 || distance(source) == 0.0);
    let influence = |s: &Source| if least > 0.0 { (least / distance(s)).powi(2) } else { 1.0 };
    let total: f64 = sources.iter().map(influence).sum();
    let depth = |s: &Source| dot(s.offset, s.estimate.normal) + s.estimate.depth;
    let mean = |value: &dyn Fn(&Source) -> f64| {
        sources.iter().map(|source| influence(source) * value(source)).sum::<f64>() / total
    };
    let direction: Point = from_fn(|k| mean(&|source| source.estimate.normal[k]));
    let slack = mean(&|source| source.estimate.slack) + ROUNDING;
    let doubtful = sources.iter().any(|source| source.estimate.slack >= 1.0);
    // The thesis leaves open what normals that cancel give.
    Some(if doubtful || length(direction) < 1e-6 + slack {
        Estimate { depth: 0.0, normal: [0.0; 3], slack: 1.0 }
    } else {
        let normal = times(1.0 / length(direction), direction);
        Estimate { depth: mean(&depth).max(0.0), normal, slack: slack / length(direction) }
    })
}
