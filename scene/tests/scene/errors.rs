//! Bad input and stale ids.

use pliant::{Body, BodyId, CandidateKind, Cause, Coordinates, Error, Scope};

use crate::support::bodies::{Place, block, describe};
use crate::support::{Ask, Mirror};

/// Two moving solids with an exclusion, whose indexes are built.
fn solids() -> (Mirror, BodyId, BodyId) {
    let mut mirror = Mirror::of([block([1; 3]), block([1; 3]).shifted([0.25; 3])]);
    let [a, b] = mirror.ids()[..] else { unreachable!() };
    let start = mirror.body(b).positions.clone();
    mirror.set_step(b, start.clone(), start.shifted([-1.0; 3]));
    mirror.exclude_vertices(a, vec![0], b, vec![7]);
    assert_unchanged(&mut mirror);
    (mirror, a, b)
}

fn assert_unchanged(mirror: &mut Mirror) {
    for ask in Ask::all(true, 0.0) {
        assert!(!mirror.check(ask).is_empty(), "{ask:?}");
    }
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, body: Option<BodyId>, cause: Cause) {
    assert_eq!(outcome.err().map(|error| (error.body(), error.cause())), Some((body, cause)));
}

#[test]
fn bad_positions_name_body_and_vertex_and_change_nothing() {
    let (mut mirror, _, id) = solids();
    let elsewhere = [[50.0; 3]; 8];
    let with = |x: f64| (0..8).map(|i| [50.0, if i == 5 { x } else { 0.0 }, 0.0]).collect();
    let faults: [(Vec<[f64; 3]>, Cause); 5] = [
        (with(f64::NAN), Cause::NonFinite { vertex: 5 }),
        (with(f64::NEG_INFINITY), Cause::NonFinite { vertex: 5 }),
        (with(-1.1e30), Cause::TooFar { vertex: 5 }),
        (vec![[0.0; 3]; 7], Cause::WrongCount { expected: 8, found: 7 }),
        (vec![[0.0; 3]; 9], Cause::WrongCount { expected: 8, found: 9 }),
    ];
    for (bad, cause) in &faults {
        assert_refused(mirror.scene.set_positions(id, bad), Some(id), *cause);
        assert_refused(mirror.scene.set_step(id, bad, &elsewhere), Some(id), *cause);
        assert_refused(mirror.scene.set_step(id, &elsewhere, bad), Some(id), *cause);
        assert_unchanged(&mut mirror);
    }
    let message = mirror.scene.set_positions(id, &faults[0].0).unwrap_err().to_string();
    assert!(message.contains("body 1") && message.contains("vertex 5"), "{message}");
    mirror.set_positions(id, elsewhere.to_vec());
    assert!(mirror.check(Ask::Contacts).is_empty());
}

#[test]
fn a_bad_body_is_neither_added_nor_put_in_anothers_place() {
    let (mut mirror, _, id) = solids();
    let (points, beyond) =
        ([[0.5; 3]; 4], Cause::IndexOutOfRange { element: 1, index: 4, vertices: 4 });
    let (dust, short) = (Body::particles(&points), Cause::WrongCount { expected: 4, found: 1 });
    let endless = Coordinates::strided(&[0.0; 3], 0, (1 << 30) + 1).unwrap();
    let faults = [
        (Body::particles(&[[0.0; 3], [f32::INFINITY; 3]]), Cause::NonFinite { vertex: 1 }),
        (Body::strand(&[[0.0; 3], [1e31; 3]], &[]), Cause::TooFar { vertex: 1 }),
        (Body::solid(&points, &[[0; 4], [1, 2, 3, 4]]), beyond),
        (Body::shell(&points, &[[0; 3], [4, 2, 3]]), beyond),
        (Body::strand(&points, &[[0; 2], [1, 4]]), beyond),
        (dust.thickness(-1.0), Cause::BadDistance { vertex: None }),
        (dust.thickness(f64::NAN), Cause::BadDistance { vertex: None }),
        (dust.vertex_thickness(&[0.0, 1.0, 2e30, 0.0]), Cause::BadDistance { vertex: Some(2) }),
        (dust.vertex_thickness(&[0.0]), short),
        (dust.vertex_masks(&[1]), short),
        (Body::particles(endless), Cause::TooManyPrimitives),
    ];
    for (body, cause) in faults {
        assert_refused(mirror.scene.add(body), None, cause);
        assert_refused(mirror.scene.replace(id, body), Some(id), cause);
        assert_unchanged(&mut mirror);
    }
    assert_eq!(mirror.add(block([1; 3])).index(), 2);
}

#[test]
fn bad_exclusions_and_margins_change_nothing() {
    let (mut mirror, a, b) = solids();
    let beyond = Cause::IndexOutOfRange { element: 1, index: 8, vertices: 8 };
    assert_refused(mirror.scene.exclude_vertices(a, &[7], b, &[0, 8]), Some(b), beyond);
    assert_refused(mirror.scene.exclude_vertices(a, &[7, 8], b, &[0]), Some(a), beyond);
    for margin in [-1.0, f64::NAN, f64::INFINITY] {
        let ask = Ask::Candidates { kind: CandidateKind::FaceFace, swept: true, margin };
        assert_refused(ask.of(&mut mirror.scene), None, Cause::BadDistance { vertex: None });
    }
    assert_unchanged(&mut mirror);
}

#[test]
fn an_id_is_stale_even_after_its_number_is_taken_again() {
    let (mut mirror, a, _) = solids();
    let body = block([1; 3]);
    let old = mirror.add(body.clone());
    mirror.remove(old);
    for taken in [false, true] {
        if taken {
            let new = mirror.add(body.clone());
            assert!(new != old && new.index() == old.index());
        }
        let scene = &mut mirror.scene;
        let mut outcomes = vec![
            scene.remove(old),
            scene.replace(old, describe(&body)),
            scene.set_positions(old, &body.positions),
            scene.set_step(old, &body.positions, &body.positions),
            scene.exclude(a, old),
            scene.exclude_vertices(old, &[], a, &[]),
            scene.clear_exclusions(old, a),
            scene.triangles(old).map(drop),
            scene.edges(old).map(drop),
        ];
        for scope in [Scope::Among(&[a, old]), Scope::Involving(&[old])] {
            outcomes.extend(Ask::all(false, 0.0).map(|ask| ask.within(scene, scope).map(drop)));
        }
        for outcome in outcomes {
            assert_refused(outcome, Some(old), Cause::StaleBody);
        }
        assert_unchanged(&mut mirror);
    }
    assert_refused(Mirror::default().scene.remove(a), Some(a), Cause::StaleBody);
}

#[test]
fn the_greatest_coordinates_and_lengths_are_ordinary_input() {
    let mut whole = block([1; 3]).map(|p| p.map(|x| (2.0 * x - 1.0) * 1e30));
    whole.thickness.fill(1e30);
    let mut mirror = Mirror::of([whole.clone(), block([2; 3]), whole]);
    for ask in Ask::all(false, 1e30) {
        assert!(!mirror.check(ask).is_empty(), "{ask:?}");
    }
}
