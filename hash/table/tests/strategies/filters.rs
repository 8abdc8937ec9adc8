//! Voxel traversal and the plane test.

use std::array::from_fn;

use fastrand::Rng;
use pliant_core::{Pairing, Search};
use pliant_hash_uniform::Uniform;

use crate::sets::{Point, Set, Strategy, run};

/// The pairs that a search for primitives that meet finds, and those of a search for boxes.
fn both_searches(strategy: impl Strategy, a: &Set, b: Option<&Set>) -> [Vec<(u32, u32)>; 2] {
    let pairing = if b.is_some() { Pairing::Across } else { Pairing::Within };
    let mut search = Search::new(a.indexed(), b.unwrap_or(a).indexed(), pairing);
    [true, false].map(|only_meeting| {
        search.only_meeting = only_meeting;
        run(strategy, &search).0
    })
}

/// A point or segment stands as a flat triangle.
fn triangle(set: &Set, id: u32) -> [Point; 3] {
    let primitives = set.primitives();
    let corners = primitives.corners(&id);
    from_fn(|k| primitives.start()[corners[k.min(corners.len() - 1)] as usize])
}

/// Requires a search for primitives that `meet` to lose none. Returns how many pairs of boxes it
/// kept and dropped.
pub fn check_meeting(
    strategy: impl Strategy,
    a: &Set,
    b: Option<&Set>,
    meet: fn([Point; 3], [Point; 3]) -> bool,
) -> [usize; 2] {
    let [found, boxes] = both_searches(strategy, a, b);
    assert!(found.is_sorted_by(|a, b| a < b), "a pair came twice");
    assert!(found.iter().all(|pair| boxes.binary_search(pair).is_ok()));
    for &(i, j) in boxes.iter().filter(|pair| found.binary_search(pair).is_err()) {
        let (own, other) = (triangle(a, i), triangle(b.unwrap_or(a), j));
        assert!(!meet(own, other), "{own:?} {other:?}");
    }
    [found.len(), boxes.len() - found.len()]
}

/// Triangles between a few points, each with its third corner as nearly on its long side as rounding allows.
pub fn needles(rng: &mut Rng, count: usize) -> Set {
    let hubs: [Point; 6] = from_fn(|_| from_fn(|_| f64::from(rng.i8(-25..=25)) / 10.0));
    let corners = (0..count).flat_map(|_| {
        let ([a, b], share) =
            ([(); 2].map(|()| hubs[rng.usize(..6)]), f64::from(rng.u8(1..10)) / 10.0);
        [a, b, from_fn(|k| a[k] + share * (b[k] - a[k]))]
    });
    Set::new(corners.collect(), (0..3 * count as u32).collect(), 3)
}

/// Their normals are nothing but rounding.
#[test]
fn needles_keep_the_pairs_that_meet_at_their_tips() {
    let (rng, uniform) = (&mut Rng::with_seed(0), Uniform::new().with_cell_size(1.0).unwrap());
    for _ in 0..40 {
        let set = needles(rng, 24).indexed_by(uniform);
        assert!(check_meeting(uniform, &set, None, pliant_narrow::triangles_meet)[0] > 24);
    }
}

/// On a lattice, primitives meet on the faces, edges and corners of cells.
#[test]
fn primitives_that_meet_on_cell_borders_come_once() {
    let (rng, mut dropped, mut met) = (&mut Rng::with_seed(0), [0; 2], 0);
    let places = [(1.0, 0.0), (0.1, 0.0), (3.0, -7.0), (1.0, 5e8), (1.0, 1e15), (1e-80, 0.0)];
    for ((scale, offset), cell) in places.into_iter().flat_map(|p| [(p, 1.0), (p, 1.0 / 3.0)]) {
        let uniform = Uniform::new().with_cell_size(scale * cell).unwrap();
        for (kind, arities) in [[2, 2], [3, 3], [2, 3]].into_iter().enumerate() {
            let [a, b] = arities.map(|arity| {
                let set = Set::strip(rng, 500, arity);
                set.map(|p| p.map(|x| x * scale + offset)).indexed_by(uniform)
            });
            for other in [None, Some(&b)] {
                let [kept, left] = check_meeting(uniform, &a, other, pliant_narrow::triangles_meet);
                met += kept;
                dropped[kind % 2] += left;
            }
        }
    }
    assert!(met > 10_000 && dropped.iter().all(|&count| count > 500), "{met} {dropped:?}");
}

#[test]
fn nothing_is_filtered_if_thick_or_turned_off() {
    let uniform = Uniform::new().with_cell_size(0.5).unwrap();
    for (uniform, margin) in [(uniform, 1e-3), (uniform.with_cell_filters(false), 0.0)] {
        let set = Set { margin, ..Set::walk(&mut Rng::with_seed(1), 300, 2) }.indexed_by(uniform);
        let [found, boxes] = both_searches(uniform, &set, None);
        assert_eq!(found, boxes);
    }
}
