//! The memory of the queries of surfaces.

use pliant::{
    Body, CandidateOptions, Error, Executor, ImpactOptions, ProximityOptions, Scene, Serial,
};
use pliant_io::Cells;

use crate::bodies::{describe, moving_crowd};
use crate::counter::Counter;
use crate::pool::Pool;

/// Runs every query, and returns how many results there were.
fn query(scene: &mut Scene) -> Result<usize, Error> {
    let kept = scene.surface_candidates(CandidateOptions::new().swept(true).cull_by_dops(true))?;
    let thick = ImpactOptions::new().separation(0.02).cap_separation(0.5).skip_ring(1);
    let impacts = [
        scene.impacts()?,
        scene.impacts_with(thick.earliest_only(true))?,
        scene.impacts_with(thick.skip_unfolded(-0.9).kept(&kept))?,
    ];
    let near = scene.proximities(0.02)?;
    let again = scene.proximities_with(0.0, ProximityOptions::new().skip_ring(2).kept(&kept))?;
    let reduced =
        scene.proximities_with(0.02, ProximityOptions::new().reduce(true).skip_at_rest(0.0))?;
    let (overlaps, _, _) =
        (scene.penetrations()?, scene.clearances(0.02)?, scene.impact_times(thick)?);
    assert!(scene.constraints(&overlaps)?.len().min(reduced.len()) > 500);
    Ok(impacts.iter().map(|found| found.len()).sum::<usize>() + near.len() + again.len())
}

fn assert_steady(executor: impl Executor + Send + 'static, counter: &'static Counter) {
    counter.watch_this_thread();
    let (bodies, mut scene) = (moving_crowd(), Scene::new());
    scene.set_executor(executor);
    let ids = Vec::from_iter(bodies.iter().map(|body| scene.add(describe(body)).unwrap()));
    let mut there_and_back = || {
        [[0, 1], [1, 0]].map(|[from, to]| {
            for (&id, body) in ids.iter().zip(&bodies) {
                let ends = [&body.positions, body.end.as_ref().unwrap_or(&body.positions)];
                scene.set_step(id, ends[from], ends[to]).unwrap();
            }
            query(&mut scene).unwrap()
        })
    };
    let cold = counter.count();
    let results = there_and_back();
    let warm = counter.count();
    assert!(warm > cold && results.iter().all(|&count| count > 5000), "{results:?}");
    assert_eq!(there_and_back(), results);
    assert_eq!(counter.count() - warm, 0);
}

#[test]
fn steady_steps_allocate_nothing() {
    static COUNTER: Counter = Counter::new();
    assert_steady(Serial, &COUNTER);
    assert_steady(Pool::new(3, || COUNTER.watch_this_thread()), &COUNTER);
}

#[test]
fn a_step_of_cloth_ball_takes_under_64_megabytes_beyond_its_frames() {
    static COUNTER: Counter = Counter::new();
    let Some(data) = pliant_io::test_data() else { return };
    let read = |name| pliant_io::read(data.join("frames/cloth-ball").join(name)).unwrap();
    let (start, end) = (read("t0.ply"), read("t1.ply"));
    let Cells::Triangles(triangles) = &start.cells else { panic!("cloth-ball is a shell") };
    COUNTER.watch_this_thread();
    let mut scene = Scene::new();
    scene.set_executor(Pool::new(3, || COUNTER.watch_this_thread()));
    let id = scene.add(Body::shell(&start.positions, triangles)).unwrap();
    scene.set_step(id, &start.positions, &end.positions).unwrap();
    let impacts = scene.impacts().unwrap();
    let peak = COUNTER.peak_bytes();
    println!("the peak is {peak} bytes");
    assert_eq!(impacts.len(), 19_032 + 94_822);
    assert!(size_of_val(&*impacts) < peak && peak < 64_000_000, "{peak}");
}
