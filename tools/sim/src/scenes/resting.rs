//! Scenes that vertices in solids are not enough for, and one that never lets anything touch.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3, dvec3};
use pliant_io::Cells;

use super::stage;
use crate::shapes::{block, globe, mapped, mesh, sheet};
use crate::{Material, Part, Pose, Response, Settings, Setup};

fn overlapping() -> Settings {
    Settings { response: Response::Penetrations, substeps: 16, ..Settings::on_floor() }
}

/// Five equal boxes of one cell each: flush, shifted, twisted, and shifted by a hair.
pub fn stack() -> Setup {
    let (side, material) =
        (0.3, Material { damping: 30.0, friction: 0.6, ..Material::matched(2000.0) });
    let cube = block([1; 3], DVec3::ZERO, DVec3::splat(side));
    let places = [(0.0, 0.0), (0.0, 0.0), (0.06, 0.0), (0.06, 0.5), (0.06 + 1e-9, 0.5)];
    let parts = places.into_iter().zip(0..).map(|((x, angle), level)| {
        let (centre, turn) =
            (dvec3(x, side * (0.5 + f64::from(level)), x / 2.0), DQuat::from_rotation_y(angle));
        Part::soft(mapped(&cube, |point| centre + turn * point), material)
    });
    Setup { settings: overlapping(), parts: parts.collect(), steps: 1000, view: stage(0.6, 1.6) }
}

/// Thin beams fall crosswise on each other, layer by layer. They cross between their vertices.
pub fn beams() -> Setup {
    let beam = block([3, 1, 1], DVec3::ZERO, dvec3(1.2, 0.04, 0.04));
    let material = Material { damping: 20.0, friction: 0.6, ..Material::matched(900.0) };
    let parts = (0..6)
        .flat_map(|layer| [-0.37, 0.02, 0.41].map(|offset| (f64::from(layer), offset)))
        .map(|(layer, offset)| {
            let turn = DQuat::from_rotation_y(layer * (FRAC_PI_2 + 0.04));
            Part::soft(
                mapped(&beam, |point| turn * (point + dvec3(0.0, 0.02 + 0.06 * layer, offset))),
                material,
            )
        });
    let settings = Settings { time_step: 1.0 / 240.0, substeps: 8, ..overlapping() };
    Setup { settings, parts: parts.collect(), steps: 1000, view: stage(0.7, 0.5) }
}

/// A capsule, a sphere and a filled shell are pressed into a soft block by more than their radius, and
/// drawn out again.
pub fn probe() -> Setup {
    let soft = block([24, 6, 10], DVec3::Y * 0.25, dvec3(1.8, 0.5, 0.75));
    let soft = Part::soft(soft, Material { damping: 8.0, friction: 0.1, ..Material::elastic(9.0) })
        .pin(|point| point.y < 0.01);
    let (radius, height) = (0.1, 0.62);
    let ends = [-0.12, 0.12].map(|z| dvec3(-0.55 + z / 4.0, height, z));
    let tools = [
        Part { thickness: radius, ..Part::tool(mesh(ends, Cells::Segments(vec![[0, 1]]))) },
        Part { thickness: radius, ..Part::tool(mesh([dvec3(0.01, height, 0.02)], Cells::Points)) },
        Part {
            thickness: 0.0,
            filled: true,
            ..Part::tool(globe(5, |way| radius * way + dvec3(0.55, height, 0.0)))
        },
    ];
    let path = [(0.3, 0.0), (2.3, 0.16), (3.5, 0.16), (5.5, 0.0)]
        .map(|(time, depth)| (time, Pose::from(DVec3::NEG_Y * depth)));
    let parts = [soft].into_iter().chain(tools.map(|tool| Part { path: path.into(), ..tool }));
    Setup {
        settings: Settings { substeps: 8, ..overlapping() },
        parts: parts.collect(),
        steps: 1000,
        view: stage(0.9, 0.8),
    }
}

/// A cloth of `n` by `n` vertices falls on a lumpy obstacle that turns.
pub fn drape(n: i32) -> Setup {
    let obstacle = globe(14, |way| {
        way * dvec3(0.36, 0.22, 0.2) * (1.0 + 0.25 * (way.x * way.z).abs()) + DVec3::Y * 0.55
    });
    let turned = |angle| Pose { rotation: DQuat::from_rotation_y(angle), ..Pose::default() };
    let path = (0..=20).map(f64::from).map(|key| (1.0 + 2.5 * key, turned(key))).collect();
    let cloth = sheet(n, false, |at| dvec3(1.6 * at.x - 0.8, 0.8, 1.6 * at.y - 0.8));
    let cloth =
        Part { self_collision: true, thickness: 0.0, ..Part::soft(cloth, Material::cloth(25.0)) };
    let response = Response::Bounds { skin: 0.55 / f64::from(n - 1) };
    let settings = Settings { response, substeps: 8, ..Settings::on_floor() }.in_air(4.0);
    let parts = vec![cloth, Part { path, thickness: 0.0, ..Part::tool(obstacle) }];
    Setup { settings, parts, steps: 1000, view: stage(0.8, 0.9) }
}
