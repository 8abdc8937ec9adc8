//! The removal of a polyp, after the hysteroscopy simulator in section 7.2 of Heidelberger's thesis.

use glam::{DVec3, dvec2, dvec3};
use pliant_io::Cells;

use super::Shower;
use super::organ::organ;
use crate::shapes::{mesh, sheet, tube};
use crate::{Field, Grip, Instrument, Material, Part, Settings, Setup};

const STEPS: usize = 640;
/// The shaft's radius, which is twice the entrance's, its length, and that of its taper.
const SHAFT: [f64; 3] = [0.06, 1.4, 0.2];
/// The time, the tip's depth, the slopes upwards and sideways, and how far the blade is out.
const SCRIPT: [[f64; 5]; 10] = [
    [0.0, -0.26, 0.0, 0.0, 0.0],
    // Through the entrance, then against the polyp, and back.
    [1.3, 0.45, 0.0, 0.0, 0.0],
    [1.9, 0.74, 0.1, 0.0, 0.0],
    [2.4, 0.45, 0.1, 0.0, 0.0],
    // Up to the stalk, through it, and from side to side.
    [2.8, 0.55, 0.29, 0.0, 0.0],
    [3.3, 0.63, 0.29, -0.04, 1.0],
    [3.6, 0.63, 0.29, 0.04, 1.0],
    [4.0, 0.5, 0.2, 0.0, 0.0],
    // Down to the polyp where it has fallen.
    [4.7, 0.45, -0.15, 0.0, 0.0],
    [5.3, 0.66, -0.28, 0.0, 0.0],
];

/// The instrument of [`surgery`].
pub fn instrument() -> Instrument {
    let key = |[time, depth, up, aside, blade]: [f64; 5]| {
        (time, Grip { depth, slope: dvec2(up, aside), blade })
    };
    Instrument {
        parts: [1, 2],
        pivot: DVec3::X * 0.2,
        depths: [SCRIPT[0][1], 1.15],
        stroke: 0.52,
        script: SCRIPT.map(key).into(),
    }
}

/// An instrument dilates the entrance of an organ, pushes a polyp and cuts it off, as bubbles rise.
pub fn surgery() -> Setup {
    let settings = Settings {
        substeps: 5,
        penalty: 3000.0,
        // In fluid, tissue weighs little.
        fields: vec![Field::Uniform(DVec3::NEG_Y * 0.9)],
        ..Settings::default()
    };
    let wet = Material { volume: 30.0, damping: 6.0, friction: 0.05, ..Material::elastic(7.0) };

    let (instrument, [radius, length, taper]) = (instrument(), SHAFT);
    let tip = instrument.tip(instrument.scripted(0.0));
    let shaft = tube(16, 36, false, |along, across| {
        let left = (1.0 - along * length / taper).max(0.0);
        let across = across * radius * (1.0 - 0.8 * left * left);
        tip + dvec3(-along * length, across.x, across.y)
    });
    // It lies behind the taper, where the shaft keeps tissue off it.
    let blade = sheet(13, false, |at| {
        let width = 0.9 * radius * (1.0 - 0.8 * (1.0 - at.x).powi(8));
        tip + dvec3(-taper - 0.42 * at.x, 0.0, width * (2.0 * at.y - 1.0))
    });
    let times = (0..=STEPS).map(|step| step as f64 * settings.time_step);
    let path = |part: usize| {
        times
            .clone()
            .map(|time| (time, instrument.poses(instrument.scripted(time))[part]))
            .collect()
    };
    let shaft = Part { path: path(0), ..Part::tool(shaft) };
    let blade = Part { path: path(1), ..Part::blade(blade) };

    let parts = vec![organ(wet), shaft, blade, bubbles(wet.friction)];
    let view = [dvec3(-0.5, -0.52, -0.15), dvec3(1.6, 0.52, 0.15)];
    Setup { settings: settings.in_air(1.5), parts, steps: STEPS, view }
}

fn bubbles(friction: f64) -> Part {
    let (cell, shift) = (dvec3(0.09, 0.08, 0.09), DVec3::splat(0.028));
    let places = Shower { across: 4, cell, height: -0.27, shift, turn: 0.0 }
        .of(mesh([DVec3::ZERO], Cells::Points), 48)
        .map(|bubble| DVec3::from(bubble.positions[0]) + dvec3(1.02, 0.0, -0.04));
    let material = Material { friction, damping: 0.0, ..Material::matched(0.0) };
    Part {
        mass: 1e-3,
        fields: vec![Field::Uniform(DVec3::Y * 1.15)],
        thickness: 0.013,
        self_collision: true,
        ..Part::soft(mesh(places, Cells::Points), material)
    }
}
