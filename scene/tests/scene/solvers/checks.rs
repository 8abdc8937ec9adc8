//! What must hold for any scene. The fuzzer runs these too.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DMat3, DVec3};
use pliant::{ClearanceOptions, ImpactOptions, PenetrationOptions, Scope};
use pliant_oracle::{self as oracle, Body, Cells, PairKind, Point, first_touch};

use super::shapes::{brick, deepest, rotation, scene_of, skin, vector, way_of_second, wire};
use crate::support::Mirror;
use crate::support::bodies::{Place, describe, sheet};

/// The greatest difference in a coordinate between any two vertices.
fn width(model: &oracle::Scene) -> f64 {
    let points = model.bodies.iter().flat_map(|body| &body.positions).map(|&p| DVec3::from(p));
    (points.clone().fold(DVec3::MIN, DVec3::max) - points.fold(DVec3::MAX, DVec3::min))
        .max_element()
        .max(0.0)
}

/// Requires just the bodies that overlap to have records, and each to be sound. Returns their number.
pub fn check_penetrations(mirror: &mut Mirror, scope: Scope<'_>) -> usize {
    let records = mirror.scene.penetrations_with(PenetrationOptions::new().scope(scope)).unwrap();
    let (constraints, label) = (mirror.scene.constraints(&records).unwrap(), &mirror.label);
    let (model, mut found) = (mirror.model(), BTreeSet::new());
    let points = Vec::from_iter(
        model.bodies.iter().flat_map(|body| &body.positions).map(|&p| DVec3::from(p)),
    );
    for (record, own) in records.iter().zip(constraints.iter()) {
        let [a, b] = [record.body_a, record.body_b].map(|id| id.index() as u32);
        found.insert((a.min(b), a.max(b)));
        let at = |corner: usize| {
            points[own.vertices[corner] as usize] - points[own.vertices[0] as usize]
        };
        let gap = (0..4)
            .map(|corner| own.weights[corner] * at(corner))
            .sum::<DVec3>()
            .dot(own.normal.into())
            - own.thickness;
        let size =
            (0..4).map(|corner| at(corner).abs().max_element()).fold(own.thickness, f64::max);
        let (first, second) = own.weights.split_at(record.kind.arities()[0]);
        let ones =
            [DVec3::from(own.normal).length(), first.iter().sum(), -second.iter().sum::<f64>()];
        // A distance is good to 2⁻⁴³ of its pair's width, and a reduced record names only a part of the pair.
        let is_reduced = record.kind.arities().iter().sum::<usize>() < 4;
        let noise = 1e-7 * size
            + 1e-13 * points[own.vertices[0] as usize].abs().max_element()
            + if is_reduced { width(model) / (1_u64 << 43) as f64 } else { 0.0 }
            + 1e-89;
        let is_sound = ones.iter().all(|one| (one - 1.0).abs() < 1e-9)
            && record
                .weights
                .iter()
                .chain([&record.depth])
                .all(|x| x.is_finite() && x.is_sign_positive())
            && (gap - own.gap).abs() <= noise
            && (gap + record.depth).abs() <= noise;
        assert!(is_sound, "{label}: {record:?} has the gap {gap}");
    }
    let name = |own: &pliant::Interpenetration| (own.kind, own.body_a, own.body_b, own.vertices);
    assert!(records.is_sorted_by(|a, b| name(a) < name(b)), "{label}");

    let wanted = |&(a, b): &(u32, u32)| mirror.is_searched(a, b, scope);
    let bare = BTreeSet::from_iter(oracle::overlapping_bodies(model).into_iter().filter(wanted));
    let has_surface = |&&(a, b): &&(u32, u32)| {
        [a, b]
            .map(|body| &model.bodies[body as usize])
            .iter()
            .all(|own| own.tets().is_empty() || !own.triangles().is_empty())
    };
    // Two faces of one body with all corners in common have no pair of primitives to name.
    let missed =
        Vec::from_iter(bare.difference(&found).filter(has_surface).filter(|(a, b)| a != b));
    assert!(missed.is_empty(), "{label}: {missed:?} have no record");
    let near = oracle::proximities(model, 1e-9 * width(model)).into_iter();
    let near = BTreeSet::from_iter(
        near.map(|(own, _)| (own.pair.0.min(own.pair.2), own.pair.0.max(own.pair.2))),
    );
    let is_thick = |&(a, b): &(u32, u32)| {
        [a, b].iter().any(|&body| model.bodies[body as usize].thickness.iter().any(|&r| r > 0.0))
    };
    assert!(
        found.difference(&bare).all(|pair| wanted(pair) && is_thick(pair) && near.contains(pair)),
        "{label}"
    );
    records.len()
}

