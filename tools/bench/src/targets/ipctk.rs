//! The table of Pliant against the IPC Toolkit, on one thread each.

use std::fs;
use std::path::Path;
use std::time::Instant;

use glam::DVec3;
use pliant::PairKind;
use pliant_io::{CcdQuery, read_ccd_queries};
use pliant_narrow::Separation;

use super::at_least;
use crate::process::{Process, line};
use crate::python::Script;
use crate::steps::{self, JOBS, SCENES, Stepper};
use crate::timing::{Call, figure, race_calls};
use crate::{Options, Result};

const SCRIPT: Script = Script { name: "ipctk_peer", packages: "'ipctk==1.6.*'" };
const QUERIES: [&str; 2] = ["One query, mean", "handcrafted"];
const NEAR: [&str; 2] = ["Proximities", SCENES[0]];

/// What the rows share.
struct Bench<'a> {
    options: &'a Options,
    data: &'a Path,
    has_peer: bool,
}

pub fn table(options: &Options) -> Result<()> {
    println!("| Job | Scene | Results | Pliant, ms | ipctk, ms | Ratio | Target | Answers |");
    println!("|---|---|--:|--:|--:|--:|---|---|");
    let Some(data) = &options.data else { return Ok(()) };
    if !options.alone && !SCRIPT.is_there(options) {
        return Ok(());
    }
    let bench = Bench { options, data, has_peer: !options.alone };
    SCENES.into_iter().try_for_each(|scene| bench.step(scene))?;
    if options.wants(&QUERIES) {
        bench.queries()?;
    }
    if options.wants(&NEAR) { bench.near() } else { Ok(()) }
}

/// `peer` is its time, and how the answers compare.
fn print([job, scene]: [&str; 2], results: usize, time: f64, peer: Option<(f64, String)>) {
    let targets = [
        ([JOBS[0], SCENES[0]], 55.0),
        ([JOBS[1], SCENES[0]], 100.0),
        ([JOBS[0], SCENES[1]], 26.0),
        (NEAR, 10.0),
    ];
    let target = targets.into_iter().find(|target| target.0 == [job, scene]);
    let peer = peer.map_or("| | |".into(), |(theirs, answers)| {
        let ratio = theirs / time;
        let ratio = target.map_or(format!("**{}** |", figure(ratio)), |own| at_least(ratio, own.1));
        format!("{} | {ratio} | {answers}", figure(theirs))
    });
    println!("| {job} | {scene} | {results} | {} | {peer} |", figure(time));
}

fn require(holds: bool, names: [&str; 2], answers: String) -> Result<String> {
    if holds { Ok(answers) } else { Err(format!("{names:?}: the answers clash: {answers}").into()) }
}

