//! The memory of a thousand instances of one mesh, against that of one.

use std::time::Instant;

use glam::{DAffine3, DQuat, DVec3};
use pliant::{BodyId, PairKind, Proximity, Scene, Serial, Transform};

use super::obstacle::{ball, transform};
use crate::ours::body;
use crate::shapes::Shape;
use crate::targets::at_most;
use crate::targets::scaling::HEAP;
use crate::timing::figure;
use crate::{Options, Result};

const DISTANCE: f64 = 0.003;
/// Every ball with such a number touches the next.
const TOUCHING: usize = 50;

/// On a grid, each turned its own way.
fn pose(number: usize) -> Result<Transform> {
    let place =
        DVec3::from([number % 10, number / 10 % 10, number / 100].map(|at| 4.0 * at as f64));
    let shift = if number.is_multiple_of(TOUCHING) { 2.0 } else { 0.0 };
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, 0.7, 1.1) * number as f64);
    transform(DAffine3::from_rotation_translation(turn, place + DVec3::X * shift))
}

/// A patch of cloth that touches the ball at `centre`, so that even a single ball is indexed.
fn patch(centre: DVec3) -> Shape {
    Shape::sheet(8).map(|p| centre + (p / 50.0 - 0.08).with_z(1.001))
}

/// The proximities of the balls with these `numbers`, the heap's peak, and a later query's milliseconds.
fn measure(mesh: &Shape, numbers: &[usize], shared: bool) -> Result<(Vec<Proximity>, usize, f64)> {
    HEAP.reset_peak_usage();
    let (before, mut scene, mut first) = (HEAP.current_usage(), Scene::new(), None::<BodyId>);
    scene.set_executor(Serial);
    scene.add(body(&patch(DVec3::X * 2.0)))?;
    for &number in numbers {
        let (pose, ball) = (pose(number)?, body(mesh).self_collision(false));
        let id = match first.filter(|_| shared) {
            Some(original) => scene.add_instance(original)?,
            None => *first.insert(scene.add(ball)?),
        };
        match shared {
            true => scene.set_transform(id, pose)?,
            false => scene
                .set_positions(id, &Vec::from_iter(mesh.points.iter().map(|&p| pose.apply(p))))?,
        }
    }
    scene.proximities(DISTANCE)?;
    let start = Instant::now();
    let found = scene.proximities(DISTANCE)?;
    let (time, bytes) = (start.elapsed().as_secs_f64() * 1e3, HEAP.peak_usage() - before);
    Ok((found.to_vec(), bytes, time))
}

pub(super) fn table(options: &Options) -> Result<()> {
    if !options.wants(&["1,000 placements"]) {
        return Ok(());
    }
    let (mesh, all) = (ball(92), Vec::from_iter(0..1000));
    let touching = Vec::from_iter(all.iter().copied().filter(|number| number % TOUCHING < 2));
    let ((found, bytes, time), (_, one, _)) =
        (measure(&mesh, &all, true)?, measure(&mesh, &[0], false)?);
    let values = |r: &Proximity| -> (PairKind, [u32; 4], f64) { (r.kind, r.vertices, r.distance) };
    if !found.iter().map(values).eq(measure(&mesh, &touching, false)?.0.iter().map(values)) {
        return Err("instances give other proximities than copies do".into());
    }
    println!(
        "\n| Placements of {} triangles | Touching | Proximities | ms | MB | One, MB | Ratio | Target |",
        mesh.count()
    );
    let [many, single] = [bytes, one].map(|bytes| figure(bytes as f64 / 1e6));
    let cells = [figure(time), many, single, at_most(bytes as f64 / one as f64, 3.0)].join(" | ");
    println!(
        "|--:|--:|--:|--:|--:|--:|--:|---|\n| {} | {} | {} | {cells} |",
        all.len(),
        touching.len(),
        found.len()
    );
    Ok(())
}
