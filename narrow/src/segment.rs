//! A segment against a triangle, either of which may be degenerate.

use glam::{DVec2, DVec3};

use crate::kind::PairKind;
use crate::orient::{Sign, mixed, project, side, turn};

pub(crate) fn meets_triangle([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    meets_given_sides([p, q], [side(a, b, c, p), side(a, b, c, q)], [a, b, c])
}

/// As [`meets_triangle`], given the side of the triangle's plane that each end lies on.
pub(crate) fn meets_given_sides(
    [p, q]: [DVec3; 2],
    sides: [Sign; 2],
    [a, b, c]: [DVec3; 3],
) -> bool {
    if sides[0] * sides[1] > 0 {
        return false;
    }
    let around = [side(p, q, a, b), side(p, q, b, c), side(p, q, c, a)];
    if sides != [0; 2] {
        // The segment reaches the plane in one point: inside, if its line passes all edges alike.
        return !mixed(&around);
    }
    // Unless the triangle is a segment skew to this one, all lies in one plane.
    around == [0; 3] && coplanar_meet([p, q], [a, b, c])
}

/// Whether the two primitives of a pair share a point.
pub(crate) fn pair_touches(kind: PairKind, [p, q, r, s]: [DVec3; 4]) -> bool {
    let (segment, triangle) = match kind {
        PairKind::VertexFace => ([p, p], [q, r, s]),
        PairKind::EdgeEdge => ([p, q], [r, s, s]),
        PairKind::VertexEdge => ([p, p], [q, r, r]),
        PairKind::VertexVertex => return p == q,
    };
    segment.iter().any(|end| triangle.contains(end))
        || ((kind == PairKind::VertexEdge || side(p, q, r, s) == 0)
            && coplanar_meet(segment, triangle))
}

/// At least one of the three views shows a plane without loss, and no view parts what meets.
fn coplanar_meet([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let common = (p.cmpeq(q) & p.cmpeq(a) & p.cmpeq(b) & p.cmpeq(c)).bitmask();
    let lossless = common.trailing_zeros() as usize;
    let mut views = if common == 0 { 0..3 } else { lossless..lossless + 1 };
    views.all(|axis| meets_in_plane(project([p, q], axis), project([a, b, c], axis)))
}

fn meets_in_plane([p, q]: [DVec2; 2], [a, b, c]: [DVec2; 3]) -> bool {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    if p.max(q).cmplt(low).any() || p.min(q).cmpgt(high).any() {
        return false;
    }
    // Convex shapes that are apart have a gap along an edge of one of them; if all edges are
    // parallel or of zero length, their boxes may be apart instead.
    let beside = [turn(p, q, a), turn(p, q, b), turn(p, q, c)];
    if beside == [1; 3] || beside == [-1; 3] {
        return false;
    }
    let winding = turn(a, b, c);
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let first = turn(from, to, p);
        first == 0 || first == winding || first != turn(from, to, q)
    })
}
