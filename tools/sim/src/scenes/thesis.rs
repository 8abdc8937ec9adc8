//! The experiments of Bruno Heidelberger's thesis (ETH Zurich, no. 17055): the six of chapter 3 at
//! the sizes of its table 3.2, and the two of section 6.2.1. Generated figures stand in for its models.

use glam::{DQuat, DVec3, dvec3};
use pliant_io::Mesh;

use super::{Shower, stage};
use crate::shapes::{Limb, ball, block, figure, mapped};
use crate::{Material, Part, Settings, Setup};

/// It stands on the origin and looks along x.
const BEAST: [Limb; 6] = [
    ([-0.35, 0.55, 0.0], [0.3, 0.58, 0.0], 0.23),
    ([0.45, 0.75, 0.0], [0.56, 0.85, 0.0], 0.19),
    ([0.6, 0.8, 0.0], [0.78, 0.78, 0.0], 0.11),
    ([0.3, 0.5, 0.15], [0.34, 0.08, 0.21], 0.1),
    ([-0.36, 0.5, 0.15], [-0.42, 0.08, 0.21], 0.1),
    ([-0.5, 0.65, 0.0], [-0.7, 0.85, 0.0], 0.06),
];

const TEDDY: [Limb; 5] = [
    ([0.0, 0.4, 0.0], [0.0, 0.55, 0.0], 0.25),
    ([0.0, 0.95, 0.0], [0.05, 0.95, 0.0], 0.21),
    ([0.0, 1.05, 0.1], [0.0, 1.15, 0.18], 0.09),
    ([0.0, 0.65, 0.15], [0.1, 0.6, 0.48], 0.11),
    ([0.0, 0.3, 0.12], [0.1, 0.05, 0.26], 0.12),
];

fn placed(mesh: &Mesh, turn: DVec3, shift: DVec3) -> Mesh {
    mapped(mesh, |point| DQuat::from_scaled_axis(turn) * point + shift)
}

fn balls(count: usize, radius: f64, across: i32, height: f64) -> impl Iterator<Item = Part> {
    let (cell, shift) = (DVec3::splat(2.8 * radius), DVec3::splat(0.39 * radius));
    Shower { across, cell, height, shift, turn: 2.0 }
        .of(mapped(&ball(), |point| point * radius), count)
        .map(|mesh| Part::soft(mesh, Material { damping: 8.0, ..Material::elastic(25.0) }))
}

/// 96 balls fall on a head that is fixed to the floor of a box.
pub fn boldie() -> Setup {
    let head = mapped(&block([3; 3], DVec3::ZERO, DVec3::splat(2.0)), |point| {
        let round = point.normalize() * point.abs().max_element();
        dvec3(0.5, 0.65, 0.5) * point.lerp(round, 0.85) + DVec3::Y * 0.6
    });
    let head = Part { mass: 40.0, ..Part::soft(head, Material::elastic(10.0)) };
    let parts = [head.pin(|point| point.y < 0.2)].into_iter().chain(balls(96, 0.14, 4, 1.6));
    let settings = Settings::on_floor().walled(1.0);
    Setup { settings, parts: parts.collect(), steps: 360, view: stage(1.0, 2.2) }
}

/// Two dogs collide in the air and fall.
pub fn pitbull() -> Setup {
    let dog = figure(&BEAST, 9690);
    let parts = [-1.0, 1.0].map(|side: f64| {
        let turn = DVec3::Y * (side + 1.0) * std::f64::consts::FRAC_PI_2;
        let mesh = placed(&dog, turn, dvec3(1.2 * side, 0.4, 0.04 * side));
        Part { velocity: dvec3(-3.5 * side, 1.0, 0.0), ..Part::soft(mesh, Material::elastic(14.0)) }
    });
    let view = [dvec3(-2.0, 0.0, -1.0), dvec3(2.0, 1.5, 1.0)];
    Setup { settings: Settings::on_floor(), parts: parts.into(), steps: 180, view }
}

