//! Scenes of many triangles: the two of Jung's paper on inner culling, and a large pile.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3};

use super::{Shower, stage};
use crate::shapes::{globe, on_ring, sheet, tube};
use crate::{Material, Part, Settings, Setup};

/// 14 hollow tori of 800 triangles each fall into a box.
pub fn tori() -> Setup {
    let torus = sheet(20, true, |at| 0.3 * on_ring(at.x, 0.42 * DVec2::from_angle(TAU * at.y)));
    let (cell, shift) = (dvec3(0.98, 0.64, 0.98), dvec3(0.06, 0.0, 0.06));
    let material =
        Material { bending: 3.0, matching: 90.0, damping: 15.0, ..Material::cloth(12.0) };
    let parts = Shower { across: 2, cell, height: 0.4, shift, turn: 0.55 }
        .of(torus, 14)
        .map(|mesh| Part { self_collision: true, ..Part::soft(mesh, material) });
    let settings = Settings { substeps: 5, ..Settings::on_floor() }.walled(1.0).in_air(0.7);
    Setup { settings, parts: parts.collect(), steps: 220, view: stage(1.0, 2.0) }
}

/// A cloth of `n` by `n` vertices falls on a still body with three times as many triangles.
pub fn cloth(n: i32) -> Setup {
    // A head, two ears and a tail: where each points, how far it stands out, and how narrow it is.
    let bumps = [
        (dvec3(1.0, 0.6, 0.0), 0.22, 9.0),
        (dvec3(0.35, 1.0, 0.3), 0.3, 45.0),
        (dvec3(0.35, 1.0, -0.3), 0.3, 45.0),
        (dvec3(-1.0, 0.0, 0.0), 0.12, 30.0),
    ];
    let body = globe(n * 71 / 100, |way| {
        let rise =
            bumps.map(|(at, height, k)| height * (k * (way.dot(at.normalize()) - 1.0)).exp());
        way * (0.4 + rise.iter().sum::<f64>()) + DVec3::Y * 0.4
    });
    let cloth = sheet(n, false, |at| dvec3(2.0 * at.x - 0.95, 1.15, 2.0 * at.y - 1.0));
    let cloth = Part { self_collision: true, ..Part::soft(cloth, Material::cloth(25.0)) };
    let settings = Settings { substeps: 10, ..Settings::on_floor() }.in_air(1.0);
    Setup { settings, parts: vec![cloth, Part::tool(body)], steps: 120, view: stage(1.0, 1.2) }
}

/// So many solid rings, each with a surface of 1,000 triangles, fall into a box.
pub fn pile(count: usize) -> Setup {
    let ring = tube(20, 25, true, |along, across| 0.3 * on_ring(along, 0.42 * across));
    let across = (count as f64 / 7.0).sqrt().ceil().max(1.0);
    let (cell, shift) = (dvec3(1.0, 0.66, 1.0), dvec3(0.07, 0.0, 0.07));
    let parts = Shower { across: across as i32, cell, height: 0.35, shift, turn: 0.5 }
        .of(ring, count)
        .map(|mesh| Part::soft(mesh, Material { damping: 10.0, ..Material::matched(300.0) }));
    let settings = Settings { time_step: 1.0 / 80.0, substeps: 4, ..Settings::on_floor() };
    let settings = settings.walled(across / 2.0);
    Setup { settings, parts: parts.collect(), steps: 110, view: stage(across / 2.0, 4.5) }
}
