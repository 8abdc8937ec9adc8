//! The experiments of Eitz and Gu (2007).

use std::collections::HashSet;

use pliant::Strategy;
use pliant::hash::{HashFunction, Hierarchical, Uniform};
use pliant_core::Aabb;
use pliant_core::internal::{Cell, Grid};

use super::plot::Plot;
use super::scenes::Solids;
use super::{header, row, time};
use crate::shapes::bars;
use crate::timing::figure;
use crate::workload::Job;
use crate::{Options, Result};

const A: Solids = Solids::new("A", 2, [3, 24, 68], 5);
const HIERARCHICAL: Strategy = Strategy::Hierarchical(Hierarchical::new());

/// Each with the paper's milliseconds on the regular and the hierarchical grid.
const SCENES: [(Solids, [f64; 2]); 4] = [
    (A, [220.0, 174.0]),
    (Solids::new("B", 100, [3; 3], 6), [65.0, 54.0]),
    (Solids::new("C", 36, [2; 3], 6), [6.1, 5.4]),
    (Solids::new("D", 9, [2; 3], 6), [1.5, 1.3]),
];

pub fn scenes(options: &Options) -> Result<()> {
    let columns = ["Uniform, ms", "Hierarchical, ms", "Ratio", "Paper's ratio"];
    header(&[["Scene", "Objects", "Tets", "Vertices"], columns].concat());
    for (solids, paper) in SCENES {
        let (frames, both) = (solids.frames(), [Strategy::Uniform(Uniform::new()), HIERARCHICAL]);
        let (times, _) = time(Job::Contacts, &frames, &both, options)?;
        let figures = [times[0], times[1], times[0] / times[1], paper[0] / paper[1]].map(figure);
        row(solids.name, solids.sizes(&frames).into_iter().chain(figures));
    }
    Ok(())
}

pub fn cell_size(options: &Options) -> Result<()> {
    const FACTORS: [f64; 11] = [0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0];
    let frames = A.frames();
    let edge = frames[0].start[0].mean_edge();
    let mut strategies = vec![HIERARCHICAL];
    for factor in FACTORS {
        strategies.push(Strategy::Uniform(Uniform::new().with_cell_size(factor * edge)?));
    }
    let (times, _) = time(Job::Contacts, &frames, &strategies, options)?;
    let uniform: Vec<_> = FACTORS.into_iter().zip(times[1..].iter().copied()).collect();
    header(&["Cell, in mean edges", "Uniform, ms", "Hierarchical, ms"]);
    uniform
        .iter()
        .for_each(|&(factor, time)| row(&factor.to_string(), [time, times[0]].map(figure)));
    let level = FACTORS.map(|factor| (factor, times[0])).into();
    let lines = vec![("uniform", uniform), ("hierarchical", level)];
    let labels = ["Cell size, in mean edges", "Milliseconds per frame"];
    Plot { name: "cell-size", labels, logarithmic_x: true, lines }.save(options)
}

const BUCKETS: u32 = 100_000;

/// The cells that find their bucket taken: by XOR, by DJB2, and as the paper's equation 5 expects.
fn count_collisions(cells: &[Cell]) -> [f64; 3] {
    let count = |hash: HashFunction| {
        let taken: HashSet<_> = cells.iter().map(|&cell| hash.hash(cell, 0) % BUCKETS).collect();
        (cells.len() - taken.len()) as f64
    };
    let (n, m) = (cells.len() as f64, f64::from(BUCKETS));
    [count(HashFunction::Xor), count(HashFunction::Djb2), m * (-n / m).exp() - (m - n)]
}

pub fn collisions(options: &Options) -> Result<()> {
    let (bars, mut seen) = (bars(1000, 0, 0.0), HashSet::new());
    let points = bars.iter().flat_map(|bar| &bar.points);
    let cells = points.map(|&point| Grid::new(1.0).cells(&Aabb::point(point)).first);
    let scattered: Vec<_> = cells.filter(|&cell| seen.insert(cell)).collect();
    let cube = |n: i32| Vec::from_iter((0..n * n * n).map(|i| [i % n, i / n % n, i / n / n]));

    header(&["Distinct cells", "Number", "XOR", "DJB2", "Equation 5"]);
    let samples = [
        ("Bars", &scattered[..50_000]),
        ("A cube, 32 wide", &cube(32)),
        ("A cube, 48 wide", &cube(48)),
    ];
    for (name, cells) in samples {
        let counts = count_collisions(cells).map(|count| format!("{count:.0}"));
        row(name, [cells.len().to_string()].into_iter().chain(counts));
    }
    let steps = (0..=100_000).step_by(5000).map(|n| (n as f64, count_collisions(&scattered[..n])));
    let steps: Vec<_> = steps.collect();
    let line = |at: usize| steps.iter().map(|(n, counts)| (*n, counts[at])).collect();
    let lines = vec![("XOR", line(0)), ("DJB2", line(1)), ("equation 5", line(2))];
    let labels = ["Distinct cells, hashed into 100,000 buckets", "Collisions"];
    Plot { name: "hash-collisions", labels, logarithmic_x: false, lines }.save(options)
}
