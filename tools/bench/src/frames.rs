//! The table of the frames that solvers have, each against an ordinary one of its size.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use pliant::{
    ContactOptions, DepthMethod, ImpactOptions, IntersectionOptions, ProximityOptions, Scene,
    Serial,
};

use crate::ours::body;
use crate::shapes::Shape;
use crate::timing::{Call, figure, race_repeats};
use crate::{Options, Result};

/// Bodies at the start of a step and at its end, and what is asked of them.
#[derive(Clone)]
struct Case {
    bodies: Vec<[Shape; 2]>,
    ask: Ask,
}

#[derive(Clone, Copy)]
enum Ask {
    Impacts(ImpactOptions<'static>),
    Contacts(Option<DepthMethod>),
    Intersections { skip_neighbours: bool },
    Proximities { distance: f64, ring: u32 },
}

impl Ask {
    /// The number of records.
    fn of(self, scene: &mut Scene) -> Result<usize> {
        Ok(match self {
            Self::Impacts(options) => scene.impacts_with(options)?.len(),
            Self::Contacts(None) => scene.contacts()?.len(),
            Self::Contacts(Some(method)) => {
                scene.contacts_with(ContactOptions::new().depth(method))?.len()
            }
            Self::Intersections { skip_neighbours } => scene
                .intersections_with(IntersectionOptions::new().skip_neighbours(skip_neighbours))?
                .len(),
            Self::Proximities { distance, ring } => {
                scene.proximities_with(distance, ProximityOptions::new().skip_ring(ring))?.len()
            }
        })
    }

    fn still<const N: usize>(self, shapes: [&Shape; N]) -> Case {
        Case { bodies: shapes.map(|shape| [shape.clone(), shape.clone()]).into(), ask: self }
    }
}

/// Its name, the greatest ratio that it should have, and the frame with its ordinary one.
type Row = (&'static str, &'static str, [Case; 2]);

fn sheets() -> Vec<Row> {
    let square = |cells: u32| Shape::sheet(cells).map(|p| p / f64::from(cells));
    let (floor, cloth) = (square(75), square(67).map(|p| p + DVec3::new(0.0031, 0.0017, 0.0)));
    let (edge, all) = (1.0 / 67.0, ImpactOptions::new());
    let step = |turn: DQuat, [from, to]: [DVec3; 2], options| {
        let (floor, at) = (floor.map(|p| turn * p), |by| cloth.map(|p| turn * (p + by * edge)));
        Case {
            bodies: vec![[floor.clone(), floor], [at(from), at(to)]],
            ask: Ask::Impacts(options),
        }
    };
    let (level, tilted) = (DQuat::IDENTITY, DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7)));
    let (on, above, aside) = (DVec3::ZERO, DVec3::Z * 0.3, DVec3::new(0.4, 0.3, 0.0));
    let row = |name, most, turn, path, options| {
        (name, most, [step(turn, path, options), step(turn, [above, -0.7 * above], options)])
    };
    let capped = all.separation(edge / 100.0).cap_separation(0.5);
    let copy = Ask::Impacts(all).still([&floor.waved(0.3, 0.0); 2]);
    vec![
        row("Impacts: a sheet rests on another", "2", level, [on, on], all),
        row("Impacts: it lands at the end of the step", "3", level, [above, on], all),
        row("Impacts: it slides by half an edge", "5", level, [on, aside], all),
        row("Impacts: it slides, capped", "5", level, [on, aside], capped),
        row("Impacts: it slides, earliest only", "1", level, [on, aside], all.earliest_only(true)),
        row("Impacts: on a slope, it rests", "", tilted, [on, on], all),
        row("Impacts: on a slope, it lands", "", tilted, [above, on], all),
        row("Impacts: on a slope, it sinks in", "", tilted, [on, -above], all),
        row("Impacts: on a slope, it slides", "", tilted, [on, aside], all),
        ("Impacts: a wavy sheet given twice", "", [copy, step(level, [above, -0.7 * above], all)]),
    ]
}

fn flights(armadillo: &Shape) -> Vec<Row> {
    let (way, ask) = (DVec3::ONE.normalize() * armadillo.mean_edge(), ImpactOptions::new());
    let offset = DVec3::X * 0.5 * armadillo.size();
    let beside = armadillo.map(|p| p + offset);
    let step = |shapes: &[&Shape], to: &dyn Fn(DVec3) -> DVec3| Case {
        bodies: shapes.iter().map(|&shape| [shape.clone(), shape.map(to)]).collect(),
        ask: Ask::Impacts(ask),
    };
    let row = |name, most, shapes: &[&Shape], to: &dyn Fn(DVec3) -> DVec3| {
        (name, most, [step(shapes, to), step(shapes, &|p| p + 0.5 * way)])
    };
    let turn = DQuat::from_axis_angle(DVec3::new(2.0, 3.0, 6.0) / 7.0, TAU / 12.0);
    vec![
        row("Impacts: armadillo flies 100 edges", "2", &[armadillo], &|p| p + 100.0 * way),
        row("Impacts: two fly side by side", "2", &[armadillo, &beside], &|p| p + 100.0 * way),
        row("Impacts: armadillo turns by 30°", "5", &[armadillo], &|p| turn * p),
    ]
}

