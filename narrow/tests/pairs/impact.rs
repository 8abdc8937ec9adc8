//! Continuous collision detection of one pair.

use pliant_core::Error;
use pliant_narrow::{Impact, ImpactStatus, PairKind, Separation, closest_at};
use pliant_oracle::Point;

use crate::cases::{power, transformed};
use crate::distance::assert_well_formed;
use crate::motions::{Motion, seeds};

pub fn assert_exact(motion: &Motion, context: &str) -> Option<Impact> {
    let (found, truth) = (motion.impact(Separation::ZERO), motion.true_time(0.0));
    let context = format!("{context}: {motion:?}, {found:?}, {truth:?}");
    assert_eq!(found.is_some(), truth.is_some(), "{context}");
    let (found, truth) = found.zip(truth)?;
    let status = if truth.ceil == 0.0 { ImpactStatus::Touching } else { ImpactStatus::Hit };
    assert_eq!(found.status, status, "{context}");
    assert!(found.time <= truth.floor && found.time >= truth.floor * (1.0 - 1e-6), "{context}");
    let closest = closest_at(motion.kind, motion.start, motion.end, found).unwrap();
    assert_well_formed(motion.kind, &closest, &context);
    Some(found)
}

#[test]
fn touches_on_small_integers_are_exact() {
    let found = seeds(8000).filter_map(|(seed, mut rng)| {
        assert_exact(&Motion::lattice(&mut rng), &format!("seed {seed}"))
    });
    assert!(found.filter(|impact| impact.status == ImpactStatus::Hit).count() > 800);
}

#[test]
fn touches_of_distorted_pairs_at_any_scale_are_exact() {
    for (seed, mut rng) in seeds(1500) {
        assert_exact(&Motion::hard(&mut rng), &format!("seed {seed}"));
    }
}

#[test]
fn the_widest_coordinates_fit_the_integers() {
    for (seed, mut rng) in seeds(12) {
        let motion = Motion::lattice(&mut rng);
        // Zeros become the finest numbers there are, and the rest the greatest.
        let motion = motion.map(|point| {
            point.map(|x| if x == 0.0 { 1e-90 * (1.0 + rng.f64()) } else { x * power(95) })
        });
        assert_exact(&motion, &format!("seed {seed}"));
    }
}

/// Checks the contract of a separation, and returns the status.
pub fn assert_separated(
    motion: &Motion,
    found: Option<Impact>,
    distance: f64,
    context: &str,
) -> Option<ImpactStatus> {
    let truth = motion.true_time(distance);
    let context = format!("{context}: {motion:?}, {distance:e}, {found:?}, {truth:?}");
    if let Some(truth) = truth {
        assert!(found.is_some_and(|found| found.time <= truth.floor), "{context}");
    }
    let Impact { time, status, .. } = found?;
    let gap = motion.true_distance(time);
    match status {
        ImpactStatus::Hit => {
            assert!(0.999 * distance <= gap && gap <= 1.001 * distance, "{context}: {gap:e}")
        }
        ImpactStatus::Touching => {
            assert!(gap <= distance + motion.width() * power(-44), "{context}")
        }
        _ => assert!(distance < motion.width() * power(-30), "{context}"),
    }
    Some(status)
}

#[test]
fn a_separation_is_never_late_and_at_most_a_thousandth_early() {
    let mut hits = 0;
    for (seed, mut rng) in seeds(1400) {
        let motion = if seed % 4 == 0 { Motion::hard(&mut rng) } else { Motion::lattice(&mut rng) };
        let unit = if seed % 4 == 0 { motion.width() } else { 1.0 };
        let distance = unit * power(-[0, 1, 2, 3, 10, 25, 60][rng.usize(..7)]);
        let distance = distance.clamp(1e-90, 1e30);
        let found = motion.impact(Separation::new(distance).unwrap());
        let status = assert_separated(&motion, found, distance, &format!("seed {seed}"));
        hits += usize::from(status == Some(ImpactStatus::Hit));
    }
    assert!(hits > 150);
}

