//! Which pairs a search finds.

use std::array::from_fn;

use fastrand::Rng;
use pliant_hash_sorted::Sorted;

use crate::sets::{Overlaps, Point, Set, check, strategies};

const SIZES: [usize; 15] = [0, 1, 2, 7, 8, 9, 63, 64, 65, 511, 512, 513, 4095, 4096, 4097];

/// Checks each set against itself and both against each other, and returns the last count.
fn check_all(sorted: Sorted, a: Set, b: Set, label: &str) -> Overlaps {
    let (a, b) = (a.indexed_by(sorted), b.indexed_by(sorted));
    check(sorted, &a, None, label);
    check(sorted, &b, Some(&a), label);
    check(sorted, &a, Some(&b), label)
}

fn cube(centre: Point, radius: f64) -> [Point; 2] {
    [centre.map(|x| x - radius), centre.map(|x| x + radius)]
}

#[test]
fn all_arities_pair_up_on_every_level() {
    let rng = &mut Rng::with_seed(0);
    for sorted in strategies() {
        for (m, n) in (1..=4).flat_map(|m| (1..=4).map(move |n| (m, n))) {
            let a = Set::walk(rng, 150, m);
            let b = Set { start: a.start.clone(), ..Set::walk(rng, 150, n) };
            assert!(check_all(sorted, a, b, &format!("arities {m} and {n}")).exact > 0);
        }
    }
}

#[test]
fn sizes_around_powers_of_eight_pair_up() {
    let (rng, strategies) = (&mut Rng::with_seed(1), strategies());
    for (turn, m) in SIZES.into_iter().enumerate() {
        let sorted = strategies[turn % strategies.len()];
        let a = Set::walk(rng, m, 1 + turn % 4).indexed_by(sorted);
        check(sorted, &a, None, &format!("size {m}"));
        for n in SIZES.into_iter().filter(|n| m * n < 4096 * 4096) {
            let b = Set::walk(rng, n, 1 + n % 4).indexed_by(sorted);
            check(sorted, &a, Some(&b), &format!("sizes {m} and {n}"));
        }
    }
}

#[test]
fn motion_thickness_and_margins_grow_the_boxes() {
    for (seed, sorted) in (0..32).zip(strategies().into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let [a, b] = from_fn(|_| {
            let mut set = Set::walk(rng, 200, 1 + seed as usize % 4);
            set.end = rng.bool().then(|| set.moved(|p| p.map(|x| x + f64::from(rng.i8(-1..2)))));
            let radii = (0..set.elements.vertices()).map(|_| f64::from(rng.u8(..8)) * 0.1);
            set.thickness = Some(radii.collect()).filter(|_| rng.bool());
            Set { margin: [0.0, 0.1, 0.5][rng.usize(..3)], ..set }
        });
        check_all(sorted, a, b, &format!("seed {seed}"));
    }
}

#[test]
fn a_huge_box_meets_thousands_of_small_ones() {
    let (rng, sorted) = (&mut Rng::with_seed(2), Sorted::default());
    let mut small = || cube(from_fn(|_| rng.f64() * 100.0), 0.5);
    let many = Set::boxes((0..40_000).map(|_| small())).indexed_by(sorted);
    for count in [0, 100] {
        let few = Set::boxes((0..count).map(|_| small()).chain([cube([0.0; 3], 1e6)]));
        assert!(check_all(sorted, few, many.clone(), "two sets").exact >= 40_000);
    }
    let mixed = (0..6000).map(|i| if i % 2000 == 7 { cube([50.0; 3], 60.0) } else { small() });
    check(sorted, &Set::boxes(mixed).indexed_by(sorted), None, "one set");
}

#[test]
fn thousands_of_identical_boxes_all_pair_up() {
    let sorted = Sorted::default();
    let same = |count| Set::boxes(vec![cube([1.0; 3], 1.0); count]);
    assert_eq!(check_all(sorted, same(20), same(5000), "identical").exact, 100_000);
    // All are neighbours, so that skipping them leaves nothing but the count of overlaps.
    let fan = Set::new(vec![[0.0; 3], [1.0; 3]], [0, 1].repeat(2100), 2).indexed_by(sorted);
    assert_eq!(check(sorted, &fan, None, "a fan").exact, 2100 * 2099 / 2);
}

