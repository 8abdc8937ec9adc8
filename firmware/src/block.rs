//! A block of 4 × 4 × 2 cubes of six tets each, and a motion whose contacts are known.
//!
//! All coordinates are multiples of 1/64, so the arithmetic here is exact.

use core::array::from_fn;

const CUBES: [u32; 3] = [4, 4, 2];
/// From a vertex's number to that of the next along each axis.
const STEPS: [u32; 3] = [1, CUBES[0] + 1, (CUBES[0] + 1) * (CUBES[1] + 1)];

pub const VERTICES: usize = (STEPS[2] * (CUBES[2] + 1)) as usize;
pub const FRAMES: u32 = 12;

/// The vertices that take part: all. Like the tets, they stay in flash.
pub static POINTS: [u32; VERTICES] = {
    let (mut points, mut at) = ([0; VERTICES], 0);
    while at < VERTICES {
        points[at] = at as u32;
        at += 1;
    }
    points
};

pub static TETS: [[u32; 4]; (6 * CUBES[0] * CUBES[1] * CUBES[2]) as usize] = {
    let ([x, y, z], [wide, deep, _]) = (STEPS, CUBES);
    let (mut tets, mut at) = ([[0; 4]; _], 0);
    while at < tets.len() {
        let cube = at as u32 / 6;
        let v = cube % wide * x + cube / wide % deep * y + cube / wide / deep * z;
        let (a, b) = [(x, y), (x, z), (y, x), (y, z), (z, x), (z, y)][at % 6];
        tets[at] = [v, v + a, v + a + b, v + x + y + z];
        at += 1;
    }
    tets
};

/// A body's least corner, and how far it leans along x per unit of height. The upper one sinks.
fn pose(body: usize, frame: u32) -> ([f64; 3], f64) {
    let time = f64::from(frame);
    [([-2.0, -2.0, -2.0], time / 16.0), ([-1.5, -0.75, 0.5 - time / 4.0], -time / 8.0)][body]
}

pub fn place(body: usize, frame: u32, positions: &mut [[f64; 3]; VERTICES]) {
    let (corner, lean) = pose(body, frame);
    for (vertex, position) in (0..).zip(positions) {
        let [x, y, z] = from_fn(|k| f64::from(vertex / STEPS[k] % (CUBES[k] + 1)));
        *position = [corner[0] + x + lean * z, corner[1] + y, corner[2] + z];
    }
}

/// Whether the body holds `point`, from its pose alone.
pub fn holds(body: usize, frame: u32, point: [f64; 3]) -> bool {
    let (corner, lean) = pose(body, frame);
    let [x, y, z] = from_fn(|k| point[k] - corner[k]);
    (0..3).all(|k| (0.0..=f64::from(CUBES[k])).contains(&[x - lean * z, y, z][k]))
}

pub fn blend(corners: [[f64; 3]; 4], weights: [f64; 4]) -> [f64; 3] {
    from_fn(|k| corners.iter().zip(weights).map(|(corner, weight)| corner[k] * weight).sum())
}
