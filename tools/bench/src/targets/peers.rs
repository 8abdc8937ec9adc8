//! The table of Pliant against parry3d.

use std::path::Path;
use std::time::Instant;

use glam::DVec3;

use crate::ours::Ours;
use crate::parry::{Merged, Parry, Setup};
use crate::shapes::{Shape, bars};
use crate::timing::{figure, race};
use crate::workload::{Contender, FRAMES, Frame, Job};
use crate::{Options, Result};

enum Source {
    Bars(usize),
    /// Placed anew in every frame, which makes a tree of all bodies worthless by the next.
    JumpingBars(usize),
    File(&'static str),
    /// A mesh, and a copy moved by a tenth of its size.
    Twice(&'static str),
    /// The step between the first two frames of a folder.
    Step(&'static str),
}

const SKIPPING: Job = Job::Intersections { skip_neighbours: true };

const ROWS: [(Job, &str, Source); 8] = [
    (Job::Contacts, "100 bars", Source::Bars(100)),
    (Job::Contacts, "1,000 bars", Source::Bars(1000)),
    (Job::Contacts, "100 bars, placed anew each frame", Source::JumpingBars(100)),
    (Job::Contacts, "armadillo-55k twice", Source::Twice("tets/armadillo-55k.msh")),
    (SKIPPING, "cloth-ball", Source::File("frames/cloth-ball/t1.ply")),
    (SKIPPING, "armadillo twice", Source::Twice("surfaces/armadillo.obj")),
    (Job::SweptBoxes, "cloth-ball", Source::Step("frames/cloth-ball")),
    (Job::SweptBoxes, "armadillo-rollers", Source::Step("frames/armadillo-rollers")),
];

impl Source {
    /// `None` if it needs the data folder and that is missing.
    fn frames(&self, data: Option<&Path>) -> Result<Option<Vec<Frame>>> {
        let each =
            |frame: &dyn Fn(usize) -> Vec<Shape>| (0..FRAMES).map(|i| frame(i).into()).collect();
        Ok(Some(match (self, data) {
            (&Self::Bars(count), _) => each(&|i| bars(count, 0, i as f64 / 2.0)),
            (&Self::JumpingBars(count), _) => each(&|i| bars(count, i as u64, 0.0)),
            (_, None) => return Ok(None),
            (Self::File(path), Some(data)) => {
                Frame::from(vec![Shape::read(&data.join(path))?]).waving()
            }
            (Self::Twice(path), Some(data)) => {
                let shape = Shape::read(&data.join(path))?;
                let offset = DVec3::new(0.6, 0.48, 0.64) * shape.size() / 10.0;
                Frame::from(vec![shape.map(|p| p + offset), shape]).waving()
            }
            (Self::Step(folder), Some(data)) => {
                let read = |name: &str| {
                    Shape::read(&data.join(folder).join(name)).map(|shape| vec![shape])
                };
                Frame { start: read("t0.ply")?, end: Some(read("t1.ply")?) }.waving()
            }
        }))
    }
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Job | Scene | Elements | Results | Threads | Pliant, ms | parry3d, ms | Its best setup | Ratio | To parry3d unsorted |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|---|--:|--:|");
    for (job, name, source) in ROWS.iter().filter(|row| options.wants(&[row.0.name(), row.1])) {
        let Some(frames) = source.frames(options.data.as_deref())? else { continue };
        let merged = Merged::new(*job, &frames)?;
        for &threads in &options.threads {
            let mut ours = Ours::new(*job, &frames, threads)?;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let setups = if options.alone {
                Vec::new()
            } else {
                Setup::all(*job, threads, !matches!(source, Source::JumpingBars(_)))
            };
            let mut peers =
                finalists(setups.into_iter().map(|setup| Parry::new(&merged, setup, &pool)))?;
            let mut all: Vec<&mut dyn Contender> = vec![&mut ours];
            all.extend(peers.iter_mut().map(|peer| peer as &mut dyn Contender));
            let results = agreed_results(&mut all, frames.len())
                .map_err(|error| format!("{name}: {error}"))?;
            let times = race(&mut all, frames.len(), options.passes)?;
            let best = peers.iter().zip(&times[1..]).min_by(|a, b| a.1.total.total_cmp(&b.1.total));
            let peer = best.map_or("| | |".into(), |(peer, time)| {
                let [sorted, unsorted] = [time.total, time.found].map(|time| time / times[0].total);
                format!("{} | {} | **{sorted:.1}** | {unsorted:.1}", figure(time.total), peer.setup)
            });
            let elements = frames[0].primitives();
            println!(
                "| {} | {name} | {elements} | {results} | {threads} | {} | {peer} |",
                job.name(),
                figure(times[0].total)
            );
        }
    }
    Ok(())
}

/// The setups that a trial does not show to be far behind the best.
pub fn finalists<'a>(peers: impl Iterator<Item = Parry<'a>>) -> Result<Vec<Parry<'a>>> {
    let (mut timed, mut best) = (Vec::new(), f64::INFINITY);
    for mut peer in peers {
        peer.run(0)?;
        let mut time = f64::INFINITY;
        for frame in 1..3 {
            if frame == 2 && time > 3.0 * best {
                break;
            }
            let start = Instant::now();
            peer.run(frame)?;
            time = time.min(start.elapsed().as_secs_f64());
        }
        best = best.min(time);
        timed.push((time, peer));
        timed.retain(|&(time, _)| time <= 1.4 * best);
    }
    Ok(timed.into_iter().map(|(_, peer)| peer).collect())
}

/// Checks that all give the first one's answer on every frame, and returns the mean number of results.
pub fn agreed_results(contenders: &mut [&mut dyn Contender], frames: usize) -> Result<usize> {
    let mut total = 0;
    for frame in 0..frames {
        contenders.iter_mut().try_for_each(|contender| contender.run(frame))?;
        contenders.iter_mut().for_each(|contender| contender.put_in_order());
        let ours = contenders[0].answer(frame);
        if let Some(other) =
            contenders[1..].iter().map(|peer| peer.answer(frame)).find(|other| *other != ours)
        {
            return Err(format!(
                "the answers to frame {frame} differ: {} results against {}",
                ours.len(),
                other.len()
            )
            .into());
        }
        total += ours.len();
    }
    Ok(total / frames)
}
