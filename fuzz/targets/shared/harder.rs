//! Distortions beyond those of the seeded tests.

use std::array::from_fn;

use fastrand::Rng;

use crate::cases::{Points, distorted, power, rescaled};

/// Distorts `points` up to four times, which may also set a coordinate to any float at all.
pub fn harder<const N: usize>(mut points: Points<N>, rng: &mut Rng) -> Points<N> {
    for _ in 0..rng.pick(&[0, 1, 1, 2, 2, 3, 4]) {
        let ([a, b, c, d], axis) = (from_fn(|_| rng.usize(..N)), rng.usize(..3));
        let own = points.0;
        match rng.u8(..10) {
            0 => {
                let size = points.magnitude() * power(-rng.pick(&[0, 1, 20, 50, 53, 100]));
                points.0[a][axis] = (2.0 * rng.f64() - 1.0) * size;
            }
            1 => points.0[a][axis] = own[b][axis],
            // On a line or in a plane of the others, as nearly as rounding allows.
            2 | 3 => {
                let [s, t] = [(); 2].map(|()| rng.pick(&[0.0, 0.5, 1.0 / 3.0, 0.1, 1e-9, -0.3]));
                let along = |k: usize, to: usize| own[to][k] - own[b][k];
                points.0[a] = from_fn(|k| own[b][k] + s * along(k, c) + t * along(k, d));
            }
            _ => points = distorted(points, rng),
        }
    }
    rescaled(points, rng)
}
