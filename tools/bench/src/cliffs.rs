//! The table of awkward scenes, each against the same mesh without its awkward feature.

use std::collections::HashSet;

use glam::{DQuat, DVec3};
use pliant::CandidateKind;

use crate::ours::Ours;
use crate::shapes::Shape;
use crate::timing::{figure, race};
use crate::workload::{Contender, Frame, Job};
use crate::{Options, Result};

/// Gives the plain mesh its feature.
type Feature = fn(&Shape) -> Shape;

const FEATURES: [(&str, Feature); 8] = [
    ("Ground a million cells wide", with_ground),
    ("One vertex flung 1e6 away", |shape| flung(shape, 1e6)),
    ("One vertex flung 1e20 away", |shape| flung(shape, 1e20)),
    ("Sizes graded 1:10,000", graded),
    ("Clusters 1e12 apart", scattered),
    ("Flat sheet", flat),
    ("Flat sheet, tilted", |shape| {
        flat(shape).map(|p| DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7)) * p)
    }),
    ("Random order", |shape| shape.shuffled(1)),
];

const PIECES: usize = 8;
/// The width of a piece, and of the gap beside it.
const PITCH: f64 = 80.0;

/// One body of several wavy pieces in a row along x.
pub fn plain(job: Job, phase: f64) -> Shape {
    let piece = if job == Job::Contacts { Shape::block([72, 6, 6]) } else { Shape::sheet(72) };
    let piece = piece.waved(24.0, phase).map(|p| p + DVec3::Z * (p.y / 4.0 + phase).sin());
    let pieces: Vec<Shape> =
        (0..PIECES).map(|i| piece.map(|p| p + DVec3::X * (PITCH * i as f64 + 4.0))).collect();
    Shape::join(&pieces)
}

/// Adds one element that passes through all the pieces.
pub fn with_ground(shape: &Shape) -> Shape {
    let points = vec![[-5e5, -5e5, 0.5], [5e5, -5e5, 0.5], [0.0, 5e5, 0.5], [0.0, 0.0, -5e5]];
    let ground = Shape { points, arity: shape.arity, corners: (0..shape.arity as u32).collect() };
    Shape::join(&[shape.clone(), ground])
}

/// Throws an inner vertex so that the boxes of its elements cover much of the mesh.
pub fn flung(shape: &Shape, distance: f64) -> Shape {
    let mut shape = shape.clone();
    shape.points[73 * 8 + 20] = [0.7 * distance, 0.5 * distance, 0.4 * distance];
    shape
}

/// Scales the mesh, about a point beside it, by a factor that grows from 1 to 10,000 along x.
pub fn graded(shape: &Shape) -> Shape {
    let rate = 1e4_f64.ln() / (PITCH * PIECES as f64);
    shape.map(|p| p.with_x(1.0 / rate) * (rate * p.x).exp())
}

fn scattered(shape: &Shape) -> Shape {
    shape.map(|p| {
        p + DVec3::from([1, 2, 4].map(|bit| f64::from((p.x / PITCH) as u8 & bit != 0))) * 1e12
    })
}

/// Puts a sheet back on its lattice, where edges are in line and boxes just touch.
fn flat(shape: &Shape) -> Shape {
    let pieces: Vec<Shape> =
        (0..PIECES).map(|i| Shape::sheet(72).map(|p| p + DVec3::X * PITCH * i as f64)).collect();
    Shape::join(&pieces).map(|p| p * 0.1 + DVec3::Z * shape.points[0][2])
}

/// Elements plus pairs of overlapping boxes, neighbours included, in the scene's latest frame.
fn work(ours: &mut Ours<'_>, job: Job, shape: &Shape) -> Result<usize> {
    if job == Job::Contacts {
        return Ok(5 * shape.count() + ours.scene.candidates(CandidateKind::VertexTet)?.len());
    }
    let mut around = vec![Vec::new(); shape.points.len()];
    for (element, corners) in shape.elements().enumerate() {
        corners.iter().for_each(|&corner| around[corner as usize].push(element));
    }
    let pairs =
        around.iter().flat_map(|fan| fan.iter().flat_map(|&a| fan.iter().map(move |&b| (a, b))));
    let neighbours: HashSet<(usize, usize)> = pairs.filter(|(a, b)| a < b).collect();
    Ok(shape.count() + neighbours.len() + ours.scene.candidates(CandidateKind::FaceFace)?.len())
}

/// The nanoseconds per unit of work of the plain mesh and of the one with `feature`.
///
/// With `jumping`, every other frame is four times the size, which makes Pliant sort every frame.
fn costs(job: Job, feature: Feature, jumping: bool, passes: usize) -> Result<[f64; 2]> {
    let frames = [Shape::clone, feature].map(|feature| {
        let frame = |i: u8| {
            let scale = if jumping && i % 2 == 1 { 4.0 } else { 1.0 };
            Frame::from(vec![feature(&plain(job, 0.1 * f64::from(i))).map(|p| p * scale)])
        };
        [0, 1, 2, 3].map(frame)
    });
    let (mut plain, mut awkward) = (Ours::new(job, &frames[0], 1)?, Ours::new(job, &frames[1], 1)?);
    let times = race(&mut [&mut plain as &mut dyn Contender, &mut awkward], 4, passes)?;
    let work = [
        work(&mut plain, job, &frames[0][0].start[0])?,
        work(&mut awkward, job, &frames[1][0].start[0])?,
    ];
    Ok([0, 1].map(|i| times[i] * 1e6 / work[i] as f64))
}

pub fn table(options: &Options) -> Result<()> {
    let jobs = [
        Job::Contacts,
        Job::Intersections { skip_neighbours: false },
        Job::Intersections { skip_neighbours: true },
        Job::SweptBoxes,
    ];
    println!(
        "| Feature | Contacts | Intersections | Neighbours skipped | Face-face candidates |\n|---|--:|--:|--:|--:|"
    );
    let mut rows = Vec::new();
    let mut plain = vec!["Plain mesh, ns per unit".to_string(); 1 + jobs.len()];
    for (name, feature) in FEATURES.into_iter().filter(|row| options.wants(&[row.0])) {
        let mut row = vec![name.to_string()];
        for (job, plain) in jobs.into_iter().zip(&mut plain[1..]) {
            if job == Job::Contacts && name.starts_with("Flat") {
                row.push("–".into());
                continue;
            }
            let (moving, jumping) = (
                costs(job, feature, false, options.passes)?,
                costs(job, feature, true, options.passes)?,
            );
            row.push(format!("{:.1} / {:.1}", moving[1] / moving[0], jumping[1] / jumping[0]));
            *plain = format!("{} / {}", figure(moving[0]), figure(jumping[0]));
        }
        rows.push(row);
    }
    rows.iter()
        .chain(rows.first().and(Some(&plain)))
        .for_each(|row| println!("| {} |", row.join(" | ")));
    Ok(())
}
