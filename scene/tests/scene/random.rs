//! Random scenes under random edits, against the oracle.

use std::collections::HashMap;
use std::mem::discriminant;

use pliant::{Scope, Strategy};
use pliant_oracle::{Body, Cells, Point, distance};

use crate::support::bodies::{Place, block, cloud, noise, rod, sheet};
use crate::support::generate::Generator;
use crate::support::{Ask, Mirror, with_cell_size};

#[test]
fn every_query_matches_the_oracle_after_any_edits() {
    let mut totals = HashMap::new();
    for seed in 0..64 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::default());
        for round in 0..12 {
            mirror.label = format!("seed {seed}, round {round}");
            (0..generator.rng.u8(1..5)).for_each(|_| generator.edit(&mut mirror));
            // Not all queries in every round, so that indexes of different ages meet.
            for ask in generator.asks().into_iter().take(4) {
                let chosen = generator.some_of(&mirror.ids());
                let scopes = [Scope::Among(&chosen), Scope::Involving(&chosen), Scope::All];
                let found = mirror.check_within(ask, scopes[generator.rng.usize(..4).min(2)]);
                *totals.entry(discriminant(&ask)).or_insert(0) += found.len();
            }
        }
    }
    assert!(totals.len() == 3 && totals.values().all(|&total| total > 2000), "{totals:?}");
}

#[test]
fn the_strategy_can_change_between_any_queries() {
    let mut results = 0;
    for seed in 0..8 {
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        (0..12).for_each(|_| generator.edit(&mut mirror));
        let asks = generator.asks().into_iter().map(|ask| (ask, mirror.expected(ask, Scope::All)));
        let asks: Vec<_> = asks.collect();
        for &strategy in with_cell_size(0.5).iter().chain(Strategy::ALL) {
            mirror.label = format!("seed {seed}, {strategy:?}");
            mirror.scene.set_strategy(strategy);
            for (ask, expected) in &asks {
                results += mirror.compare(*ask, Scope::All, expected).len();
            }
        }
    }
    assert!(results > 1000);
}

#[test]
fn hundreds_of_bodies_match_the_oracle_in_any_scope() {
    let mut generator = Generator::new(0);
    let mut mirror = Mirror::of((0..200).map(|i| {
        let shape = [block([1; 3]), sheet(1), rod(2), cloud(5, 1.0)][i % 4].clone();
        let place = noise(0, i).map(|x| (x * 14.0).floor() / 2.0);
        Body { is_static: i % 3 == 0, ..shape.shifted(place) }
    }));
    for ask in generator.asks() {
        let chosen = generator.some_of(&mirror.ids());
        for scope in [Scope::All, Scope::Among(&chosen), Scope::Involving(&chosen)] {
            assert!(!mirror.check_within(ask, scope).is_empty(), "{ask:?}");
        }
    }
}

#[test]
fn an_exclusion_does_not_return_with_a_vertex_that_was_cut_away() {
    let mut mirror = Mirror::of([block([1; 3]), cloud(4, 1.0)]);
    let [solid, dust] = mirror.ids()[..] else { unreachable!() };
    mirror.exclude_vertices(solid, vec![0], dust, vec![0, 3]);
    for (particles, contacts) in [(4, 2), (3, 2), (4, 3)] {
        mirror.replace(dust, cloud(particles, 1.0));
        assert_eq!(mirror.check(Ask::Contacts).len(), contacts);
    }
}

#[test]
fn triangles_and_edges_are_numbered_as_documented() {
    let mut generator = Generator::new(0);
    for body in (0..300).map(|_| generator.body()) {
        let mirror = Mirror::of([body.clone()]);
        let id = mirror.ids()[0];
        let mut triangles = mirror.scene.triangles(id).unwrap().to_vec();
        if let Cells::Tets(_) = body.cells {
            triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
        }
        assert_eq!(triangles, body.triangles());
        assert_eq!(mirror.scene.edges(id).unwrap(), body.edges());
    }
}

#[test]
fn a_boundary_is_wound_outward_whatever_the_tets_orientation() {
    let body = block([3, 2, 4]).shifted([-1.5, -1.0, -2.0]);
    let mirror = Mirror::of([body.clone()]);
    let boundary = mirror.scene.triangles(mirror.ids()[0]).unwrap();
    assert_eq!(boundary.len(), 4 * (3 * 2 + 2 * 4 + 4 * 3));
    for triangle in boundary {
        let [a, b, c] = triangle.map(|vertex| body.positions[vertex as usize]);
        let term = |i: usize, j: usize, k: usize| a[i] * (b[j] * c[k] - b[k] * c[j]);
        assert!(term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) > 0.0, "{triangle:?}");
    }
}

#[test]
fn meeting_points_lie_on_the_elements_that_are_named() {
    let strand = rod(5).shaken(1, 0.7).shifted([-1.0, 1.0, 0.0]);
    let bodies = [strand.clone(), sheet(3).shaken(2, 0.6), block([2; 3]), strand];
    let corners = |body: u32, element: u32| -> [Point; 3] {
        let (body, element) = (&bodies[body as usize], element as usize);
        let segment = body.segments().get(element).map(|&[p, q]| [p, q, q]);
        segment.unwrap_or_else(|| body.triangles()[element]).map(|v| body.positions[v as usize])
    };
    let found = Mirror::of(bodies.clone()).check(Ask::INTERSECTIONS);
    assert!(found.iter().any(|r| r.pair.0 == 0) && found.iter().any(|r| r.pair.2 == 3));
    for record in found {
        let (a, i, b, j) = record.pair;
        for &end in record.values.as_chunks().0 {
            let gaps = [corners(a, i), corners(b, j)].map(|own| distance::point_triangle(end, own));
            assert!(gaps.iter().all(|gap| gap.sqrt() < 1e-10), "{record:?}");
        }
    }
}

#[test]
fn scaling_by_a_power_of_two_changes_nothing() {
    for seed in 0..24 {
        let mut generator = Generator::new(seed);
        let bodies: Vec<Body> = (0..5).map(|_| generator.body()).collect();
        let answers = |scale: f64| {
            let mut mirror = Mirror::of(bodies.iter().map(|body| {
                let thickness = body.thickness.iter().map(|radius| radius * scale).collect();
                Body { thickness, ..body.clone().map(|p| p.map(|x| x * scale)) }
            }));
            let answers = Ask::all(true, 0.1 * scale).map(|ask| {
                let mut records = ask.of(&mut mirror.scene).unwrap();
                if let Ask::Intersections { .. } = ask {
                    records.iter_mut().flat_map(|r| &mut r.values).for_each(|x| *x /= scale);
                }
                records
            });
            answers.collect::<Vec<_>>()
        };
        let expected = answers(1.0);
        for exponent in [-280, -140, -120, -20, 1, 58] {
            assert!(answers(2_f64.powi(exponent)) == expected, "seed {seed}, 2^{exponent}");
        }
    }
}

#[test]
fn coordinates_and_lengths_under_the_least_magnitude_read_as_zero() {
    let at = |z: f64, thickness: f64| {
        let body = sheet(1).shifted([0.0, 0.0, z]);
        Body { thickness: vec![thickness; 4], ..body }
    };
    let apart = [at(1e-90, 9e-91), at(0.0, 9e-91)];
    let level = [at(-9e-91, 0.0), at(5e-324, 0.0)];
    for (bodies, touching) in [(level, true), (apart, false)] {
        let mut mirror = Mirror::of(bodies);
        for ask in Ask::all(false, 9e-91) {
            mirror.check(ask);
        }
        assert_eq!(mirror.check(Ask::INTERSECTIONS).is_empty(), !touching);
    }
}