/// A soft cow, a stiff teddy, and balls that are light or heavy fall on each other.
pub fn mixed() -> Setup {
    let cow = placed(&figure(&BEAST, 969), dvec3(0.3, 0.0, 0.1), dvec3(0.0, 0.3, 0.0));
    let teddy = placed(&figure(&TEDDY, 852), dvec3(0.0, -1.0, 1.0), dvec3(0.2, 1.6, 0.3));
    let figures = [
        Part { mass: 6.0, ..Part::soft(cow, Material::elastic(12.0)) },
        Part { mass: 4.0, ..Part::soft(teddy, Material::matched(80.0)) },
    ];
    let balls = balls(6, 0.17, 2, 2.8).zip([0.2, 1.5].into_iter().cycle());
    let parts = figures.into_iter().chain(balls.map(|(ball, mass)| Part { mass, ..ball }));
    let settings = Settings::on_floor().walled(1.6);
    Setup { settings, parts: parts.collect(), steps: 400, view: stage(1.6, 2.6) }
}

/// Ten membranes, each smaller than the one below, fall into a stack.
pub fn membranes() -> Setup {
    let parts = (0..10).map(f64::from).map(|level| {
        let width = 2.0 - 0.12 * level;
        let membrane = block([10, 1, 10], DVec3::ZERO, dvec3(width, 0.08, width));
        let turn = dvec3(0.04 * (2.0 * level).sin(), 0.12 * level, 0.04 * (3.0 * level).cos());
        let mesh = placed(&membrane, turn, DVec3::Y * (0.3 + 0.22 * level));
        let material = Material { damping: 10.0, friction: 0.8, ..Material::elastic(15.0) };
        Part { mass: width * width, ..Part::soft(mesh, material) }
    });
    let settings = Settings { substeps: 6, ..Settings::on_floor() }.in_air(3.0);
    Setup { settings, parts: parts.collect(), steps: 240, view: stage(1.3, 2.3) }
}

fn rods(feet: &[[f64; 2]], reach: f64) -> Setup {
    let straight = block([2, 100, 2], DVec3::Y * 3.2, dvec3(0.12, 6.0, 0.12));
    let parts = feet.iter().zip(0..).map(|(&[x, z], index)| {
        // A slight helix decides which way it buckles.
        let mesh = mapped(&straight, |point| {
            let (sin, cos) = (3.5 * point.y + 0.3 * f64::from(index)).sin_cos();
            point + dvec3(x + 0.12 * cos, 0.0, z + 0.12 * sin)
        });
        let material = Material { damping: 1.0, ..Material::elastic(6.0) };
        Part { self_collision: true, ..Part::soft(mesh, material) }
    });
    let settings = Settings { time_step: 1.0 / 300.0, substeps: 3, ..Settings::on_floor() };
    let settings = settings.walled(reach);
    Setup { settings, parts: parts.collect(), steps: 600, view: stage(reach, 1.8) }
}

/// A long, limp rod falls on its end into a box.
pub fn rod() -> Setup {
    rods(&[[0.0, 0.0]], 0.5)
}

/// Four such rods, side by side.
pub fn multirod() -> Setup {
    rods(&[[-0.15, -0.15], [0.15, -0.15], [0.15, 0.15], [-0.15, 0.15]], 0.7)
}

/// Two cubes in empty space, which are deep in each other by the time that a step sees them meet.
pub fn cubes() -> Setup {
    let cube = block([5; 3], DVec3::ZERO, DVec3::ONE);
    let parts = [-1.0, 1.0].map(|side: f64| {
        let mesh = placed(&cube, dvec3(0.1, 0.03, 0.02) * side, dvec3(0.9, 0.09, 0.06) * side);
        Part { velocity: DVec3::NEG_X * side * 10.5, ..Part::soft(mesh, Material::elastic(25.0)) }
    });
    let settings = Settings { time_step: 1.0 / 30.0, substeps: 24, ..Settings::default() };
    let reach = dvec3(2.2, 0.9, 0.9);
    Setup { settings, parts: parts.into(), steps: 30, view: [-reach, reach] }
}

/// 120 spheres fall into a box, so fast that they sink deep into each other within a step.
pub fn spheres() -> Setup {
    let settings = Settings { time_step: 1.0 / 60.0, substeps: 12, ..Settings::on_floor() };
    let parts = balls(120, 0.2, 3, 0.5).collect();
    Setup { settings: settings.walled(0.9), parts, steps: 240, view: stage(0.9, 2.4) }
}