fn fold(armadillo: &Shape) -> Row {
    let points = armadillo.points.iter().map(|&p| DVec3::from(p));
    let extent = points.clone().fold(DVec3::MIN, DVec3::max) - points.fold(DVec3::MAX, DVec3::min);
    let copy = armadillo.map(|p| p + extent * DVec3::new(0.05, 0.03, 0.02));
    let (ask, one) = (
        Ask::Contacts(Some(DepthMethod::Nearest)),
        Shape::join(&[armadillo.clone(), copy.clone()]),
    );
    let cases = [ask.still([&one]), ask.still([armadillo, &copy])];
    ("Nearest depth: armadillo-200k twice, as one body", "3", cases)
}

fn solids() -> Vec<Row> {
    let block = Shape::block([32; 3]).map(|p| p - 16.0);
    let (mut noisy, mut rng) = (block.clone(), fastrand::Rng::with_seed(1));
    let mut unit = || (f64::from(rng.u32(..)) + 1.0) / 2.0_f64.powi(32);
    for x in noisy.points.as_flattened_mut() {
        *x += 0.6 * (-2.0 * unit().ln()).sqrt() * (TAU * unit()).cos();
    }
    let ball = block.map(|p| p.normalize_or_zero() * p.abs().max_element());
    let (small, flat) = (ball.map(|p| p / 10.0), block.map(|p| p.with_z(0.0)));
    let turned = block.map(|p| DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7)) * p);
    let (deep, plain) = (Ask::Contacts(Some(DepthMethod::Consistent)), Ask::Contacts(None));
    let (ordinary, half) = (plain.still([&block, &turned]), block.map(|p| p.with_z(p.z.max(0.0))));
    vec![
        ("Depth: a noisy block", "5", [deep, plain].map(|ask| ask.still([&noisy]))),
        ("Depth: a ball within a ball", "8", [deep, plain].map(|ask| ask.still([&ball, &small]))),
        ("Contacts: a block given twice", "3", [plain.still([&block; 2]), ordinary.clone()]),
        ("Contacts: a block squashed flat", "3", [plain.still([&flat]), ordinary.clone()]),
        ("Contacts: a block squashed by half", "", [plain.still([&half]), ordinary]),
    ]
}

/// Its caps are fans of `n` slivers.
fn cylinder(n: u32) -> Shape {
    let rim = |i: u32| {
        let (sin, cos) = (TAU * f64::from(i / 2) / f64::from(n)).sin_cos();
        [cos, sin, f64::from(i % 2)]
    };
    let corners = (0..n).flat_map(|i| {
        let (a, b) = (2 * i, 2 * ((i + 1) % n));
        [a, b, b + 1, a, b + 1, a + 1, 2 * n, b, a, 2 * n + 1, a + 1, b + 1]
    });
    let points = (0..2 * n).map(rim).chain([[0.0; 3], [0.0, 0.0, 1.0]]);
    Shape { points: points.collect(), arity: 3, corners: corners.collect() }
}

fn shells() -> Vec<Row> {
    let (cylinder, cloth) = (cylinder(10_000), Shape::sheet(100).waved(30.0, 0.0));
    let fans = [false, true].map(|skip_neighbours| Ask::Intersections { skip_neighbours });
    let near = [1.2, 0.2].map(|edges| Ask::Proximities { distance: edges, ring: 3 });
    vec![
        ("Intersections: fans of 10,000 slivers", "1.5", fans.map(|ask| ask.still([&cylinder]))),
        ("Proximities: 1.2 edges, skipping 3 rings", "4", near.map(|ask| ask.still([&cloth]))),
    ]
}

pub fn table(options: &Options) -> Result<()> {
    let mut rows = sheets();
    if let Some(data) = &options.data {
        rows.extend(flights(&Shape::read(&data.join("surfaces/armadillo.obj"))?));
        rows.push(fold(&Shape::read(&data.join("tets/armadillo-200k.node"))?));
    }
    rows.extend(solids().into_iter().chain(shells()));
    println!("| Frame | Records | Ordinary | ms | Ordinary, ms | Ratio | At most |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, most, cases) in rows.iter().filter(|row| options.wants(&[row.0])) {
        let (mut counts, mut calls) = ([0; 2], Vec::new());
        for (case, count) in cases.iter().zip(&mut counts).take(if options.alone { 1 } else { 2 }) {
            let mut scene = Scene::new();
            scene.set_executor(Serial);
            let add = |[shape, _]: &[Shape; 2]| scene.add(body(shape).self_collision(true));
            let ids = case.bodies.iter().map(add).collect::<std::result::Result<Vec<_>, _>>()?;
            calls.push(move || {
                for (&id, [start, end]) in ids.iter().zip(&case.bodies) {
                    match case.ask {
                        Ask::Impacts(_) => scene.set_step(id, &start.points, &end.points)?,
                        _ => scene.set_positions(id, &start.points)?,
                    }
                }
                case.ask.of(&mut scene).map(|found| *count = found)
            });
        }
        let times = race_repeats(calls.iter_mut().map(|call| call as Call<'_>), 2, options.passes)?;
        drop(calls);
        let [own, ordinary] = [times[0], times[times.len() - 1]];
        let figures = [own, ordinary, own / ordinary].map(figure).join(" | ");
        println!("| {name} | {} | {} | {figures} | {most} |", counts[0], counts[1]);
    }
    Ok(())
}
