//! The ends of the segment in which two triangles cross, named so that neighbouring pairs agree on them.

use glam::DVec3;

use crate::orient::{mixed, side, volume};

/// A corner, an edge or a face, by the bits of its corners' positions: ascending, with the last repeated.
pub type Feature = [[u64; 3]; 3];

/// A point at which an edge of one triangle passes through the other.
#[derive(Debug, Clone, Copy)]
pub struct End {
    /// The least features of the two that hold it, ascending. They are exact.
    pub name: [Feature; 2],
    /// Where it is, rounded.
    pub position: [f64; 3],
}

/// The feature of those corners that are `chosen`, which is one at least.
fn feature(corners: [DVec3; 3], chosen: [bool; 3]) -> Feature {
    let bits = |at: usize| corners[at].to_array().map(f64::to_bits);
    let last = (0..3).filter(|&at| chosen[at]).map(bits).max().unwrap_or_default();
    let mut all = [0, 1, 2].map(|at| if chosen[at] { bits(at) } else { last });
    all.sort_unstable();
    all
}

/// Where an edge that is not in the triangle's plane meets it.
fn piercing([p, q]: [DVec3; 2], triangle @ [a, b, c]: [DVec3; 3]) -> Option<End> {
    let sides = [side(a, b, c, p), side(a, b, c, q)];
    if sides[0] == sides[1] {
        return None;
    }
    let passes = [side(p, q, b, c), side(p, q, c, a), side(p, q, a, b)];
    if mixed(&passes) {
        return None;
    }
    let (own, other) = ([sides[1] != 0, sides[0] != 0, false], passes.map(|pass| pass != 0));
    let mut name = [feature([p, q, q], own), feature(triangle, other)];
    name.sort_unstable();
    let position = name.iter().find(|own| own[0] == own[2]).map_or_else(
        || {
            let (above, below) = (volume(a, b, c, p), volume(a, b, c, q));
            (p + (q - p) * (above / (above - below))).into()
        },
        |corner| corner[0].map(f64::from_bits),
    );
    Some(End { name, position })
}

/// The two ends, which are the same where the triangles only touch; `None` if they do not meet, or
/// lie in one plane. A segment is a triangle with a corner twice. The points are checked and flushed.
pub fn ends(a: [[f64; 3]; 3], b: [[f64; 3]; 3]) -> Option<[End; 2]> {
    let [a, b] = [a, b].map(|own| own.map(DVec3::from));
    let through = |[p, q, r]: [DVec3; 3], other| {
        [[p, q], [q, r], [r, p]].into_iter().filter_map(move |edge| piercing(edge, other))
    };
    let mut all = through(a, b).chain(through(b, a));
    let first = all.next()?;
    Some([first, all.find(|other| other.name != first.name).unwrap_or(first)])
}
