//! The allowances for rounding in boxes, on pairs that are exactly at their limits.

use pliant::{Body, CandidateOptions, ProximityOptions, Scene, Transform};

use crate::support::bodies::{Place, describe, noise, sheet};

#[test]
fn a_margin_reaches_a_pair_that_f32_rounds_apart() {
    // Just under a power of two and just over it, where the sum rounds to the coarser steps.
    let (mut scene, distance) = (Scene::new(), 0.03);
    let pair = |i: usize| {
        let [x, y] = [1024.0 - 0.06 * noise(1, i)[0], i as f64];
        [[x, y, 0.0], [(x + distance).next_down(), y, 0.0]]
    };
    let points = Vec::from_iter((0..2000).flat_map(pair));
    scene.add(Body::particles(&points).self_collision(true)).unwrap();
    assert_eq!(scene.proximities(distance).unwrap().len(), 2000);
}

#[test]
fn a_placed_body_touches_what_its_rounded_boxes_would_miss() {
    for seed in 0..20 {
        // The transform takes off nearly all of the height, and leaves its error in `f32`.
        let (height, mut scene) = (1000.0 + noise(seed, 0)[0], Scene::new());
        let floor =
            scene.add(describe(&sheet(50).shifted([0.0, 0.0, height])).self_collision(false));
        let rows = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, -height]];
        scene.set_transform(floor.unwrap(), Transform::from_rows(rows).unwrap()).unwrap();
        scene.add(Body::particles(&[[7.25, 9.5, 0.0]])).unwrap();
        assert_eq!(scene.proximities(0.0).unwrap().len(), 1, "{seed}");
    }
}

#[test]
fn a_placed_body_meets_what_comes_near_only_at_the_end_of_the_step() {
    let mut scene = Scene::new();
    let floor = scene.add(describe(&sheet(50)).self_collision(false)).unwrap();
    let rows = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0]];
    scene.set_transform(floor, Transform::from_rows(rows).unwrap()).unwrap();
    let (start, end) = ([7.25, 9.5, 9.0], [7.25, 9.5, 0.0]);
    let grain = scene.add(Body::particles(&[start])).unwrap();
    scene.set_step(grain, &[start], &[end]).unwrap();
    assert_eq!(scene.impacts().unwrap().len(), 1);
}

#[test]
fn kept_candidates_serve_until_rounding_could_use_up_their_margin() {
    for (moved, replayed) in [(0.25 - 1e-12, 1), (0.25, 0)] {
        let mut scene = Scene::new();
        let id =
            scene.add(Body::particles(&[[0.0; 3], [0.5, 0.0, 0.0]]).self_collision(true)).unwrap();
        let kept = scene.surface_candidates(CandidateOptions::new().margin(0.5)).unwrap();
        scene.set_positions(id, &[[moved, 0.0, 0.0], [0.5, 0.0, 0.0]]).unwrap();
        let found = scene.proximities_with(0.5, ProximityOptions::new().kept(&kept)).unwrap();
        assert_eq!((found.len(), scene.counters().replayed), (1, replayed), "{moved}");
    }
}
