//! The same bytes on any threads, instructions and strategy, and at any scale.

use pliant::{Impact, Rayon, Scene, SimdLevel, Strategy};
use pliant_oracle::Body;

use super::search::{Key, Search, impact_key, proximity_key};
use crate::determinism::mix;
use crate::support::Mirror;
use crate::support::bodies::{Place, moving_crowd};
use crate::support::generate::Generator;

/// The hash of all records. It may change only with what the queries are meant to return.
const GOLDEN: u64 = 0x8495_b200_a8a6_a47f;

fn words((kind, pair): Key, vertices: [u32; 4], values: &[&[f64]]) -> Vec<u64> {
    let ids = [&[kind as u32][..], &<[u32; 4]>::from(pair), &vertices].concat();
    ids.into_iter().map(u64::from).chain(values.concat().into_iter().map(f64::to_bits)).collect()
}

fn impact_words(r: &Impact) -> Vec<u64> {
    words(impact_key(r), r.vertices, &[&[r.time, f64::from(r.status as u8)], &r.normal, &r.weights])
}

fn hash(configure: impl FnOnce(&mut Scene)) -> u64 {
    let mut scene = Mirror::on(&[], moving_crowd()).scene;
    configure(&mut scene);
    let mut all = Vec::new();
    let capped = Search { fraction: Some(0.3), ring: 1, ..Search::within(0.05) };
    for search in [Search::default(), capped] {
        let (near, impacts) =
            (search.proximities(&mut scene).unwrap(), search.impacts(&mut scene, false).unwrap());
        assert!(near.len() > 400 && impacts.len() > 2000, "{}, {}", near.len(), impacts.len());
        all.extend(
            impacts.iter().chain(&search.impacts(&mut scene, true).unwrap()).flat_map(impact_words),
        );
        for r in &near {
            all.extend(words(
                proximity_key(r),
                r.vertices,
                &[&[r.distance], &r.normal, &r.weights],
            ));
        }
    }
    all.into_iter().fold(0, mix)
}

#[test]
fn any_threads_instructions_and_strategy_give_the_golden_hash() {
    let threads =
        [1, 2, 7].map(|n| hash(|scene| scene.set_executor(Rayon::with_threads(n).unwrap())));
    let levels = SimdLevel::available().map(|simd| hash(|scene| scene.set_simd(simd)));
    let strategies = Strategy::ALL[1..].iter().map(|&own| hash(|scene| scene.set_strategy(own)));
    let hashes = Vec::from_iter(threads.into_iter().chain(levels).chain(strategies));
    assert!(hashes.iter().all(|&hash| hash == GOLDEN), "{hashes:#018x?}");
}

#[test]
fn scaling_by_a_power_of_two_changes_nothing() {
    for seed in 0..16 {
        let mut generator = Generator::new(seed);
        let bodies: Vec<Body> = (0..4).map(|_| generator.body()).collect();
        let answers = |scale: f64| {
            let scaled = bodies.iter().map(|body| {
                let thickness = body.thickness.iter().map(|radius| radius * scale).collect();
                Body { thickness, ..body.clone().map(|p| p.map(|x| x * scale)) }
            });
            let mut scene = Mirror::on(&[], scaled).scene;
            let search = Search::within(0.1 * scale * (seed / 4 % 2) as f64);
            let mut near = search.proximities(&mut scene).unwrap();
            near.iter_mut().for_each(|record| record.distance /= scale);
            (near, search.impacts(&mut scene, false).unwrap())
        };
        let expected = answers(1.0);
        for exponent in [-280, -140, -20, 58] {
            assert!(answers(2_f64.powi(exponent)) == expected, "seed {seed}, 2^{exponent}");
        }
    }
}
