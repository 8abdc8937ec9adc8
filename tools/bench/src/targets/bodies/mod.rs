//! What it costs to divide a scene into bodies and worlds, and to place bodies by transforms.

mod hair;
mod obstacle;
mod placements;
mod rig;
mod worlds;

use rig::Rig;

use super::at_most;
use crate::timing::{figure, race_on};
use crate::workload::{Contender, FRAMES, agreed_results};
use crate::{Options, Result};

pub fn table(options: &Options) -> Result<()> {
    println!("| Scene | Query | Results | ms | Against | ms | Ratio | Target |");
    println!("|---|---|--:|--:|---|--:|--:|---|");
    hair::rows(options)?;
    worlds::rows(options)?;
    obstacle::rows(options)?;
    placements::table(options)
}

/// What a row compares.
struct Row<'a> {
    scene: &'a str,
    query: &'a str,
    against: &'a str,
    target: f64,
}

impl Row<'_> {
    fn is_wanted(&self, options: &Options) -> bool {
        options.wants(&[self.scene, self.query])
    }

    /// Times `own` against `baseline`. Its answers have to be those of `twin`, or else the baseline's.
    fn print(
        &self,
        options: &Options,
        mut own: Rig<'_>,
        mut baseline: Rig<'_>,
        twin: Option<Rig<'_>>,
    ) -> Result<()> {
        let results = match twin {
            Some(mut twin) => agreed_results(&mut [&mut own, &mut twin], FRAMES),
            None => agreed_results(&mut [&mut own, &mut baseline], FRAMES),
        }?;
        let contenders: &mut [&mut dyn Contender] = &mut [&mut own, &mut baseline];
        let times =
            race_on(1, &mut contenders[..if options.alone { 1 } else { 2 }], options.passes)?;
        let (Self { scene, query, against, target }, [own, baseline]) =
            (self, [times[0], times[times.len() - 1]]);
        let cells =
            [figure(own), against.to_string(), figure(baseline), at_most(own / baseline, *target)];
        println!("| {scene} | {query} | {results} | {} |", cells.join(" | "));
        Ok(())
    }
}
