//! A scene, how it moves from frame to frame, and what is asked of it.

use pliant::{
    BodyId, Impact, ImpactOptions, PairKind, Proximity, ProximityOptions, Results, Scene, Serial,
};

use crate::Result;
use crate::workload::{Answer, Contender};

#[derive(Clone, Copy)]
pub enum Ask {
    /// Within a distance that may depend on the frame.
    Proximities(fn(usize) -> f64),
    Impacts,
}

impl Ask {
    pub fn name(self) -> &'static str {
        if self.is_swept() { "Impacts" } else { "Proximities" }
    }

    pub fn is_swept(self) -> bool {
        matches!(self, Self::Impacts)
    }
}

/// Moves the bodies to a frame.
type Motion<'a> = dyn FnMut(&mut Scene, usize) -> std::result::Result<(), pliant::Error> + 'a;

pub struct Rig<'a> {
    pub scene: Scene,
    pub ring: u32,
    ask: Ask,
    motion: Box<Motion<'a>>,
    /// Per body: where its vertices start among all.
    offsets: Vec<u32>,
    near: Option<Results<Proximity>>,
    hits: Option<Results<Impact>>,
}

impl<'a> Rig<'a> {
    /// `vertices` counts those of each of the scene's bodies.
    pub fn new(
        mut scene: Scene,
        vertices: impl IntoIterator<Item = usize>,
        ask: Ask,
        motion: impl FnMut(&mut Scene, usize) -> std::result::Result<(), pliant::Error> + 'a,
    ) -> Self {
        scene.set_executor(Serial);
        let offsets = vertices
            .into_iter()
            .scan(0, |sum, own| Some(std::mem::replace(sum, *sum + own as u32)));
        Self {
            scene,
            ring: 0,
            ask,
            motion: Box::new(motion),
            offsets: offsets.collect(),
            near: None,
            hits: None,
        }
    }

    /// A record as a hash of its vertices among all, and its distance or time.
    fn digest(
        &self,
        kind: PairKind,
        bodies: [BodyId; 2],
        vertices: [u32; 4],
        value: f64,
    ) -> (u32, u32) {
        let numbers = (0..4).map(|at| {
            self.offsets[bodies[usize::from(at >= kind.arities()[0])].index()] + vertices[at]
        });
        (
            numbers.fold(0_u32, |hash, number| hash.wrapping_mul(0x9e37_79b9).wrapping_add(number)),
            (value as f32).to_bits(),
        )
    }
}

impl Contender for Rig<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        (self.near, self.hits) = (None, None);
        (self.motion)(&mut self.scene, frame)?;
        match self.ask {
            Ask::Proximities(distance) => {
                let options = ProximityOptions::new().skip_ring(self.ring);
                self.near = Some(self.scene.proximities_with(distance(frame), options)?);
            }
            Ask::Impacts => {
                self.hits =
                    Some(self.scene.impacts_with(ImpactOptions::new().skip_ring(self.ring))?)
            }
        }
        Ok(())
    }

    fn answer(&self, _: usize) -> Answer {
        let near = self
            .near
            .iter()
            .flatten()
            .map(|r| self.digest(r.kind, [r.body_a, r.body_b], r.vertices, r.distance));
        let hits = self
            .hits
            .iter()
            .flatten()
            .map(|r| self.digest(r.kind, [r.body_a, r.body_b], r.vertices, r.time));
        near.chain(hits).collect()
    }
}