/// A box or a tet under any linear map, or a flat sheet or a straight wire.
fn convex(rng: &mut Rng, is_solid: bool) -> Body {
    let cells = [(); 3].map(|()| if rng.bool() { 1 } else { rng.u32(1..6) });
    let body = match rng.u8(..if is_solid { 3 } else { 5 }) {
        0 => Body::new(
            vec![[-1.0, -1.0, -1.0], [1.0, 1.0, -1.0], [1.0, -1.0, 1.0], [-1.0, 1.0, 1.0]],
            Cells::Tets(vec![[0, 1, 2, 3]]),
        ),
        1 | 2 => brick([-1.0; 3], [1.0; 3], cells),
        3 => sheet(cells[0]).map(|[x, y, _]| {
            [x, y, f64::from(cells[0]) / 2.0].map(|x| 2.0 * x / f64::from(cells[0]) - 1.0)
        }),
        _ => wire(&Vec::from_iter(
            (0..=cells[0]).map(|i| [2.0 * f64::from(i) / f64::from(cells[0]) - 1.0, 0.0, 0.0]),
        )),
    };
    let stretch = DMat3::from_diagonal(
        [(); 3].map(|()| [1.0, 1.0, 0.5, 0.25, 0.03125][rng.usize(..5)]).into(),
    );
    let map = match rng.u8(..4) {
        0 => stretch,
        1 => DMat3::from_rotation_z(vector(rng).x * [1.0, 1e-4, 1e-9][rng.usize(..3)]) * stretch,
        2 => rotation(rng) * stretch,
        _ => rotation(rng) * stretch * rotation(rng),
    };
    let shift = if rng.bool() { (4.0 * vector(rng)).round() / 4.0 } else { vector(rng) };
    body.map(|p| (map * DVec3::from(p) + shift).into())
}

/// Requires two random convex bodies to come free when one is moved by the deepest record.
/// Returns how many moves that took.
pub fn check_convex_pair(rng: &mut Rng, label: &str) -> usize {
    let turn = if rng.bool() { rotation(rng) } else { DMat3::IDENTITY };
    let mut bodies = [true, rng.bool()]
        .map(|is_solid| convex(rng, is_solid).map(|p| (turn * DVec3::from(p)).into()));
    bodies.rotate_left(rng.usize(..2));
    let is_filled = rng.u8(..4) == 0;
    for moves in 0..2 {
        let mut scene = pliant::Scene::new();
        for body in &bodies {
            let as_shell = is_filled && !body.tets().is_empty();
            let body = if as_shell { &skin(body) } else { body };
            scene.add(describe(body).filled(as_shell).self_collision(false)).unwrap();
        }
        let model = oracle::Scene {
            bodies: bodies.clone().map(|body| Body { self_collision: false, ..body }).into(),
            ..Default::default()
        };
        let record = deepest(&scene.penetrations().unwrap());
        assert_eq!(record.is_some(), !oracle::overlapping_bodies(&model).is_empty(), "{label}");
        let Some(record) = record else { return moves };
        assert!(moves == 0, "{label}: {record:?} is left");
        bodies[1] =
            bodies[1].clone().shifted((way_of_second(&record) * (record.depth + 1e-6)).into());
    }
    unreachable!("the second round returns or fails")
}

