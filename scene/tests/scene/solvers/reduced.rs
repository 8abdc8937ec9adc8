//! Reduced proximities.

use fastrand::Rng;
use glam::DVec3;
use pliant::{PairKind, Proximity, ProximityOptions, Scope};
use pliant_oracle::{self as oracle, Body};

use super::shapes::{Frame, ball, brick, particle, rotation, scene_of, skin, thick, vector, wire};
use crate::support::Mirror;
use crate::support::bodies::{Place, sheet};

pub fn reduced(bodies: &[Body], distance: f64) -> Vec<Proximity> {
    scene_of(bodies)
        .proximities_with(distance, ProximityOptions::new().reduce(true))
        .unwrap()
        .to_vec()
}

#[test]
fn a_particle_over_a_flat_sheet_is_one_contact_of_the_kind_that_it_is() {
    use PairKind::{VertexEdge, VertexFace, VertexVertex};
    let places = [
        ([2.0, 2.0], VertexVertex),
        ([2.5, 2.0], VertexEdge),
        ([2.25, 2.25], VertexEdge),
        ([2.01, 2.3], VertexFace),
    ];
    for (frame, ([x, y], kind)) in
        Frame::some(12).flat_map(|frame| places.map(|place| (frame, place)))
    {
        let bodies = [sheet(4), particle([x, y, 0.2])].map(|body| frame.place(&body));
        let found = Vec::from_iter(
            reduced(&bodies, 1.5 * frame.scale).into_iter().filter(|own| own.body_a != own.body_b),
        );
        assert_eq!(Vec::from_iter(found.iter().map(|own| own.kind)), [kind], "{frame:?}");
        assert!(DVec3::from(found[0].normal).cross(frame.turn * DVec3::Z).length() < 1e-12);
    }
}

#[test]
fn no_offset_from_an_edge_gives_two_records_or_none() {
    for (frame, power) in Frame::some(4).flat_map(|frame| (3..60).map(move |power| (frame, power)))
    {
        for [x, y] in [[2.5, 2.0], [2.0, 2.0]] {
            let off = 0.5_f64.powi(power);
            let bodies =
                [sheet(4), particle([x + 0.3 * off, y + off, 0.2])].map(|body| frame.place(&body));
            assert_eq!(reduced(&bodies, 0.5 * frame.scale).len(), 1, "{x} and {off:e}, {frame:?}");
        }
    }
}

#[test]
fn a_box_over_a_fine_floor_has_no_tilted_record() {
    let bodies = [sheet(12), brick([3.3, 4.1, 0.1], [7.2, 6.9, 2.0], [2; 3])];
    for frame in Frame::some(6) {
        let found = reduced(&bodies.each_ref().map(|body| frame.place(body)), 0.6 * frame.scale);
        assert!(found.len() >= 9 + 8);
        assert!(
            found
                .iter()
                .all(|own| DVec3::from(own.normal).cross(frame.turn * DVec3::Z).length() < 1e-9),
            "{found:?}"
        );
    }
}

#[test]
fn the_closest_contact_is_always_kept_and_each_record_names_its_features() {
    let mut kinds = [0; 4];
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let shapes = [
            ball(2),
            skin(&ball(2)),
            sheet(2).shaken(seed, 0.3),
            wire(&[0, 1, 2].map(|_| vector(rng).into())),
            wire(&[[0.0, -12.0, 0.0], [0.0, 12.0, 0.0]]),
            particle([0.0; 3]),
        ];
        let bodies = [0.0, 3.5].map(|x| {
            let (turn, body) = (rotation(rng), shapes[rng.usize(..6)].clone());
            thick(Body { self_collision: false, ..body }, 1.5)
                .map(|p| (turn * DVec3::from(p) * 0.5 + x * DVec3::X).into())
        });
        let (found, mut mirror) = (reduced(&bodies, 2.0), Mirror::on(&[], bodies.clone()));
        let least =
            oracle::proximities(mirror.model(), 2.0).iter().map(|own| own.1).fold(9.0, f64::min);
        assert!(
            (found.iter().map(|own| own.distance).fold(9.0, f64::min) - least).abs() < 1e-12,
            "seed {seed}"
        );
        for (own, constraint) in
            found.iter().zip(scene_of(&bodies).constraints(&found).unwrap().iter())
        {
            let ([m, n], [a, b]) =
                (own.kind.arities(), [own.body_a, own.body_b].map(|id| &bodies[id.index()]));
            let corners = |body: &Body, id: u32, arity: usize| match arity {
                1 => vec![id],
                2 => body.edges()[id as usize].to_vec(),
                _ => scene_of([body]).triangles(mirror.ids()[0]).unwrap()[id as usize].to_vec(),
            };
            assert_eq!(
                [corners(a, own.element_a, m), corners(b, own.element_b, n)].concat(),
                own.vertices[..m + n],
                "seed {seed}"
            );
            assert!(
                own.weights[..m + n].iter().all(|&weight| weight > 0.0)
                    && (constraint.gap + 3.0 - own.distance).abs() < 1e-12
            );
            kinds[own.kind as usize] += 1;
        }
        // With these thicknesses, that contact is a penetration if it is under 3.
        let depth =
            mirror.scene.penetrations().unwrap().iter().map(|own| own.depth).fold(0.0, f64::max);
        assert!((depth - (3.0 - least).max(0.0)).abs() < 1e-12, "seed {seed}");
        super::checks::check_penetrations(&mut mirror, Scope::All);
    }
    assert!(kinds.iter().all(|&count| count > 5), "{kinds:?}");
}

/// Their nearer neighbours share a vertex with them, and so make no pair.
#[test]
fn the_edges_that_cross_in_a_folded_hinge_are_a_contact_and_those_of_an_open_one_are_not() {
    for (frame, height) in
        Frame::some(6).flat_map(|frame| [0.1, 1e-3, 1e-6].map(|own| (frame, own)))
    {
        let found = [1.0, -1.0].map(|y| {
            let points = vec![[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, y, height]];
            let hinge = Body::new(points, oracle::Cells::Triangles(vec![[0, 1, 2], [1, 0, 3]]));
            let found = reduced(&[frame.place(&hinge)], 2.0 * frame.scale);
            found.iter().map(|own| own.distance / frame.scale / height).reduce(f64::min)
        });
        assert!(
            found[0].is_some_and(|least| (least - 0.5).abs() < 0.01) && found[1].is_none(),
            "{found:?}"
        );
    }
}
