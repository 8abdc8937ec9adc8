//! Frames that are flat, still, in flight or fanned: their answers, and that their work stays small.

use std::f64::consts::TAU;

use pliant::{Caps, Cause, ImpactOptions, ImpactStatus, Strategy};
use pliant_oracle::{Body, Cells, Point};

use crate::support::bodies::{Place, block, sheet};
use crate::support::{Ask, Mirror};
use crate::surfaces::search::Search;

fn stepping(body: Body, to: impl FnMut(Point) -> Point) -> Body {
    Body { end: Some(body.positions.clone().map(to)), ..body }
}

#[test]
fn a_sheet_that_rests_lands_sinks_or_slides_has_the_oracles_impacts() {
    let (on, above) = ([0.0; 3], [0.0, 0.0, 0.3]);
    let paths = [[on, on], [above, on], [on, [0.0, 0.0, -0.3]], [on, [0.4, 0.3, 0.0]]];
    let slopes: [fn(Point) -> Point; 2] = [|p| p, |[x, y, z]| [x, y, z + 0.3 * x + 0.7 * y]];
    let mut found = 0;
    for (slope, [from, to]) in slopes.into_iter().flat_map(|own| paths.map(|path| (own, path))) {
        let cloth = sheet(3).map(|[x, y, z]| [0.9 * x + 0.11, 0.9 * y + 0.07, z]);
        let end = Some(cloth.positions.clone().shifted(to).map(slope));
        let cloth = Body { end, ..cloth.shifted(from).map(slope) };
        let mut mirror = Mirror::on(&[], [sheet(3).map(slope), cloth]);
        found += usize::from(Search::default().check_impacts(&mut mirror).len() > 10);
    }
    // On the slope, rounding decides whether a resting sheet touches.
    assert!(found >= 7, "{found}");
}

#[test]
fn the_earliest_impact_tests_few_pairs_after_one_at_time_zero() {
    let cloth = stepping(sheet(30).shifted([0.11, 0.07, 0.0]), |[x, y, z]| [x + 0.4, y + 0.3, z]);
    let mut scene = Mirror::on(&[], [sheet(30), cloth]).scene;
    let (all, tested) = (scene.impacts().unwrap(), scene.counters().tested);
    let first = scene.impacts_with(ImpactOptions::new().earliest_only(true)).unwrap();
    assert_eq!(first.first(), all.iter().find(|own| own.status == ImpactStatus::Touching));
    assert!(5 * scene.counters().tested < tested, "{:?}, {tested}", scene.counters());
}

#[test]
fn flying_and_turning_let_few_more_pairs_through_than_standing() {
    let (sin, cos) = (TAU / 12.0).sin_cos();
    let candidates = |to: &dyn Fn(Point) -> Point| {
        let bodies = [0.0, 0.4].map(|z| sheet(50).shaken(1, 0.2).shifted([0.3, 0.0, z]));
        let mut scene = Mirror::on(&[], bodies.map(|body| stepping(body, to))).scene;
        scene.impacts().unwrap();
        scene.counters().candidates
    };
    let standing = candidates(&|p| p);
    assert!(candidates(&|p| p.map(|x| x + 100.0)) < 2 * standing);
    assert!(candidates(&|[x, y, z]| [cos * x - sin * y, sin * x + cos * y, z]) < 3 * standing);
}

#[test]
fn a_search_in_flight_keeps_the_pairs_that_may_count_as_hits() {
    for (gap, kept) in [(1.0005, 1), (1.01, 0)] {
        for thickness in [[0.5, 0.5], [0.25, 0.75]] {
            let pair = Body::new(vec![[0.0; 3], [gap, 0.0, 0.0]], Cells::Particles);
            let pair =
                Body { thickness: thickness.into(), ..stepping(pair, |p| p.map(|x| x + 9.0)) };
            let mut scene = Mirror::on(&[], [pair]).scene;
            scene.impacts().unwrap();
            assert_eq!(scene.counters().candidates, kept, "{gap}, {thickness:?}");
        }
    }
}

/// A fan whose rim goes around so many `turns`, rising and falling.
fn fan(spokes: u32, turns: f64, closed: bool) -> Body {
    let rim = (0..spokes).map(|i| {
        let share = f64::from(i) / f64::from(spokes);
        let (sin, cos) = (TAU * turns * share).sin_cos();
        [cos, sin, 0.1 * (TAU * share * 1.5 + 0.3).sin()]
    });
    let triangles = (u32::from(!closed)..spokes).map(|i| [spokes, (i + spokes - 1) % spokes, i]);
    Body::new(rim.chain([[0.0; 3]]).collect(), Cells::Triangles(triangles.collect()))
}