/// Requires the oracle's clearances, and no pair that has a gap to touch on the way to its bounds.
pub fn check_clearances(mirror: &mut Mirror, limit: f64, scope: Scope<'_>, rng: &mut Rng) {
    let f64_only = rng.bool();
    let found = mirror
        .scene
        .clearances_with(limit, ClearanceOptions::new().scope(scope).f64_only(f64_only))
        .unwrap();
    let (mut model, label) = (mirror.model().clone(), &mirror.label);
    let expected = oracle::clearances(&model, limit, |a, b| mirror.is_searched(a, b, scope));
    assert!(
        found.iter().map(|own| (own.body.index() as u32, own.vertex)).eq(expected.keys().copied()),
        "{label}"
    );
    let thickest = model
        .bodies
        .iter()
        .flat_map(|body| &body.thickness)
        .fold(0.0, |most, &r| f64::max(most, r));
    let slack = 1e-15 * (thickest + limit) + 1e-89;
    for (own, exact) in found.iter().zip(expected.values()) {
        let is_right = own.clearance <= exact + slack
            && own.clearance >= exact - 1e-12 * width(&model) - slack;
        assert!(
            is_right && own.bound >= 0.0 && own.bound <= own.clearance.max(0.0) / 2.0,
            "{label}: {own:?}, not {exact}"
        );
    }

    // Each vertex heads for its nearest pair, which is as bad as a path gets, or goes anywhere.
    model.bodies.iter_mut().for_each(|body| body.end = Some(body.positions.clone()));
    let mut near = mirror.scene.proximities(limit).unwrap().to_vec();
    near.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    for own in found.iter().filter(|own| own.bound > 0.0) {
        let towards = near.iter().find_map(|pair| {
            let (first, second) = pair.vertices.split_at(pair.kind.arities()[0]);
            let sign = f64::from(pair.body_b == own.body && second.contains(&own.vertex))
                - f64::from(pair.body_a == own.body && first.contains(&own.vertex));
            (sign != 0.0).then(|| sign * DVec3::from(pair.normal))
        });
        let way =
            towards.filter(|_| rng.u8(..8) > 0).unwrap_or_else(|| vector(rng).normalize_or_zero());
        let end = &mut model.bodies[own.body.index()].end.as_mut().unwrap()[own.vertex as usize];
        let moved =
            (DVec3::from(*end) + own.bound * way).clamp(DVec3::splat(-1e30), DVec3::splat(1e30));
        *end = if f64_only { moved } else { moved.as_vec3().as_dvec3() }.into();
    }
    for (pair, time) in oracle::impacts(&model, 0.0) {
        let is_searched = mirror.is_searched(pair.pair.0, pair.pair.2, scope);
        assert!(!is_searched || time == oracle::Time::ZERO, "{label}: {pair:?} meets at {time:?}");
    }
}

/// A host's arithmetic.
pub fn advanced(start: Point, end: Point, time: f64, in_f32: bool) -> Point {
    let (start, end) = (DVec3::from(start), DVec3::from(end));
    let narrow = (start.as_vec3() + time as f32 * (end.as_vec3() - start.as_vec3())).as_dvec3();
    if time == 1.0 {
        end
    } else if in_f32 {
        narrow
    } else {
        start + time * (end - start)
    }
    .into()
}

/// Drives two random primitives into each other again and again, and requires that they never touch.
pub fn check_capped_steps(rng: &mut Rng, label: &str) {
    let (in_f32, kind) = (rng.bool(), [PairKind::VertexFace, PairKind::EdgeEdge][rng.usize(..2)]);
    let rounded = |point: DVec3| if in_f32 { point.as_vec3().as_dvec3() } else { point }.to_array();
    let (turn, shift) = (rotation(rng), vector(rng) * [0.0, 1.0, 100.0][rng.usize(..3)]);
    let (split, corners) = match kind {
        PairKind::VertexFace => {
            (1, [[0.0, 0.0, 1.0], [-1.0, -1.0, 0.0], [2.0, -1.0, 0.0], [-1.0, 2.0, 0.0]])
        }
        _ => (2, [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]]),
    };
    let mut points = corners.map(|p| rounded(turn * (DVec3::from(p) + vector(rng) / 8.0) + shift));
    let (first, second) = points.split_at(split);
    let bodies = match split {
        1 => [
            Body::new(first.into(), Cells::Particles),
            Body::new(second.into(), Cells::Triangles(vec![[0, 1, 2]])),
        ],
        _ => [wire(first), wire(second)],
    };
    let mut scene = scene_of([]);
    let ids = bodies.map(|body| scene.add(describe(&body)).unwrap());
    let fraction = [0.001, 0.1, 0.5, 0.9, 0.999][rng.usize(..5)];
    let options =
        ImpactOptions::new().separation(1e-3).cap_separation(fraction).earliest_only(true);
    let (pushes, wobble) = ([2.0, [0.0, -1.0][rng.usize(..2)]], [0.0, 1e-7, 1e-3][rng.usize(..3)]);
    for step in 0..60 {
        // Late steps are ever shorter, so that some fit in what is left of the gap.
        let length = if step < 30 { 1.0 } else { 0.5_f64.powi(rng.i32(0..50)) };
        let end: [Point; 4] = std::array::from_fn(|at| {
            let push =
                turn * DVec3::NEG_Z * pushes[usize::from(at >= split)] + wobble * vector(rng);
            rounded(DVec3::from(points[at]) + length * push)
        });
        scene.set_many_steps(&ids, &points, &end).unwrap();
        let time = scene.impacts_with(options).unwrap().first().map_or(1.0, |first| first.time);
        let next = std::array::from_fn(|at| advanced(points[at], end[at], time, in_f32));
        assert_eq!(first_touch(kind, &points, &next), None, "{label}: step {step} of {points:?}");
        points = next;
    }
}