impl Bench<'_> {
    fn peer(&self, job: &str, arrays: impl FnOnce() -> Vec<String>) -> Result<Option<Process>> {
        let start = || SCRIPT.start(self.options, job, &arrays());
        self.has_peer.then(start).transpose()
    }

    /// The times of our calls, and then the peer's.
    fn race(&self, ours: Vec<Call<'_>>, peer: Option<&mut Process>) -> Result<Vec<f64>> {
        let mut theirs = peer.map(|peer| || peer.ask("run").map(drop));
        let ours = ours.into_iter().map(|call| call as Call<'_>);
        race_calls(ours.chain(theirs.as_mut().map(|call| call as _)), self.options.passes)
    }

    /// Both of our jobs against the peer's earliest time, which is all that it offers.
    fn step(&self, scene: &str) -> Result<()> {
        let jobs = Vec::from_iter(JOBS.into_iter().filter(|job| self.options.wants(&[job, scene])));
        if jobs.is_empty() {
            return Ok(());
        }
        let step = &steps::read(self.data, scene)?;
        let [start, end] = step.each_ref().map(|shape| shape.points.as_flattened());
        let mut peer =
            self.peer("step", || vec![line(&step[0].corners), line(start), line(end)])?;
        let mut calls = Vec::new();
        for &job in &jobs {
            let mut stepper = Stepper::new(&step[0])?;
            calls.push(move || stepper.impacts(step, job == JOBS[1]).map(drop));
        }
        let times = self.race(calls.iter_mut().map(|call| call as _).collect(), peer.as_mut())?;
        let safe = peer.as_mut().map(Process::answer).transpose()?;
        for (&job, &time) in jobs.iter().zip(&times) {
            let found = Stepper::new(&step[0])?.impacts(step, job == JOBS[1])?;
            let first = found.iter().map(|impact| impact.time).fold(1.0, f64::min);
            let compare = |safe: &Vec<f64>| {
                let answers = format!("First at {first:.4e}; ipctk stops at {:.4e}", safe[0]);
                require(safe[0] <= first, [job, scene], answers).map(|a| (times[jobs.len()], a))
            };
            print([job, scene], found.len(), time, safe.as_ref().map(compare).transpose()?);
        }
        Ok(())
    }

    /// The queries of one kind that were made by hand to be hard.
    fn handcrafted(&self, file: &str) -> Result<Vec<CcdQuery>> {
        let mut queries = Vec::new();
        for family in fs::read_dir(self.data.join("ccd-queries"))? {
            let family = family?;
            let name = family.file_name().to_string_lossy().into_owned();
            if name == "unit-tests" || name.starts_with("erleben-") {
                queries.extend(read_ccd_queries(family.path().join(file))?);
            }
        }
        Ok(queries)
    }

    fn queries(&self) -> Result<()> {
        let sets = [
            (PairKind::VertexFace, self.handcrafted("vertex-face.csv")?),
            (PairKind::EdgeEdge, self.handcrafted("edge-edge.csv")?),
        ];
        let all = || sets.iter().flat_map(|(kind, set)| set.iter().map(|query| (*kind, query)));
        let mut found = Vec::new();
        let mut ours = || {
            found.clear();
            for (kind, query) in all() {
                found.push(pliant_narrow::impact(kind, query.start, query.end, Separation::ZERO)?);
            }
            Ok(())
        };
        let time = self.race(vec![&mut ours], None)?[0] / all().count() as f64;
        let right = all().zip(&found).all(|(query, ours)| query.1.hit == Some(ours.is_some()));
        require(right, QUERIES, "a label differs".into())?;
        let points = |(_, set): &(_, Vec<CcdQuery>)| {
            let points = set.iter().flat_map(|query| [query.start, query.end]).flatten();
            line(&Vec::from_iter(points.flatten()))
        };
        let compare = |mut peer: Process| -> Result<_> {
            // One pass takes it long enough to even out the machine's noise.
            let start = Instant::now();
            peer.ask("run")?;
            let mean = start.elapsed().as_secs_f64() * 1e3 / found.len() as f64;
            let hits = Vec::from_iter(peer.answer()?.into_iter().map(f64::is_finite));
            let wrong = |hit| {
                found.iter().zip(&hits).filter(move |(a, b)| a.is_some() == hit && **b != hit)
            };
            let [missed, invented] = [true, false].map(|hit| wrong(hit).count());
            let answers = format!(
                "All {} labels right; Tight Inclusion has {invented} false hits and misses {missed}",
                found.len()
            );
            require(hits.len() == found.len(), QUERIES, answers).map(|answers| (mean, answers))
        };
        let peer = self.peer("queries", || sets.iter().map(points).collect())?;
        print(QUERIES, found.iter().flatten().count(), time, peer.map(compare).transpose()?);
        Ok(())
    }

    /// The pairs within a tenth of the mean edge.
    fn near(&self) -> Result<()> {
        let [shape, _] = steps::read(self.data, NEAR[1])?;
        let Stepper { mut scene, id } = Stepper::new(&shape)?;
        let (edges, point) = (scene.edges(id)?, |v: u32| DVec3::from(shape.points[v as usize]));
        let length: f64 = edges.iter().map(|&[a, b]| point(a).distance(point(b))).sum();
        let distance = length / edges.len() as f64 / 10.0;
        let arrays =
            || vec![line(&shape.corners), line(shape.points.as_flattened()), line(&[distance])];
        let mut peer = self.peer("near", arrays)?;
        let mut ours = || {
            scene.set_positions(id, &shape.points)?;
            Ok(scene.proximities(distance).map(drop)?)
        };
        let times = self.race(vec![&mut ours], peer.as_mut())?;
        let found = scene.proximities(distance)?;
        let least = found.iter().map(|pair| pair.distance).fold(distance, f64::min);
        let compare = |mut peer: Process| -> Result<_> {
            let theirs = peer.answer()?;
            let same = theirs[0] == found.len() as f64 && (theirs[1] / least - 1.0).abs() < 1e-6;
            require(same, NEAR, format!("{theirs:?} against {} pairs, {least}", found.len()))?;
            Ok((times[1], "The same number of pairs and least distance".into()))
        };
        print(NEAR, found.len(), times[0], peer.map(compare).transpose()?);
        Ok(())
    }
}
