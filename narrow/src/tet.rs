//! A point against a tet.

use glam::DVec3;

use crate::orient::{Sign, mixed, side, sign, volume};

/// Applies `measure` to the four tets that have `p` in place of one corner.
///
/// Their volumes add up to the whole tet's. If no two differ in sign, that is therefore zero only
/// if all are: a flat tet needs no test of its own.
#[inline(always)]
fn parts<T>(
    p: DVec3,
    [a, b, c, d]: [DVec3; 4],
    measure: impl Fn(DVec3, DVec3, DVec3, DVec3) -> T,
) -> [T; 4] {
    // With `p` first, in even permutations, all differences are taken from it.
    [measure(p, b, c, d), measure(p, a, d, c), measure(p, a, b, d), measure(p, a, c, b)]
}

fn inside(signs: [Sign; 4]) -> bool {
    !mixed(&signs) && signs != [0; 4]
}

pub(crate) fn holds(p: DVec3, tet: [DVec3; 4]) -> bool {
    inside(parts(p, tet, side))
}

/// Whether `p` is on the inner side of each face's plane, or in it.
pub(crate) fn within_faces(p: DVec3, [a, b, c, d]: [DVec3; 4]) -> bool {
    // These faces all have their opposite corner on the side that the tet's own sign names.
    let (faces, inner) = ([[a, b, c], [a, d, b], [a, c, d], [b, d, c]], side(a, b, c, d));
    inner != 0 && faces.into_iter().all(|[a, b, c]| side(a, b, c, p) != -inner)
}

pub(crate) fn weights(p: DVec3, tet: [DVec3; 4]) -> Option<[f64; 4]> {
    let volumes = parts(p, tet, volume);
    let total: f64 = volumes.iter().sum();
    let [a, b, c, d] = volumes;
    let weight = |part: f64| (part / total).abs();
    inside([sign(a), sign(b), sign(c), sign(d)])
        .then(|| [weight(a), weight(b), weight(c), weight(d)])
}
