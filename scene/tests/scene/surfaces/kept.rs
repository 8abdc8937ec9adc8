//! Candidates that are kept and tested again, and candidates culled by 26-DOPs.

use std::collections::BTreeSet;

use glam::DVec3;
use pliant::{
    BodyId, CandidateKind, CandidateOptions, Candidates, Cause, KeptCandidates, PairKind, Scope,
    Transform,
};
use pliant_oracle::{Body, Cells, Point, SurfacePair};

use super::search::{Key, Search, key, misuse, oracle_key};
use crate::support::Mirror;
use crate::support::bodies::{Place, block, moving_crowd, sheet};
use crate::support::generate::Generator;

fn keep(mirror: &mut Mirror, distance: f64, dops: bool) -> KeptCandidates {
    let options = CandidateOptions::new().swept(true).margin(distance / 2.0);
    mirror.scene.surface_candidates(options.cull_by_dops(dops)).unwrap()
}

fn keys(kept: &[Candidates]) -> BTreeSet<Key> {
    let of_kind = |kind: PairKind| {
        let all =
            kept.iter().filter(move |kept| kept.kind() == kind.into()).flat_map(Candidates::iter);
        all.map(move |c| key(kind, c.body_a, c.element_a, c.body_b, c.element_b))
    };
    PairKind::ALL.iter().copied().flat_map(of_kind).collect()
}

fn check(mirror: &mut Mirror, search: Search<'_>, kept: &[Candidates]) -> [usize; 2] {
    search.check_kept(mirror, kept, Scope::All)
}

fn random_scene(generator: &mut Generator) -> Mirror {
    let mut mirror = Mirror::on(&[], []);
    (0..10).for_each(|_| generator.edit(&mut mirror));
    mirror
}

fn halve_the_step(mirror: &mut Mirror) {
    for id in mirror.ids() {
        let Body { positions, end: Some(end), .. } = mirror.body(id).clone() else { continue };
        let half = positions.iter().zip(end).map(|(a, b)| [0, 1, 2].map(|k| a[k].midpoint(b[k])));
        mirror.set_step(id, positions.clone(), half.collect());
    }
}

#[test]
fn kept_candidates_serve_a_line_search_without_another_search() {
    let mut results = 0;
    for seed in 0..48 {
        let mut generator = Generator::new(seed);
        let mut mirror = random_scene(&mut generator);
        generator
            .heap(if seed % 3 == 0 { 9 } else { 0 })
            .into_iter()
            .for_each(|body| _ = mirror.add(body));
        mirror.label = format!("seed {seed}");
        let chosen = generator.some_of(&mirror.ids());
        let search = Search::random(&mut generator, &chosen);
        let kept = keep(&mut mirror, search.distance, false);
        for _ in 0..2 {
            let [found, replayed] = check(&mut mirror, search, &kept);
            assert_eq!(replayed, if keys(&kept).is_empty() { 0 } else { 3 }, "seed {seed}");
            results += found;
            halve_the_step(&mut mirror);
        }
    }
    assert!(results > 5000, "{results}");
}

#[test]
fn kept_candidates_give_a_search_s_answer_after_any_edits() {
    let mut totals = [0; 2];
    for seed in 0..64 {
        let mut generator = Generator::new(seed);
        let mut mirror = random_scene(&mut generator);
        generator
            .heap(if seed % 5 == 0 { 9 } else { 0 })
            .into_iter()
            .for_each(|body| _ = mirror.add(body));
        for round in 0..3 {
            mirror.label = format!("seed {seed}, round {round}");
            let counts = misuse(&mut mirror, &mut generator, Generator::rearrange);
            totals = [0, 1].map(|at| totals[at] + counts[at]);
        }
    }
    assert!(totals[0] > 5000 && (30..400).contains(&totals[1]), "{totals:?}");
}

/// A particle that falls through a sheet, and another that passes beside it.
fn fall() -> (Mirror, BodyId) {
    let start = vec![[0.5, 0.25, 1.0], [5.0, 0.25, 1.0]];
    let end = Some(start.clone().shifted([0.0, 0.0, -2.0]));
    let mirror = Mirror::on(&[], [sheet(1), Body { end, ..Body::new(start, Cells::Particles) }]);
    let dust = mirror.ids()[1];
    (mirror, dust)
}

