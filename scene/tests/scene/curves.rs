//! Intersection curves against the segments of their pairs, and the any-hit forms against their queries.

use std::array::from_fn;

use fastrand::Rng;
use pliant::{Caps, ContactOptions, Curve, ImpactOptions, IntersectionOptions, Scene};
use pliant_oracle::{Cells, Point, depth};

use crate::points::{shell_of, unwelded};
use crate::support::Mirror;
use crate::support::bodies::{Place, block, sheet};
use crate::support::depths::{length, minus};
use crate::support::generate::Generator;

fn segments(curve: Curve<'_>) -> impl Iterator<Item = [Point; 2]> {
    let count = curve.points.len();
    (0..count - usize::from(!curve.is_closed && count > 1))
        .map(move |at| [curve.points[at], curve.points[(at + 1) % count]])
}

/// Requires the curves to consist of the segments of the pairs that do not lie in one plane. Returns their number.
pub fn check_curves(mirror: &mut Mirror) -> usize {
    let options = IntersectionOptions::new().locate(true);
    let (curves, pairs) = (
        mirror.scene.intersection_curves(options).unwrap(),
        mirror.scene.intersections_with(options).unwrap(),
    );
    assert!(curves.iter().is_sorted_by_key(|curve| (curve.body_a, curve.body_b)));
    assert!(curves.iter().all(|curve| curve.points.len() > usize::from(curve.is_closed) * 2));
    let corners = |id, element: u32| {
        let vertices = match &mirror.body(id).cells {
            Cells::Segments(all) => [0, 1, 1].map(|k| all[element as usize][k]),
            _ => mirror.scene.triangles(id).unwrap()[element as usize],
        };
        vertices.map(|vertex| mirror.body(id).positions[vertex as usize])
    };
    let mut expected = Vec::new();
    for pair in &pairs {
        let [a, b] = [corners(pair.body_a, pair.element_a), corners(pair.body_b, pair.element_b)];
        let pierces = |own: [Point; 3], other| {
            (0..3).any(|k| depth::passes_through([own[k], own[(k + 1) % 3]], other))
        };
        let width =
            [a, b].as_flattened().iter().map(|&p| length(minus(p, a[0]))).fold(0.0, f64::max);
        if pierces(a, b) || pierces(b, a) {
            expected.push(([pair.body_a, pair.body_b], pair.meeting.unwrap(), width));
        }
    }
    let widest = expected.iter().map(|own| own.2).fold(0.0, f64::max);
    let near = |p: Point, q: Point| length(minus(p, q)) <= 1e-9 * widest + 1e-15 * length(p);
    let same = |[a, b]: [Point; 2], [p, q]: [Point; 2]| {
        near(a, p) && near(b, q) || near(a, q) && near(b, p)
    };
    let found = Vec::from_iter(
        curves
            .iter()
            .flat_map(|curve| segments(curve).map(move |own| ([curve.body_a, curve.body_b], own))),
    );
    for &(bodies, segment) in &found {
        assert!(expected.iter().any(|own| own.0 == bodies && same(own.1, segment)), "{segment:?}");
    }
    for &(bodies, ends @ [p, q], _) in &expected {
        let holds =
            |own: [Point; 2]| same(own, ends) || near(p, q) && own.iter().any(|&end| near(end, p));
        assert!(found.iter().any(|own| own.0 == bodies && holds(own.1)), "{ends:?}");
    }
    curves.len()
}

/// Returns which of the three there are.
pub fn check_any(scene: &mut Scene, separation: f64) -> [bool; 3] {
    let sweep = ImpactOptions::new().separation(separation);
    let any = [
        scene.any_contact(ContactOptions::new()),
        scene.any_intersection(IntersectionOptions::new()),
        scene.any_impact(sweep),
    ];
    let counts = [
        scene.contacts().unwrap().len(),
        scene.intersections().unwrap().len(),
        scene.impacts_with(sweep).unwrap().len(),
    ];
    assert_eq!(any, counts.map(|count| Ok(count > 0)));
    counts.map(|count| count > 0)
}

#[test]
fn random_scenes_have_the_curves_and_the_answers_of_their_records() {
    let (mut curves, mut any) = (0, [0; 3]);
    for seed in 0..60 {
        println!("seed {seed}");
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        for _ in 0..6 {
            generator.edit(&mut mirror);
            curves += check_curves(&mut mirror);
            any.iter_mut()
                .zip(check_any(&mut mirror.scene, generator.length()))
                .for_each(|(sum, own)| *sum += usize::from(own));
        }
    }
    assert!(curves > 300 && any.iter().all(|own| (40..330).contains(own)), "{curves}, {any:?}");
}

#[test]
fn closed_surfaces_meet_in_closed_curves_wherever_their_edges_cross() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..60 {
        // On the lattice, the curve runs through corners and along edges. Just off it, its points round to the same.
        let shift: Point = from_fn(|_| f64::from(rng.u8(2..6)) / 2.0);
        let shake = [0.0, 0.0, 4e-16, 0.1][round % 4];
        let shells = [
            shell_of(&block([3; 3])),
            shell_of(&block([3; 3])).shifted(shift).shaken(round as u64, shake),
        ];
        let mut mirror = Mirror::on(
            &[],
            shells.map(|shell| if round % 3 == 0 { unwelded(&shell) } else { shell }),
        );
        let curves = mirror.scene.intersection_curves(IntersectionOptions::new()).unwrap();
        assert!(
            curves.len() == 1 && curves.iter().all(|curve| curve.is_closed),
            "{round}: {curves:?}"
        );
        let total: f64 = segments(curves.get(0).unwrap()).map(|[p, q]| length(minus(p, q))).sum();
        assert!(
            shake > 1e-9 || (total - 2.0 * (9.0 - shift.iter().sum::<f64>())).abs() < 1e-12,
            "{total}"
        );
    }
}

#[test]
fn a_curve_ends_where_a_surface_does() {
    let mut mirror =
        Mirror::on(&[], [sheet(4), sheet(2).map(|[x, y, _]| [x + 1.0, 1.5, y - 0.75])]);
    let curves = mirror.scene.intersection_curves(IntersectionOptions::new()).unwrap();
    let curve = curves.get(0).unwrap();
    let mut along = Vec::from_iter(curve.points.iter().map(|point| point[0]));
    if along[0] > 2.0 {
        along.reverse();
    }
    assert_eq!(
        (curves.len(), curve.is_closed, along),
        (1, false, vec![1.0, 1.5, 1.75, 2.0, 2.5, 2.75, 3.0])
    );
}

#[test]
fn any_stops_long_before_the_last_pair() {
    let blocks = [block([24; 3]), block([24; 3]).shaken(1, 0.3)];
    let mut mirror =
        Mirror::on(&[], blocks.map(|own| pliant_oracle::Body { self_collision: false, ..own }));
    let scene = &mut mirror.scene;
    scene.set_executor(pliant::Serial);
    scene.set_caps(Caps::default().with_overlaps(30_000));
    assert!(scene.contacts().is_err() && scene.intersections().is_err());
    assert_eq!(scene.any_contact(ContactOptions::new()), Ok(true));
    assert_eq!(scene.any_intersection(IntersectionOptions::new()), Ok(true));
    let sweep = ImpactOptions::new().separation(0.1);
    assert!(scene.impacts_with(sweep).is_err() && scene.any_impact(sweep) == Ok(true));
}
