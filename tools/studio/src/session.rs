//! A run from its start. Only steps and actions change it, so its journal can repeat it.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use pliant::{BodyId, Rayon, Strategy};
use pliant_sim::shapes::{ball, block, mapped, on_ring, sheet, tube};
use pliant_sim::{Material, Part, Report, Role, World, extent, scenes};

use crate::action::{Action, DEPTHS, Shape};
use crate::hand::Hand;
use crate::journal::Journal;
use crate::sample::Sample;
use crate::stage::Stage;

/// How a replay ended.
pub struct Verdict {
    steps: u64,
    pub is_exact: bool,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.is_exact { "is exact" } else { "differs from its recording" };
        write!(f, "the replay of {} steps {how}", self.steps)
    }
}

/// How queries are run, as [`Action`]s give it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Choices {
    pub strategy: usize,
    pub depth: usize,
    pub threads: usize,
}

pub struct Session {
    pub stage: Arc<Stage>,
    pub world: World,
    pub hand: Hand,
    pub steps: u64,
    pub choices: Choices,
    /// The body that the stage's skin is for.
    pub first: Option<BodyId>,
    /// Where the last step between frames had its impacts.
    pub impacts: Vec<DVec3>,
    /// Set when a replay ends.
    pub verdict: Option<Verdict>,
    actions: Vec<(u64, Action)>,
    /// With the actions that are still to come, the next one last.
    replay: Option<Journal>,
}

impl Session {
    pub fn new(stage: Arc<Stage>) -> Result<Self> {
        let world = World::new(stage.setup.settings.clone(), stage.setup.parts.iter().cloned())?;
        let first = world.bodies().next().map(|(id, _)| id);
        Ok(Self {
            hand: Hand::new(&stage, &world),
            stage,
            world,
            steps: 0,
            choices: Choices::default(),
            first,
            impacts: Vec::new(),
            verdict: None,
            actions: Vec::new(),
            replay: None,
        })
    }

