//! Candidates that are kept and tested again, and candidates culled by 26-DOPs.

use std::collections::BTreeSet;

use glam::DVec3;
use pliant::{CandidateKind, CandidateOptions, Candidates, Cause, KeptCandidates, PairKind};
use pliant_oracle::{Body, Point, SurfacePair};

use super::search::{Key, Search, impact_key, key, least, oracle_key, proximity_key};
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

/// Requires testing `kept` to give the records of a search that are among them. Returns how many
/// there are, and how many others.
fn check(mirror: &mut Mirror, search: Search<'_>, kept: &[Candidates]) -> [usize; 2] {
    let (label, scene) = (&mirror.label, &mut mirror.scene);
    let (keys, among) = (keys(kept), Search { among: Some(kept), ..search });
    let (mut impacts, mut near) =
        (search.impacts(scene, false).unwrap(), search.proximities(scene).unwrap());
    let all = impacts.len() + near.len();
    impacts.retain(|record| keys.contains(&impact_key(record)));
    near.retain(|record| keys.contains(&proximity_key(record)));
    assert!(among.impacts(scene, false).unwrap() == impacts, "{label}: {search:?}");
    assert_eq!(among.impacts(scene, true).unwrap(), least(&impacts), "{label}: {search:?}");
    assert!(among.proximities(scene).unwrap() == near, "{label}: {search:?}");
    [impacts.len() + near.len(), all - impacts.len() - near.len()]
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
fn kept_candidates_serve_a_line_search_and_are_tested_as_they_are_after_other_steps() {
    let mut totals = [0; 2];
    for seed in 0..48 {
        let mut generator = Generator::new(seed);
        let mut mirror = random_scene(&mut generator);
        mirror.label = format!("seed {seed}");
        let chosen = generator.some_of(&mirror.ids());
        let search = Search::random(&mut generator, &chosen);
        let kept = keep(&mut mirror, search.distance, false);
        for _ in 0..2 {
            assert_eq!(check(&mut mirror, search, &kept)[1], 0, "seed {seed}");
            halve_the_step(&mut mirror);
        }
        let mut kept = kept.to_vec();
        generator.rng.shuffle(&mut kept);
        mirror.add(generator.body());
        for id in mirror.ids() {
            let start = generator.nudged(&mirror.body(id).positions);
            mirror.set_step(id, start.clone(), generator.nudged(&start));
            if generator.one_in(4) {
                mirror.exclude(id, generator.rng.choice(mirror.ids()).unwrap());
            }
        }
        let kinds = generator.rng.usize(..8).min(4);
        let counts = check(&mut mirror, Search::random(&mut generator, &chosen), &kept[..kinds]);
        totals = [0, 1].map(|at| totals[at] + counts[at]);
    }
    assert!(totals.iter().all(|&total| total > 500), "{totals:?}");
}

#[test]
fn many_kept_candidates_of_many_bodies_give_every_result() {
    let mut mirror = Mirror::on(&[], moving_crowd());
    let kept = keep(&mut mirror, 0.02, false);
    let [found, lost] = check(&mut mirror, Search::within(0.02), &kept);
    assert!(found > 5000 && lost == 0, "{found}, {lost}");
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
        assert_eq!(check(mirror, Search::default(), &fresh)[1], 0);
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
