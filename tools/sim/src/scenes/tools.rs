//! Scenes with a tool that follows a path.

use glam::{DQuat, DVec3, dvec3};

use super::{Shower, stage};
use crate::shapes::{block, sheet};
use crate::{Material, Part, Pose, Settings, Setup};

/// A blade takes three slices off a beam that is held at one end.
pub fn cutting() -> Setup {
    let beam = block([16, 6, 6], dvec3(-0.2, 0.9, 0.0), dvec3(1.28, 0.48, 0.48));
    let material = Material { damping: 12.0, ..Material::elastic(30.0) };
    let beam = Part::soft(beam, material).pin(|point| point.x < -0.7);
    let blade = sheet(2, false, |at| dvec3(0.0, 1.3 + 0.12 * at.x, at.y - 0.5));
    let strokes = [0.2, -0.04, -0.28].into_iter().zip([0.4, 1.1, 1.8]).flat_map(|(x, start)| {
        // Down through the beam, then out sideways and up, clear of the slice.
        let keys = [(0.0, 0.0, 0.0), (0.2, -0.85, 0.0), (0.35, -0.85, -0.9), (0.5, 0.0, -0.9)];
        keys.map(|(time, y, z)| (start + time, dvec3(x, y, z).into()))
    });
    let path = [(0.0, Pose::default())].into_iter().chain(strokes).collect();
    let parts = vec![beam, Part { path, ..Part::blade(blade) }];
    Setup {
        settings: Settings { substeps: 12, ..Settings::on_floor() },
        parts,
        steps: 330,
        view: stage(1.0, 1.4),
    }
}

/// A rigid paddle turns once among soft blocks.
pub fn plough() -> Setup {
    let cube = block([3; 3], DVec3::ZERO, DVec3::splat(0.24));
    let (cell, shift) = (DVec3::splat(0.42), DVec3::splat(0.02));
    let blocks = Shower { across: 4, cell, height: 0.6, shift, turn: 0.5 }
        .of(cube, 32)
        .map(|mesh| Part::soft(mesh, Material { damping: 8.0, ..Material::elastic(6.0) }));
    let paddle = block([16, 4, 2], DVec3::Y * 0.15, dvec3(1.6, 0.4, 0.14));
    let turned = |angle| Pose { rotation: DQuat::from_rotation_y(angle), ..Pose::default() };
    let path = (0..=4).map(f64::from).map(|key| (0.6 + 0.5 * key, turned(1.5 * key))).collect();
    let parts = blocks.chain([Part { path, ..Part::tool(paddle) }]).collect();
    Setup { settings: Settings::on_floor().walled(1.3), parts, steps: 330, view: stage(1.3, 1.2) }
}
