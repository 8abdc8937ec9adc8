//! Which pairs a search finds.

use std::array::from_fn;

use fastrand::Rng;
use pliant_hash_group::Group;
use pliant_hash_hierarchical::Hierarchical;
use pliant_hash_uniform::Uniform;

use crate::sets::{Set, Strategy, check};

/// Checks a set against itself and against another both ways, and returns the last count.
fn check_both(strategy: impl Strategy, sets: [Set; 2], label: &str) -> usize {
    let [a, b] = sets.map(|set| set.indexed_by(strategy));
    check(strategy, &a, None, label);
    check(strategy, &b, Some(&a), label);
    check(strategy, &a, Some(&b), label).exact
}

#[test]
fn all_arities_and_sizes_pair_up() {
    fn test(strategy: impl Strategy) {
        let rng = &mut Rng::with_seed(0);
        for (m, n) in (1..=4).flat_map(|m| (1..=4).map(move |n| (m, n))) {
            let a = Set::walk(rng, 130, m);
            let b = Set { start: a.start.clone(), ..Set::walk(rng, 130, n) };
            assert!(check_both(strategy, [a, b], &format!("arities {m} and {n}")) > 0);
        }
        for counts in [[0, 0], [0, 5], [1, 1], [1, 65], [64, 2]] {
            check_both(strategy, counts.map(|count| Set::walk(rng, count, 3)), "few");
        }
    }
    on_all!(test);
}

#[test]
fn parts_together_give_each_pair_once() {
    let rng = &mut Rng::with_seed(1);
    let sets = [Set::walk(rng, 4200, 2), Set::walk(rng, 100, 4)];
    check_both(Uniform::new(), sets.clone(), "parts");
    check_both(Hierarchical::new(), sets.clone(), "parts");
    check_both(Group::new(), sets, "parts");
}

#[test]
fn motion_and_thickness_of_some_vertices_grow_their_boxes() {
    fn test(strategy: impl Strategy) {
        for seed in 0..12 {
            let rng = &mut Rng::with_seed(seed);
            let sets = from_fn(|_| {
                let mut set = Set::walk(rng, 100, 1 + seed as usize % 3);
                let often = [2, 30][rng.usize(..2)];
                let mut some = || if rng.u8(..often) == 0 { rng.f64() * 3.0 } else { 0.0 };
                set.end = Some(set.moved(|[x, y, z]| [x - some(), y, z]));
                set.thickness = Some((0..set.elements.vertices()).map(|_| some()).collect());
                set
            });
            check_both(strategy, sets, &format!("seed {seed}"));
        }
    }
    on_all!(test);
}

#[test]
fn any_scale_at_any_place_pairs_up() {
    fn test(strategy: impl Strategy) {
        let wrap = f64::from(i32::MAX);
        let places =
            [(0.1, 0.05), (1.0, wrap), (1.0, -4e15), (1e-89, 0.0), (1e16, 9e29), (1e28, 0.0)];
        for (scale, offset) in places {
            let rng = &mut Rng::with_seed(2);
            let sets = [3, 1].map(|arity| {
                let set = Set::walk(rng, 150, arity).map(|p| p.map(|x| x * scale + offset));
                set.map(|p| p.map(|x| [x.next_down(), x, x.next_up()][rng.usize(..3)]))
            });
            assert!(check_both(strategy, sets, &format!("{scale:e} at {offset:e}")) > 0);
        }
    }
    on_all!(test);
}

#[test]
fn sizes_from_nothing_to_the_greatest_pair_up() {
    fn test(strategy: impl Strategy) {
        let rng = &mut Rng::with_seed(3);
        for exponents in [-3..4, -6..14, -290..99] {
            let mut corner = |size: f64| from_fn(|_| f64::from(rng.i8(-1..=1)) * size);
            let sizes = exponents.cycle().step_by(3).take(200).map(|power| 2_f64.powi(power));
            let sets = from_fn(|_| {
                let boxes = sizes.clone().map(|size| [corner(size), corner(size)]);
                Set::boxes(boxes.chain([[[-1e30; 3], [1e30; 3]], [[1e30; 3]; 2]]))
            });
            assert!(check_both(strategy, sets, "graded") > 400);
        }
    }
    on_all!(test);
}

#[test]
fn identical_boxes_all_pair_up() {
    fn test(strategy: impl Strategy) {
        for size in [0.0, 1.0] {
            let sets = [20, 1100].map(|count| Set::boxes(vec![[[0.0; 3], [size; 3]]; count]));
            assert_eq!(check_both(strategy, sets, "identical"), 22_000);
        }
    }
    on_all!(test);
}