#[test]
fn gaps_that_f32_cannot_see_still_part_boxes() {
    for (seed, sorted) in (0..).zip(strategies()) {
        let rng = &mut Rng::with_seed(seed);
        let [a, b] = [2, 3].map(|arity| {
            let set = Set::walk(rng, 600, arity);
            let mut nudge = |x: f64| [x.next_down(), x, x.next_up()][rng.usize(..3)];
            set.map(|p| p.map(|x| nudge(x * 0.1 + 0.05)))
        });
        let Overlaps { exact, counted } = check_all(sorted, a, b, "ties");
        assert!(exact < counted, "no tie was a miss");
    }
}

#[test]
fn boxes_too_small_for_f32_are_searched_in_f64() {
    let places = [(1.0, 1e12), (1.0, -4e15), (1e-60, 0.0), (1e-89, 0.0), (1e16, 9e29), (1e-9, 1.0)];
    for (sorted, (scale, offset)) in strategies().into_iter().flat_map(|s| places.map(|p| (s, p))) {
        let (rng, label) = (&mut Rng::with_seed(3), format!("{scale:e} at {offset:e}"));
        let [a, b] = [1, 4].map(|arity| {
            Set::walk(rng, 600, arity).map(|p| p.map(|x| x * scale + offset)).indexed_by(sorted)
        });
        assert!(a.is_fine() && b.is_fine(), "{label}");
        let Overlaps { exact, counted } = check_all(sorted, a, b, &label);
        assert!(counted <= 2 * exact, "{label}: {counted} overlaps for {exact}");
    }
}

#[test]
fn a_set_in_f64_meets_one_in_f32() {
    for sorted in strategies() {
        let rng = &mut Rng::with_seed(4);
        let small = Set::walk(rng, 700, 3).map(|p| p.map(|x| x + 1e9)).indexed_by(sorted);
        // Each large box has a corner among the small ones.
        let large =
            Set::boxes((0..100).map(|_| {
                [from_fn(|_| 1e9 + f64::from(rng.i8(-9..9))), from_fn(|_| rng.f64() * 2e9)]
            }));
        let large = large.indexed_by(sorted);
        assert!(small.is_fine() && !large.is_fine());
        assert!(check_all(sorted, small, large, "one side").exact > 0);
    }
}

#[test]
fn centres_spaced_like_powers_lose_no_pair() {
    let sorted = Sorted::default();
    let boxes = (0..3000).map(|i| 2_f64.powi(98 - i / 8)).map(|x| cube([x; 3], x / 2.0));
    assert!(check(sorted, &Set::boxes(boxes).indexed_by(sorted), None, "powers").exact > 3000);
}

#[test]
fn updates_follow_small_and_wild_motion() {
    for (arity, sorted) in (1..=4).zip(strategies().into_iter().cycle()) {
        let rng = &mut Rng::with_seed(arity as u64);
        let mut set = Set::walk(rng, 700, arity).indexed_by(sorted);
        let (rest, other) = (set.start.clone(), Set::walk(rng, 300, 3).indexed_by(sorted));
        for frame in 0..24 {
            let mut noise = |size: f64| (rng.f64() - 0.5) * size;
            set = match frame % 8 {
                0 | 1 | 5 => set.map(|p| p.map(|x| x + noise(0.2))),
                2 => set.map(|p| if noise(1.0) > 0.49 { p.map(|_| noise(1e20)) } else { p }),
                3 => Set { start: rest.clone(), ..set },
                4 => set.map(|p| p.map(|x| x + 1e12)),
                6 => set.map(|p| p.map(|x| x - 1e12)),
                _ => set.map(|[_, y, z]| [noise(40.0), z, y]),
            }
            .indexed_by(sorted);
            let label = format!("arity {arity}, frame {frame}");
            check(sorted, &set, None, &label);
            check(sorted, &other, Some(&set), &label);
        }
    }
}
