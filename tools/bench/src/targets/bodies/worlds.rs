//! Thousands of worlds in one place, against the same laid side by side.

use glam::DVec3;
use pliant::{Body, Scene};

use super::Row;
use super::rig::{Ask, Rig};
use crate::shapes::{Point, Shape};
use crate::workload::FRAMES;
use crate::{Options, Result};

/// The squares along each side of a cloth.
const SIDE: u32 = 8;

/// In each frame and one more: the vertices of each world's two cloths, which ripple through each other.
fn frames(worlds: u32, spacing: f64) -> Vec<Vec<Point>> {
    let sheet = Shape::sheet(SIDE);
    let cloth = |number: u32, time: f64| {
        let (world, side) = (number / 2, f64::from(number % 2));
        let place = DVec3::new(f64::from(world % 64), f64::from(world / 64), 0.0) * spacing;
        let phase = f64::from(number) + 0.1 * time;
        sheet.points.iter().map(move |&[x, y, _]| {
            let z = 0.4 * (0.7 * x + phase).sin() * (0.5 * y + phase).cos() + 0.3 * side;
            // On a lattice, so that moving a world aside rounds nothing.
            ((DVec3::new(x + 0.31 * side, y + 0.23 * side, z) * 1048576.0).round() / 1048576.0
                + place)
                .into()
        })
    };
    (0..=FRAMES)
        .map(|time| (0..2 * worlds).flat_map(|own| cloth(own, time as f64)).collect())
        .collect()
}

fn rig(frames: &[Vec<Point>], in_worlds: bool, ask: Ask) -> Result<Rig<'_>> {
    let (mut scene, sheet, mut ids) = (Scene::new(), Shape::sheet(SIDE), Vec::new());
    for (points, number) in frames[0].chunks(sheet.points.len()).zip(0..) {
        let cloth = Body::shell(points, sheet.corners.as_chunks().0);
        ids.push(scene.add(cloth.world(in_worlds.then_some(number / 2)))?);
    }
    Ok(Rig::new(scene, vec![sheet.points.len(); ids.len()], ask, move |scene, frame| {
        match ask.is_swept() {
            true => scene.set_many_steps(&ids, &frames[frame], &frames[frame + 1]),
            false => scene.set_many_positions(&ids, &frames[frame]),
        }
    }))
}

pub(super) fn rows(options: &Options) -> Result<()> {
    for (worlds, scene) in
        [(1024, "1,024 worlds in one place"), (4096, "4,096 worlds in one place")]
    {
        for ask in [Ask::Proximities(|_| 0.05), Ask::Impacts] {
            let row =
                Row { scene, query: ask.name(), against: "Side by side, in no world", target: 1.3 };
            if row.is_wanted(options) {
                let (together, apart) = (frames(worlds, 0.0), frames(worlds, 12.0));
                row.print(options, rig(&together, true, ask)?, rig(&apart, false, ask)?, None)?;
            }
        }
    }
    Ok(())
}
