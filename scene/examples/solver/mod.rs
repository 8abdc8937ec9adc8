//! What the tutorial's two simulations share: points on springs, a block, and saving meshes.

use std::collections::BTreeSet;

use glam::DVec3;
use pliant::{BodyId, Constraint, Error, Scene};

/// Points of equal mass, joined by springs. Their body must be the first of its scene.
pub struct Solver {
    pub now: Vec<DVec3>,
    /// The positions a step ago. The difference is the velocity.
    pub before: Vec<DVec3>,
    /// The positions that the scene has.
    pub told: Vec<DVec3>,
    springs: Vec<(usize, usize, f64)>,
}

impl Solver {
    /// Puts a spring on every edge of the cells, which are triangles or tets.
    pub fn new<const N: usize>(points: &[[f64; 3]], cells: &[[u32; N]]) -> Self {
        let now: Vec<_> = points.iter().copied().map(DVec3::from).collect();
        let mut edges = BTreeSet::new();
        for cell in cells.iter().map(|cell| cell.map(|vertex| vertex as usize)) {
            edges.extend(cell.iter().flat_map(|&a| cell.map(|b| (a, b))).filter(|(a, b)| a < b));
        }
        let springs = edges.into_iter().map(|(a, b)| (a, b, now[a].distance(now[b]))).collect();
        Self { before: now.clone(), told: now.clone(), now, springs }
    }

    /// Moves the points on for `dt` seconds under gravity, less a share `drag` of their speed.
    pub fn fall(&mut self, dt: f64, drag: f64) {
        for (now, before) in self.now.iter_mut().zip(&mut self.before) {
            let way = (1.0 - drag) * (*now - *before) - 9.81 * dt * dt * DVec3::Y;
            (*before, *now) = (*now, *now + way);
        }
    }

    /// Takes a share `stiffness` of the stretch out of each spring.
    pub fn relax(&mut self, stiffness: f64) {
        for &(a, b, length) in &self.springs {
            let along = self.now[b] - self.now[a];
            let pull = 0.5 * stiffness * (along - length * along.normalize_or_zero());
            self.now[a] += pull;
            self.now[b] -= pull;
        }
    }

    /// Gives the scene the present positions.
    pub fn tell(&mut self, scene: &mut Scene, body: BodyId) -> Result<(), Error> {
        self.told.clone_from(&self.now);
        let positions: Vec<_> = self.now.iter().map(DVec3::to_array).collect();
        scene.set_positions(body, &positions)
    }

    /// Moves a contact's vertices along its normal, until its gap is at least `skin`.
    pub fn push(&mut self, contact: Constraint, skin: f64) {
        let (normal, count) = (DVec3::from(contact.normal), self.now.len());
        let all = contact.vertices.map(|vertex| vertex as usize).into_iter().zip(contact.weights);
        // Higher numbers belong to the obstacles, which stay where they are.
        let ours = all.filter(|&(vertex, weight)| vertex < count && weight != 0.0);
        let (mut gap, mut give) = (contact.gap, 0.0);
        for (vertex, weight) in ours.clone() {
            gap += weight * normal.dot(self.now[vertex] - self.told[vertex]);
            give += weight * weight;
        }
        for (vertex, weight) in ours {
            self.now[vertex] += (skin - gap).max(0.0) * weight / give * normal;
        }
    }
}

/// The points and tets of a box that is `n` cells across, with six tets to a cell.
pub fn block(n: u32, low: [f64; 3], size: [f64; 3]) -> (Vec<[f64; 3]>, Vec<[u32; 4]>) {
    let (x, y, z) = (1, n + 1, (n + 1) * (n + 1));
    let (mut points, mut tets) = (Vec::new(), Vec::new());
    for v in 0..z * y {
        let at = [v % y, v / y % y, v / z];
        points.push([0, 1, 2].map(|k| low[k] + size[k] * f64::from(at[k]) / f64::from(n)));
        if !at.contains(&n) {
            let ways = [(x, y), (y, x), (y, z), (z, y), (z, x), (x, z)];
            tets.extend(ways.map(|(a, b)| [v, v + a, v + a + b, v + x + y + z]));
        }
    }
    (points, tets)
}

/// A body's surface as it is now, as the text of an OBJ file. Such texts can be joined.
pub fn obj(scene: &Scene, body: BodyId) -> Result<String, Error> {
    let [points, _] = scene.vertices(body)?;
    let mut text: String = points.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    for triangle in scene.triangles(body)? {
        let [a, b, c] = triangle.map(|vertex| points.len() - vertex as usize);
        text += &format!("f -{a} -{b} -{c}\n");
    }
    Ok(text)
}
