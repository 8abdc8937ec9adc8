//! Recorded runs of the simulator, replayed to every strategy.

use pliant::Strategy;

use crate::catalog::{Source, Workload};
use crate::ours::Ours;
use crate::timing::{figure, race_on};
use crate::workload::{Contender, agreed_results};
use crate::{Options, Result};

/// The other strategies' times as multiples of the default one's, on one thread.
pub fn table(options: &Options) -> Result<()> {
    println!("| Job | Scene | Uniform | Hierarchical | Group |\n|---|---|--:|--:|--:|");
    let recorded =
        options.workloads()?.iter().filter(|own| matches!(own.source, Source::Recorded(_)));
    for Workload { job, scene, frames, .. } in recorded {
        let mut ours = Vec::new();
        for &strategy in Strategy::ALL {
            let mut own = Ours::new(*job, frames, 1)?;
            own.scene.set_strategy(strategy);
            ours.push(own);
        }
        let mut all = Vec::from_iter(ours.iter_mut().map(|own| own as &mut dyn Contender));
        agreed_results(&mut all, frames.len()).map_err(|error| format!("{scene}: {error}"))?;
        let times = race_on(1, &mut all, options.passes)?;
        let ratios = Vec::from_iter(times[1..].iter().map(|time| figure(time / times[0])));
        println!("| {} | {scene} | {} |", job.name(), ratios.join(" | "));
    }
    Ok(())
}
