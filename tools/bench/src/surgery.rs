//! The recorded surgery: contacts against parry3d, and what depths and impacts cost beside them.

use pliant::{ContactOptions, DepthMethod, Rayon, Scene};

use crate::ours::{Ours, body};
use crate::parry::{Merged, Parry, Setup};
use crate::recorded::{Run, stills};
use crate::timing::{figure, finalists, race_on};
use crate::workload::{Answer, Contender, FRAMES, Frame, Job, agreed_results};
use crate::{Options, Result};

/// What the instrument does, and the step from which on that is recorded.
const PHASES: [(&str, usize); 3] = [("dilating", 100), ("pushing", 215), ("after the cut", 600)];

/// Pliant with more to find than the peer: contacts with a depth, or else all impacts of the step.
struct Beside<'a> {
    depth: Option<DepthMethod>,
    steps: &'a [Frame],
    scene: Scene,
    ids: Vec<pliant::BodyId>,
}

impl<'a> Beside<'a> {
    fn new(depth: Option<DepthMethod>, steps: &'a [Frame], threads: usize) -> Result<Self> {
        let mut scene = Scene::new();
        scene.set_executor(Rayon::with_threads(threads)?);
        let ids = steps[0].start.iter().map(|shape| Ok(scene.add(body(shape))?));
        Ok(Self { depth, steps, ids: ids.collect::<Result<_>>()?, scene })
    }
}

impl Contender for Beside<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        let Frame { start, end } = &self.steps[frame];
        for (i, &id) in self.ids.iter().enumerate() {
            match end.as_ref().filter(|_| self.depth.is_none()) {
                Some(end) => self.scene.set_step(id, &start[i].points, &end[i].points)?,
                None => self.scene.set_positions(id, &start[i].points)?,
            }
        }
        match self.depth {
            Some(depth) => drop(self.scene.contacts_with(ContactOptions::new().depth(depth))?),
            None => drop(self.scene.impacts()?),
        }
        Ok(())
    }

    fn answer(&self, _: usize) -> Answer {
        Answer::new()
    }
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Surgery | Tets | Contacts | Threads | Pliant, ms | parry3d, ms | Its best setup | Ratio | With consistent depths, ms | With nearest | All impacts, ms |"
    );
    println!("|---|--:|--:|--:|--:|--:|---|--:|--:|--:|--:|");
    let mut run = Run::new("surgery")?;
    for (phase, first) in PHASES.into_iter().filter(|row| options.wants(&["surgery", row.0])) {
        let steps = run.record(first)?;
        for &threads in &options.threads {
            let cells =
                row(&steps, threads, options).map_err(|error| format!("{phase}: {error}"))?;
            println!("| {phase} | {} | {cells} |", steps[0].primitives());
        }
    }
    Ok(())
}

fn row(steps: &[Frame], threads: usize, options: &Options) -> Result<String> {
    let (job, frames) = (Job::Contacts, stills(steps));
    let mut ours = Ours::new(job, &frames, threads)?;
    let merged = Merged::new(job, &frames)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let setups = Setup::all(job, threads, true).into_iter().filter(|_| !options.alone);
    let mut peers = finalists(setups.map(|setup| Parry::new(&merged, setup, &pool)))?;
    let depths = [Some(DepthMethod::Consistent), Some(DepthMethod::Nearest), None];
    let beside = depths.into_iter().map(|depth| Beside::new(depth, steps, threads));
    let mut beside = beside.collect::<Result<Vec<_>>>()?;

    let mut all: Vec<&mut dyn Contender> = vec![&mut ours];
    all.extend(peers.iter_mut().map(|peer| peer as &mut dyn Contender));
    let contacts = agreed_results(&mut all, FRAMES)?;
    all.extend(beside.iter_mut().map(|own| own as &mut dyn Contender));
    let times = race_on(threads, &mut all, options.passes)?;

    let (own, (others, beside)) = (times[0], times[1..].split_at(peers.len()));
    let best = peers.iter().zip(others).min_by(|a, b| a.1.total_cmp(b.1));
    let peer = best.map_or("| |".into(), |(peer, &ms)| {
        format!("{} | {} | **{:.1}**", figure(ms), peer.setup, ms / own)
    });
    let beside = Vec::from_iter(beside.iter().copied().map(figure)).join(" | ");
    Ok(format!("{contacts} | {threads} | {} | {peer} | {beside}", figure(own)))
}
