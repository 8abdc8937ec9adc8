//! Clearances, times per vertex, capped steps, and leaving out by the shape at rest.

use fastrand::Rng;
use glam::DVec3;
use pliant::{Cause, ClearanceOptions, ImpactOptions, ProximityOptions, Scene, Scope};
use pliant_oracle::{self as oracle, Body};

use super::checks::{advanced, check_capped_steps, check_clearances};
use super::shapes::{Frame, particle, scene_of, thick};
use crate::support::Mirror;
use crate::support::bodies::{Place, describe, moving_crowd, sheet};
use crate::support::generate::Generator;

#[test]
fn clearances_are_the_oracles_and_nothing_touches_within_their_bounds() {
    for seed in 0..40 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        for step in 0..4 {
            generator.edit(&mut mirror);
            mirror.label = format!("seed {seed}, step {step}");
            let (chosen, limit) = (generator.some_of(&mirror.ids()), generator.length());
            check_clearances(
                &mut mirror,
                limit,
                [Scope::All, Scope::Involving(&chosen)][step % 2],
                &mut generator.rng,
            );
        }
    }
}

#[test]
fn bounds_allow_for_rounding_far_from_the_origin() {
    for (seed, gap) in (0..24).zip([1e-2, 3e-4, 1e-4, 3e-5, 1e-11, 1e-12].into_iter().cycle()) {
        let frame = Frame {
            scale: 1.0,
            shift: DVec3::splat(500.0),
            ..Frame::some(seed + 2).last().unwrap()
        };
        let bodies = [sheet(1), sheet(1).shifted([0.2, 0.1, gap])].map(|body| frame.place(&body));
        let mut mirror = Mirror::on(&[], bodies);
        mirror.label = format!("seed {seed}");
        check_clearances(&mut mirror, 0.1, Scope::All, &mut Rng::with_seed(seed));
        let least = |scene: &mut Scene, f64_only| {
            let found =
                scene.clearances_with(0.1, ClearanceOptions::new().f64_only(f64_only)).unwrap();
            found.iter().map(|own| own.bound).fold(1.0, f64::min)
        };
        assert!(gap < 1e-2 || least(&mut mirror.scene, false) > 0.49 * gap);
        assert!(gap < 1e-11 || least(&mut mirror.scene, true) > 0.4 * gap);
    }
}

#[test]
fn each_vertex_gets_the_time_of_its_earliest_impact() {
    let bodies = moving_crowd();
    let mut scene = Mirror::on(&[], bodies.clone()).scene;
    let (options, count) = (
        ImpactOptions::new().separation(1e-3),
        bodies.iter().map(|body| body.positions.len()).sum(),
    );
    let (impacts, mut expected) =
        (scene.impacts_with(options).unwrap(), vec![f64::INFINITY; count]);
    for (impact, vertices) in impacts.iter().zip(scene.constraints(&impacts).unwrap().vertices()) {
        assert_eq!(vertices[0], scene.first_vertex(impact.body_a).unwrap() + impact.vertices[0]);
        vertices.iter().for_each(|&vertex| {
            expected[vertex as usize] = impact.time.min(expected[vertex as usize])
        });
    }
    assert!(expected.contains(&f64::INFINITY) && impacts.len() > 1000);
    assert_eq!(scene.impact_times(options.earliest_only(true)).unwrap()[..], expected);
    scene.remove(impacts[0].body_a).unwrap();
    assert_eq!(scene.constraints(&impacts).unwrap_err().cause(), Cause::StaleBody);
}

#[test]
fn repeated_capped_steps_never_cross() {
    (0..200)
        .for_each(|seed| check_capped_steps(&mut Rng::with_seed(seed), &format!("seed {seed}")));
}

#[test]
fn what_has_come_to_rest_can_slide_over_edges_and_leave() {
    for (frame, in_f32) in Frame::some(4).flat_map(|frame| [(frame, false), (frame, true)]) {
        let rounded = |p: DVec3| if in_f32 { p.as_vec3().as_dvec3() } else { p }.to_array();
        let [floor, bead] = [sheet(4), particle([0.3, 1.4, 0.5])]
            .map(|body| frame.place(&body).map(|p| rounded(p.into())));
        let (mut scene, mut at) = (scene_of([&floor]), bead.positions[0]);
        let id = scene.add(describe(&bead)).unwrap();
        let mut push = |by: DVec3, fraction: f64| {
            let end = rounded(DVec3::from(at) + frame.turn * by * frame.scale);
            scene.set_step(id, &[at], &[end]).unwrap();
            let options = ImpactOptions::new()
                .separation(1e-3 * frame.scale)
                .cap_separation(fraction)
                .earliest_only(true);
            at = advanced(
                at,
                end,
                scene.impacts_with(options).unwrap().first().map_or(1.0, |first| first.time),
                in_f32,
            );
            frame.back(at.into())
        };
        let rest = (0..40).map(|_| push(DVec3::NEG_Z, 0.1)).last().unwrap();
        assert!(0.0 < rest.z && rest.z < 1e-3, "{rest}, {frame:?}");
        let slid = (0..75).map(|_| push(DVec3::new(0.05, 0.0, 0.0), 0.1)).last().unwrap();
        assert!(slid.x > 2.2 && slid.z > 0.0, "{slid}, {in_f32}, {frame:?}");
        assert!(push(DVec3::Z, 0.1).z > 0.99);
    }
}

#[test]
fn just_the_pairs_that_lay_close_at_rest_are_left_out() {
    let rest = thick(sheet(4).shaken(1, 0.2), 0.4);
    let crumpled = rest.clone().shaken(2, 0.7).map(|p| p.map(|x| x / 2.0));
    let model = |body: &Body| oracle::Scene { bodies: vec![body.clone()], ..Default::default() };
    let names = |body: &Body, distance| {
        Vec::from_iter(
            oracle::proximities(&model(body), distance).into_iter().map(|own| own.0.vertices),
        )
    };
    let (close, mut expected) = (names(&rest, 0.2), names(&crumpled, 0.0));
    expected.retain(|name| !close.contains(name));
    assert!(expected.len() > 100 && close.len() > 100);

    let mut scene = Scene::new();
    let id = scene.add(describe(&rest)).unwrap();
    assert!(scene.clearances(1.0).unwrap().iter().any(|own| own.bound == 0.0));
    assert!(
        scene
            .clearances_with(1.0, ClearanceOptions::new().skip_at_rest(1.0))
            .unwrap()
            .iter()
            .all(|own| own.bound > 0.09)
    );
    scene.set_positions(id, &crumpled.positions).unwrap();
    let found = scene.proximities_with(0.0, ProximityOptions::new().skip_at_rest(1.0)).unwrap();
    assert_eq!(
        Vec::from_iter(found.iter().map(|own| {
            <[_; 2]>::from(own.vertices.split_at(own.kind.arities()[0])).map(<[_]>::to_vec)
        })),
        expected
    );
    let refused = scene.proximities_with(0.0, ProximityOptions::new().skip_at_rest(-1.0));
    assert_eq!(refused.unwrap_err().cause(), Cause::BadDistance { vertex: None });
}
