//! What a second thread gains, and how much of a frame more threads could not share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use glam::DVec3;
use pliant::{Executor, Serial};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{at_least, at_most};
use crate::catalog::Workload;
use crate::ours::Ours;
use crate::shapes::Shape;
use crate::timing::{figure, race, race_by};
use crate::workload::{Answer, Contender, Frame, Job, agreed_results};
use crate::{Options, Result};

/// Claims 16 threads, runs their work on one, and adds up its nanoseconds.
#[derive(Clone, Default)]
pub struct Stopwatch(Arc<AtomicU64>);

impl Stopwatch {
    /// A clock that stands still while it works.
    pub fn serial_clock(&self) -> impl Fn() -> Duration + use<> {
        let (own, start) = (self.clone(), Instant::now());
        move || start.elapsed() - Duration::from_nanos(own.0.load(Relaxed))
    }
}

impl Executor for Stopwatch {
    fn threads(&self) -> usize {
        16
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let start = Instant::now();
        Serial.run(count, worker);
        self.0.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
    }
}

/// Two scenes on a thread each, which share nothing but the machine.
struct Twins<'a>([Ours<'a>; 2], ThreadPool);

impl Contender for Twins<'_> {
    fn run(&mut self, frame: usize) -> Result<()> {
        let (Self([own, other], pool), mut theirs) = (self, Ok(()));
        let ours = pool.in_place_scope(|scope| {
            scope.spawn(|_| theirs = other.run(frame));
            own.run(frame)
        });
        ours.and(theirs)
    }

    fn answer(&self, frame: usize) -> Answer {
        self.0[1].answer(frame)
    }
}

/// The milliseconds on one thread, on two, for [`Twins`], and those that no executor gets.
fn measure(job: Job, frames: &[Frame], passes: usize) -> Result<([f64; 4], Stopwatch)> {
    let (mut one, mut two) = (Ours::new(job, frames, 1)?, Ours::new(job, frames, 2)?);
    let pool = ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut twins = Twins([Ours::new(job, frames, 1)?, Ours::new(job, frames, 1)?], pool);
    agreed_results(&mut [&mut one, &mut two], frames.len())?;
    let times = race(&mut [&mut one, &mut two, &mut twins], frames.len(), passes)?;
    let shared = Stopwatch::default();
    one.scene.set_executor(shared.clone());
    let serial = race_by(&mut [&mut one], frames.len(), passes, &shared.serial_clock())?[0];
    Ok(([times[0], times[1], times[2], serial], shared))
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Job | Scene | One thread, ms | Two | Ratio | Target | Two scenes at once | Serial share, % | Target |"
    );
    println!("|---|---|--:|--:|--:|---|--:|--:|---|");
    for Workload { job, scene, frames, .. } in options.workloads()? {
        if frames[0].primitives() > 50_000
            || matches!(job, Job::Proximities(_) | Job::Clearances(_) | Job::Impacts)
        {
            let ([one, two, twins, serial], _) = measure(*job, frames, options.passes)?;
            let (ratio, share) = (at_least(one / two, 1.7), at_most(100.0 * serial / one, 5.0));
            println!(
                "| {} | {scene} | {} | {} | {ratio} | {:.2} | {share} |",
                job.name(),
                figure(one),
                figure(two),
                2.0 * one / twins
            );
        }
    }
    let names = [Job::Contacts.name(), "504 tets"];
    if options.wants(&names) {
        let bar = Shape::block([7, 3, 2]);
        let frames = Frame::from(vec![bar.map(|p| p + DVec3::new(2.3, 1.1, 0.7)), bar]).waving();
        let ([one, two, ..], shared) = measure(Job::Contacts, &frames, 100 * options.passes)?;
        // The same code on the same thread differs only by noise.
        let ratio = match shared.0.load(Relaxed) {
            0 => format!("**{}** | 1; no thread is woken", figure(one / two)),
            _ => at_least(one / two, 1.0),
        };
        println!("| {} | {} | {} | {ratio} | | | |", names.join(" | "), figure(one), figure(two));
    }
    Ok(())
}
