//! Triangulates a polygon in any plane: by a fan where that is sound, else by ear clipping.
//!
//! A polygon of n corners always gives n - 2 triangles that have all its sides as edges. The
//! `earcut` crate drops collinear corners, which would open the seam to the next face.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};

/// Ear clipping takes quadratic time at worst.
const MAX_CONCAVE_CORNERS: usize = 100_000;

/// The sines below which an angle counts as straight, in the order in which they are tried.
///
/// A corner in the middle of a side is off it by the rounding of the file's digits. A sliver cut
/// there would lie on the neighbouring face.
const STRAIGHT: [f64; 2] = [1e-4, 1e-11];

/// Appends the corners of the triangles to `out`. A polygon that crosses itself is fanned.
pub(super) fn triangulate(
    corners: &[u32],
    positions: &[[f64; 3]],
    out: &mut Vec<u32>,
) -> Result<(), String> {
    let points = project(corners.iter().map(|&corner| positions[corner as usize].into()).collect());
    let fan = (2..corners.len()).map(|at| [0, at - 1, at]);
    let is_sound = |triangle: [usize; 3]| {
        let [a, b, c] = triangle.map(|at| points[at]);
        // A corner that is listed twice leaves a triangle with no area in any case.
        b == c
            || (triangle[1] == 1 && a == b)
            || (triangle[2] + 1 == points.len() && a == c)
            || is_proper([a, b, c], STRAIGHT[0])
    };
    let mut clipped = None;
    if points.iter().all(|point| point.is_finite()) && !fan.clone().all(is_sound) {
        if corners.len() > MAX_CONCAVE_CORNERS {
            return Err(format!(
                "a polygon that cannot be fanned has {} corners; the limit is {MAX_CONCAVE_CORNERS}",
                corners.len()
            ));
        }
        clipped = clip_ears(&points);
    }
    match clipped {
        Some(triangles) => out.extend(triangles.into_iter().flatten().map(|at| corners[at])),
        None => out.extend(fan.flatten().map(|at| corners[at])),
    }
    Ok(())
}

/// The polygon as seen along Newell's normal, so counter-clockwise, and of about unit size.
/// Not finite if it has no area.
fn project(mut points: Vec<DVec3>) -> Vec<DVec2> {
    let origin = points[0];
    let size = points.iter().map(|&point| (point - origin).abs().max_element()).fold(0.0, f64::max);
    points.iter_mut().for_each(|point| *point = (*point - origin) / size);
    let normal: DVec3 = points.array_windows().map(|&[a, b]| a.cross(b)).sum();
    let (x, y) =
        normal.try_normalize().map_or((DVec3::NAN, DVec3::NAN), |z| z.any_orthonormal_pair());
    points.iter().map(|point| DVec2::new(point.dot(x), point.dot(y))).collect()
}

/// Twice the signed area.
fn area(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Whether `point` lies between `a` and `b`, at an angle whose sine is at most `sine`.
fn is_between(a: DVec2, point: DVec2, b: DVec2, sine: f64) -> bool {
    let (to_a, to_b) = (a - point, b - point);
    to_a.perp_dot(to_b).abs() < -sine * to_a.dot(to_b)
}

/// Whether a triangle is counter-clockwise and has no straight angle.
fn is_proper([a, b, c]: [DVec2; 3], sine: f64) -> bool {
    let turns = [[a, b, c], [b, c, a], [c, a, b]];
    area(a, b, c) > 0.0 && !turns.iter().any(|&[a, b, c]| is_between(a, b, c, sine))
}

/// The corners that are left, as a linked list, and the triangles that have been cut off.
struct Ring<'a> {
    points: &'a [DVec2],
    /// The corner before and the one after, or `None` for one that is cut off.
    links: Vec<Option<[usize; 2]>>,
    triangles: Vec<[usize; 3]>,
}

/// `None` if it runs out of ears, which takes a polygon that is not simple.
fn clip_ears(points: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let count = points.len();
    let links = (0..count).map(|at| Some([(at + count - 1) % count, (at + 1) % count])).collect();
    let mut ring = Ring { points, links, triangles: Vec::new() };
    for at in (0..count).filter(|&at| points[at] == points[(at + 1) % count]) {
        ring.clip(at);
    }
    let mut by_x = Vec::from_iter(0..count);
    by_x.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
    for sine in STRAIGHT {
        // Only the neighbours of an ear can become ears when it is cut off. They wait for the
        // next round, which keeps the triangles small.
        let mut queue = VecDeque::from_iter((0..count).map(|at| (at, ring.links[at])));
        while let Some((at, links)) = queue.pop_front() {
            if ring.triangles.len() >= count - 2 {
                break;
            }
            if let Some(ends) = links.filter(|_| links == ring.links[at])
                && ring.is_ear([ends[0], at, ends[1]], &by_x, sine)
            {
                ring.clip(at);
                queue.extend(ends.map(|end| (end, ring.links[end])));
            }
        }
    }
    (ring.triangles.len() == count - 2).then_some(ring.triangles)
}

impl Ring<'_> {
    fn clip(&mut self, at: usize) {
        let Some([before, after]) = self.links[at].take() else { return };
        self.links[before] = self.links[before].map(|[other, _]| [other, after]);
        self.links[after] = self.links[after].map(|[_, other]| [before, other]);
        self.triangles.push([before, at, after]);
    }

    /// `by_x` has all corners, sorted by x.
    fn is_ear(&self, triangle: [usize; 3], by_x: &[usize], sine: f64) -> bool {
        let corners @ [a, b, c] = triangle.map(|at| self.points[at]);
        if !is_proper(corners, sine) {
            return false;
        }
        let margin = sine * a.distance(c);
        let (least, greatest) = (a.min(b).min(c) - margin, a.max(b).max(c) + margin);
        let from = by_x.partition_point(|&at| self.points[at].x < least.x);
        let near = by_x[from..].iter().map(|&at| (at, self.points[at]));
        !near.take_while(|(_, point)| point.x <= greatest.x).any(|(at, point)| {
            (least.y..=greatest.y).contains(&point.y)
                && self.links[at].is_some()
                // The ends of a bridge to a hole are listed twice.
                && !corners.contains(&point)
                && (is_between(a, point, c, sine)
                    || [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| area(p, q, point) >= 0.0))
        })
    }
}