#[test]
fn close_sliding_while_turning_is_resolved() {
    for (seed, mut rng) in seeds(150) {
        let distance = power(-rng.i32(3..24));
        let (gap, sinking) = (distance * (1.05 + rng.f64()), 0.5 * rng.f64());
        let motion = Motion::sliding(&mut rng, gap, sinking);
        let found = motion.impact(Separation::new(distance).unwrap());
        assert_separated(&motion, found, distance, &format!("seed {seed}"));
    }
}

/// At least what rounding can do to the gap of a host that advances the pair.
fn rounding(motion: &Motion) -> f64 {
    let of_point = |(start, end): (&Point, &Point)| {
        // A coordinate under 1e-90 reads as zero, which `f32` holds.
        let is_single =
            start.iter().chain(end).all(|&x| f64::from(x as f32) == x || x.abs() < 1e-90);
        let moved = start.iter().zip(end).filter(|(a, b)| a != b);
        let sum: f64 = moved.map(|(a, b)| a.abs().max(b.abs()) + 3.0 * (a - b).abs()).sum();
        sum * power(if is_single { -24 } else { -53 })
    };
    2.0 * motion.start.iter().zip(&motion.end).map(of_point).fold(0.0, f64::max)
}

/// Checks a separation that is capped at a quarter of the gap.
pub fn assert_capped(motion: &Motion, context: &str) {
    let found = motion.impact(Separation::new(1e30).unwrap().cap(0.25).unwrap());
    let (gap, context) = (motion.true_distance(0.0), format!("{context}: {motion:?}, {found:?}"));
    assert_eq!(
        found.is_some_and(|found| found.status == ImpactStatus::Touching),
        gap == 0.0,
        "{context}"
    );
    if gap > (motion.width() * power(-28)).max(4.0 * 32.0 * rounding(motion)).max(1e-89) {
        assert_separated(motion, found, 0.25 * (gap - motion.width() * power(-43)), &context);
        assert!(found.is_none_or(|found| found.time > 0.0), "{context}");
    } else if let Some(touch) = motion.true_time(0.0).filter(|_| gap > 0.0) {
        assert!(
            found.is_some_and(|found| 0.0 < found.time && found.time < touch.floor),
            "{context}"
        );
    }
}

#[test]
fn a_capped_separation_lets_a_pair_move_but_not_cross() {
    for (seed, mut rng) in seeds(300) {
        let lattice = Motion::lattice(&mut rng);
        let points = transformed(lattice.points(), || rng.f64() - 0.5);
        let tilted = Motion { start: points.take(0), end: points.take(4), ..lattice };
        let motion = if seed % 2 == 0 { lattice } else { tilted };
        assert_capped(&motion, &format!("seed {seed}"));
    }
}

#[test]
fn scaling_by_a_power_of_two_changes_no_bit() {
    for (seed, mut rng) in seeds(2000) {
        let motion = Motion::lattice(&mut rng).map(|point| point.map(|x| x + rng.f64() / 8.0));
        let (distance, factor) = (f64::from(rng.u8(..3)) / 8.0, power(rng.i32(-200..90)));
        let scaled = motion.map(|point| point.map(|x| x * factor));
        let [own, other] = [(motion, distance), (scaled, distance * factor)]
            .map(|(motion, distance)| motion.impact(Separation::new(distance).unwrap()));
        assert_eq!(own, other, "seed {seed}");
    }
}

fn over_triangle(from: Point, to: Point) -> Motion {
    let [a, b, c] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    Motion { kind: PairKind::VertexFace, start: [from, a, b, c], end: [to, a, b, c] }
}

