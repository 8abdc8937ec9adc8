//! A triangle against a triangle.

use glam::DVec3;

use crate::orient::{Sign, normal_signs, side};
use crate::segment::{meets_given_sides, meets_triangle};

type Triangle = [DVec3; 3];

/// If two triangles meet, an edge of one meets the other.
pub(crate) fn meet(a: Triangle, b: Triangle) -> bool {
    let sides = |of: Triangle, [p, q, r]: Triangle| of.map(|corner| side(p, q, r, corner));
    let apart = |sides: [Sign; 3]| sides == [1; 3] || sides == [-1; 3];
    let edge_meets = |of: Triangle, sides: [Sign; 3], other: Triangle| {
        [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .any(|(i, j)| meets_given_sides([of[i], of[j]], [sides[i], sides[j]], other))
    };
    let a_sides = sides(a, b);
    if apart(a_sides) {
        return false;
    }
    let b_sides = sides(b, a);
    !apart(b_sides) && (edge_meets(a, a_sides, b) || edge_meets(b, b_sides, a))
}

pub(crate) fn neighbours_intersect(a: Triangle, b: Triangle) -> bool {
    let mut shared = (0..3).filter(|&i| b.contains(&a[i]) && !a[..i].contains(&a[i])).map(|i| a[i]);
    match (shared.next(), shared.next(), shared.next()) {
        (None, ..) => meet(a, b),
        (Some(p), None, _) => far_side_meets(p, a, b) || far_side_meets(p, b, a),
        (Some(p), Some(q), None) => {
            let third = |of: Triangle| of.into_iter().find(|&corner| corner != p && corner != q);
            third(a).zip(third(b)).is_some_and(|(r, s)| folded(p, q, r, s))
        }
        _ => normal_signs(a) != [0; 3],
    }
}

/// Whether the side of `own` that faces its corner `p` meets `other` anywhere but in `p`.
///
/// If the triangles share a point other than `p`, the ray from `p` through it leaves one of them,
/// by that side, while it is still in the other.
fn far_side_meets(p: DVec3, own: Triangle, other: Triangle) -> bool {
    let mut far = own.into_iter().filter(|&corner| corner != p);
    let Some(q) = far.next() else { return false };
    let r = far.next().unwrap_or(q);
    if meets_triangle([p, p], [q, r, r]) {
        // The triangle is a segment through `p`, and only its two ends are far.
        meets_triangle([q, q], other) || meets_triangle([r, r], other)
    } else {
        meets_triangle([q, r], other)
    }
}

/// Whether the triangles `p q r` and `p q s` share more than the edge `p q`.
fn folded(p: DVec3, q: DVec3, r: DVec3, s: DVec3) -> bool {
    let normal = normal_signs([p, q, r]);
    if normal != normal_signs([p, q, s]) {
        false
    } else if normal != [0; 3] {
        side(p, q, r, s) == 0
    } else {
        // Both lie along the edge's line, and overlap beyond the edge if they pass the same end.
        (r.min(s).cmpgt(p.max(q)) | r.max(s).cmplt(p.min(q))).any()
    }
}
