//! The functions on one pair.

use std::array::from_fn;

use fastrand::Rng;
use pliant_narrow::*;

use crate::cases::{CASES, Case, lattice, power, transformed};

#[test]
fn the_cases_hold_plenty_of_each_answer() {
    let answers: [fn(&Case) -> bool; 6] = [
        |case| case.weights.is_some_and(|weights| weights.contains(&0.0)),
        |case| case.weights.is_some_and(|weights| !weights.contains(&0.0)),
        |case| case.segment_meets,
        |case| case.triangles_meet,
        |case| case.neighbours_intersect,
        |case| case.triangles_meet && !case.neighbours_intersect,
    ];
    for (number, answer) in answers.into_iter().enumerate() {
        let count = CASES.iter().filter(|case| answer(case)).count();
        assert!((500..CASES.len() - 500).contains(&count), "answer {number}: {count} cases");
    }
}

pub fn check_point_in_tet(case: &Case) {
    let (point, tet) = case.points.point_and_tet();
    let found = point_in_tet(point, tet);
    assert_eq!(found.is_some(), case.weights.is_some(), "{case:?}");
    assert_eq!(point_in_tet_half_spaces(point, tet), case.weights.is_some(), "{case:?}");
    for (found, exact) in found.iter().flatten().zip(case.weights.iter().flatten()) {
        let allowed = if *exact == 0.0 { 0.0 } else { 1e-10 * exact.max(f64::MIN_POSITIVE) };
        assert!(found.is_sign_positive(), "{found:e} in {case:?}");
        assert!((found - exact).abs() <= allowed, "{found:e} in {case:?}");
    }
}

#[test]
fn points_in_tets_are_exact_and_their_weights_accurate() {
    CASES.iter().for_each(check_point_in_tet);
}

pub fn check_segment(case: &Case) {
    let ([p, q], [a, b, c]) = case.points.segment_and_triangle();
    assert_eq!(segment_meets_triangle([p, q], [a, b, c]), case.segment_meets, "{case:?}");
    assert_eq!(segment_meets_triangle([q, p], [c, b, a]), case.segment_meets, "{case:?}");
}

#[test]
fn segments_against_triangles_are_exact() {
    CASES.iter().for_each(check_segment);
}

pub fn check_triangles(case: &Case, rng: &mut Rng) {
    let (mut a, mut b) = case.points.triangles();
    for _ in 0..2 {
        assert_eq!(triangles_meet(a, b), case.triangles_meet, "{a:?} {b:?}");
        assert_eq!(neighbours_intersect(a, b), case.neighbours_intersect, "{a:?} {b:?}");
        rng.shuffle(&mut a);
        rng.shuffle(&mut b);
        (a, b) = (b, a);
    }
}

#[test]
fn triangles_against_triangles_are_exact_in_any_order() {
    let mut rng = Rng::with_seed(0);
    CASES.iter().for_each(|case| check_triangles(case, &mut rng));
}

#[test]
fn volumes_match_integer_arithmetic_at_any_scale() {
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let points = transformed(lattice(rng), || rng.i64(-1 << 33..1 << 33) as f64);
        let tet: [_; 4] = points.map(|p| p.map(|x| x + f64::from(rng.u8(..8) / 7))).take(0);
        let [u, v, w]: [[i128; 3]; 3] =
            from_fn(|i| from_fn(|k| (tet[i + 1][k] - tet[0][k]) as i128));
        let term = |i: usize, j: usize, k: usize| u[i] * (v[j] * w[k] - v[k] * w[j]);
        let scale = power(rng.i32(-298..59));
        let exact = (term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1)) as f64 * scale.powi(3) / 6.0;
        let found = tet_volume(tet.map(|p| p.map(|x| x * scale)));
        assert!((found - exact).abs() <= 1e-11 * exact.abs(), "seed {seed}: {found:e} {exact:e}");
    }
}

#[test]
fn a_coordinate_out_of_range_meets_nothing() {
    let tet = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let [a, b, c, _] = tet;
    for bad in [f64::NAN, f64::INFINITY, f64::MIN, 1e30_f64.next_up()] {
        let far = [0.0, 0.0, bad];
        assert_eq!(point_in_tet(a, [a, b, c, far]), None);
        assert_eq!(point_in_tet(far, tet), None);
        assert!(!point_in_tet_half_spaces(a, [a, b, c, far]));
        assert!(!segment_meets_triangle([a, far], [a, b, c]));
        assert!(!triangles_meet([a, b, c], [a, b, far]));
        assert!(!neighbours_intersect([[0.25, 0.25, 0.0], b, far], [a, b, c]));
        assert_eq!(locate_segment_triangle([a, b], [a, b, far]), None);
        assert_eq!(locate_triangles([a, b, far], [a, b, c]), None);
        assert!(tet_volume([a, b, c, far]).is_nan());
    }
    assert!(point_in_tet(a, [a, b, c, [0.0, 0.0, 1e30]]).is_some());
}
