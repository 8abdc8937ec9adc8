//! Regular meshes as the oracle describes them, and the same descriptions for the library.
//!
//! Only integer arithmetic and + - * / go into them, so they are the same on every machine.

use std::array::from_fn;

use pliant::Mesh;
use pliant_oracle::{Body, Cells, Point};

/// The library's description of `body` at the start of its step.
pub fn describe(body: &Body) -> pliant::Body<'_> {
    let mesh = match &body.cells {
        Cells::Tets(tets) => Mesh::Tets(tets),
        Cells::Triangles(triangles) => Mesh::Triangles(triangles),
        Cells::Segments(segments) => Mesh::Segments(segments),
        Cells::Particles => Mesh::Particles,
    };
    let plain = pliant::Body::new(&body.positions, mesh)
        .self_collision(body.self_collision)
        .is_static(body.is_static)
        .filter(body.group, body.mask)
        .world(body.world);
    let thick = match body.thickness.as_slice() {
        [first, rest @ ..] if rest.iter().all(|r| r == first) => plain.thickness(*first),
        radii => plain.vertex_thickness(radii),
    };
    body.vertex_masks.as_ref().map_or(thick, |masks| thick.vertex_masks(masks))
}

/// A point of the unit cube that looks random.
pub fn noise(seed: u64, number: usize) -> Point {
    from_fn(|axis| {
        let mut bits = seed << 40 | (3 * number + axis + 1) as u64;
        for _ in 0..3 {
            bits = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            bits ^= bits >> 29;
        }
        (bits >> 11) as f64 / (1_u64 << 53) as f64
    })
}

/// The points from the origin to `last`, with x running fastest.
fn grid(last: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let [x, y, z] = last.map(|last| last + 1);
    (0..x * y * z).map(move |i| [i % x, i / x % y, i / x / y])
}

fn positions(last: [u32; 3]) -> Vec<Point> {
    grid(last).map(|p| p.map(f64::from)).collect()
}

/// A square of `cells` by `cells` unit squares at z = 0, two triangles each.
pub fn sheet(cells: u32) -> Body {
    let row = cells + 1;
    let corners = grid([cells - 1, cells - 1, 0]).map(|[x, y, _]| x + row * y);
    let triangles = corners.flat_map(|v| [[v, v + 1, v + row + 1], [v, v + row + 1, v + row]]);
    Body::new(positions([cells, cells, 0]), Cells::Triangles(triangles.collect()))
}

/// A block of unit cubes, six tets each, half of which are inverted.
pub fn block(cells: [u32; 3]) -> Body {
    let [x, y, z] = [1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)];
    let corners = grid(cells.map(|n| n - 1)).map(|p| x * p[0] + y * p[1] + z * p[2]);
    let paths = [(x, y), (x, z), (y, x), (y, z), (z, x), (z, y)];
    let tets = corners.flat_map(|v| paths.map(|(a, b)| [v, v + a, v + a + b, v + x + y + z]));
    Body::new(positions(cells), Cells::Tets(tets.collect()))
}

/// A chain of unit segments along x.
pub fn rod(segments: u32) -> Body {
    let chain = (0..segments).map(|v| [v, v + 1]);
    Body::new(positions([segments, 0, 0]), Cells::Segments(chain.collect()))
}

/// Particles scattered in a cube at the origin.
pub fn cloud(count: usize, width: f64) -> Body {
    Body::new((0..count).map(|i| noise(0, i).map(|x| x * width)).collect(), Cells::Particles)
}

/// Ways to move a body's vertices.
pub trait Place: Sized {
    fn map(self, change: impl FnMut(Point) -> Point) -> Self;

    fn shifted(self, by: Point) -> Self {
        self.map(|p| from_fn(|k| p[k] + by[k]))
    }

    /// Moves each coordinate by up to `size` either way.
    fn shaken(self, seed: u64, size: f64) -> Self {
        let mut noises = (0..).map(|i| noise(seed, i));
        self.map(|p| {
            let noise = noises.next().unwrap_or_default();
            from_fn(|k| p[k] + (2.0 * noise[k] - 1.0) * size)
        })
    }
}

impl Place for Vec<Point> {
    fn map(self, change: impl FnMut(Point) -> Point) -> Self {
        self.into_iter().map(change).collect()
    }
}

impl Place for Body {
    fn map(self, mut change: impl FnMut(Point) -> Point) -> Self {
        let positions = self.positions.map(&mut change);
        Self { positions, end: self.end.map(|end| end.map(change)), ..self }
    }
}

