//! All strategies on plain and awkward scenes.

use pliant::Strategy;
use pliant::hash::Uniform;

use super::scenes::litter;
use super::{header, row, time};
use crate::cliffs::{flung, graded, plain, with_ground};
use crate::shapes::{Shape, bars};
use crate::timing::figure;
use crate::workload::{Frame, Job};
use crate::{Options, Result};

const PAIRS: Job = Job::Intersections { skip_neighbours: true };

/// The frame at a phase of its motion.
type Scene = fn(f64) -> Frame;

const ROWS: [(&str, Job, Scene); 8] = [
    ("Contacts: 100 bars", Job::Contacts, |phase| bars(100, 0, phase).into()),
    ("Swept boxes: wavy sheets", Job::SweptBoxes, |phase| Frame {
        end: Some(vec![plain(PAIRS, phase + 0.2)]),
        ..sheets(phase, Shape::clone)
    }),
    ("Intersections: wavy sheets", PAIRS, |phase| sheets(phase, Shape::clone)),
    ("– in random order", PAIRS, |phase| sheets(phase, |shape| shape.shuffled(1))),
    ("– with a ground a million cells wide", PAIRS, |phase| sheets(phase, with_ground)),
    ("– with a vertex flung 1e20 away", PAIRS, |phase| sheets(phase, |shape| flung(shape, 1e20))),
    ("Intersections: 20,000 triangles graded 1:10,000", PAIRS, |phase| {
        let sheet = Shape::sheet(100).waved(24.0, phase);
        vec![graded(&sheet.map(|p| p.with_x(6.4 * p.x)))].into()
    }),
    ("Intersections: 500 coarse scraps on a fine sheet", PAIRS, litter),
];

fn sheets(phase: f64, feature: fn(&Shape) -> Shape) -> Frame {
    vec![feature(&plain(PAIRS, phase))].into()
}

pub fn table(options: &Options) -> Result<()> {
    let unfiltered = Strategy::Uniform(Uniform::new().with_cell_filters(false));
    let strategies = [Strategy::ALL, &[unfiltered]].concat();
    header(&[
        "Scene",
        "Sorted, ms",
        "Uniform",
        "Hierarchical",
        "Group",
        "Uniform, no cell filters",
    ]);
    for (name, job, scene) in ROWS {
        let (times, _) = time(job, &[0.0, 0.1].map(scene), &strategies, options)?;
        let ratios = times[1..].iter().map(|time| format!("{:.1}×", time / times[0]));
        row(name, [figure(times[0])].into_iter().chain(ratios));
    }
    Ok(())
}
