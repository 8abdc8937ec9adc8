//! Pliant's time in whole steps of the simulator, with all that its solvers ask.

use std::time::Duration;

use pliant::Rayon;
use pliant_sim::{Report, World, scenes};

use crate::timing::figure;
use crate::{Options, Result};

/// A scene, what its solver asks for, and the steps that are timed. In those, its bodies have met.
const ROWS: [(&str, &str, std::ops::Range<usize>); 4] = [
    ("stack", "Penetrations", 100..300),
    ("drape", "Clearances, and reduced proximities", 60..120),
    ("pile", "Contacts with consistent depth", 50..60),
    ("surgery", "Contacts with consistent depth", 100..400),
];

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Scene | Its solver asks for | Steps | Records a step | Threads | Pliant, ms a step | Its slowest step | The solver, ms a step |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|");
    for (name, asks, timed) in ROWS.into_iter().filter(|row| options.wants(&["Whole", row.0])) {
        for &threads in &options.threads {
            let setup = (scenes::named(name).ok_or("no such scene")?.make)();
            let mut world = World::new(setup.settings, setup.parts)?;
            world.scene_mut().set_executor(Rayon::with_threads(threads)?);
            let reports = (0..timed.end).map(|_| Ok(world.step()?)).collect::<Result<Vec<_>>>()?;
            let (reports, ms) =
                (&reports[timed.start..], |time: Duration| time.as_secs_f64() * 1e3);
            let ours = |report: &Report| ms(report.contact_time + report.surface_time);
            let mean = |of: &dyn Fn(&Report) -> f64| {
                reports.iter().map(of).sum::<f64>() / reports.len() as f64
            };
            let records =
                mean(&|report| (report.contacts + report.proximities + report.impacts) as f64);
            let times = [
                mean(&ours),
                reports.iter().map(ours).fold(0.0, f64::max),
                mean(&|report| ms(report.solver_time)),
            ];
            println!(
                "| {name} | {asks} | {} to {} | {records:.0} | {threads} | {} |",
                timed.start,
                timed.end,
                times.map(figure).join(" | ")
            );
        }
    }
    Ok(())
}
