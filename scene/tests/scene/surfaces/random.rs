//! Random scenes, against the oracle and against each pair on its own.

use std::collections::BTreeMap;

use pliant::{CandidateKind, ImpactStatus, PairKind, Strategy};
use pliant_oracle::{self as oracle, Body, Cells, SurfacePair, distance_at};

use super::search::{Key, Search, impact_key, oracle_key, proximity_key, rounding};
use crate::support::bodies::{Place, block, rod, sheet};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror};

#[test]
fn each_record_is_that_of_its_pair_alone_after_any_edits() {
    let (mut impacts, mut proximities, mut left_out) = ([0; 4], [0; 4], 0);
    for seed in 0..32 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        for (count, cells) in [(12, Cells::Particles), (6, rod(5).cells)] {
            let positions = generator.positions(count);
            mirror.add(Body {
                end: Some(generator.nudged(&positions)),
                ..Body::new(positions, cells)
            });
        }
        mirror.scene.set_strategy(Strategy::ALL[seed as usize / 4 % Strategy::ALL.len()]);
        for round in 0..6 {
            mirror.label = format!("seed {seed}, round {round}");
            (0..generator.rng.u8(1..5)).for_each(|_| generator.edit(&mut mirror));
            let chosen = generator.some_of(&mirror.ids());
            let found = Search::random(&mut generator, &chosen).check_impacts(&mut mirror);
            found.iter().for_each(|record| impacts[record.kind as usize] += 1);
            left_out += mirror.scene.counters().left_out;
            let found = Search::random(&mut generator, &chosen).check_proximities(&mut mirror);
            found.iter().for_each(|record| proximities[record.kind as usize] += 1);
            for kind in [CandidateKind::VertexEdge, CandidateKind::VertexVertex] {
                mirror.check(Ask::Candidates {
                    kind,
                    swept: round % 2 == 0,
                    margin: generator.length(),
                });
            }
        }
    }
    let counts = [impacts, proximities];
    assert!(counts.as_flattened().iter().all(|&count| count > 20) && left_out > 100, "{counts:?}");
}

/// A small moving body of each kind and more particles, as rational arithmetic is slow.
fn small_scene(seed: u64) -> (Mirror, f64) {
    let mut generator = Generator::new(seed);
    let cells = [
        (4, Cells::Tets(vec![[0, 1, 2, 3]])),
        (4, Cells::Triangles(vec![[0, 1, 2], [0, 2, 3]])),
        (4, rod(3).cells),
        (3, Cells::Particles),
        (2, Cells::Particles),
    ];
    let thick = seed % 8 >= 4;
    let bodies = cells.map(|(count, cells)| {
        let mut body = Body::new(generator.positions(count), cells);
        body.end = Some(generator.nudged(&body.positions));
        match generator.rng.u8(..3) {
            0 if thick => body.thickness.fill(generator.length()),
            1 if thick => body.thickness.fill_with(|| generator.length()),
            _ => {}
        }
        body
    });
    (Mirror::on(&[], bodies), if thick { generator.length() } else { 0.0 })
}

fn by_key(pairs: Vec<SurfacePair>) -> BTreeMap<Key, SurfacePair> {
    pairs.into_iter().map(|pair| (oracle_key(&pair), pair)).collect()
}

