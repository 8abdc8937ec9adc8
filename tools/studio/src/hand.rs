//! The mouse's hold on a world: a spring on a soft body, or the lead of a tool or an instrument.

use anyhow::{Context, Result};
use glam::DVec3;
use pliant::BodyId;
use pliant_sim::{Dragger, Grip, Instrument, Pose, Role, World};

use crate::action::Spot;
use crate::stage::Stage;

/// The most that a spring's end and a tool move in a second, in radii of the stage. A mouse can
/// jump, and a solid that did so would land deep in another.
const SPEEDS: [f64; 2] = [4.0, 1.5];
const FREQUENCY: f64 = 30.0;

#[derive(Debug, Clone, Copy)]
enum Held {
    Soft,
    Tool(BodyId),
    Instrument,
}

/// An instrument that has been taken over from its script.
#[derive(Debug, Clone, Copy)]
struct Steering {
    grip: Grip,
    target: DVec3,
    is_out: bool,
}

#[derive(Debug, Default)]
pub struct Hand {
    /// What is held, and the way from the held point to the one that is led.
    held: Option<(Held, DVec3)>,
    target: DVec3,
    /// The instrument's shaft and blade.
    parts: Vec<BodyId>,
    steering: Option<Steering>,
}

impl Spot {
    /// Where it is now, if the world has it.
    pub fn locate(&self, world: &World) -> Option<(BodyId, DVec3)> {
        let (id, body) = world.bodies().find(|(id, _)| id.index() == self.body)?;
        let corner = |i: usize| body.mesh().positions.get(self.vertices[i] as usize).copied();
        let shares = (0..3).map(|i| Some(self.weights[i] * DVec3::from(corner(i)?)));
        Some((id, shares.sum::<Option<DVec3>>()?))
    }
}

impl Hand {
    pub fn new(stage: &Stage, world: &World) -> Self {
        let numbers = stage.instrument.iter().flat_map(|instrument| instrument.parts);
        let parts = numbers.filter_map(|number| Some(world.bodies().nth(number)?.0)).collect();
        Self { parts, ..Self::default() }
    }

    fn steer(&mut self, instrument: &Instrument, time: f64) -> &mut Steering {
        self.steering.get_or_insert_with(|| {
            let grip = instrument.scripted(time);
            Steering { grip, target: instrument.tip(grip), is_out: grip.blade > 0.5 }
        })
    }

    pub fn hold(&mut self, stage: &Stage, world: &mut World, spot: Spot) -> Result<()> {
        let (id, point) = spot.locate(world).context("there is no such point to hold")?;
        self.release(world);
        let body = world.body(id).context("there is no such body")?;
        let (held, led) = match &stage.instrument {
            Some(instrument) if self.parts.contains(&id) => {
                let steering = self.steer(instrument, world.time());
                steering.target = instrument.tip(steering.grip);
                (Held::Instrument, steering.target)
            }
            _ if body.role() != Role::Soft => (Held::Tool(id), body.pose().translation),
            _ => {
                let Spot { vertices, weights, .. } = spot;
                let (target, frequency) = (point, FREQUENCY);
                world.draggers.push(Dragger { body: id, vertices, weights, target, frequency });
                (Held::Soft, point)
            }
        };
        (self.held, self.target) = (Some((held, led - point)), led);
        Ok(())
    }

    pub fn pull(&mut self, target: DVec3) {
        let Some((held, offset)) = self.held else { return };
        self.target = target + offset;
        if let (Held::Instrument, Some(steering)) = (held, &mut self.steering) {
            steering.target = self.target;
        }
    }

    pub fn release(&mut self, world: &mut World) {
        self.held = None;
        world.draggers.clear();
    }

    pub fn set_blade(&mut self, stage: &Stage, time: f64, is_out: bool) -> Result<()> {
        let instrument = stage.instrument.as_ref().context("this scene has no instrument")?;
        self.steer(instrument, time).is_out = is_out;
        Ok(())
    }

    /// Whether the blade is out or on its way there, if there is an instrument.
    pub fn blade(&self, stage: &Stage, time: f64) -> Option<bool> {
        let scripted = stage.instrument.as_ref()?.scripted(time).blade > 0.5;
        Some(self.steering.map_or(scripted, |steering| steering.is_out))
    }

    /// Says where what it leads is to be after the next step.
    pub fn lead(&mut self, stage: &Stage, world: &mut World) -> Result<()> {
        let seconds = world.settings.time_step;
        let [spring, tool] = SPEEDS.map(|speed| speed * stage.sphere().1 * seconds);
        for dragger in &mut world.draggers {
            dragger.target = dragger.target.move_towards(self.target, spring);
        }
        if let Some((Held::Tool(id), _)) = self.held
            && let Some(pose) = world.body(id).map(|body| body.pose())
        {
            let translation = pose.translation.move_towards(self.target, tool);
            world.set_pose(id, Pose { translation, ..pose })?;
        }
        if let (Some(instrument), Some(own)) = (&stage.instrument, &mut self.steering) {
            own.grip = instrument.steered(own.grip, own.target, own.is_out, seconds);
            for (&id, pose) in self.parts.iter().zip(instrument.poses(own.grip)) {
                if world.body(id).is_some() {
                    world.set_pose(id, pose)?;
                }
            }
        }
        Ok(())
    }
}
