//! Where a frame's time goes, how far it is from computing every box once, and its memory.

use std::hint::black_box;
use std::ops::ControlFlow::Continue;

use glam::Vec3A;
use pliant_core::{
    Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial,
};
use pliant_hash_sorted::Sorted;

use super::at_most;
use super::scaling::weighed;
use crate::catalog::{Source, Workload};
use crate::ours::{Ours, body};
use crate::shapes::Shape;
use crate::timing::{Call, figure, race_repeats};
use crate::workload::{Contender, Frame, Job};
use crate::{Options, Result};

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Job | Scene | Positions, % | Indexes | Search | Tests and results | Floor, ms | Times the floor | Bytes per element | Target |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|---|");
    let chosen =
        |own: &&Workload| !matches!(own.source, Source::Recorded(_) | Source::JumpingBars(_));
    for Workload { job, scene, frames, .. } in options.workloads()?.iter().filter(chosen) {
        let bytes = weighed(*job, frames)?.1 / frames[0].primitives() as f64;
        let bytes = at_most(bytes, 256.0);
        // Joined bodies would be another job for these.
        if matches!(job, Job::Depths(_) | Job::Penetrations) {
            println!("| {} | {scene} | | | | | | | {bytes} |", job.name());
            continue;
        }
        let join = |shapes: &Vec<Shape>| vec![Shape::join(shapes)];
        let joined =
            [Frame { start: join(&frames[0].start), end: frames[0].end.as_ref().map(join) }];
        let [whole, positions, indexes, search, floor] = stages(*job, &joined, options.passes)?;
        let shares = [positions, indexes, search, whole - positions - indexes - search];
        let shares = shares.map(|time| format!("{:.0}", 100.0 * time / whole)).join(" | ");
        println!(
            "| {} | {scene} | {shares} | {} | {:.0} | {bytes} |",
            job.name(),
            figure(floor),
            whole / floor,
        );
    }
    Ok(())
}

/// The times of one body's frame, of setting its positions, of updating its indexes, of
/// searching them, and of the floor.
fn stages(job: Job, frames: &[Frame; 1], passes: usize) -> Result<[f64; 5]> {
    let ours = || Ours::new(job, frames, 1);
    let (mut whole, mut positions) = (ours()?, ours()?);
    let (shape, end) = (&frames[0].start[0], frames[0].end.as_ref().map(|end| &end[0]));
    let rounded = Vec::from_iter([shape].into_iter().chain(end).map(|shape| {
        Vec::from_iter(shape.points.iter().map(|point| Vec3A::from(point.map(|x| x as f32))))
    }));
    let mut boxes = vec![[[0.0; 3]; 2]; shape.count()];
    let calls: [Call<'_>; 5] = [
        &mut || whole.run(0),
        &mut || positions.set(0),
        &mut broad_phase(job, shape, end.unwrap_or(shape), false)?,
        &mut broad_phase(job, shape, end.unwrap_or(shape), true)?,
        &mut || {
            let floor = if shape.arity == 4 { box_all::<4> } else { box_all::<3> };
            floor(&shape.corners, &rounded, black_box(&mut boxes));
            Ok(())
        },
    ];
    let times = race_repeats(calls.into_iter(), 4, passes)?;
    Ok(std::array::from_fn(|i| times[i]))
}

fn box_all<const N: usize>(corners: &[u32], ends: &[Vec<Vec3A>], boxes: &mut [[[f32; 3]; 2]]) {
    for (out, corners) in boxes.iter_mut().zip(corners.as_chunks::<N>().0) {
        let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for points in ends {
            for point in corners.map(|corner| points[corner as usize]) {
                (low, high) = (low.min(point), high.max(point));
            }
        }
        *out = [low.into(), high.into()];
    }
}

/// A call that updates the indexes as the job's query does, or else searches them and drops the pairs.
fn broad_phase(
    job: Job,
    shape: &Shape,
    end: &Shape,
    searches: bool,
) -> Result<impl FnMut() -> Result<()> + use<>> {
    let (count, mut scene, sorted) = (shape.points.len(), pliant::Scene::new(), Sorted::new());
    let id = scene.add(body(shape))?;
    let (start, end) = (Positions::new(shape.points.clone())?, Positions::new(end.points.clone())?);
    let sets = [
        Elements::new((0..count as u32).collect(), 1, count)?,
        Elements::new(shape.corners.clone(), shape.arity, count)?,
        Elements::new(scene.edges(id)?.concat(), 2, count)?,
    ];
    let (pairs, margin): (&[[usize; 2]], f64) = match job {
        Job::Contacts | Job::Depths(_) | Job::Penetrations => (&[[0, 1]], 0.0),
        Job::Intersections { .. } | Job::SweptBoxes => (&[[1, 1]], 0.0),
        Job::Proximities(distance) | Job::Clearances(distance) => {
            (&[[0, 1], [2, 2]], distance / 2.0)
        }
        Job::Impacts => (&[[0, 1], [2, 2]], 0.0),
    };
    let (mut indexes, mut scratch) = ([const { Vec::new() }; 3], Vec::new());
    Ok(move || {
        let primitives = |set: usize| {
            let still = Primitives::new(start.view(), sets[set].view())?.with_margin(margin)?;
            if job.is_swept() { still.swept_to(end.view()) } else { Ok(still) }
        };
        for &[a, b] in pairs {
            for set in [b, a].into_iter().skip(usize::from(a == b)) {
                if indexes[set].is_empty() {
                    indexes[set].resize(sorted.index_size(&primitives(set)?), Block::ZERO);
                    sorted.build(&primitives(set)?, &mut indexes[set], &Serial)?;
                } else if !searches {
                    sorted.update(&primitives(set)?, &mut indexes[set], &Serial)?;
                }
            }
            let side = |set: usize| {
                primitives(set).map(|primitives| Indexed { primitives, index: &indexes[set] })
            };
            let pairing = match job {
                _ if a != b => Pairing::Across,
                Job::SweptBoxes => Pairing::WithinAscending,
                _ => Pairing::Within,
            };
            let mut search = Search::new(side(a)?, side(b)?, pairing);
            (search.skip_neighbours, search.loose) = (job != Job::EXACT, job != Job::SweptBoxes);
            let [m, n] = [a, b].map(|set| sets[set].count());
            scratch.resize(scratch.len().max(sorted.scratch_size(m, n)), Block::ZERO);
            for part in (0..sorted.parts(m, n)).filter(|_| searches) {
                sorted.search(&search, part, &mut scratch, &mut |_| Continue(()))?;
            }
        }
        Ok(())
    })
}