#[test]
fn impacts_match_the_oracle() {
    let mut hits = BTreeMap::new();
    for seed in 0..64 {
        let (mut mirror, separation) = small_scene(seed);
        let truths = oracle::impacts(mirror.model(), separation).into_iter();
        let mut truths = BTreeMap::from_iter(truths.map(|(pair, time)| (oracle_key(&pair), time)));
        let pairs = by_key(oracle::surface_pairs(mirror.model(), true, separation));
        for found in Search::within(separation).check_impacts(&mut mirror) {
            let (pair, truth) = (&pairs[&impact_key(&found)], truths.remove(&impact_key(&found)));
            let gap = || distance_at(pair.kind, &pair.start, &pair.end, found.time);
            let right = match (found.status, pair.reach > 0.0) {
                (ImpactStatus::Touching, false) => truth == Some(oracle::Time::ZERO),
                (ImpactStatus::Touching, true) => {
                    found.time == 0.0 && gap() <= pair.reach + rounding(pair)
                }
                (ImpactStatus::Hit, false) => {
                    truth.is_some_and(|t| found.time > t.floor * (1.0 - 1e-6))
                }
                (ImpactStatus::Hit, true) => (gap() / pair.reach - 1.0).abs() <= 1e-3,
                _ => false,
            };
            let late = truth.is_some_and(|truth| found.time > truth.floor);
            assert!(right && !late, "seed {seed}: {found:?}, {truth:?}, {pair:?}");
            if found.status == ImpactStatus::Hit {
                *hits.entry((found.kind, pair.reach > 0.0)).or_insert(0) += 1;
            }
        }
        assert!(truths.is_empty(), "seed {seed}: {truths:?} are missed");
    }
    assert!(PairKind::ALL.iter().all(|&kind| hits.contains_key(&(kind, true))), "{hits:?}");
    assert!(hits.values().sum::<usize>() > 500 && hits.len() >= 7, "{hits:?}");
}

#[test]
fn proximities_match_the_oracle() {
    let mut counts = [0; 4];
    for seed in 0..64 {
        let (mut mirror, distance) = (small_scene(seed).0, [0.0, 0.3, 0.5][seed as usize % 3]);
        let mut truths = by_key(
            oracle::proximities(mirror.model(), distance).into_iter().map(|p| p.0).collect(),
        );
        let pairs = by_key(oracle::surface_pairs(mirror.model(), false, distance));
        for found in Search::within(distance).check_proximities(&mut mirror) {
            let pair = &pairs[&proximity_key(&found)];
            let truth = distance_at(pair.kind, &pair.start, &pair.start, 0.0);
            let error = (truth - pair.reach).max(2.0 * (found.distance - truth).abs());
            assert!(error <= rounding(pair), "seed {seed}: {found:?}, {pair:?}");
            counts[found.kind as usize] += usize::from(truths.remove(&oracle_key(pair)).is_some());
        }
        assert!(truths.is_empty(), "seed {seed}: {truths:?} are missed");
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_capped_step_leaves_out_only_touching_pairs_and_ends_before_any_other_touches() {
    let mut stopped = 0;
    for seed in 4..16 {
        let (mut mirror, _) = small_scene(seed);
        let search = Search { fraction: Some(0.25), ..Search::within(0.5) };
        let found = search.check_impacts(&mut mirror);
        let mut touching = 0;
        for pair in search.pairs(&mirror, true) {
            let time = found
                .iter()
                .find(|found| impact_key(found) == oracle_key(&pair))
                .map(|found| found.time);
            match oracle::first_touch(pair.kind, &pair.start, &pair.end) {
                Some(oracle::Time::ZERO) => touching += u64::from(time.is_none()),
                Some(touch) => {
                    assert!(
                        time.is_some_and(|t| 0.0 < t && t < touch.floor),
                        "seed {seed}: {pair:?}"
                    );
                    stopped += 1;
                }
                None => assert!(time.is_none_or(|time| time > 0.0), "seed {seed}: {pair:?}"),
            }
        }
        assert_eq!(mirror.scene.counters().left_out, touching, "seed {seed}");
    }
    assert!(stopped > 50, "{stopped}");
}

#[test]
fn rings_and_the_normal_test_each_leave_out_more_as_they_widen() {
    for body in [sheet(5), block([2; 3])] {
        let body = body.shaken(1, 0.6);
        let body = Body { end: Some(body.positions.clone().shaken(2, 0.4)), ..body };
        let mut mirror = Mirror::on(&[], [body]);
        let plain = Search::within(1.0);
        let rings = [0, 1, 2].map(|ring| Search { ring, ..plain });
        let cosines = [1.0, 0.5, -0.9].map(|cosine| Search { cosine: Some(cosine), ..plain });
        for searches in [rings, cosines] {
            let near = searches.map(|search| search.check_proximities(&mut mirror).len());
            let met = searches.map(|search| search.check_impacts(&mut mirror).len());
            assert!([near, met].iter().all(|n| n[0] > n[1] && n[1] > n[2]), "{near:?}, {met:?}");
        }
    }
}
