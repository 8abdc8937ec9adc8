//! The four strategies side by side, and the experiments of their papers on scenes of those sizes.

mod choice;
mod eitz;
mod jung;
mod plot;
mod scenes;
mod teschner;

use cpu_time::ThreadTime;
use pliant::Strategy;

use crate::ours::Ours;
use crate::timing::race_by;
use crate::workload::{Contender, Frame, Job};
use crate::{Options, Result};

type Experiment = fn(&Options) -> Result<()>;

const EXPERIMENTS: [(&str, Experiment); 9] = [
    ("Choosing a strategy", choice::table),
    ("Teschner's set-ups", teschner::setups),
    ("Table size", teschner::table_size),
    ("Point in tet", teschner::point_in_tet),
    ("Cell size", eitz::cell_size),
    ("Eitz's scenes", eitz::scenes),
    ("Hash collisions", eitz::collisions),
    ("Bucket loads", jung::loads),
    ("Culling factors", jung::culling),
];

pub fn tables(options: &Options) -> Result<()> {
    for (name, experiment) in EXPERIMENTS.into_iter().filter(|(name, _)| options.wants(&[name])) {
        println!("### {name}\n");
        experiment(options)?;
        println!();
    }
    Ok(())
}

/// Milliseconds of this thread's processor time per frame, if all contenders give one answer.
fn compare(contenders: &mut [impl Contender], frames: usize, passes: usize) -> Result<Vec<f64>> {
    let mut all: Vec<_> = contenders.iter_mut().map(|own| own as &mut dyn Contender).collect();
    let times = race_by(&mut all, frames, passes, &|| ThreadTime::now().as_duration())?;
    for frame in 0..frames {
        let answers = all.iter_mut().map(|own| own.run(frame).map(|()| own.answer(frame)));
        if answers.collect::<Result<Vec<_>>>()?.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(format!("the answers to frame {frame} differ").into());
        }
    }
    Ok(times)
}

/// Each strategy's time for `job` on one thread, and the number of results in the last frame.
fn time(
    job: Job,
    frames: &[Frame],
    strategies: &[Strategy],
    options: &Options,
) -> Result<(Vec<f64>, usize)> {
    let contender = |&strategy| {
        let mut ours = Ours::new(job, frames, 1)?;
        ours.scene.set_strategy(strategy);
        Ok(ours)
    };
    let mut contenders: Vec<_> = strategies.iter().map(contender).collect::<Result<_>>()?;
    let times = compare(&mut contenders, frames.len(), options.passes)?;
    Ok((times, contenders[0].answer(frames.len() - 1).len()))
}

/// Prints a table's header. All columns but the first are of numbers.
fn header(columns: &[&str]) {
    println!("| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
}
