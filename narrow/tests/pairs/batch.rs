//! The functions on many pairs, on every SIMD level.

use std::sync::LazyLock;

use fastrand::Rng;
use pliant_core::{Elements, Error, Positions, Primitives, SimdLevel};
use pliant_narrow::batch::{self, Bodies};
use pliant_oracle::Point;

use crate::cases::{CASES, Case, rounded};

const MODES: [Bodies; 3] = [Bodies::Two, Bodies::One, Bodies::OneWithoutNeighbours];

/// Cases as one mesh, to be tested in batches of these lengths in turn.
pub struct Batches<'a> {
    cases: &'a [Case],
    lengths: Vec<usize>,
    /// Six points for each case.
    positions: Positions<Vec<Point>>,
}

static ALL: LazyLock<Batches> = LazyLock::new(|| {
    Batches::new(&CASES, (0..10).chain([64; 100]).chain([255, 256, 257, 512, 1000]).collect())
});

impl<'a> Batches<'a> {
    pub fn new(cases: &'a [Case], lengths: Vec<usize>) -> Self {
        let positions = Positions::new(cases.iter().flat_map(|c| c.points.0).collect()).unwrap();
        Self { cases, lengths, positions }
    }

    /// One element per case, of the points with these numbers.
    fn elements(&self, corners: &[u32]) -> Elements<Vec<u32>> {
        let count = self.cases.len();
        let indices = (0..count as u32).flat_map(|i| corners.iter().map(move |k| 6 * i + k));
        Elements::new(indices.collect(), corners.len(), 6 * count).unwrap()
    }

    fn primitives(&'a self, elements: &'a Elements<Vec<u32>>) -> Primitives<'a> {
        Primitives::new(self.positions.view(), elements.view()).unwrap()
    }

    /// Requires `keep` to keep the `expected` cases in order, out of shuffled batches.
    fn check(
        &self,
        corners: [&[u32]; 2],
        expected: impl Fn(&Case) -> bool,
        keep: impl Fn(SimdLevel, [&Primitives<'_>; 2], &mut [u32], &mut [u32]) -> Result<usize, Error>,
    ) {
        let sets = corners.map(|corners| self.elements(corners));
        let first_id = |case: u32| if corners[0].len() == 1 { 6 * case } else { case };
        let (mut rng, rounded) = (Rng::with_seed(0), rounded(self.positions.view().points()));
        let mut order: Vec<u32> = (0..self.cases.len() as u32).collect();
        for simd in SimdLevel::available() {
            rng.shuffle(&mut order);
            let mut rest = order.as_slice();
            for &length in self.lengths.iter().cycle() {
                let cases = rest.split_off(..length.min(rest.len())).unwrap();
                let mut firsts: Vec<u32> = cases.iter().copied().map(first_id).collect();
                let mut seconds = cases.to_vec();
                let lent = if length % 4 == 1 { &[][..] } else { &rounded };
                let sets = sets.each_ref().map(|set| self.primitives(set).with_rounded([lent; 2]));
                let kept = keep(simd, sets.each_ref(), &mut firsts, &mut seconds).unwrap();
                let mut hits = firsts.into_iter().zip(seconds).take(kept).peekable();
                for &number in cases {
                    let case = &self.cases[number as usize];
                    let hit = hits.next_if_eq(&(first_id(number), number)).is_some();
                    assert_eq!(hit, expected(case), "{simd:?}: {case:?}");
                }
                assert_eq!(hits.next(), None);
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    pub fn check_points_in_tets(&self) {
        for bodies in MODES {
            let on_a_corner =
                |weights: [f64; 4]| weights.iter().filter(|&&w| w == 0.0).count() == 3;
            self.check(
                [&[0], &[2, 3, 4, 5]],
                |case| case.weights.is_some_and(|w| bodies == Bodies::Two || !on_a_corner(w)),
                |simd, sets, points, tets| batch::points_in_tets(simd, sets, bodies, points, tets),
            );
        }
    }

    pub fn check_segments(&self) {
        self.check([&[0, 1], &[3, 4, 5]], |c| c.segment_meets, batch::segments_meeting_triangles);
    }

    pub fn check_triangles(&self) {
        for bodies in MODES {
            for corners in [[&[0, 1, 2][..], &[3, 4, 5]], [&[5, 4, 3], &[1, 2, 0]]] {
                self.check(
                    corners,
                    |c| {
                        if bodies == Bodies::Two {
                            c.triangles_meet
                        } else {
                            c.neighbours_intersect
                        }
                    },
                    |simd, sets, a, b| batch::intersecting_triangles(simd, sets, bodies, a, b),
                );
            }
        }
    }
}

#[test]
fn points_in_tets_are_exact() {
    ALL.check_points_in_tets();
}

#[test]
fn segments_against_triangles_are_exact() {
    ALL.check_segments();
}

#[test]
fn triangles_against_triangles_are_exact_either_way_round() {
    ALL.check_triangles();
}

#[test]
fn ids_that_do_not_fit_their_sets_are_errors() {
    let (segments, triangles) = (ALL.elements(&[0, 1]), ALL.elements(&[3, 4, 5]));
    let (segments, triangles) = (&ALL.primitives(&segments), &ALL.primitives(&triangles));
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
