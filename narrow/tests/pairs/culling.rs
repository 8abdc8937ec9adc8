//! The filters for moving pairs never drop one that the full test would keep.

use pliant_core::{Elements, Positions, Primitives, SimdLevel};
use pliant_narrow::batch::{self, Counters, MovingPair, Surfaces, overlapping_dops};
use pliant_narrow::{Closest, Impact, PairKind, Separation};

use crate::cases::{power, rounded};
use crate::motions::{Motion, seeds};

/// Calls `check` with the motions as two sets, in which motion `i` has the ids `ids[..][i]`.
pub fn with_sets<T>(
    motions: &[Motion],
    radii: &[f64],
    swept: bool,
    check: impl Fn([&Primitives<'_>; 2], [Vec<u32>; 2]) -> T,
) -> T {
    let [start, end] = [|m: &Motion| m.start, |m: &Motion| m.end]
        .map(|points| Positions::new(motions.iter().flat_map(points).collect::<Vec<_>>()).unwrap());
    let ([m, n], count) = (motions[0].kind.arities(), motions.len());
    let corners = [0..m, m..m + n].map(|own| {
        let indices = (0..count).flat_map(|i| own.clone().map(move |k| (4 * i + k) as u32));
        Elements::new(indices.collect::<Vec<_>>(), own.len(), 4 * count).unwrap()
    });
    let radii: Vec<f64> = radii.iter().flat_map(|&radius| [radius; 4]).collect();
    let ends = [&start, &end].map(|positions| rounded(positions.view().points()));
    let rounded = ends.each_ref().map(Vec::as_slice);
    let sets = corners.each_ref().map(|elements| {
        let set = Primitives::new(start.view(), elements.view()).unwrap();
        let set = if swept { set.swept_to(end.view()).unwrap() } else { set };
        match radii[..] {
            [] => set.with_rounded(rounded),
            [first, ..] if radii.iter().all(|&radius| radius == first) => {
                set.with_thickness(first).unwrap().with_rounded(rounded)
            }
            _ => {
                let most = radii.iter().copied().fold(0.0, f64::max);
                set.with_bounded_thickness(&radii, most).unwrap().with_rounded(rounded)
            }
        }
    });
    let ids = corners.each_ref().map(|elements| match elements.arity() {
        1 => elements.view().indices().to_vec(),
        _ => (0..count as u32).collect(),
    });
    check(sets.each_ref(), ids)
}

/// Checks motions of one kind, and returns whether the filters dropped a fair share of them.
pub fn check_batch(motions: &[Motion], radii: &[f64]) -> bool {
    let separation =
        |i: usize| Separation::new(radii.get(i).map_or(0.0, |radius| 2.0 * radius)).unwrap();
    with_sets(motions, radii, true, |sets, ids| {
        let mut effective = true;
        let surfaces = Surfaces::new(sets).unwrap();
        let found: Vec<_> =
            ids[0].iter().zip(&ids[1]).map(|(&a, &b)| surfaces.impact(a, b)).collect();
        for (i, motion) in motions.iter().enumerate().filter(|(i, _)| found[*i].is_some()) {
            assert_eq!(found[i], motion.impact(separation(i)), "{motion:?}");
        }
        check_settled(motions, &surfaces, &ids, &found);
        for until in [1.0, 0.5, 0.3, 0.25 - 1e-9, 0.01, 0.0] {
            let mut kept = SimdLevel::available().map(|simd| {
                let ([mut a, mut b], mut counters) = (ids.clone(), Counters::default());
                let kept = surfaces.cull(simd, until, &mut a, &mut b, &mut counters).unwrap();
                assert_eq!((counters.candidates, counters.edges), (a.len() as u64, kept as u64));
                a[..kept].to_vec()
            });
            let first = kept.next().unwrap();
            assert!(kept.all(|other| other == first));
            // The filter in `f32` changes nothing. It would give up on a long batch of such pairs.
            let bare = sets.map(|set| set.with_rounded([&[]; 2]));
            for surfaces in [surfaces, Surfaces::new(bare.each_ref()).unwrap()] {
                let pieces = ids[0].chunks(64).zip(ids[1].chunks(64)).flat_map(|(a, b)| {
                    let (mut a, mut b, simd) = (a.to_vec(), b.to_vec(), SimdLevel::best());
                    let kept = surfaces.cull(simd, until, &mut a, &mut b, &mut Counters::default());
                    a.into_iter().take(kept.unwrap())
                });
                assert!(pieces.eq(first.iter().copied()));
            }
            let due =
                (0..motions.len()).filter(|&i| found[i].is_some_and(|found| found.time <= until));
            for i in due.clone() {
                assert!(
                    first.binary_search(&ids[0][i]).is_ok(),
                    "{until}: {:?}, {:?}",
                    motions[i],
                    separation(i)
                );
            }
            let misses = motions.len() - due.count();
            effective &= motions.len() - first.len() > misses / 4;
        }
        let [mut a, mut b] = ids.clone();
        let kept = overlapping_dops(sets, &mut a, &mut b);
        // A hit may be 0.1% beyond its reach, where the polytopes may part.
        for i in (0..motions.len()).filter(|&i| found[i].is_some()) {
            let lost = a[..kept].binary_search(&ids[0][i]).is_err();
            assert!(!lost || motions[i].true_time(radii.get(i).map_or(0.0, |r| 2.0 * r)).is_none());
        }
        effective && kept < motions.len()
    })
}

/// Requires what batches settle, and their closest points, to be what single pairs get, bit for bit.
/// Returns how many hits were settled.
fn check_settled(
    motions: &[Motion],
    surfaces: &Surfaces<'_>,
    ids: &[Vec<u32>; 2],
    found: &[Option<Impact>],
) -> usize {
    let (kind, mut settled) = (motions[0].kind, 0);
    for simd in SimdLevel::available() {
        let ([mut a, mut b], mut hits) = (ids.clone(), vec![None; motions.len()]);
        let place = |first: u32| ids[0].binary_search(&first).unwrap();
        let take = |first, _, impact| assert!(hits[place(first)].replace(impact).is_none());
        let kept = surfaces
            .cull_and_settle(simd, 1.0, [&mut a, &mut b], &mut Counters::default(), take)
            .unwrap();
        settled = hits.iter().flatten().count();
        for &first in &a[..kept] {
            assert!(std::mem::replace(&mut hits[place(first)], found[place(first)]).is_none());
        }
        for ((motion, hit), found) in motions.iter().zip(hits).zip(found) {
            assert_eq!(hit, *found, "{motion:?}");
        }
        let hits = Vec::from_iter(
            motions.iter().zip(found).filter_map(|(motion, found)| Some((motion, (*found)?))),
        );
        let read = |points| Positions::new(points).unwrap().view().points().try_into().unwrap();
        let pairs = hits.iter().map(|(motion, hit)| {
            let mut points: [[[f64; 3]; 4]; 2] = [motion.start, motion.end].map(read);
            points.iter_mut().for_each(|end| end[kind.arities().iter().sum()..].fill([1.0; 3]));
            MovingPair { points, time: hit.time }
        });
        let mut closest = vec![Closest::default(); hits.len()];
        batch::closest_at(simd, kind, &Vec::from_iter(pairs), &mut closest);
        for (&(motion, hit), closest) in hits.iter().zip(closest) {
            let single = pliant_narrow::closest_at(kind, motion.start, motion.end, hit).unwrap();
            assert_eq!(format!("{closest:?}"), format!("{single:?}"), "{motion:?}");
        }
    }
    settled
}

#[test]
fn batches_settle_nearly_all_hits_in_general_position() {
    for kind in [PairKind::VertexFace, PairKind::EdgeEdge] {
        let motions = Vec::from_iter(seeds(20_000).map(|(_, mut rng)| {
            let mut points = || [(); 4].map(|()| [(); 3].map(|()| rng.f64()));
            Motion { kind, start: points(), end: points() }
        }));
        with_sets(&motions, &[], true, |sets, ids| {
            let (surfaces, pairs) = (Surfaces::new(sets).unwrap(), ids[0].iter().zip(&ids[1]));
            let found = Vec::from_iter(pairs.map(|(&a, &b)| surfaces.impact(a, b)));
            let (settled, hits) =
                (check_settled(&motions, &surfaces, &ids, &found), found.iter().flatten().count());
            assert!(hits > 1000 && settled > hits * 95 / 100, "{settled} of {hits}");
        });
    }
}

/// Requires the batch forms for still pairs of one kind to give what the single ones do, bit for bit.
pub fn check_near(pairs: &[Motion], radii: &[f64]) -> usize {
    let (kind, bits) = (pairs[0].kind, |found: &Closest| format!("{found:?}"));
    with_sets(pairs, radii, false, |sets, ids| {
        let surfaces = Surfaces::new(sets).unwrap();
        let near = ids[0].iter().zip(&ids[1]).filter(|&(&a, &b)| surfaces.near(a, b));
        let near = Vec::from_iter(near.map(|pair| *pair.0));
        for simd in SimdLevel::available() {
            let [mut a, mut b] = ids.clone();
            let kept = surfaces.keep_near(simd, &mut a, &mut b).unwrap();
            // Other kinds are culled, which is checked against the truth.
            if kind <= PairKind::EdgeEdge {
                assert_eq!(a[..kept], near, "{:?}, {:?}", pairs[0], radii.first());
            }
            let mut found = vec![Closest::default(); pairs.len()];
            let points = sets[0].start().as_chunks().0.iter().map(<[_; 4]>::each_ref);
            batch::closest(simd, kind, &Vec::from_iter(points), &mut found);
            for (pair, found) in pairs.iter().zip(&found) {
                assert_eq!(bits(found), bits(&pair.closest()), "{pair:?}");
            }
        }
        near.len()
    })
}

#[test]
fn batches_find_the_same_pairs_near_and_the_same_closest_points() {
    let all = Vec::from_iter(seeds(12_000).map(|(_, mut rng)| Motion::hard(&mut rng).still()));
    for &kind in PairKind::ALL {
        let pairs = Vec::from_iter(all.iter().copied().filter(|pair| pair.kind == kind));
        // A group of four is settled by the filter only if all are, so each reach has a batch.
        for beyond in [-0.5, -1e-9, -1e-12, -1e-13, -2e-14, 0.0, 1e-15, 1e-12, 0.5] {
            let radius = |pair: &Motion| {
                let radius = (pair.closest().distance + beyond * pair.width()) / 2.0;
                if radius < 1e-90 { 0.0 } else { radius.min(1e30) }
            };
            let near = check_near(&pairs, &Vec::from_iter(pairs.iter().map(radius)));
            assert!(near > 0 && (near < pairs.len() || beyond > -1e-12), "{kind:?}, {beyond}");
        }
    }
}

#[test]
fn no_impact_up_to_a_time_is_culled_on_any_simd_level() {
    let all: Vec<Motion> = seeds(6001).map(|(_, mut rng)| Motion::hard(&mut rng)).collect();
    for &kind in PairKind::ALL {
        let motions: Vec<Motion> =
            all.iter().copied().filter(|motion| motion.kind == kind).collect();
        let radius = |(i, motion): (usize, &Motion)| {
            let radius = motion.width() * power(-[2, 3, 4, 6, 20, 45, 60][i % 7]);
            if radius < 1e-90 { 0.0 } else { radius }
        };
        for radii in [Vec::new(), motions.iter().enumerate().map(radius).collect()] {
            assert!(check_batch(&motions, &radii), "the filters clear too little");
        }
        // Gaps just under the reach, far enough out for `f32` to round them across the reach.
        let far = seeds(2000).map(|(seed, mut rng)| {
            let offset = power(seed as i32 % 30) + rng.f64();
            Motion::lattice(&mut rng).map(|point| point.map(|x| x * 1.1 + offset))
        });
        let far: Vec<Motion> = far.filter(|motion| motion.kind == kind).collect();
        assert!(check_batch(&far, &vec![0.5501; far.len()]), "the filters clear too little");
    }
}

#[test]
fn an_unresolved_pair_does_not_depend_on_its_batch() {
    let ends = |x: f64| [[0.82, 0.823, 0.0], [x, x, 0.0]];
    let stalling = (0..400).map(|step| (ends(2.3214e-13 + f64::from(step - 200) * 2e-18), 3e-13));
    for (ends, separation) in stalling.chain([([[1e-15, -2.5e-16, 0.0], [-0.25, 1.0, 0.0]], 1e-17)])
    {
        let [start, end] = ends.map(|point| [[0.0; 3], point, [0.0; 3], [0.0; 3]]);
        check_batch(
            &[Motion { kind: PairKind::VertexVertex, start, end }; 9],
            &[separation / 2.0; 9],
        );
    }
}
