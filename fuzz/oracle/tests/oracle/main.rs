//! The oracle against answers worked out on paper, published answers, and its own other methods.

mod motion;
mod pairs;
mod scenes;

use fastrand::Rng;
use pliant_oracle::Point;

const TRIANGLE: [Point; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const TET: [Point; 4] = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [0.0, 0.0, 1.0]];

fn scaled<const N: usize>(points: [Point; N], factor: f64) -> [Point; N] {
    points.map(|point| point.map(|x| x * factor))
}

/// Points of a small, skewed lattice of one to three dimensions, where degenerate cases abound.
fn lattice_points<const N: usize>(rng: &mut Rng) -> [Point; N] {
    let dimensions = rng.usize(1..=3);
    std::array::from_fn(|_| {
        let [x, y, z] = [0, 1, 2].map(|k| if k < dimensions { rng.i8(-2..=2).into() } else { 0.0 });
        [x + y, x - 2.0 * y + z, 3.0 * z - x]
    })
}
