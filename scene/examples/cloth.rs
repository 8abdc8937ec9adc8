//! The tutorial's cloth, which falls on a box and never intersects. It saves `cloth.obj`.

mod solver;

use pliant::{Body, ProximityOptions, Scene};
use solver::{Solver, block, obj};

const ROW: u32 = 25;
const EDGE: f64 = 0.05;
const SKIN: f64 = EDGE / 3.0;

/// Public, so that the test of the manual can run it.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for v in 0..ROW * ROW {
        let (column, row) = (v % ROW, v / ROW);
        points.push([EDGE * f64::from(column) - 0.6, 0.1, EDGE * f64::from(row) - 0.6]);
        if column + 1 < ROW && row + 1 < ROW {
            triangles.extend([[v, v + ROW, v + ROW + 1], [v, v + ROW + 1, v + 1]]);
        }
    }
    let (corners, tets) = block(1, [-0.25, -0.7, -0.25], [0.5, 0.7, 0.5]);
    let mut scene = Scene::new();
    let cloth = scene.add(Body::shell(&points, &triangles))?;
    let table = scene.add(Body::solid(&corners, &tets).is_static(true))?;

    let mut solver = Solver::new(&points, &triangles);
    for step in 0..=200 {
        // Ask first: what is near, and how far may each vertex go?
        solver.tell(&mut scene, cloth)?;
        let near = scene.proximities_with(1.5 * SKIN, ProximityOptions::new().reduce(true))?;
        let contacts = scene.constraints(&near)?;
        let rooms = scene.clearances(EDGE)?;
        assert!(scene.intersections()?.is_empty());
        if step % 50 == 0 {
            println!("step {step:3}: a corner at {:5.2}, {} contacts", solver.now[0].y, near.len());
        }

        solver.fall(1.0 / 120.0, 0.03);
        for _ in 0..8 {
            solver.relax(1.0);
            contacts.iter().for_each(|contact| solver.push(contact, SKIN));
        }

        // This alone is what keeps surfaces from crossing.
        for room in rooms.iter().filter(|room| room.body == cloth) {
            let v = room.vertex as usize;
            let way = solver.now[v] - solver.told[v];
            solver.now[v] = solver.told[v] + way.clamp_length_max(room.bound);
        }
    }
    Ok(std::fs::write("cloth.obj", obj(&scene, cloth)? + &obj(&scene, table)?)?)
}
