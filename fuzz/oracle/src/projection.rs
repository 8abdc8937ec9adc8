//! Closest points of two simplices, by least squares on every pair of their faces.
//!
//! Among the closest pairs of points, take one whose weights have the fewest nonzero entries. The
//! faces that these span have no other closest pair, or one could slide along to a smaller face.
//! So some pair of faces attains the distance with a regular system and positive weights, however
//! degenerate the simplices are, and singular systems can be ignored.

use crate::algebra::{Ring, Vector, difference, dot, solve, with_first_weight};

/// The closest points of the affine hulls of two faces, as numerators over one denominator.
pub(crate) struct Projection<R> {
    /// Never negative. Zero if the closest points are not unique; the rest then means nothing.
    pub(crate) denominator: R,
    /// Barycentric weights on both faces. The points lie on the faces if none is negative.
    pub(crate) weights: Vec<R>,
    pub(crate) squared_distance: R,
}

/// A projection for each face of `a` with each face of `b`; faces include corners and the whole.
pub(crate) fn projections<R: Ring>(a: &[Vector<R>], b: &[Vector<R>]) -> Vec<Projection<R>> {
    faces(a).flat_map(|a| faces(b).map(move |b| project(&a, &b))).collect()
}

fn faces<R>(corners: &[Vector<R>]) -> impl Iterator<Item = Vec<&Vector<R>>> {
    (1..1u32 << corners.len()).map(move |chosen| {
        (0..corners.len()).filter(|i| chosen >> i & 1 == 1).map(|i| &corners[i]).collect()
    })
}

/// Minimises |gap - Σ xᵢ directionᵢ|² through its normal equations.
fn project<R: Ring>(a: &[&Vector<R>], b: &[&Vector<R>]) -> Projection<R> {
    let gap = difference(b[0], a[0]);
    let along_a = a[1..].iter().map(|corner| difference(corner, a[0]));
    let against_b = b[1..].iter().map(|corner| difference(b[0], corner));
    let directions: Vec<_> = along_a.chain(against_b).collect();

    let products = |v: &Vector<R>| directions.iter().map(|d| dot(d, v)).collect::<Vec<R>>();
    let gram: Vec<_> = directions.iter().map(products).collect();
    let right = products(&gap);
    let (x, denominator) = solve(&gram.iter().map(Vec::as_slice).collect::<Vec<_>>(), &right);

    let (on_a, on_b) = x.split_at(a.len() - 1);
    Projection {
        weights: [on_a, on_b].map(|others| with_first_weight(others, &denominator)).concat(),
        squared_distance: dot(&gap, &gap) * &denominator - &dot(&x, &right),
        denominator,
    }
}
