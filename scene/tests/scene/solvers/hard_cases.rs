//! Answers that were right, and that solvers could not use.

use glam::DVec3;
use pliant::{CandidateOptions, DepthMethod, ImpactOptions, PairKind, ProximityOptions, Scene};
use pliant_oracle::{Body, Cells};

use super::checks::advanced;
use super::penetrations::{assert_flat, twisted};
use super::reduced::reduced;
use super::shapes::{Frame, brick, particle, scene_of, thick, way_of_second, wire};
use crate::support::bodies::{Place, describe, sheet};
use crate::support::depths::penetrations;

fn floor() -> Body {
    brick([-2.0, -2.0, -1.0], [2.0, 2.0, 0.0], [1; 3])
}

#[test]
fn stacked_boxes_and_crossed_beams() {
    let unit = brick([-0.5; 3], [0.5; 3], [1; 3]);
    let raised = unit.clone().shifted([0.0, 0.0, 0.99]);
    let corners = |x: f64| [[x, x], [-x, x], [-x, -x], [x, -x]];
    assert_flat([unit.clone(), raised.clone()], 0.01, &corners(0.5), 1e-9);
    assert_flat([unit, twisted(raised, 0.05)], 0.01, &corners(0.5), 0.03);
    let beams = [
        brick([-0.5, -0.01, -0.01], [0.5, 0.01, 0.01], [9, 1, 1]),
        brick([-0.01, -0.5, 0.005], [0.01, 0.5, 0.025], [1, 9, 1]),
    ];
    assert_flat(beams, 0.005, &corners(0.01), 1e-9);
}

#[test]
fn a_box_as_a_floor_is_flat_up_to_its_rim() {
    for (frame, x) in Frame::some(6).flat_map(|frame| [(frame, 1.5), (frame, 1.999)]) {
        let mut scene = scene_of(
            &[floor(), wire(&[[x, 0.0, -0.01], [x, 0.0, 1.0]])].map(|body| frame.place(&body)),
        );
        let error = |depth: f64, normal: [f64; 3]| {
            (depth / frame.scale - 0.01).abs() + (frame.turn * DVec3::Z).distance(normal.into())
        };
        let [consistent, smoothed] = [DepthMethod::Consistent, DepthMethod::Smoothed]
            .map(|method| penetrations(&mut scene, method)[0].1);
        assert!(
            error(consistent.depth, consistent.normal) < 1e-12
                && error(smoothed.depth, smoothed.normal) > 0.1
        );
        let records = scene.penetrations().unwrap();
        assert!(
            records.len() == 1 && error(records[0].depth, records[0].normal) < 1e-12,
            "{records:?}"
        );
    }
}

#[test]
fn spheres_and_capsules_go_up_from_either_side_of_a_floor() {
    let level = wire(&[[-0.5, 0.3, -0.01], [0.0, 0.1, -0.01], [0.5, -0.2, -0.01]]);
    let cases = [
        (particle([0.3, 0.1, 0.01]), 0.14),
        (particle([0.0, 0.0, 0.01]), 0.14),
        (particle([0.0, 0.0, -0.01]), 0.16),
        (particle([0.3, 0.1, 0.0]), 0.15),
        (level, 0.16),
    ];
    for (frame, (body, depth)) in
        Frame::some(12).flat_map(|frame| cases.clone().map(|case| (frame, case)))
    {
        let records =
            scene_of(&[floor(), thick(body.clone(), 0.15)].map(|body| frame.place(&body)))
                .penetrations()
                .unwrap();
        let is_right = |own: &pliant::Interpenetration| {
            (own.depth / frame.scale - depth).abs()
                + way_of_second(own).distance(frame.turn * DVec3::Z)
                < 1e-10
        };
        assert!(
            records.len() >= body.positions.len() && records.iter().all(is_right),
            "{frame:?}: {records:?}"
        );
        assert!(records.len() == 1 || body.positions.len() > 1, "{frame:?}: {records:?}");
    }
}

#[test]
fn a_particle_near_a_vertex_of_a_sheet_is_one_contact() {
    let found =
        reduced(&[sheet(4).shifted([-2.0, -2.0, 0.0]), particle([0.001, 0.001, 0.002])], 0.01);
    assert_eq!(
        Vec::from_iter(found.iter().map(|own| (own.kind, own.normal))),
        [(PairKind::VertexEdge, [0.0, 0.0, 1.0])]
    );
}

#[test]
fn a_capped_particle_stays_above_a_slope() {
    for in_f32 in [false, true] {
        let corners = [[-1.0, 0.1, -1.0], [-1.0, 0.3, 2.0], [2.0, 0.7, -1.0]];
        let corners =
            corners.map(|p: [f64; 3]| if in_f32 { p.map(|x| f64::from(x as f32)) } else { p });
        let (mut scene, mut at) = (Scene::new(), [0.0, 1.0, 0.0]);
        scene.add(pliant::Body::shell(&corners, &[[0, 1, 2]])).unwrap();
        let id = scene.add(describe(&particle(at))).unwrap();
        for step in 0..200 {
            let end = [0.0, if in_f32 { f64::from(at[1] as f32 - 1.0) } else { at[1] - 1.0 }, 0.0];
            scene.set_step(id, &[at], &[end]).unwrap();
            let found = scene
                .impacts_with(ImpactOptions::new().separation(0.001).cap_separation(0.1))
                .unwrap();
            assert_eq!(found.len(), 1, "step {step}");
            at = advanced(at, end, found[0].time, in_f32);
            assert!(
                !pliant_oracle::segment_meets_triangle([[0.0, 1.0, 0.0], at], corners),
                "step {step}"
            );
        }
    }
}

#[test]
fn an_unwelded_seam_does_not_stop_a_rigid_motion() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[x, y]| [x, y, 0.0]);
    let square = Body::new(corners.into(), Cells::Triangles(vec![[0, 1, 2], [3, 4, 5]]));
    for frame in Frame::some(6) {
        let (mut scene, start) = (Scene::new(), frame.place(&square));
        let id = scene.add(describe(&start)).unwrap();
        scene
            .set_step(
                id,
                &start.positions,
                &frame.place(&twisted(square.clone(), 0.3).shifted([0.5, 0.2, 1.0])).positions,
            )
            .unwrap();
        assert_eq!(scene.impacts().unwrap().len(), 11);
        assert!(scene.impacts_with(ImpactOptions::new().skip_at_rest(0.0)).unwrap().is_empty());
    }
}

#[test]
fn candidates_that_do_not_cover_a_query_lose_nothing_and_say_so() {
    let mut scene = scene_of([&sheet(2)]);
    let id = scene.add(describe(&particle([0.3, 0.6, 1.0]))).unwrap();
    scene.set_step(id, &[[0.3, 0.6, 0.25]], &[[0.3, 0.6, -1.0]]).unwrap();
    let kept = scene.surface_candidates(CandidateOptions::new().margin(0.01)).unwrap();
    assert_eq!(
        (
            scene.impacts_with(ImpactOptions::new().kept(&kept)).unwrap().len(),
            scene.counters().replayed
        ),
        (1, 0)
    );
    let near = scene.proximities_with(0.26, ProximityOptions::new().kept(&kept)).unwrap();
    assert_eq!((near.len(), scene.counters().replayed), (1, 0));
}
