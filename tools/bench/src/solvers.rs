//! The table of the queries for solvers, each against the older ones that it stands in for.

use glam::DVec3;
use pliant::{
    Clearance, ContactOptions, DepthMethod, ImpactOptions, ProximityOptions, Rayon, Scene,
};

use crate::ours::body;
use crate::shapes::{Shape, bars};
use crate::timing::{Call, figure, race_repeats};
use crate::{Options, Result};

/// Asks a scene, and returns how many records it got.
type Ask<'a> = &'a dyn Fn(&mut Scene) -> Result<usize>;

pub fn table(options: &Options) -> Result<()> {
    println!(
        "| Query | Against | Scene | Threads | Records | Theirs | ms | Theirs, ms | Ratio of times | At most |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|--:|--:|");
    let twice = |shape: Shape, offset: DVec3| vec![shape.clone(), shape.map(|p| p + offset)];
    let slab = Shape::block([40, 40, 3]);
    let cubes = (0..1000).map(|i| {
        Shape::block([1; 3]).map(|p| {
            p + DVec3::new(
                f64::from(i / 10) * 1.5 + f64::from(i % 3) / 9.0,
                0.0,
                f64::from(i % 10) * 0.99,
            )
        })
    });
    let mut overlaps = vec![
        ("100 bars", bars(100, 1, 0.0)),
        ("1,000 bars", bars(1000, 1, 0.0)),
        ("Slab on slab, 40² cells", twice(slab, DVec3::new(0.3, 0.4, 2.9))),
        ("100 stacks of 10 boxes", cubes.collect()),
    ];
    if let Some(data) =
        options.data.as_ref().filter(|_| options.wants(&["Penetrations", "armadillo-200k twice"]))
    {
        let armadillo = Shape::read(&data.join("tets/armadillo-200k.node"))?;
        overlaps.push(("armadillo-200k twice", twice(armadillo, DVec3::new(0.0755, 0.05, 0.145))));
    }
    let older: Ask<'_> = &|scene| {
        Ok(scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent))?.len()
            + scene.intersections()?.len())
    };
    for (name, shapes) in &overlaps {
        let names = ["Penetrations", "Contacts with depth, and intersections", name];
        row(options, names, shapes, [&|scene| Ok(scene.penetrations()?.len()), older], "2")?;
    }

    let flat = Shape::sheet(100).waved(30.0, 0.0);
    let folded = Shape::sheet(100).map(|p| {
        let (layer, along) = ((p.x / 25.0).floor(), p.x % 25.0);
        DVec3::new(if layer % 2.0 == 0.0 { along } else { 25.0 - along }, p.y, p.x / 60.0)
    });
    for (name, cloth) in
        [("Cloth of 20k triangles", flat), ("The same, folded in four", folded.waved(30.0, 0.0))]
    {
        let (limit, cloth) = (1.2 * cloth.mean_edge(), [cloth]);
        let near: Ask<'_> = &|scene| Ok(scene.proximities(limit)?.len());
        check_clearances(&cloth[0], limit)?;
        let clearances: Ask<'_> = &|scene| Ok(scene.clearances(limit)?.len());
        row(options, ["Clearances", "Proximities", name], &cloth, [clearances, near], "0.125")?;
        let reduced: Ask<'_> =
            &|scene| Ok(scene.proximities_with(limit, ProximityOptions::new().reduce(true))?.len());
        row(options, ["Reduced proximities", "Proximities", name], &cloth, [reduced, near], "")?;
        let skipped: Ask<'_> = &|scene| {
            Ok(scene.proximities_with(limit, ProximityOptions::new().skip_at_rest(limit))?.len())
        };
        row(
            options,
            ["Proximities, skipped at rest", "Proximities", name],
            &cloth,
            [skipped, near],
            "",
        )?;
        let formed: Ask<'_> = &|scene| {
            scene
                .proximities(limit)
                .and_then(|near| Ok(scene.constraints(&near)?.len()))
                .map_err(Into::into)
        };
        row(
            options,
            ["Proximities as constraints", "Proximities", name],
            &cloth,
            [formed, near],
            "",
        )?;
        let thick = ImpactOptions::new().separation(limit / 2.0);
        let asks: [Ask<'_>; 2] = [&|scene| Ok(scene.impact_times(thick)?.len()), &|scene| {
            Ok(scene.impacts_with(thick)?.len())
        }];
        row(options, ["Times per vertex", "Impacts", name], &cloth, asks, "")?;
    }
    Ok(())
}

/// Requires each clearance to be the least distance of the proximities at its vertex.
fn check_clearances(cloth: &Shape, limit: f64) -> Result<()> {
    let (mut scene, mut least) = (Scene::new(), vec![limit; cloth.points.len()]);
    scene.add(body(cloth))?;
    for pair in scene.proximities(limit)? {
        pair.vertices
            .iter()
            .for_each(|&vertex| least[vertex as usize] = pair.distance.min(least[vertex as usize]));
    }
    let agrees =
        |own: &Clearance| (own.clearance - least[own.vertex as usize]).abs() < 1e-11 * limit;
    if scene.clearances(limit)?.iter().all(agrees) {
        Ok(())
    } else {
        Err("clearances differ from proximities".into())
    }
}

/// Times two questions, each with setting all positions.
fn row(
    options: &Options,
    names: [&str; 3],
    shapes: &[Shape],
    asks: [Ask<'_>; 2],
    most: &str,
) -> Result<()> {
    for &threads in options.threads.iter().filter(|_| options.wants(&[names[0], names[2]])) {
        let (mut counts, mut calls) = ([0; 2], Vec::new());
        for (ask, count) in
            asks.into_iter().zip(&mut counts).take(if options.alone { 1 } else { 2 })
        {
            let mut scene = Scene::new();
            scene.set_executor(Rayon::with_threads(threads)?);
            let ids = shapes
                .iter()
                .map(|shape| Ok(scene.add(body(shape).self_collision(shapes.len() == 1))?));
            let ids = ids.collect::<Result<Vec<_>>>()?;
            calls.push(move || {
                ids.iter()
                    .zip(shapes)
                    .try_for_each(|(&id, shape)| scene.set_positions(id, &shape.points))?;
                ask(&mut scene).map(|found| *count = found)
            });
        }
        let times = race_repeats(calls.iter_mut().map(|call| call as Call<'_>), 3, options.passes)?;
        drop(calls);
        let [own, theirs] = [times[0], times[times.len() - 1]];
        let figures = [own, theirs, own / theirs].map(figure).join(" | ");
        println!(
            "| {} | {threads} | {} | {} | {figures} | {most} |",
            names.join(" | "),
            counts[0],
            counts[1]
        );
    }
    Ok(())
}