#[test]
fn a_fan_intersects_itself_once_it_goes_around_twice() {
    let ask = Ask::Intersections { skip: false };
    for (spokes, closed) in [(7, true), (7, false), (40, true), (41, false)] {
        let mut mirror = Mirror::on(&[], [fan(spokes, 1.0, closed)]);
        assert!(mirror.check(ask).is_empty());
        mirror.set_positions(mirror.ids()[0], fan(spokes, 2.0, closed).positions);
        assert!(!mirror.check(ask).is_empty(), "{spokes}, {closed}");
    }
}

#[test]
fn a_fan_that_only_rounding_would_show_as_simple_is_tested() {
    // Its first and last spokes are one line, so that the triangles beside them touch.
    let mut found = 0;
    for seed in 0..300 {
        let [a, b] = [0, 1].map(|number| crate::support::bodies::noise(seed, number));
        let spoke = |s: f64, t: f64| [0, 1, 2].map(|k| s * a[k] + t * b[k]);
        let rim = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.3), (0.0, -1.0), (0.5, 0.0), (0.0, 0.0)];
        let triangles = Cells::Triangles(Vec::from_iter((0..4).map(|i| [5, i, i + 1])));
        let body = Body::new(rim.map(|(s, t)| spoke(s, t)).into(), triangles);
        found += Mirror::on(&[], [body]).check(Ask::Intersections { skip: false }).len();
    }
    assert!(found >= 300);
}

#[test]
fn flat_tets_cost_no_overlaps_and_thin_ones_keep_their_contacts() {
    let mut mirror = Mirror::on(&[], [block([8; 3]).map(|[x, y, _]| [x, y, 1.0])]);
    mirror.scene.set_caps(Caps::default().with_overlaps(0));
    assert!(mirror.scene.contacts().unwrap().is_empty());
    // Too thin for `f32`.
    let thin = block([1; 3]).map(|[x, y, z]| [x, y, 1.0 + 1e-12 * z]);
    let grain = Body::new(vec![[0.3, 0.4, 1.0 + 5e-13]], Cells::Particles);
    assert_eq!(Mirror::on(&[], [thin, grain]).check(Ask::Contacts).len(), 1);
}

#[test]
fn a_wide_search_leaves_out_just_the_rings() {
    let mut mirror = Mirror::on(&[], [sheet(7).shaken(3, 0.2)]);
    for ring in [1, 2, 3] {
        let found = Search { ring, ..Search::within(2.6) }.check_proximities(&mut mirror);
        assert!(!found.is_empty());
    }
}

#[test]
fn the_cap_on_overlaps_counts_all_kinds_of_pair_together() {
    let apart = |body: Body| Body { self_collision: false, ..body };
    let bodies = [sheet(8).shaken(1, 0.2), sheet(8).shaken(2, 0.2).shifted([0.3; 3])].map(apart);
    let mut scene = Mirror::on(&[], bodies.map(|body| Body { is_static: false, ..body })).scene;
    let least = |scene: &mut pliant::Scene, ask: &dyn Fn(&mut pliant::Scene) -> bool| {
        let caps = Vec::from_iter(0..1 << 16);
        caps.partition_point(|&cap| {
            scene.set_caps(Caps::default().with_overlaps(cap));
            !ask(scene)
        })
    };
    let options = pliant::CandidateOptions::new().margin(0.25);
    let each = [pliant::CandidateKind::VertexFace, pliant::CandidateKind::EdgeEdge]
        .map(|kind| least(&mut scene, &|scene| scene.candidates_with(kind, options).is_ok()));
    let whole = least(&mut scene, &|scene| scene.proximities(0.5).is_ok());
    assert!(each[0] > 0 && whole == each[0] + each[1], "{each:?}, {whole}");
}

#[test]
fn a_sheet_that_collapses_in_a_step_is_refused_with_the_default_caps() {
    for strategy in [Strategy::Sorted, Strategy::Uniform(Default::default())] {
        let mut scene = Mirror::on(&[], [stepping(sheet(230), |_| [1.0; 3])]).scene;
        scene.set_strategy(strategy);
        let error = scene.impacts().unwrap_err();
        assert_eq!(error.cause(), Cause::TooManyOverlaps { cap: 1 << 32 });
        assert!(error.to_string().contains("collapsed, a distance is in the wrong unit"));
    }
}
