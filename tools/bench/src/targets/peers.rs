//! Pliant against parry3d, Embree and CGAL, on one thread each.

use super::at_least;
use crate::catalog::{Source, Workload};
use crate::native::{CGAL, EMBREE, Library, Program};
use crate::ours::Ours;
use crate::parry::{Merged, Parry, Setup};
use crate::timing::{figure, finalists, race};
use crate::workload::{Contender, Job, agreed_results};
use crate::{Options, Result};

pub fn table(options: &Options) -> Result<()> {
    let all = options.workloads()?;
    let build = |job: Job, library: &'static Library| {
        if all.iter().any(|own| own.job == job && !options.alone) {
            library.build()
        } else {
            Ok(None)
        }
    };
    let (embree, cgal) = (build(Job::SKIPPING, &EMBREE)?, build(Job::EXACT, &CGAL)?);
    println!(
        "| Job | Scene | Elements | Results | Pliant, ms | Peer and its best setup | ms | Ratio | Target |"
    );
    println!("|---|---|--:|--:|--:|---|--:|--:|---|");
    for workload in all {
        let row = Row { workload, passes: options.passes };
        match workload.job {
            _ if options.alone => row.alone(),
            Job::Contacts => row.parry(6.0),
            Job::SweptBoxes => row.parry(4.0),
            Job::SKIPPING => row.parry(3.0).and_then(|()| row.native(embree.as_ref(), 3.0)),
            Job::EXACT => {
                row.native(cgal.as_ref(), if workload.scene == "cloth-ball" { 12.0 } else { 20.0 })
            }
            _ => Ok(()),
        }
        .map_err(|error| format!("{}: {error}", workload.scene))?;
    }
    Ok(())
}

struct Row<'a> {
    workload: &'a Workload,
    passes: usize,
}

impl Row<'_> {
    fn alone(&self) -> Result<()> {
        let Workload { job, scene, frames, .. } = self.workload;
        let time = race(&mut [&mut Ours::new(*job, frames, 1)?], frames.len(), self.passes)?[0];
        let elements = frames[0].primitives();
        println!("| {} | {scene} | {elements} | | {} | | | | |", job.name(), figure(time));
        Ok(())
    }

    fn parry(&self, target: f64) -> Result<()> {
        let Workload { job, source, frames, .. } = self.workload;
        let merged = Merged::new(*job, frames)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let setups = Setup::all(*job, 1, !matches!(source, Source::JumpingBars(_)));
        // From outside its pool, each of its runs would have to wake that.
        pool.install(|| {
            let peers = setups.into_iter().map(|setup| Parry::new(&merged, setup, &pool));
            self.race(peers, |peer| format!("parry3d: {}", peer.setup), target)
        })
    }

    fn native(&self, program: Option<&Program>, target: f64) -> Result<()> {
        let Some(program) = program else { return Ok(()) };
        let peers = program.contenders(&self.workload.frames)?.into_iter();
        self.race(peers, |peer| format!("{}: {}", program.name(), peer.setup), target)
    }

    fn race<T: Contender>(
        &self,
        peers: impl Iterator<Item = T>,
        name: impl Fn(&T) -> String,
        target: f64,
    ) -> Result<()> {
        let Workload { job, scene, frames, .. } = self.workload;
        let (mut ours, mut peers) = (Ours::new(*job, frames, 1)?, finalists(peers)?);
        let mut all: Vec<&mut dyn Contender> = vec![&mut ours];
        all.extend(peers.iter_mut().map(|peer| peer as &mut dyn Contender));
        let results = agreed_results(&mut all, frames.len())?;
        let times = race(&mut all, frames.len(), self.passes)?;
        let best = peers.iter().zip(&times[1..]).min_by(|a, b| a.1.total_cmp(b.1));
        let (peer, time) = best.ok_or("the peer has no setup")?;
        println!(
            "| {} | {scene} | {} | {results} | {} | {} | {} | {} |",
            job.name(),
            frames[0].primitives(),
            figure(times[0]),
            name(peer),
            figure(*time),
            at_least(time / times[0], target)
        );
        Ok(())
    }
}
