//! The experiments of Jung and Choi's papers on group hashing and on inner culling.

use pliant::hash::Group;
use pliant::{CandidateKind, CandidateOptions, Strategy};
use pliant_core::{Block, BroadPhase, Elements, Error, Indexed, Positions, Primitives, Serial};

use super::plot::Plot;
use super::scenes::{cloth, tori};
use super::{header, row, time};
use crate::ours::Ours;
use crate::timing::figure;
use crate::workload::{Contender, Frame, Job};
use crate::{Options, Result};

/// Calls `with` on the swept triangles of a step of one body.
fn swept<T>(step: &Frame, with: impl FnOnce(Primitives<'_>) -> Result<T>) -> Result<T> {
    let (start, end) = (&step.start[0], &step.end.as_ref().unwrap_or(&step.start)[0]);
    let triangles = Elements::new(&start.corners[..], 3, start.points.len())?;
    let (start, end) = (Positions::new(start.points.clone())?, Positions::new(end.points.clone())?);
    with(Primitives::new(start.view(), triangles)?.swept_to(end.view())?)
}

/// The strategy with the papers' cell size: the longest side of any triangle's box.
fn as_published(step: &Frame) -> Result<Group> {
    swept(step, |triangles| {
        let boxes = (0..triangles.elements().count() as u32).map(|id| triangles.bounds(id));
        let sides = boxes.flat_map(|own| [0, 1, 2].map(|k| own.max[k] - own.min[k]));
        Ok(Group::new().with_cell_size(sides.fold(0.0, f64::max))?)
    })
}

/// The buckets' loads, greatest first, and their variance.
fn bucket_loads(step: &Frame, group: Group) -> Result<(Vec<usize>, f64)> {
    swept(step, |primitives| {
        let mut index = Vec::new();
        while let Err(Error::ScratchFull { needed }) = group.build(&primitives, &mut index, &Serial)
        {
            index.resize(needed, Block::ZERO);
        }
        let occupancy = group.occupancy(&Indexed { primitives, index: &index })?;
        let mut loads: Vec<_> = occupancy.loads().collect();
        loads.sort_unstable_by(|a, b| b.cmp(a));
        Ok((loads, occupancy.load_variance()))
    })
}

fn pairs_in_buckets(loads: &[usize]) -> usize {
    loads.iter().map(|load| load * load.saturating_sub(1) / 2).sum()
}

pub fn loads(options: &Options) -> Result<()> {
    let (steps, mut lines) = ([tori()], Vec::new());
    let published = as_published(&steps[0])?;
    let rows = [
        ("Plain hashing", published.with_group_size(1)),
        ("Groups of 3", published),
        ("Groups of 8", published.with_group_size(8)),
        ("Default cells, plain hashing", Group::new().with_group_size(1)),
        ("Default cells, groups of 3", Group::new()),
    ];
    let (times, _) = time(Job::SweptBoxes, &steps, &rows.map(|r| Strategy::Group(r.1)), options)?;
    header(&["Table", "Greatest load", "Standard deviation", "Pairs in buckets", "ms"]);
    for ((name, group), time) in rows.into_iter().zip(times) {
        let (loads, variance) = bucket_loads(&steps[0], group)?;
        let pairs = pairs_in_buckets(&loads).to_string();
        row(name, [loads[0].to_string(), figure(variance.sqrt()), pairs, figure(time)]);
        let ranked = loads.iter().zip(1..).map(|(&load, rank)| (f64::from(rank), load as f64));
        lines.push((name, ranked.take(400).collect()));
    }
    lines.truncate(2);
    let labels = ["The 400 fullest buckets", "Triangles in the bucket"];
    Plot { name: "bucket-loads", labels, logarithmic_x: false, lines }.save(options)
}

pub fn culling(_: &Options) -> Result<()> {
    const STAGES: [&str; 7] = [
        "Triangle pairs in buckets",
        "Whose boxes overlap, each once and no neighbours",
        "Whose 26-DOPs overlap",
        "Their element pairs, 15 each",
        "Element pairs that 26-DOPs let through",
        "That planes and edges let through",
        "Impacts",
    ];
    let mut columns = Vec::new();
    for step in [tori(), cloth()] {
        let (group, steps) = (as_published(&step)?, [step]);
        let mut ours = Ours::new(Job::SweptBoxes, &steps, 1)?;
        ours.scene.set_strategy(Strategy::Group(group));
        ours.run(0)?;
        let options = CandidateOptions::new().swept(true).cull_by_dops(true);
        let dops = ours.scene.candidates_with(CandidateKind::FaceFace, options)?.len();
        let (impacts, counters) = (ours.scene.impacts()?.len(), ours.scene.counters());
        columns.push([
            pairs_in_buckets(&bucket_loads(&steps[0], group)?.0),
            ours.answer(0).len(),
            dops,
            15 * dops,
            counters.dops as usize,
            counters.tested as usize,
            impacts,
        ]);
    }
    header(&["Stage", "14 tori", "Cloth on hills"]);
    for (at, stage) in STAGES.into_iter().enumerate() {
        row(stage, columns.iter().map(|counts| counts[at].to_string()));
    }
    for (name, from, to) in
        [("Factor of triangle culling", 0, 2), ("Factor of element culling", 3, 4)]
    {
        row(name, columns.iter().map(|counts| figure(counts[from] as f64 / counts[to] as f64)));
    }
    Ok(())
}
