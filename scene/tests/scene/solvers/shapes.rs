//! Bodies to press together, and rigid motions.

use fastrand::Rng;
use glam::{DMat3, DQuat, DVec3};
use pliant::{Interpenetration, Results, Scene};
use pliant_oracle::{Body, Cells, Point};

pub use crate::support::bodies::ball;
use crate::support::bodies::{Place, block, describe};

/// A box of so many cells.
pub fn brick(low: Point, high: Point, cells: [u32; 3]) -> Body {
    let size = (DVec3::from(high) - DVec3::from(low)) / DVec3::from(cells.map(f64::from));
    block(cells).map(|p| (DVec3::from(low) + size * DVec3::from(p)).into())
}

pub fn thick(mut body: Body, radius: f64) -> Body {
    body.thickness.fill(radius);
    body
}

pub fn particle(at: Point) -> Body {
    Body::new(vec![at], Cells::Particles)
}

pub fn wire(points: &[Point]) -> Body {
    Body::new(
        points.to_vec(),
        Cells::Segments((1..points.len() as u32).map(|end| [end - 1, end]).collect()),
    )
}

/// A solid's boundary as a shell, wound outward.
pub fn skin(solid: &Body) -> Body {
    let mut scene = Scene::new();
    let id = scene.add(describe(solid)).unwrap();
    Body { cells: Cells::Triangles(scene.triangles(id).unwrap().to_vec()), ..solid.clone() }
}

pub fn scene_of<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Scene {
    let mut scene = Scene::new();
    bodies.into_iter().for_each(|body| _ = scene.add(describe(body)).unwrap());
    scene
}

pub fn deepest(records: &Results<Interpenetration>) -> Option<Interpenetration> {
    records.iter().copied().max_by(|a, b| a.depth.total_cmp(&b.depth))
}

/// The way that a record moves body 1.
pub fn way_of_second(record: &Interpenetration) -> DVec3 {
    DVec3::from(record.normal) * if record.body_a.index() == 1 { 1.0 } else { -1.0 }
}

/// A vector in the cube from -1 to 1.
pub fn vector(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| f64::from(rng.i16(..)) / 32768.0))
}

pub fn rotation(rng: &mut Rng) -> DMat3 {
    DMat3::from_quat(DQuat::from_scaled_axis(3.0 * vector(rng)))
}

/// A rotation, a scale and a shift.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub turn: DMat3,
    pub scale: f64,
    pub shift: DVec3,
}

impl Frame {
    /// The first is the identity.
    pub fn some(count: u64) -> impl Iterator<Item = Self> {
        (0..count).map(|seed| {
            let (rng, scale) = (
                &mut Rng::with_seed(seed),
                [1.0, 1.0, 1e-3, 700.0, 1e-40, 1e20][seed as usize % 6],
            );
            let turn = if seed == 0 { DMat3::IDENTITY } else { rotation(rng) };
            Self { turn, scale, shift: vector(rng) * scale * [0.0, 1.0, 20.0][seed as usize % 3] }
        })
    }

    pub fn place(&self, body: &Body) -> Body {
        let thickness = body.thickness.iter().map(|radius| radius * self.scale).collect();
        Body { thickness, ..body.clone() }
            .map(|p| (self.turn * DVec3::from(p) * self.scale + self.shift).into())
    }

    pub fn back(&self, point: DVec3) -> DVec3 {
        self.turn.transpose() * (point - self.shift) / self.scale
    }
}
