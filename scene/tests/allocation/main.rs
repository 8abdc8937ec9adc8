//! A frame that needs no more room than an earlier one allocates nothing.
#![allow(unsafe_code, reason = "an allocator, and a thread pool that borrows its work")]

#[allow(dead_code, reason = "it needs only some of the shapes")]
#[path = "../scene/support/bodies.rs"]
mod bodies;
mod counter;
mod pool;
mod surfaces;

use bodies::{Place, crowd, describe, small_crowd};
use counter::Counter;
use pliant::CandidateKind::{EdgeEdge, FaceFace, VertexFace, VertexTet};
use pliant::{
    BodyId, CandidateOptions, ContactOptions, DepthMethod, Error, Executor, IntersectionOptions,
    PickOptions, Ray, Scene, Scope, Serial, Strategy, VolumeOptions,
};

/// Runs every query, holds all results at once, and returns how many there were.
fn query(scene: &mut Scene, scope: Scope<'_>) -> Result<usize, Error> {
    let contacts = scene.contacts_with(ContactOptions::new().scope(scope))?;
    for depth in [DepthMethod::Consistent, DepthMethod::Nearest] {
        scene.contacts_with(ContactOptions::new().scope(scope).depth(depth))?;
    }
    scene.volumes_with(
        VolumeOptions::new().scope(scope).skip_open(true).resolution(8).spans(true),
    )?;
    let picker = scene.picker_with(PickOptions::new().scope(scope))?;
    picker.rays(&[Ray::new([0.0; 3], [1.0; 3]); 300], &mut [None; 300])?;
    picker.nearest(&[[2.5; 3]; 300], f64::INFINITY, &mut [None; 300])?;
    picker.tets(&[[2.5; 3]; 300], &mut [None; 300])?;
    let options = IntersectionOptions::new().scope(scope);
    let located = scene.intersections_with(options.locate(true))?;
    let strangers = scene.intersections_with(options.skip_neighbours(true))?;
    let options = CandidateOptions::new().scope(scope);
    let candidates = [
        scene.candidates_with(VertexTet, options)?,
        scene.candidates_with(FaceFace, options.margin(0.01))?,
        scene.candidates_with(VertexFace, options.swept(true))?,
        scene.candidates_with(EdgeEdge, options.swept(true).margin(0.01))?,
    ];
    let pairs: usize = candidates.iter().map(|found| found.iter().count()).sum();
    Ok(contacts.into_iter().count() + located.len() + strangers.len() + pairs)
}

fn assert_steady(
    strategy: Strategy,
    executor: impl Executor + Send + 'static,
    counter: &'static Counter,
) -> Result<(), Error> {
    counter.watch_this_thread();
    let mut bodies = if strategy == Strategy::Sorted { crowd() } else { small_crowd() };
    let mut scene = Scene::new();
    bodies[0].vertex_masks = Some((0..bodies[0].positions.len() as u32).map(|v| v % 4).collect());
    scene.set_executor(executor);
    scene.set_strategy(strategy);
    let ids: Vec<BodyId> =
        bodies.iter().map(|body| scene.add(describe(body))).collect::<Result<_, _>>()?;
    scene.exclude(ids[0], ids[3])?;
    scene.exclude_vertices(ids[0], &[1, 2, 3], ids[1], &[4, 5, 6])?;

    // Bodies breathe, then grow so much that their indexes are sorted again.
    let poses = [1.0, 1.01, -3.0].map(|scale: f64| -> Vec<_> {
        let pose = |start: Vec<_>| [start.clone(), start.shaken(7, 0.02)];
        bodies
            .iter()
            .map(|body| pose(body.positions.clone().map(|p| p.map(|x| x * scale))))
            .collect()
    });
    let mut cycle = || -> Result<usize, Error> {
        let mut results = 0;
        let scopes = [Scope::All, Scope::Involving(&ids[1..40]), Scope::Among(&ids[2..])];
        for (frame, (pose, scope)) in poses.iter().zip(scopes).enumerate() {
            for (&id, [start, end]) in ids.iter().zip(pose) {
                if frame == 1 {
                    scene.set_positions(id, start)?;
                } else {
                    scene.set_step(id, start, end)?;
                }
            }
            results += query(&mut scene, scope)?;
        }
        Ok(results)
    };
    let cold = counter.count();
    let results = cycle()?;
    let warm = counter.count();
    assert!(warm > cold && results > 100_000);
    assert_eq!(cycle()?, results);
    assert_eq!(counter.count() - warm, 0);
    Ok(())
}

#[test]
fn steady_frames_allocate_nothing_on_one_thread() -> Result<(), Error> {
    static COUNTER: Counter = Counter::new();
    Strategy::ALL.iter().try_for_each(|&strategy| assert_steady(strategy, Serial, &COUNTER))
}

#[test]
fn steady_frames_allocate_nothing_on_several_threads() -> Result<(), Error> {
    static COUNTER: Counter = Counter::new();
    assert_steady(Strategy::Sorted, pool::Pool::new(3, || COUNTER.watch_this_thread()), &COUNTER)
}

#[test]
fn a_heap_that_falls_apart_allocates_nothing() -> Result<(), Error> {
    static COUNTER: Counter = Counter::new();
    COUNTER.watch_this_thread();
    let (mut scene, cube) = (Scene::new(), bodies::block([2; 3]));
    scene.set_executor(Serial);
    let ids: Vec<_> = (0..40).map(|_| scene.add(describe(&cube))).collect::<Result<_, _>>()?;
    let mut frame = |spacing: f64| -> Result<_, Error> {
        let poses = (0..40).map(|i| cube.positions.clone().shifted([spacing * f64::from(i); 3]));
        let (poses, before) = (Vec::from_iter(poses), COUNTER.count());
        ids.iter().zip(&poses).try_for_each(|(&id, pose)| scene.set_positions(id, pose))?;
        Ok((scene.contacts()?.len(), COUNTER.count() - before))
    };
    assert!(frame(0.3)?.0 > 100);
    assert_eq!(frame(3.0)?, (0, 0));
    Ok(())
}
