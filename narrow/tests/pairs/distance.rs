//! Distances, normals and weights.

use std::array::from_fn;

use pliant_core::Error;
use pliant_narrow::{Closest, PairKind, closest};
use pliant_oracle::Point;

use crate::cases::power;
use crate::motions::{Motion, seeds};

/// The vector from the second primitive's closest point to the first's.
pub fn gap_vector(kind: PairKind, points: [Point; 4], found: &Closest) -> Point {
    let [m, n] = kind.arities();
    let read = |i: usize, k: usize| if points[i][k].abs() < 1e-90 { 0.0 } else { points[i][k] };
    let pairs = || (0..m).flat_map(|i| (m..m + n).map(move |j| (i, j)));
    let weights = found.weights;
    from_fn(|k| pairs().map(|(i, j)| weights[i] * weights[j] * (read(i, k) - read(j, k))).sum())
}

pub fn assert_well_formed(kind: PairKind, found: &Closest, context: &str) {
    let (first, second) = found.weights.split_at(kind.arities()[0]);
    for sum in
        [first.iter().sum::<f64>(), second.iter().sum(), found.normal.iter().map(|x| x * x).sum()]
    {
        assert!((sum - 1.0).abs() < 1e-14, "{context}");
    }
    assert!(found.weights.iter().all(|weight| weight.is_sign_positive()), "{context}");
}

/// Checks a still pair, and returns its true distance.
pub fn check_distance(pair: &Motion, context: &str) -> f64 {
    let (found, truth, bound) =
        (pair.closest(), pair.true_distance(0.0), pair.width() * power(-44));
    let context = format!("{context}: {pair:?}, {found:?}, {truth:e}");
    assert!((found.distance - truth).abs() <= bound / 4.0, "{context}");
    assert_well_formed(pair.kind, &found, &context);
    let vector = gap_vector(pair.kind, pair.start, &found);
    assert!((0..3).all(|k| (vector[k] - truth * found.normal[k]).abs() <= bound), "{context}");
    truth
}

#[test]
fn distances_are_within_their_bound_and_the_weights_and_normal_attain_them() {
    for (seed, mut rng) in seeds(20_000) {
        let pair = match seed % 4 {
            0 => Motion::sliding(&mut rng, power(-(seed as i32 % 53)), 0.0).map(|[x, y, z]| {
                [0.6 * x + 0.8 * z, 0.48 * x + 0.8 * y - 0.36 * z, 0.48 * z + 0.6 * y - 0.64 * x]
            }),
            _ => Motion::hard(&mut rng),
        };
        check_distance(&pair.still(), &format!("seed {seed}"));
    }
}

#[test]
fn parallel_and_zero_length_edges_and_collinear_triangles_have_a_distance() {
    let (o, a, b) = ([0.0; 3], [2.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
    for (kind, points, normal) in [
        (PairKind::EdgeEdge, [o, a, b, b], -1.0),
        (PairKind::EdgeEdge, [o, a, b, [3.0, 1.0, 0.0]], -1.0),
        (PairKind::VertexFace, [[0.5, 1.0, 0.0], o, [1.0, 0.0, 0.0], a], 1.0),
    ] {
        let found = closest(kind, points).unwrap();
        assert_eq!((found.distance, found.normal), (1.0, [0.0, normal, 0.0]));
        assert_eq!(gap_vector(kind, points, &found), found.normal);
    }
}

#[test]
fn a_bad_coordinate_is_an_error_unless_its_point_is_unused() {
    let points = [[0.0; 3], [3.0, 4.0, 0.0], [1e31; 3], [f64::NAN; 3]];
    assert_eq!(closest(PairKind::VertexVertex, points).unwrap().distance, 5.0);
    assert_eq!(closest(PairKind::VertexEdge, points), Err(Error::TooFar { vertex: 2 }));
}
