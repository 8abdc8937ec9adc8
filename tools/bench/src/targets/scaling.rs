//! How time and memory grow with a scene, and with its static bodies.

use std::collections::BTreeSet;

use glam::DVec3;
use peak_alloc::PeakAlloc;
use pliant::{Scene, Serial};

use super::at_most;
use crate::ours::{Ours, body};
use crate::shapes::{Shape, bars};
use crate::timing::{figure, race, race_calls};
use crate::workload::{Contender, FRAMES, Frame, Job};
use crate::{Options, Result};

#[global_allocator]
pub static HEAP: PeakAlloc = PeakAlloc;

/// A scene that has done all its frames, and the most bytes that it took at once beyond a copy of
/// the positions and indices, and the results.
pub fn weighed(job: Job, frames: &[Frame]) -> Result<(Ours<'_>, f64)> {
    HEAP.reset_peak_usage();
    let (before, mut results) = (HEAP.current_usage(), 0);
    let mut ours = Ours::new(job, frames, 1)?;
    for frame in 0..frames.len() {
        ours.run(frame)?;
        results = results.max(ours.result_bytes());
    }
    let Frame { start, end } = &frames[0];
    let points = start.iter().chain(end.iter().flatten()).map(|shape| size_of_val(&*shape.points));
    let given: usize = points.chain(start.iter().map(|shape| size_of_val(&*shape.corners))).sum();
    Ok((ours, (HEAP.peak_usage() - before - given - results) as f64))
}

/// Two cubes that overlap by half.
fn blocks(tets: f64) -> Vec<Shape> {
    let side = (tets / 12.0).cbrt();
    let short = side.round();
    let block =
        Shape::block([short, short, (side.powi(3) / short / short).round()].map(|n| n as u32));
    vec![block.map(|p| p + DVec3::new(short / 2.0 + 0.31, 0.23, 0.17)), block]
}

/// Two sheets, one of which ripples through the other every 50 squares.
fn sheets(triangles: f64) -> Vec<Shape> {
    let sheet = Shape::sheet((triangles / 4.0).sqrt().round() as u32);
    vec![sheet.map(|p| p + DVec3::new(0.31, 0.23, 5.0 * (p.x / 16.0).sin())), sheet]
}

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Job | Scene | Elements | ms | Growth | Target | Bytes each | Target | Growth | Target |"
    );
    println!("|---|---|--:|--:|--:|---|--:|---|--:|---|");
    type Make = fn(f64) -> Vec<Shape>;
    let rows: [(Job, &str, Make); 2] =
        [(Job::Contacts, "two blocks", blocks), (Job::EXACT, "two sheets", sheets)];
    for (job, scene, make) in rows.into_iter().filter(|row| options.wants(&[row.0.name(), row.1])) {
        let sizes = [5e4, 5e5, 5e6].map(|size| Frame::from(make(size)).waving());
        let mut all =
            sizes.iter().map(|frames| weighed(job, frames)).collect::<Result<Vec<_>>>()?;
        let mut contenders =
            Vec::from_iter(all.iter_mut().map(|own| &mut own.0 as &mut dyn Contender));
        let (times, mut before) =
            (race(&mut contenders, FRAMES, options.passes)?, None::<[f64; 2]>);
        for ((frames, time), (_, bytes)) in sizes.iter().zip(times).zip(all) {
            let count = frames[0].primitives();
            let each = [time, bytes].map(|total| total / count as f64);
            let growth = |i: usize, target: f64| {
                before.map_or("|".into(), |before| at_most(10.0 * each[i] / before[i], target))
            };
            let cells = [figure(time), growth(0, 13.0), at_most(each[1], 256.0), growth(1, 11.0)];
            println!("| {} | {scene} | {count} | {} |", job.name(), cells.join(" | "));
            before = Some(each);
        }
    }
    if options.wants(&["static bars"]) { among_static_bodies(options) } else { Ok(()) }
}

/// One bar moves in the midst of a thousand static ones, and of only those that it has contacts with.
fn among_static_bodies(options: &Options) -> Result<()> {
    let all = bars(1001, 0, 0.0);
    let off_centre = |i: usize| DVec3::from(all[i].points[112]).length();
    let own = (0..all.len()).min_by(|&a, &b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or(0);
    let frames =
        &Vec::from_iter((0..FRAMES).map(|i| bars(all.len(), 0, i as f64 / 2.0).swap_remove(own)));
    let scene = |numbers: Vec<usize>| -> Result<_> {
        let mut scene = Scene::new();
        scene.set_executor(Serial);
        let ids = numbers.iter().map(|&i| scene.add(body(&all[i]).is_static(i != own)));
        let ids = ids.collect::<std::result::Result<Vec<_>, _>>()?;
        let moving = ids[numbers.partition_point(|&i| i < own)];
        Ok(move |found: &mut Vec<(usize, u32, usize, u32)>| -> Result<()> {
            found.clear();
            for frame in frames {
                scene.set_positions(moving, &frame.points)?;
                let contacts = scene.contacts()?;
                found.extend(contacts.iter().map(|c| {
                    (numbers[c.body.index()], c.vertex, numbers[c.other_body.index()], c.tet)
                }));
            }
            Ok(())
        })
    };
    let (mut crowd, [mut found, mut alone]) = (scene((0..all.len()).collect())?, [vec![], vec![]]);
    crowd(&mut found)?;
    let touched =
        BTreeSet::from_iter(found.iter().flat_map(|contact| [contact.0, contact.2]).chain([own]));
    let mut few = scene(touched.iter().copied().collect())?;
    let calls = [&mut (|| crowd(&mut found)) as _, &mut (|| few(&mut alone)) as _];
    let times = race_calls(calls.into_iter(), 100 * options.passes)?;
    if found != alone {
        return Err("static bars that are not touched change the contacts".into());
    }
    let [crowd, few] = [0, 1].map(|i| figure(times[i] / FRAMES as f64));
    println!(
        "\n| One moving bar among 1,000 static ones, ms | Among the {} that it touches | Ratio | Target |",
        touched.len() - 1
    );
    println!("|--:|--:|--:|---|\n| {crowd} | {few} | {} |", at_most(times[0] / times[1], 2.0));
    Ok(())
}