/// Large bodies of every kind and hundreds of small ones, all in each other's way. There is enough
/// of everything for each stage of each query to be shared among threads.
pub fn crowd() -> Vec<Body> {
    let mut bodies = vec![
        block([20; 3]).shaken(1, 0.3),
        sheet(145).map(|[x, y, _]| [x / 4.0, y / 4.0, (x - y) / 9.0 + 7.0]).shaken(2, 0.16),
        // One in four lies in a clump that fills a single cell of the first grid.
        cloud(48_000, 20.0).map(|p| if p[0] < 5.0 { p.map(|x| x / 4096.0 + 3.3) } else { p }),
        rod(3000).map(|[x, ..]| [x / 90.0, x / 100.0, 7.0]).shaken(3, 0.4),
        // Flat and on the lattice, so that much is left to exact arithmetic.
        Body { is_static: true, ..sheet(30).shifted([0.0, 0.0, 24.0]) },
        block([9, 9, 2]).shifted([1.0, 1.0, 23.0]),
        block([9; 3]).shaken(4, 0.6).shifted([1e12; 3]),
    ];
    bodies[3].thickness.fill(0.01);
    bodies.extend((0..300).map(|i| {
        let body = [block([2, 1, 1]), sheet(3), rod(4), cloud(9, 2.0)][i % 4].clone();
        body.shaken(i as u64, 0.4).shifted(noise(5, i).map(|x| x * 26.0))
    }));
    bodies
}

/// The [`crowd`] with fewer and smaller bodies, for the strategies that are slower on it.
pub fn small_crowd() -> Vec<Body> {
    let mut bodies = crowd();
    bodies.truncate(80);
    bodies[0] = block([10; 3]).map(|p| p.map(|x| 2.0 * x)).shaken(1, 0.6);
    bodies[1] = sheet(60).map(|[x, y, _]| [x / 2.0, y / 2.0, (x - y) / 9.0 + 7.0]).shaken(2, 0.4);
    bodies[2] = cloud(4000, 20.0);
    bodies[3] = rod(300).map(|[x, ..]| [x / 9.0, x / 10.0, 7.0]).shaken(3, 0.4);
    bodies
}

/// A smaller [`crowd`] in motion, some of it thick, with plenty of each kind of impact.
pub fn moving_crowd() -> Vec<Body> {
    let mut bodies = vec![
        block([8; 3]).shaken(1, 0.3),
        sheet(48).map(|[x, y, _]| [x / 4.0, y / 4.0, (x - y) / 9.0 + 4.0]).shaken(2, 0.1),
        cloud(5000, 9.0),
        rod(300).map(|[x, ..]| [x / 30.0, x / 33.0, 4.0]).shaken(3, 0.4),
        block([3; 3]).shaken(4, 0.6).shifted([1e12; 3]),
    ];
    bodies[2].thickness.fill(0.03);
    bodies[3].thickness = (0..=300).map(|i| noise(6, i)[0] / 50.0).collect();
    bodies.extend((0..80).map(|i| {
        let body = [block([2, 1, 1]), sheet(3), rod(4), cloud(9, 2.0)][i % 4].clone();
        body.shaken(i as u64, 0.4).shifted(noise(5, i).map(|x| x * 12.0))
    }));
    for (seed, body) in (100..).zip(&mut bodies) {
        body.end = Some(body.positions.clone().shaken(seed, 0.2));
    }
    // One slides in the plane of the other, on the lattice, which is left to exact arithmetic.
    let (floor, patch) = (sheet(8).shifted([0.0, 0.0, 9.0]), sheet(5).shifted([0.5, 0.25, 9.0]));
    let end = Some(patch.positions.clone().shifted([0.5, 1.0, 0.0]));
    bodies.extend([Body { is_static: true, ..floor }, Body { end, ..patch }]);
    bodies
}

/// A solid unit ball at the origin.
pub fn ball(cells: u32) -> Body {
    block([cells; 3]).map(|point| {
        let point = point.map(|x| 2.0 / f64::from(cells) * x - 1.0);
        let length = point.iter().map(|x| x * x).sum::<f64>().sqrt();
        let greatest = point.iter().fold(0.0, |most, x| x.abs().max(most));
        point.map(|x| if length > 0.0 { x * (1.0 / length) * greatest } else { 0.0 })
    })
}
