//! Steps of one shell, and the tables on them that have no peer.

use std::path::Path;

use glam::{DQuat, DVec3};
use pliant::{BodyId, Counters, Impact, ImpactOptions, Results, Scene, Serial};

use crate::shapes::Shape;
use crate::timing::{figure, race_calls};
use crate::{Options, Result, ours};

/// The folders of published frames.
pub const SCENES: [&str; 2] = ["armadillo-rollers", "cloth-ball"];
/// The names of the impacts query, without and with `earliest_only`.
pub const JOBS: [&str; 2] = ["All impacts", "Earliest impact"];

/// The start and the end of a step.
pub type Step = [Shape; 2];

pub fn read(data: &Path, scene: &str) -> Result<Step> {
    let read = |name| Shape::read(&data.join("frames").join(scene).join(name));
    Ok([read("t0.ply")?, read("t1.ply")?])
}

/// A scene of one shell, on one thread.
pub struct Stepper {
    pub scene: Scene,
    pub id: BodyId,
}

impl Stepper {
    pub fn new(shape: &Shape) -> Result<Self> {
        let mut scene = Scene::new();
        scene.set_executor(Serial);
        Ok(Self { id: scene.add(ours::body(shape))?, scene })
    }

    pub fn impacts(&mut self, [start, end]: &Step, earliest: bool) -> Result<Results<Impact>> {
        self.scene.set_step(self.id, &start.points, &end.points)?;
        Ok(self.scene.impacts_with(ImpactOptions::new().earliest_only(earliest))?)
    }
}

/// Where a point of the flat sheet, whose squares have sides of 1, is after so many steps.
type Motion = fn(DVec3, f64) -> DVec3;

const SHEETS: [(&str, Motion); 3] = [
    ("Waving gently", |p, steps| p.with_z(4.0 * ((p.x + p.y / 2.0) / 16.0 + steps / 4.0).sin())),
    ("Shearing in its plane", shear),
    ("Shearing in a tilted plane", |p, steps| {
        DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7)) * shear(p, steps)
    }),
];

fn shear(p: DVec3, steps: f64) -> DVec3 {
    p + DVec3::X * steps * (p.y / 100.0 - 1.0)
}

/// All impacts of a 200 by 200 sheet, no vertex of which moves more than an edge length per step.
pub fn sheets(options: &Options) -> Result<()> {
    println!("| Sheet | Candidates | Tested in full | ms | To waving |\n|---|--:|--:|--:|--:|");
    let (sheet, mut rows) = (Shape::sheet(200), Vec::new());
    for (name, motion) in SHEETS.into_iter().filter(|row| options.wants(&[row.0])) {
        let step = [1.0, 2.0].map(|steps| sheet.map(|p| motion(p, steps) / 200.0));
        rows.push((name, Stepper::new(&step[0])?, step));
    }
    let mut calls = Vec::from_iter(rows.iter_mut().map(|(name, stepper, step)| {
        move || match stepper.impacts(step, false)?.len() {
            0 => Ok(()),
            count => Err(format!("{name}: {count} impacts, although it never folds").into()),
        }
    }));
    let times = race_calls(calls.iter_mut().map(|call| call as _), options.passes)?;
    let waving = rows.first().filter(|row| row.0 == SHEETS[0].0).map(|_| times[0]);
    for ((name, stepper, _), time) in rows.iter().zip(&times) {
        let Counters { candidates, tested, .. } = stepper.scene.counters();
        let ratio = waving.map_or("–".into(), |waving| format!("{:.1}", time / waving));
        println!("| {name} | {candidates} | {tested} | {} | {ratio} |", figure(*time));
    }
    Ok(())
}

/// How many pairs each stage lets through.
pub fn stages(options: &Options) -> Result<()> {
    println!("| Job | Scene | Search | Axes | 26-DOPs | Planes | Edges | Results |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let Some(data) = &options.data else { return Ok(()) };
    for scene in SCENES {
        for job in JOBS.into_iter().filter(|job| options.wants(&[job, scene])) {
            let step = read(data, scene)?;
            let mut stepper = Stepper::new(&step[0])?;
            let results = stepper.impacts(&step, job == JOBS[1])?.len();
            let Counters { candidates, boxes, dops, planes, edges, .. } = stepper.scene.counters();
            println!(
                "| {job} | {scene} | {candidates} | {boxes} | {dops} | {planes} | {edges} | {results} |"
            );
        }
    }
    Ok(())
}