    pub fn replaying(stage: Arc<Stage>, mut journal: Journal) -> Result<Self> {
        journal.actions.reverse();
        let mut session = Self { replay: Some(journal), ..Self::new(stage)? };
        session.catch_up()?;
        Ok(session)
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    pub fn journal(&self) -> Journal {
        Journal { actions: self.actions.clone(), steps: self.steps, hash: self.hash() }
    }

    /// After Fowler, Noll and Vo, but by whole coordinates.
    fn hash(&self) -> u64 {
        let all = self.world.bodies().flat_map(|(_, body)| body.mesh().positions.as_flattened());
        all.fold(0xcbf2_9ce4_8422_2325, |hash, x| {
            (hash.rotate_left(23) ^ x.to_bits()).wrapping_mul(0x0100_0000_01b3)
        })
    }

    /// Does what a user asks for. Unless that leaves all results as they are, it ends a replay.
    pub fn act(&mut self, action: Action) -> Result<()> {
        self.apply(action)?;
        if !matches!(action, Action::Strategy(_) | Action::Threads(_)) {
            self.replay = None;
        }
        Ok(())
    }

    pub fn step(&mut self) -> Result<Sample> {
        let report = if self.stage.frames.is_empty() {
            self.hand.lead(&self.stage, &mut self.world)?;
            self.world.step().with_context(|| format!("step {}", self.steps))?
        } else {
            self.next_frame()?
        };
        let bodies = self.world.bodies().count();
        let sample = Sample::new(self.steps, bodies, &report, self.world.scene().counters());
        self.steps += 1;
        self.catch_up()?;
        Ok(sample)
    }

    fn catch_up(&mut self) -> Result<()> {
        let Some(mut replay) = self.replay.take() else { return Ok(()) };
        while let Some((step, action)) = replay.actions.pop_if(|next| next.0 == self.steps) {
            self.apply(action).with_context(|| format!("`{step} {action}` of the recording"))?;
        }
        if self.steps < replay.steps {
            self.replay = Some(replay);
        } else {
            let is_exact = self.hash() == replay.hash;
            self.verdict = Some(Verdict { steps: self.steps, is_exact });
        }
        Ok(())
    }

    /// Goes on to the next frame. The jump from the last to the first has no impacts.
    fn next_frame(&mut self) -> Result<Report> {
        let (frames, id) = (&self.stage.frames, self.first.context("there is no body")?);
        let now = (self.steps % frames.len() as u64) as usize;
        let (mut report, clock) = (Report::default(), Instant::now());
        self.impacts.clear();
        if let [start, end, ..] = &frames[now..] {
            self.world.scene_mut().set_step(id, start, end)?;
            for hit in self.world.scene_mut().impacts()? {
                let at =
                    |v: u32| DVec3::from(start[v as usize]).lerp(end[v as usize].into(), hit.time);
                let shares =
                    (0..hit.kind.arities()[0]).map(|i| hit.weights[i] * at(hit.vertices[i]));
                self.impacts.push(shares.sum());
            }
            (report.impacts, report.rounds) = (self.impacts.len(), 1);
        }
        report.surface_time = clock.elapsed();
        self.world.place(id, &frames[(now + 1) % frames.len()])?;
        report.contacts = self.world.contacts()?.len();
        report.contact_time = clock.elapsed() - report.surface_time;
        Ok(report)
    }

    fn id(&self, number: usize) -> Result<BodyId> {
        let id = self.world.bodies().map(|(id, _)| id).find(|id| id.index() == number);
        id.with_context(|| format!("there is no body {number}"))
    }

    fn apply(&mut self, action: Action) -> Result<()> {
        let is_choice =
            matches!(action, Action::Strategy(_) | Action::DepthMethod(_) | Action::Threads(_));
        ensure!(is_choice || self.stage.frames.is_empty(), "frames are played as they are");
        match action {
            Action::Hold(spot) => self.hand.hold(&self.stage, &mut self.world, spot)?,
            Action::Pull(target) => {
                self.hand.pull(target);
                let steps = self.steps;
                self.actions
                    .pop_if(|last| matches!(*last, (step, Action::Pull(_)) if step == steps));
            }
            Action::Release => self.hand.release(&mut self.world),
            Action::Blade(out) => self.hand.set_blade(&self.stage, self.world.time(), out)?,
            Action::Add(shape) => {
                let (centre, radius) = self.stage.sphere();
                self.add(made(shape, radius / 2.0), centre)?;
            }
            Action::Clone(number) => {
                let body = self.world.body(self.id(number)?).context("there is no such body")?;
                let mut part = Part { velocity: DVec3::ZERO, ..body.part().clone() };
                (part.mesh.positions, part.pinned, part.path) = (body.rest(), vec![], vec![]);
                self.add(part, body.centre())?;
            }
            Action::Remove(number) => self.world.remove(self.id(number)?)?,
            Action::Material(Some(number), material) => {
                self.world.set_material(self.id(number)?, material)?;
            }
            Action::Material(None, material) => {
                let soft = self.world.bodies().filter(|(_, body)| body.role() == Role::Soft);
                for id in Vec::from_iter(soft.map(|(id, _)| id)) {
                    self.world.set_material(id, material)?;
                }
            }
            Action::Strategy(place) => {
                self.world.scene_mut().set_strategy(Strategy::ALL[place]);
                self.choices.strategy = place;
            }
            Action::DepthMethod(place) => {
                (self.world.settings.depth, self.choices.depth) = (DEPTHS[place].0, place);
            }
            Action::Threads(count) => {
                let pool = Rayon::with_threads(count).context("cannot start the threads")?;
                self.world.scene_mut().set_executor(pool);
                self.choices.threads = count;
            }
        }
        self.actions.push((self.steps, action));
        Ok(())
    }

    /// Adds a part over a point, clear of the floor and of all that is there.
    fn add(&mut self, mut part: Part, over: DVec3) -> Result<()> {
        let [least, greatest] = extent(&part.mesh);
        let (reach, gap) = ((greatest - least) / 2.0, self.stage.sphere().1 / 20.0);
        let is_below = |[low, high]: &[DVec3; 2]| {
            [0, 2].iter().all(|&k| low[k] <= over[k] + reach[k] && over[k] - reach[k] <= high[k])
        };
        let boxes = self.world.bodies().map(|(_, body)| extent(body.mesh()));
        let top = boxes.filter(is_below).map(|[_, high]| high.y).fold(over.y, f64::max);
        let shift = over.with_y(top + gap + reach.y) - least.midpoint(greatest);
        part.mesh = mapped(&part.mesh, |point| point + shift);
        self.world.add(part)?;
        Ok(())
    }
}

fn made(shape: Shape, metre: f64) -> Part {
    let mesh = match shape {
        Shape::Ball => mapped(&ball(), |point| 0.2 * point),
        Shape::Block => block([4; 3], DVec3::ZERO, DVec3::splat(0.36)),
        Shape::Ring => tube(8, 20, true, |along, across| 0.25 * on_ring(along, 0.4 * across)),
        Shape::Cloth => sheet(24, false, |at| DVec3::new(at.x, 0.0, at.y)),
    };
    let part = scenes::softened(mapped(&mesh, |point| point * metre), metre);
    Part { material: Material { damping: 6.0, ..part.material }, ..part }
}
