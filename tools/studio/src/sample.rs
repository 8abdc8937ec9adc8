//! What a step found and how long it took, for the plots and the log.

use std::io::{self, Write};
use std::time::Duration;

use pliant::Counters;
use pliant_sim::Report;

pub const TIMES: [&str; 4] = ["contacts", "surfaces", "solver", "views"];
pub const COUNTS: [&str; 4] = ["contacts", "proximities", "impacts", "cuts"];
/// The pairs that are left after each stage of the step's last search for impacts.
pub const STAGES: [&str; 6] = ["candidates", "boxes", "dops", "planes", "edges", "tested"];

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub step: u64,
    pub bodies: usize,
    /// In milliseconds.
    pub times: [f64; TIMES.len()],
    pub counts: [f64; COUNTS.len()],
    pub stages: [f64; STAGES.len()],
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}

impl Sample {
    pub fn new(step: u64, bodies: usize, report: &Report, counters: Counters) -> Self {
        let Report { contacts, proximities, impacts, cuts, .. } = *report;
        let Counters { candidates, boxes, dops, planes, edges, tested, .. } = counters;
        let times = [report.contact_time, report.surface_time, report.solver_time, Duration::ZERO];
        let stages = [candidates, boxes, dops, planes, edges, tested];
        Self {
            step,
            bodies,
            times: times.map(milliseconds),
            counts: [contacts, proximities, impacts, cuts].map(|count| count as f64),
            stages: stages.map(|count| if report.rounds > 0 { count as f64 } else { 0.0 }),
        }
    }

    pub fn print(&self) {
        let values = self.counts.iter().chain(&self.times[..3]).map(|value| format!(",{value}"));
        let _ =
            writeln!(io::stdout(), "{},{}{}", self.step, self.bodies, String::from_iter(values));
    }
}

pub fn print_header() {
    let _ =
        writeln!(io::stdout(), "step,bodies,{},contact_ms,surface_ms,solver_ms", COUNTS.join(","));
}
