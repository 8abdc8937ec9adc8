//! Single frames that take the shortcuts, which random edits seldom come to.

use std::array::from_fn;

use fastrand::Rng;
use pliant::Strategy;
use pliant_oracle::{Body, Cells, Point};

use crate::picking;
use crate::support::bodies::{Place, ball, block};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror};

pub fn check(mut generator: Generator) {
    match generator.rng.u8(..3) {
        0 => {
            let spokes = generator.rng.u32(3..16);
            let mut mirror = Mirror::on(&[Strategy::Sorted], [generator.wheel(spokes)]);
            mirror.check(Ask::Intersections { skip: false });
        }
        1 => squashed(&mut generator.rng),
        _ => hollow(&mut generator.rng),
    }
}

/// A block whose lower layers are flat, or too thin for `f32`, with grains in it.
fn squashed(rng: &mut Rng) {
    let cells: [u32; 3] = from_fn(|_| rng.u32(1..4));
    let (axis, level, thin) = (rng.usize(..3), f64::from(rng.u8(1..4)), rng.pick(&[0.0, 1e-12]));
    let squash = |mut point: Point| {
        point[axis] = point[axis].max(level + thin * (point[axis] - level));
        point
    };
    let grains = Vec::from_iter((0..6).map(|_| cells.map(|n| f64::from(rng.u32(..=4 * n)) / 4.0)));
    let bodies = [block(cells), Body::new(grains, Cells::Particles)].map(|body| body.map(squash));
    Mirror::on(&[Strategy::Sorted], bodies).check(Ask::Contacts);
}

/// Points near the middle of a ball, from where much of it is about equally far.
fn hollow(rng: &mut Rng) {
    let (spread, offset) = (rng.pick(&[0.0, 1e-7, 0.01, 0.1]), rng.pick(&[0.0, 0.0, 1e3, 1e5]));
    let ball = ball(3).shaken(rng.u64(..256), rng.pick(&[0.0, 0.01])).shifted([offset; 3]);
    let points =
        (0..rng.usize(2..6)).map(|_| from_fn(|_| spread * f64::from(rng.i8(-2..3)) + offset));
    let points = Vec::from_iter(points);
    picking::check(
        &mut Mirror::on(&[Strategy::Sorted], [ball]),
        &points,
        rng.pick(&[f64::INFINITY, 0.9]),
    );
}
