//! Where primitives meet. Whether they do is decided exactly; the points are rounded.

use glam::DVec3;

use crate::orient::{area, project, volume};
use crate::segment::meets_triangle;

/// The ends of the part of a segment that lies in a triangle.
pub(crate) fn segment_triangle([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> Option<[DVec3; 2]> {
    if !meets_triangle([p, q], [a, b, c]) {
        return None;
    }
    if let Some(point) = zero_between([p, q], [volume(a, b, c, p), volume(a, b, c, q)]) {
        // On a segment much longer than the triangle, rounding could put the point far outside.
        return Some([point.max(a.min(b).min(c)).min(a.max(b).max(c)); 2]);
    }
    // In one plane, the common part ends at a corner of either, or where two edges cross.
    let ends = [p, q].map(|end| meets_triangle([end; 2], [a, b, c]).then_some(end));
    let corners = [a, b, c].map(|corner| meets_triangle([p, q], [corner; 3]).then_some(corner));
    let crossings = [(a, b), (b, c), (c, a)].map(|(from, to)| {
        let views = (0..3).filter(|_| meets_triangle([p, q], [from, to, to]));
        views.map(|axis| project([from, to, p, q], axis)).find_map(|[from, to, start, end]| {
            zero_between([p, q], [area(from, to, start), area(from, to, end)])
        })
    });
    farthest_apart(ends.into_iter().chain(corners).chain(crossings).flatten())
}

/// The two points farthest apart that both triangles hold.
pub(crate) fn triangles(a: [DVec3; 3], b: [DVec3; 3]) -> Option<[DVec3; 2]> {
    let parts = [(a, b), (b, a)]
        .map(|(own, other)| [0, 1, 2].map(|i| segment_triangle([own[i], own[(i + 1) % 3]], other)));
    farthest_apart(parts.into_iter().flatten().flatten().flatten())
}

/// The point of a segment where a linear function is zero, given its values at the ends, which are
/// not of one sign; `None` if both are zero.
fn zero_between([p, q]: [DVec3; 2], values: [f64; 2]) -> Option<DVec3> {
    let [u, v] = values.map(f64::abs);
    // Going from the nearer end keeps the error in proportion to the distance from it.
    let (near, far, share) = if u <= v { (p, q, u) } else { (q, p, v) };
    (u + v > 0.0).then(|| near + (far - near) * (share / (u + v)))
}

fn farthest_apart(points: impl Iterator<Item = DVec3> + Clone) -> Option<[DVec3; 2]> {
    let pairs = points.clone().flat_map(|p| points.clone().map(move |q| [p, q]));
    let length = |[p, q]: [DVec3; 2]| p.distance_squared(q);
    pairs.reduce(|best, pair| if length(pair) > length(best) { pair } else { best })
}
