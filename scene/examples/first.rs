//! The first program of the README and the tutorial: a particle in a tetrahedron.

use pliant::{Body, Scene};

/// Public, so that the test of the manual can run it.
pub fn main() -> Result<(), pliant::Error> {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mut scene = Scene::new();
    let dust = scene.add(Body::particles(&[[5.0, 5.0, 5.0]]))?;
    scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
    scene.set_positions(dust, &[[0.25, 0.25, 0.125]])?; // Every frame: move, then ask.
    for overlap in scene.penetrations()? {
        println!("{} deep", overlap.depth); // 0.125 deep
    }
    Ok(())
}
