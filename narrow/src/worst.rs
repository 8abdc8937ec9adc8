//! Climbing to the input on which a computation errs the most, for the tests of its stated bound.

extern crate std;

use core::array::from_fn;

use fastrand::Rng;
use glam::DVec3;
use pliant_oracle::PairKind::{EdgeEdge, VertexFace};

use crate::orient::exact_determinant;

/// The unit of all bounds: half a rounding step.
pub(crate) const U: f64 = f64::EPSILON / 2.0;

/// Requires the greatest `error` that it finds among `N` points, in so many `rounds`, to be at most
/// the `stated` one. It also has to be a `share` of that, which shows that the search finds errors.
pub(crate) fn assert_worst<const N: usize>(
    [stated, share]: [f64; 2],
    rounds: usize,
    error: impl Fn([DVec3; N]) -> f64,
) {
    let (mut rng, mut worst) = (Rng::with_seed(1), 0.0_f64);
    let mut coordinate = |near: f64| {
        let unit = rng.f64() + rng.f64() * U;
        match rng.u8(..6) {
            0 => 2.0 * unit - 1.0,
            // Errors are greatest just above a power of two, and just under the limit.
            1 => {
                [1.0, -1.0][rng.usize(..2)]
                    * [0.999 - unit / 64.0, 0.5 + unit / 64.0][rng.usize(..2)]
            }
            2 => near * (0.9 + 0.2 * unit),
            _ => near * (1.0 + (unit - 0.5) * 1e-6),
        }
        .clamp(-0.999, 0.999)
    };
    let mut places = Rng::with_seed(2);
    for _ in 0..8 {
        let mut best: [DVec3; N] = from_fn(|_| DVec3::from([0.7; 3].map(&mut coordinate)));
        let mut most = 0.0;
        for _ in 0..rounds / 8 {
            let mut points = best;
            for _ in 0..places.usize(1..4) {
                let (at, axis) = (places.usize(..N), places.usize(..3));
                // Now and then it moves next to another point, which makes slivers.
                let near = if places.u8(..8) == 0 { places.usize(..N) } else { at };
                points[at][axis] = coordinate(points[near][axis]);
            }
            let own = error(points);
            if own > most {
                (best, most) = (points, own);
            }
        }
        worst = worst.max(most);
    }
    std::println!("the worst found is {worst:.2}, of {stated}");
    assert!(share * stated <= worst && worst <= stated, "{worst} of {stated}");
}

/// det(b - a, c - a, d - a), rounded once.
pub(crate) fn true_volume([a, b, c, d]: [DVec3; 4]) -> f64 {
    exact_determinant([[a, b], [a, c], [a, d]])
}

/// The distance of a vertex and a face, or else of two edges, by the oracle.
pub(crate) fn true_distance(face: bool, points: [DVec3; 4]) -> f64 {
    let (points, kind) = (points.map(Into::into), if face { VertexFace } else { EdgeEdge });
    pliant_oracle::distance_at(kind, &points, &points, 0.0)
}
