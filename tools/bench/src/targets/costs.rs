//! Queries against plainer ones on the same frames, and kept candidates against a search.

use glam::DVec3;
use pliant::{CandidateOptions, Candidates, ImpactOptions, ProximityOptions};

use super::{at_least, at_most};
use crate::catalog::{Source, Workload};
use crate::ours::Ours;
use crate::shapes::Shape;
use crate::steps::{self, Stepper};
use crate::timing::{Call, figure, race, race_repeats};
use crate::workload::Job;
use crate::{Options, Result};

/// In a solver's last iterations, no vertex moves further than this share of the mean edge.
const STEP: f64 = 0.02;
/// The distance of proximities, in mean edges.
const REACH: f64 = 0.1;

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Job | Scene | ms | Against | ms | Ratio of times | At most |\n|---|---|--:|---|--:|--:|---|"
    );
    for Workload { job, scene, source, frames } in options.workloads()? {
        let (plain, most) = match (*job, source) {
            (Job::Depths(pliant::DepthMethod::Consistent), Source::Bars(_)) => (Job::Contacts, 2.5),
            (Job::EXACT, _) => (Job::SKIPPING, 1.25),
            _ => continue,
        };
        let times = race(
            &mut [&mut Ours::new(*job, frames, 1)?, &mut Ours::new(plain, frames, 1)?],
            frames.len(),
            options.passes,
        )?;
        let ratio = at_most(times[0] / times[1], most);
        println!(
            "| {} | {scene} | {} | {} | {} | {ratio} |",
            job.name(),
            figure(times[0]),
            plain.name(),
            figure(times[1])
        );
    }

    println!(
        "\n| Job | Scene | Kept candidates | Results | Testing those, ms | A fresh search, ms | Ratio | Target |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|---|");
    let sheet = Shape::sheet(200);
    let mut all = vec![("A waving sheet", [0.0, 0.1].map(|phase| sheet.waved(60.0, phase)))];
    for (data, scene) in
        options.data.iter().flat_map(|data| steps::SCENES.map(|scene| (data, scene)))
    {
        all.push((scene, steps::read(data, scene)?));
    }
    for (scene, step) in &all {
        for job in ["Proximities", steps::JOBS[1]]
            .into_iter()
            .filter(|job| options.wants(&["Kept", job, scene]))
        {
            println!("| {job} | {scene} | {} |", kept(step, job != steps::JOBS[1], options)?);
        }
    }
    Ok(())
}

/// A line search: the candidates of a short step, and then queries for half of it.
fn kept([start, end]: &steps::Step, near: bool, options: &Options) -> Result<String> {
    let ways = || {
        start.points.iter().zip(&end.points).map(|(&from, &to)| DVec3::from(to) - DVec3::from(from))
    };
    let (edge, longest) = (start.mean_edge(), ways().map(DVec3::length).fold(0.0, f64::max));
    let [half, whole] = [0.5, 1.0].map(|share| {
        let moved = start
            .points
            .iter()
            .zip(ways())
            .map(|(&from, way)| DVec3::from(from) + share * STEP * edge / longest * way);
        Vec::from_iter(moved.map(|point| point.to_array()))
    });
    let [mut replaying, mut fresh] = [Stepper::new(start)?, Stepper::new(start)?];
    replaying.scene.set_step(replaying.id, &start.points, &whole)?;
    let kept = replaying
        .scene
        .surface_candidates(CandidateOptions::new().swept(true).margin(REACH * edge / 2.0))?;
    let ask = |Stepper { scene, id }: &mut Stepper,
               kept: Option<&[Candidates]>,
               answer: &mut Vec<_>|
     -> Result<()> {
        let wanted = answer.is_empty();
        if near {
            scene.set_positions(*id, &half)?;
            let found = scene.proximities_with(
                REACH * edge,
                kept.into_iter().fold(ProximityOptions::new(), ProximityOptions::kept),
            )?;
            answer.extend(
                found.iter().take_while(|_| wanted).map(|own| (own.vertices, own.distance)),
            );
        } else {
            scene.set_step(*id, &start.points, &half)?;
            let found = scene.impacts_with(
                kept.into_iter()
                    .fold(ImpactOptions::new().earliest_only(true), ImpactOptions::kept),
            )?;
            answer.extend(found.iter().take_while(|_| wanted).map(|own| (own.vertices, own.time)));
        }
        Ok(())
    };
    let (mut own, mut other) = (Vec::new(), Vec::new());
    let calls: [Call<'_>; 2] = [&mut || ask(&mut replaying, Some(&kept), &mut own), &mut || {
        ask(&mut fresh, None, &mut other)
    }];
    let times =
        race_repeats(calls.into_iter().take(if options.alone { 1 } else { 2 }), 3, options.passes)?;
    let count: usize = kept.iter().map(Candidates::len).sum();
    if !options.alone && own != other || replaying.scene.counters().replayed == 0 {
        return Err("kept candidates gave another answer, or were not used".into());
    }
    let (time, fresh) = (times[0], times[times.len() - 1]);
    Ok(format!(
        "{count} | {} | {} | {} | {}",
        own.len(),
        figure(time),
        figure(fresh),
        at_least(fresh / time, 3.0)
    ))
}
