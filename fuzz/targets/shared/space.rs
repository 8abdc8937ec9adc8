//! Where a lattice lies in space, and ways to disturb points on it.

use std::array::from_fn;

use fastrand::Rng;
use pliant_core::{MAX_COORDINATE, MIN_COORDINATE};
use pliant_oracle::Point;

/// Distances from the origin, as powers of two in steps of the lattice, at which `f32`, `i32`, `u32`,
/// `f64` and `i64` run out, and at which the cell filters stop.
const LIMITS: [i32; 10] = [20, 23, 24, 29, 31, 32, 40, 51, 52, 63];

pub struct Space {
    /// The length of one step of the lattice.
    pub unit: f64,
    offset: Point,
}

fn in_range(x: f64) -> f64 {
    x.clamp(-MAX_COORDINATE, MAX_COORDINATE)
}

impl Space {
    pub fn new(rng: &mut Rng) -> Self {
        let exponent = [0, 0, rng.i32(-300..-290), rng.i32(-160..-120), rng.i32(-290..96), 95];
        let unit = rng.pick(&[1.0, 1.0, 0.1, 3.0]) * 2_f64.powi(rng.pick(&exponent));
        let mut offset = [0.0; 3];
        for _ in 0..rng.usize(..5).saturating_sub(2) {
            let steps = rng.pick(&[1.0, -1.0]) * 2_f64.powi(rng.pick(&LIMITS));
            offset[rng.usize(..3)] = steps * unit;
        }
        Self { offset, ..Self::of(unit) }
    }

    /// A lattice at the origin.
    pub fn of(unit: f64) -> Self {
        Self { unit, offset: [0.0; 3] }
    }

    pub fn place(&self, point: Point) -> Point {
        from_fn(|k| in_range(point[k] * self.unit + self.offset[k]))
    }

    /// A cell size whose borders the lattice often lies on, or one far too large or too small.
    pub fn cell_size(&self, rng: &mut Rng) -> f64 {
        let steps = [1.0, 1.0, 0.5, 1.0 / 3.0, 2.0, 4.0, 7.0, 2_f64.powi(rng.i32(-70..70))];
        (self.unit * rng.pick(&steps)).clamp(MIN_COORDINATE, MAX_COORDINATE)
    }

    /// A thickness or margin that makes boxes touch, or nearly.
    pub fn length(&self, rng: &mut Rng) -> f64 {
        in_range(self.unit * rng.pick(&[0.0, 0.5, 0.5_f64.next_down(), 1.0, 0.1, 1e-17]))
    }

    /// Moves some or all of `points`.
    pub fn disturb(&self, points: &mut [Point], rng: &mut Rng) {
        let Some(last) = points.len().checked_sub(1) else { return };
        let (one, axis) = (rng.usize(..=last), rng.usize(..3));
        let (centre, far) = (points[one], rng.pick(&[1.0, -1.0]) * 2_f64.powi(rng.i32(0..120)));
        match rng.u8(..8) {
            0 | 1 => points.as_flattened_mut().iter_mut().for_each(|x| {
                *x = rng.pick(&[*x, *x, x.next_down(), x.next_up()]);
            }),
            2 => points.as_flattened_mut().iter_mut().for_each(|x| {
                *x += self.unit * f64::from(rng.i8(-2..=2)) / 2.0;
            }),
            3 => points[one][axis] += self.unit * far,
            4 => points[one] = centre.map(|x| x + self.unit * far),
            // A second cluster.
            5 => points[one..].iter_mut().for_each(|point| point[axis] += self.unit * far),
            6 => points.iter_mut().for_each(|point| point[axis] = centre[axis]),
            // Sizes that halve again and again.
            _ => {
                let run = rng.usize(1..9);
                for (at, point) in points.iter_mut().enumerate() {
                    let factor = 0.5_f64.powi((at / run % 64) as i32);
                    *point = from_fn(|k| centre[k] + (point[k] - centre[k]) * factor);
                }
            }
        }
        points.as_flattened_mut().iter_mut().for_each(|x| *x = in_range(*x));
    }
}
