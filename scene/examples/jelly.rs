//! The tutorial's soft body: a cube that bounces along a floor. It saves `jelly.obj`.

mod solver;

use pliant::{Body, Scene};
use solver::{Solver, block, obj};

const DT: f64 = 0.0005;

/// Public, so that the test of the manual can run it.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (points, tets) = block(3, [0.0, 1.0, 0.0], [0.5; 3]);
    let (corners, slab) = block(1, [-0.1, -0.1, -0.1], [3.3, 0.1, 0.7]);
    let mut scene = Scene::new();
    let jelly = scene.add(Body::solid(&points, &tets).self_collision(false))?;
    let floor = scene.add(Body::solid(&corners, &slab).is_static(true))?;

    let mut solver = Solver::new(&points, &tets);
    solver.before.iter_mut().for_each(|point| point.x -= 2.5 * DT); // Throw it sideways.
    let mut picture = obj(&scene, floor)?;
    for step in 0..=1920 {
        solver.fall(DT, 0.0);
        solver.relax(0.03);

        // Move, ask what overlaps, and push a hundredth of that out.
        solver.tell(&mut scene, jelly)?;
        let overlaps = scene.penetrations()?;
        for contact in scene.constraints(&overlaps)?.iter() {
            solver.push(contact, 0.99 * contact.gap);
        }

        if step % 480 == 0 {
            let height = solver.now.iter().map(|point| point.y).fold(f64::MAX, f64::min);
            println!("step {step:4}: lowest point {height:5.2}, {} overlaps", overlaps.len());
            picture += &obj(&scene, jelly)?;
        }
    }
    Ok(std::fs::write("jelly.obj", picture)?)
}
