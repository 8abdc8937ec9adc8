//! The functions on many pairs, on every SIMD level.

use std::sync::LazyLock;

use fastrand::Rng;
use pliant_core::{Elements, Error, Positions, Primitives, SimdLevel};
use pliant_narrow::batch::{self, Bodies};
use pliant_oracle::Point;

use crate::cases::{CASES, Case};

const MODES: [Bodies; 3] = [Bodies::Two, Bodies::One, Bodies::OneWithoutNeighbours];

/// The points of all cases, six each.
static POSITIONS: LazyLock<Positions<Vec<Point>>> =
    LazyLock::new(|| Positions::new(CASES.iter().flat_map(|c| c.points.0).collect()).unwrap());

/// One element per case, of the points with these numbers.
fn elements(corners: &[u32]) -> Elements<Vec<u32>> {
    let indices = (0..CASES.len() as u32).flat_map(|i| corners.iter().map(move |k| 6 * i + k));
    Elements::new(indices.collect(), corners.len(), 6 * CASES.len()).unwrap()
}

static ROUNDED: LazyLock<Vec<[f32; 4]>> = LazyLock::new(|| rounded(POSITIONS.view().points()));

pub fn rounded(points: &[Point]) -> Vec<[f32; 4]> {
    points.iter().map(|&[x, y, z]| [x as f32, y as f32, z as f32, 0.0]).collect()
}

fn primitives(elements: &Elements<Vec<u32>>) -> Primitives<'_> {
    Primitives::new(POSITIONS.view(), elements.view()).unwrap()
}

/// Requires `keep` to keep the `expected` cases in order, out of shuffled batches of any length.
fn check(
    corners: [&[u32]; 2],
    expected: impl Fn(&Case) -> bool,
    keep: impl Fn(SimdLevel, [&Primitives<'_>; 2], &mut [u32], &mut [u32]) -> Result<usize, Error>,
) {
    let sets = corners.map(elements);
    let first_id = |case: u32| if corners[0].len() == 1 { 6 * case } else { case };
    let mut rng = Rng::with_seed(0);
    let mut order: Vec<u32> = (0..CASES.len() as u32).collect();
    for simd in SimdLevel::available() {
        rng.shuffle(&mut order);
        let mut rest = order.as_slice();
        for length in (0..10).chain([64; 100]).chain([255, 256, 257, 512, 1000]).cycle() {
            let Some(cases) = rest.split_off(..length) else { break };
            let mut firsts: Vec<u32> = cases.iter().copied().map(first_id).collect();
            let mut seconds = cases.to_vec();
            let lent = if length % 4 == 1 { &[][..] } else { &ROUNDED };
            let sets = sets.each_ref().map(|set| primitives(set).with_rounded(lent));
            let kept = keep(simd, sets.each_ref(), &mut firsts, &mut seconds).unwrap();
            let mut hits = firsts.into_iter().zip(seconds).take(kept).peekable();
            for &number in cases {
                let case = &CASES[number as usize];
                let hit = hits.next_if_eq(&(first_id(number), number)).is_some();
                assert_eq!(hit, expected(case), "{simd:?}: {case:?}");
            }
            assert_eq!(hits.next(), None);
        }
    }
}

#[test]
fn points_in_tets_are_exact() {
    for bodies in MODES {
        let on_a_corner = |weights: [f64; 4]| weights.iter().filter(|&&w| w == 0.0).count() == 3;
        check(
            [&[0], &[2, 3, 4, 5]],
            |case| case.weights.is_some_and(|w| bodies == Bodies::Two || !on_a_corner(w)),
            |simd, sets, points, tets| batch::points_in_tets(simd, sets, bodies, points, tets),
        );
    }
}

#[test]
fn segments_against_triangles_are_exact() {
    check([&[0, 1], &[3, 4, 5]], |case| case.segment_meets, batch::segments_meeting_triangles);
}

#[test]
fn triangles_against_triangles_are_exact_either_way_round() {
    for bodies in MODES {
        for corners in [[&[0, 1, 2][..], &[3, 4, 5]], [&[5, 4, 3], &[1, 2, 0]]] {
            check(
                corners,
                |c| if bodies == Bodies::Two { c.triangles_meet } else { c.neighbours_intersect },
                |simd, sets, a, b| batch::intersecting_triangles(simd, sets, bodies, a, b),
            );
        }
    }
}

#[test]
fn ids_that_do_not_fit_their_sets_are_errors() {
    let (segments, triangles) = (elements(&[0, 1]), elements(&[3, 4, 5]));
    let (segments, triangles) = (&primitives(&segments), &primitives(&triangles));
    let keep = |sets, firsts: &mut [u32], seconds: &mut [u32]| {
        batch::segments_meeting_triangles(SimdLevel::best(), sets, firsts, seconds)
    };
    let (sets, count) = ([segments, triangles], CASES.len());
    assert_eq!(keep([triangles; 2], &mut [], &mut []), Err(Error::WrongArity { found: 3 }));
    assert_eq!(keep(sets, &mut [0], &mut []), Err(Error::WrongCount { expected: 1, found: 0 }));
    for index in [count as u32, u32::MAX] {
        let error = Err(Error::IndexOutOfRange { element: 1, index, vertices: count });
        assert_eq!(keep(sets, &mut [0, index], &mut [0, 0]), error);
        assert_eq!(keep(sets, &mut [0, 0], &mut [0, index]), error);
    }
}
