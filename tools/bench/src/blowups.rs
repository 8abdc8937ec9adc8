//! The table of how soon a query ends when it is cancelled, or when its mesh has collapsed.

use std::time::{Duration, Instant};

use glam::DVec3;
use pliant::{
    BodyId, Cause, ContactOptions, DepthMethod, Error, ProximityOptions, Scene, Serial, Strategy,
    VolumeOptions,
};

use crate::ours::body;
use crate::shapes::Shape;
use crate::timing::figure;
use crate::{Options, Result};

/// At so many moments of a query, it is cancelled.
const MOMENTS: u32 = 12;

type Ask<'a> = &'a dyn Fn(&mut Scene) -> std::result::Result<(), Error>;

fn scene(shapes: &[Shape]) -> Result<(Scene, Vec<BodyId>)> {
    let mut scene = Scene::new();
    scene.set_executor(Serial);
    let ids = shapes.iter().map(|shape| Ok(scene.add(body(shape).self_collision(true))?));
    let ids = ids.collect::<Result<_>>()?;
    Ok((scene, ids))
}

/// The time of a first query, and the longest that one goes on after it is cancelled.
fn delays(shapes: &[Shape], ask: Ask<'_>) -> Result<[Duration; 2]> {
    let (mut first, start) = (scene(shapes)?.0, Instant::now());
    ask(&mut first)?;
    let (whole, mut worst) = (start.elapsed(), Duration::ZERO);
    drop(first);
    for moment in 0..MOMENTS {
        let mut scene = scene(shapes)?.0;
        let canceller = scene.canceller();
        let cancelled = std::thread::spawn(move || {
            std::thread::sleep(whole * (2 * moment + 1) / (2 * MOMENTS));
            canceller.cancel();
            Instant::now()
        });
        let (outcome, ended) = (ask(&mut scene), Instant::now());
        outcome
            .or_else(|error| if error.cause() == Cause::Cancelled { Ok(()) } else { Err(error) })?;
        let cancelled = cancelled.join().map_err(|_| "the cancelling thread panicked")?;
        worst = worst.max(ended.saturating_duration_since(cancelled));
    }
    Ok([whole, worst])
}

pub fn table(options: &Options) -> Result<()> {
    let twice = |shape: Shape| [shape.map(|p| p + DVec3::new(9.3, 7.4, 0.2)), shape];
    let (blocks, cloth) = (twice(Shape::block([44; 3])), twice(Shape::sheet(500).waved(30.0, 0.0)));
    let points = blocks[0].map(|p| p * 1.1).points;
    let depth = |method| {
        move |scene: &mut Scene| scene.contacts_with(ContactOptions::new().depth(method)).map(drop)
    };
    let rows: [(&str, &[Shape], Ask<'_>); 9] = [
        ("Contacts with consistent depth", &blocks, &depth(DepthMethod::Consistent)),
        ("Contacts with nearest depth", &blocks, &depth(DepthMethod::Nearest)),
        ("Contacts on a uniform grid", &blocks, &|scene| {
            scene.set_strategy(Strategy::Uniform(Default::default()));
            scene.contacts().map(drop)
        }),
        ("Penetrations", &blocks, &|scene| scene.penetrations().map(drop)),
        ("Volumes at 4096²", &blocks, &|scene| {
            scene.volumes_with(VolumeOptions::new().resolution(4096)).map(drop)
        }),
        ("Picking", &blocks, &|scene| {
            scene.picker()?.nearest(&points, f64::INFINITY, &mut vec![None; points.len()])
        }),
        ("Intersections", &cloth, &|scene| scene.intersections().map(drop)),
        ("Proximities, skipping 4 rings", &cloth, &|scene| {
            scene.proximities_with(0.2, ProximityOptions::new().skip_ring(4)).map(drop)
        }),
        ("Clearances", &cloth, &|scene| scene.clearances(0.2).map(drop)),
    ];
    let ms = |time: Duration| figure(1e3 * time.as_secs_f64());
    println!(
        "| A first query of a million elements | ms | Longest after cancelling, ms |\n|---|--:|--:|"
    );
    for (name, shapes, ask) in rows.into_iter().filter(|row| options.wants(&["Cancel", row.0])) {
        println!("| {name} | {} |", delays(shapes, ask)?.map(ms).join(" | "));
    }

    println!("\n| Impacts of 200,000 triangles that collapse | Refused after, ms |\n|---|--:|");
    let sheet = [Shape::sheet(316).waved(30.0, 0.0)];
    let folded = sheet[0].map(|p| DVec3::X * f64::from(p.x > 158.0));
    let ends = [("Into a point", sheet[0].map(|_| DVec3::ONE)), ("Into two points", folded)];
    for (name, end) in ends.iter().filter(|row| options.wants(&["Collapse", row.0])) {
        let (mut scene, ids) = scene(&sheet)?;
        scene.set_step(ids[0], &sheet[0].points, &end.points)?;
        let start = Instant::now();
        match scene.impacts().map_err(|error| error.cause()) {
            Err(Cause::TooManyOverlaps { .. } | Cause::TooManyResults { .. }) => {}
            other => return Err(format!("a collapse gave {:?}", other.map(|all| all.len())).into()),
        }
        println!("| {name} | {} |", ms(start.elapsed()));
    }
    Ok(())
}
