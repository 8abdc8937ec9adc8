//! Every query on every scene of the simulator, and on degenerate forms of those: a search for cliffs.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use glam::DVec3;
use pliant::{ContactOptions, DepthMethod, Error, ImpactOptions, Scene, Serial};
use pliant_sim::scenes;

use crate::ours::body;
use crate::recorded::Run;
use crate::shapes::Shape;
use crate::timing::figure;
use crate::{Options, Result};

/// The step of a run that is taken.
const STEP: usize = 40;
/// A query is cancelled after so long.
const PATIENCE: Duration = Duration::from_secs(2);

/// Takes a scene and the length of its shortest mean edge, and returns the number of records.
type Ask = fn(&mut Scene, f64) -> std::result::Result<usize, Error>;

const QUERIES: [(&str, Ask); 10] = [
    ("Contacts", |scene, _| Ok(scene.contacts()?.len())),
    ("Consistent", |scene, _| depths(scene, DepthMethod::Consistent)),
    ("Nearest", |scene, _| depths(scene, DepthMethod::Nearest)),
    ("Intersections", |scene, _| Ok(scene.intersections()?.len())),
    ("Penetrations", |scene, _| Ok(scene.penetrations()?.len())),
    ("Proximities", |scene, edge| Ok(scene.proximities(edge / 10.0)?.len())),
    ("Clearances", |scene, edge| Ok(scene.clearances(edge / 10.0)?.len())),
    ("Impacts", |scene, _| Ok(scene.impacts()?.len())),
    ("Capped", |scene, edge| {
        Ok(scene
            .impacts_with(ImpactOptions::new().separation(edge / 10.0).cap_separation(0.5))?
            .len())
    }),
    ("Earliest", |scene, _| {
        Ok(scene.impacts_with(ImpactOptions::new().earliest_only(true))?.len())
    }),
];

fn depths(scene: &mut Scene, method: DepthMethod) -> std::result::Result<usize, Error> {
    Ok(scene.contacts_with(ContactOptions::new().depth(method))?.len())
}

/// Its name, how often each body is given, and what becomes of a point for a length of edges.
type Form = (&'static str, usize, fn(DVec3, f64) -> DVec3);

const FORMS: [Form; 5] = [
    ("as it is", 1, |p, _| p),
    ("given twice", 2, |p, _| p),
    ("on a lattice", 1, |p, edge| {
        let pitch = (edge / 4.0).log2().floor().exp2();
        (p / pitch).round() * pitch
    }),
    ("flat", 1, |p, _| p.with_z(0.0)),
    ("far away", 1, |p, edge| p + 1e9 * edge),
];

/// The milliseconds of the second of two calls, and its records; `None` if it fails or takes too long.
fn time(
    scene: &mut Scene,
    ask: impl Fn(&mut Scene) -> std::result::Result<usize, Error>,
) -> Option<(f64, usize)> {
    let (canceller, (done, waiting)) = (scene.canceller(), mpsc::channel::<()>());
    let watch = std::thread::spawn(move || {
        if waiting.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
            canceller.cancel();
        }
    });
    let outcome = ask(scene).and_then(|_| {
        let start = Instant::now();
        ask(scene).map(|count| (1e3 * start.elapsed().as_secs_f64(), count))
    });
    drop(done);
    watch.join().ok().and(outcome.ok())
}

pub fn table(options: &Options) -> Result<()> {
    let names = QUERIES.map(|query| query.0).join(" | ");
    println!("| Scene, in ms (records) | Elements | {names} |\n|---|{}", "--:|".repeat(11));
    for name in scenes::ALL.iter().map(|scene| scene.name).filter(|name| options.wants(&[name])) {
        let frame = Run::new(name)?.record(STEP)?.swap_remove(0);
        let ends = frame.start.iter().zip(frame.end.iter().flatten());
        let bodies = Vec::from_iter(ends.filter(|(start, _)| start.count() > 0));
        let edge = bodies.iter().map(|(start, _)| start.mean_edge()).fold(f64::MAX, f64::min);
        for (form, copies, change) in FORMS {
            let all = bodies.iter().cycle().take(copies * bodies.len());
            let all =
                Vec::from_iter(all.map(|&(a, b)| [a, b].map(|own| own.map(|p| change(p, edge)))));
            let mut row = vec![
                all.iter().map(|[start, _]: &[Shape; 2]| start.count()).sum::<usize>().to_string(),
            ];
            for (_, ask) in QUERIES {
                let mut scene = Scene::new();
                scene.set_executor(Serial);
                for [start, end] in &all {
                    let id = scene.add(body(start).self_collision(true))?;
                    scene.set_step(id, &start.points, &end.points)?;
                }
                let timed = time(&mut scene, |scene| ask(scene, edge));
                row.push(
                    timed.map_or("too long".into(), |(ms, count)| {
                        format!("{} ({count})", figure(ms))
                    }),
                );
            }
            println!("| {name}, {form} | {} |", row.join(" | "));
        }
    }
    Ok(())
}