#[test]
fn no_collision_is_lost_where_kept_candidates_do_not_cover_a_query() {
    type Change = fn(&mut Mirror, BodyId);
    let swept = CandidateOptions::new().swept(true);
    let cases: [(&str, CandidateOptions<'_>, f64, Change, usize); 7] = [
        ("not swept", CandidateOptions::new(), 0.0, |_, _| {}, 1),
        ("too small a margin", swept.margin(0.5), 4.0, |_, _| {}, 3),
        (
            "off its path",
            swept,
            0.0,
            |mirror, dust| {
                let Body { positions, end, .. } = mirror.body(dust).clone();
                mirror.set_step(
                    dust,
                    positions,
                    end.unwrap().map(|[x, y, z]| [if x > 1.0 { -4.0 } else { x }, y, z]),
                );
            },
            2,
        ),
        (
            "a new body",
            swept,
            0.0,
            |mirror, _| _ = mirror.add(sheet(1).shifted([4.5, 0.0, 0.0])),
            2,
        ),
        ("a new thickness", swept, 0.0, |mirror, _| mirror.set_thickness(mirror.ids()[0], 4.0), 3),
        (
            "a transform",
            swept,
            0.0,
            |mirror, dust| {
                let mut rows = Transform::IDENTITY.rows();
                rows[0][3] = -4.5;
                mirror.set_transforms(dust, [rows; 2]);
            },
            1,
        ),
        (
            "a body that was near none",
            swept.scope(Scope::All),
            0.0,
            |mirror, _| {
                mirror.set_positions(mirror.ids()[2], sheet(1).shifted([4.5, 0.0, 0.0]).positions);
            },
            2,
        ),
    ];
    for (name, options, separation, change, least) in cases {
        let (mut mirror, dust) = fall();
        mirror.add(Body { self_collision: false, ..sheet(1).shifted([100.0; 3]) });
        let kept = mirror.scene.surface_candidates(options).unwrap();
        change(&mut mirror, dust);
        let search = Search::within(separation);
        let found =
            Search { among: Some(&kept), ..search }.impacts(&mut mirror.scene, false).unwrap();
        assert!(found.len() >= least && mirror.scene.counters().replayed == 0, "{name}: {found:?}");
        assert_eq!(Ok(found), search.impacts(&mut mirror.scene, false), "{name}");
    }
}

#[test]
fn a_spare_margin_lets_vertices_leave_their_paths_by_as_much() {
    for (shift, replayed) in [(0.24, 3), (0.26, 0)] {
        let (mut mirror, dust) = fall();
        let kept = keep(&mut mirror, 1.0, false);
        let Body { positions, end, .. } = mirror.body(dust).clone().shifted([0.0, shift, 0.0]);
        mirror.set_step(dust, positions, end.unwrap());
        assert_eq!(check(&mut mirror, Search::within(0.5), &kept)[1], replayed);
    }
}

#[test]
fn many_kept_candidates_of_many_bodies_give_every_result() {
    let mut mirror = Mirror::on(&[], moving_crowd());
    let kept = keep(&mut mirror, 0.02, false);
    let [found, replayed] = check(&mut mirror, Search::within(0.02), &kept);
    assert!(found > 5000 && replayed == 3, "{found}, {replayed}");
}

#[test]
fn candidates_of_other_topology_or_of_the_wrong_kinds_are_refused() {
    let bodies = [block([1; 3]), sheet(2).shifted([-0.5, -0.5, 0.5])];
    let assert_refused = |mirror: &mut Mirror, kept: &[Candidates]| {
        let search = Search { among: Some(kept), ..Search::default() };
        let errors = [
            search.impacts(&mut mirror.scene, false).err(),
            search.proximities(&mut mirror.scene).err(),
        ];
        assert_eq!(errors.map(|e| e.map(|e| e.cause())), [Some(Cause::WrongCandidates); 2]);
        let fresh = keep(mirror, 0.0, false);
        check(mirror, Search::default(), &fresh);
    };
    let mut mirror = Mirror::on(&[], bodies.clone());
    let kept = keep(&mut mirror, 0.0, false);
    let faces = mirror.scene.candidates(CandidateKind::FaceFace).unwrap();
    assert_refused(&mut mirror, &[faces]);
    assert_refused(&mut mirror, &[kept[0].clone(), kept[0].clone()]);
    assert_refused(&mut Mirror::on(&[], bodies.clone()), &kept);
    mirror.replace(mirror.ids()[1], bodies[1].clone());
    assert_refused(&mut mirror, &kept);

    let kept = keep(&mut mirror, 0.0, false);
    mirror.remove(mirror.ids()[1]);
    assert_refused(&mut mirror, &kept);
    mirror.add(bodies[1].clone());
    assert_refused(&mut mirror, &kept);
}

/// How far apart the swept primitives are along the best of a 26-DOP's directions.
fn dop_gap(pair: &SurfacePair) -> f64 {
    let (split, origin) = (pair.vertices[0].len(), DVec3::from(pair.start[0]));
    let first: Vec<Point> = [&pair.start[..split], &pair.end[..split]].concat();
    let second: Vec<Point> = [&pair.start[split..], &pair.end[split..]].concat();
    let directions = (0..27).map(|i| DVec3::from([i % 3, i / 3 % 3, i / 9].map(f64::from)) - 1.0);
    let gaps = directions.filter(|&direction| direction != DVec3::ZERO).map(|direction| {
        let along = |point: &Point| (DVec3::from(*point) - origin).dot(direction);
        let low = first.iter().map(along).fold(f64::MAX, f64::min);
        (low - second.iter().map(along).fold(f64::MIN, f64::max)) / direction.length()
    });
    gaps.fold(f64::MIN, f64::max)
}

#[test]
fn dops_cull_the_candidates_that_one_of_their_directions_parts() {
    let mut counts = [0; 2];
    for seed in 0..48 {
        let mut generator = Generator::new(seed);
        let (mut mirror, distance) = (random_scene(&mut generator), generator.length());
        let mut left = keys(&keep(&mut mirror, distance, true));
        for pair in Search::within(distance).pairs(&mirror, true) {
            let (is_kept, gap) = (left.remove(&oracle_key(&pair)), dop_gap(&pair));
            let rounding = 1e-14 * (DVec3::from(pair.start[0]).length() + 4.0);
            let right = if is_kept {
                gap <= 1.001 * pair.reach + rounding
            } else {
                gap > pair.reach - 1e-15 && gap > 0.0
            };
            assert!(right, "seed {seed}: {pair:?}, {gap}");
            counts[usize::from(is_kept)] += 1;
        }
        assert!(left.is_empty(), "seed {seed}: {left:?}");
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}