#[test]
fn a_tiny_gap_is_no_hit_until_it_closes() {
    let (low, lower) = (power(-30), power(-40));
    for separation in [Separation::ZERO, Separation::new(1e-3).unwrap().cap(0.1).unwrap()] {
        assert_eq!(over_triangle([0.25, 0.25, low], [0.5, 0.25, low]).impact(separation), None);
        assert_eq!(
            over_triangle([0.125, 0.25, lower], [0.625, 0.25, lower]).impact(separation),
            None
        );
    }
    let falling = over_triangle([0.25, 0.25, low], [0.25, 0.25, low - 1.0]);
    assert_eq!(assert_exact(&falling, "falling").map(|found| found.time), Some(low));
}

#[test]
fn a_separation_is_euclidean() {
    let (a, b) = ([0.0; 3], [1.0, 0.0, 0.0]);
    let start = [a, b, [0.0, 1.0, 1.0], [1.0, 1.0, 1.0]];
    let found = Motion { kind: PairKind::EdgeEdge, start, end: [a, b, a, b] }
        .impact(Separation::new(0.25).unwrap());
    let truth = 1.0 - 0.25 / 2_f64.sqrt();
    assert!(found.is_some_and(|found| (truth - 1e-9..=truth).contains(&found.time)), "{found:?}");
}

#[test]
fn a_still_pair_that_starts_too_close_is_touching() {
    let still = over_triangle([0.25, 0.25, 1.0 / 1024.0], [0.25, 0.25, 1.0 / 1024.0]);
    let status =
        |distance| still.impact(Separation::new(distance).unwrap()).map(|found| found.status);
    assert_eq!((status(1.0 / 512.0), status(1.0 / 2048.0)), (Some(ImpactStatus::Touching), None));
}

#[test]
fn a_pair_just_beyond_its_separation_may_leave() {
    let leaving = over_triangle([0.25, 0.25, 0.100_001], [0.25, 0.25, 1.0]);
    assert_eq!(leaving.impact(Separation::new(0.1).unwrap()), None);
}

#[test]
fn the_normal_points_against_the_approach() {
    for side in [1.0, -1.0] {
        let motion = over_triangle([-999.75, -999.75, 1e3 * side], [1000.25, 1000.25, -1e3 * side]);
        let found = assert_exact(&motion, "a long path").unwrap();
        let closest = closest_at(motion.kind, motion.start, motion.end, found).unwrap();
        assert_eq!(closest.normal, [0.0, 0.0, side]);
        let weights = closest.weights.into_iter().zip([1.0, 0.5, 0.25, 0.25]);
        assert!({ weights }.all(|(found, truth)| (found - truth).abs() < 1e-6), "{closest:?}");
    }
}

#[test]
fn bad_separations_are_errors() {
    for distance in [-1.0, f64::NAN, 1e31] {
        assert_eq!(Separation::new(distance), Err(Error::BadDistance { vertex: None }));
    }
    for fraction in [0.0, 1.0, f64::NAN] {
        assert_eq!(Separation::ZERO.cap(fraction), Err(Error::BadFraction));
    }
}

#[test]
fn a_cap_that_is_wider_than_the_separation_does_not_make_it_late() {
    let [a, b, c] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let (start, end) = ([[-0.01, 0.25, 5e-11], a, b, c], [[0.5, 0.25, 0.0], a, b, c]);
    let motion = Motion { kind: PairKind::VertexFace, start, end };
    let found = motion.impact(Separation::new(1e-10).unwrap().cap(0.5).unwrap()).unwrap();
    let truth = motion.true_time(1e-10).unwrap().floor;
    assert!(found.time <= truth && found.time > 0.99 * truth, "{found:?}, {truth}");
}

#[test]
fn a_pair_that_only_rounding_brings_near_has_one_answer_at_every_scale() {
    let start = [[2e-15, 1e-16, 0.0], [0.0; 3], [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]];
    let answers = [0, -100, -200, 90].map(|exponent| {
        let motion = Motion { kind: PairKind::VertexFace, start, end: start };
        let motion = motion.map(|point| point.map(|x| x * power(exponent)));
        motion.impact(Separation::new(1e-20 * power(exponent)).unwrap())
    });
    assert_eq!(answers, [answers[0]; 4]);
}
