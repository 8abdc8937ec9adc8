//! Scenes of the sizes that the papers give. Their meshes were never published.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DQuat, DVec3};

use crate::shapes::Shape;
use crate::workload::Frame;

/// A paper's scene of equal solids, each a block of cubes that are cut into five or six tets.
pub struct Solids {
    pub name: &'static str,
    pub objects: usize,
    pub cubes: [u32; 3],
    pub cut: usize,
}

impl Solids {
    pub const fn new(name: &'static str, objects: usize, cubes: [u32; 3], cut: usize) -> Self {
        Self { name, objects, cubes, cut }
    }

    /// Two frames of the solids, turned at random and waving, their centres in a room of three times
    /// their volume. They are one body, as the papers put all objects in one table.
    pub fn frames(&self) -> [Frame; 2] {
        let block = if self.cut == 5 { fives(self.cubes) } else { Shape::block(self.cubes) };
        let size = DVec3::from(self.cubes.map(f64::from));
        let room = (3.0 * size.element_product() * self.objects as f64).cbrt();
        [0.0, 0.2].map(|phase| {
            let rng = &mut Rng::with_seed(1);
            let solids = (0..self.objects).map(|_| {
                let (centre, turn) = (noise(rng) * room, DQuat::from_scaled_axis(noise(rng) * 6.0));
                block.waved(8.0, phase).map(|p| centre + turn * (p - size / 2.0))
            });
            vec![Shape::join(&Vec::from_iter(solids))].into()
        })
    }

    /// The cells of a table that say how large the scene in `frames` is.
    pub fn sizes(&self, frames: &[Frame]) -> [String; 3] {
        let mesh = &frames[0].start[0];
        [self.objects, mesh.count(), mesh.points.len()].map(|count| count.to_string())
    }
}

/// A point of the unit cube around the origin.
fn noise(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5
}

/// A block of unit cubes, each cut into five tets, mirrored from cube to cube so that faces match.
fn fives(cubes: [u32; 3]) -> Shape {
    const TETS: [[u32; 4]; 5] =
        [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];
    let block = Shape::block(cubes);
    let steps = [1, cubes[0] + 1, (cubes[0] + 1) * (cubes[1] + 1)];
    let corners = block.elements().step_by(6).flat_map(|tet| {
        let (low, odd) = (tet[0], block.points[tet[0] as usize].iter().sum::<f64>() as u32 % 2);
        let vertex = move |bits: u32| (0..3).map(|k| (bits >> k & 1) * steps[k]).sum::<u32>();
        TETS.as_flattened().iter().map(move |&bits| low + vertex(bits ^ odd))
    });
    Shape { corners: corners.collect(), ..block.clone() }
}

/// A step in which 14 flattened tori of 800 triangles, in two stacks, are pressed together.
pub fn tori() -> Frame {
    let sheet = Shape::sheet(20);
    // The sheet's last row and column are welded to its first.
    let welded = sheet.corners.iter().map(|v| v % 21 % 20 + v / 21 % 20 * 21);
    let torus = Shape { corners: welded.collect(), ..sheet.clone() }.map(|p| {
        let (around, tube) = (p.x * TAU / 20.0, p.y * TAU / 20.0);
        DQuat::from_rotation_z(around) * DVec3::new(2.0 + tube.cos(), 0.0, 0.5 * tube.sin())
    });
    let [start, end] = [1.01, 0.96].map(|pitch| {
        let rng = &mut Rng::with_seed(2);
        let tori = (0..14).map(|i| {
            let place = DVec3::new(f64::from(i % 2) * 6.4, 0.0, f64::from(i / 2) * pitch);
            let (shift, turn) = (noise(rng).with_z(0.0), DQuat::from_rotation_z(rng.f64()));
            torus.map(|p| turn * p + place + shift * 0.4)
        });
        vec![Shape::join(&Vec::from_iter(tori))]
    });
    Frame { start, end: Some(end) }
}

/// A step in which a cloth of 20,000 triangles lands on hills of 60,000.
pub fn cloth() -> Frame {
    let hills = |p: DVec3| p.with_z(6.0 * (p.x / 9.0).sin() * (p.y / 7.0).cos());
    let ground = Shape::sheet(173).map(|p| hills(p * 100.0 / 173.0));
    let [start, end] = [0.0, -0.2].map(|drop| {
        let height = |p: DVec3| 0.4 + 0.3 * (p.x / 3.0 + p.y / 5.0).sin() + drop;
        let cloth = Shape::sheet(100).map(|p| hills(p + 0.3) + DVec3::Z * height(p));
        vec![Shape::join(&[ground.clone(), cloth])]
    });
    Frame { start, end: Some(end) }
}

/// A fine, wavy sheet with 500 small, coarse ones stuck in it.
pub fn litter(phase: f64) -> Frame {
    let rng = &mut Rng::with_seed(3);
    let scraps = (0..500).map(|_| {
        let place = (noise(rng) * 190.0 + 100.0).with_z(0.0);
        let turn = DQuat::from_scaled_axis(noise(rng) * 6.0);
        Shape::sheet(2).map(|p| place + turn * (p - 1.0) * 3.0)
    });
    Vec::from_iter(scraps.chain([Shape::sheet(200).waved(24.0, phase)])).into()
}
