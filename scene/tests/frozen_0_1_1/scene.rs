//! The crate `pliant`: every query, option and field of a record.

use pliant::*;

const CORNERS: [[f64; 3]; 4] = [[0.0; 3], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0]];
/// Wound outward. The base is the first.
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
const UP: [f64; 3] = [0.0, 0.0, 1.0];
const DOWN: [f64; 3] = [0.0, 0.0, -1.0];

/// Rounded values may change in their last bits, and times of impact are a little early.
#[track_caller]
fn near(found: &[f64], wanted: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| a == b || (a - b).abs() < 1e-5;
    let all = found.len() == wanted.len() && found.iter().zip(wanted).all(is_near);
    assert!(all, "{found:?} is not {wanted:?}");
}

fn solid() -> Body<'static> {
    Body::solid(&CORNERS, &[[0, 1, 2, 3]])
}

fn floor() -> Body<'static> {
    Body::shell(&CORNERS[..3], &[[0, 1, 2]])
}

/// The point at this height over the floor, or over the solid's base.
fn at(height: f64) -> [f64; 3] {
    [1.0, 1.0, height]
}

fn lift(height: f64) -> Result<Transform, Cause> {
    Transform::from_rows([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, height]])
}

fn gaps<T: PairRecord>(scene: &mut Scene, records: &[T]) -> Result<Vec<f64>, Error> {
    Ok(scene.constraints(records)?.iter().map(|own| own.gap).collect())
}

#[test]
fn penetrations_and_constraints() -> Result<(), Error> {
    let mut scene = Scene::new();
    let floor = scene.add(floor())?;
    let ball = scene.add(Body::particles(&[at(0.25)]).thickness(0.5))?;
    let found: Results<Interpenetration> = scene.penetrations()?;
    let Interpenetration { kind, body_a, body_b, vertices, depth, normal, weights, .. } = found[0];
    assert_eq!((found.len(), kind, body_a, body_b), (1, PairKind::VertexFace, ball, floor));
    assert_eq!(vertices, [0, 0, 1, 2]);
    near(&[depth], &[0.25]);
    near(&normal, &UP);
    near(&weights, &[1.0, 0.5, 0.25, 0.25]);
    let ids = [floor];
    assert!(
        scene.penetrations_with(PenetrationOptions::new().scope(Scope::Among(&ids)))?.is_empty()
    );

    let rows: Constraints = scene.constraints(&found)?;
    let Constraint { vertices, weights, normal, thickness, gap, .. } = rows.get(0).unwrap();
    assert!(rows.len() == 1 && !rows.is_empty() && rows.get(1).is_none());
    assert_eq!((scene.first_vertex(ball)?, vertices), (3, [3, 0, 1, 2]));
    near(&weights, &[1.0, -0.5, -0.25, -0.25]);
    near(&normal, &UP);
    near(&[thickness, gap], &[0.5, -0.25]);
    assert!(rows.vertices() == [vertices] && rows.weights() == [weights]);
    assert!(
        rows.normals() == [normal] && rows.thicknesses() == [thickness] && rows.gaps() == [gap]
    );

    scene.set_step(ball, &[at(1.5)], &[at(-0.5)])?;
    let (proximities, impacts) = (scene.proximities(2.0)?, scene.impacts()?);
    near(&gaps(&mut scene, &proximities)?, &[1.0]);
    near(&gaps(&mut scene, &impacts)?, &[1.0]);
    Ok(())
}

#[test]
fn a_filled_shell() -> Result<(), Error> {
    let mut scene = Scene::new();
    let shell = scene.add(Body::shell(&CORNERS, &FACES).filled(true))?;
    scene.add(Body::particles(&[at(0.25)]))?;
    let found = scene.penetrations()?;
    assert!(scene.is_filled(shell)? && found.len() == 1);
    near(&[found[0].depth], &[0.25]);
    near(&found[0].normal, &DOWN);
    scene.set_filled(shell, false)?;
    assert!(!scene.is_filled(shell)? && scene.penetrations()?.is_empty());
    Ok(())
}

#[test]
fn clearances() -> Result<(), Error> {
    let mut scene = Scene::new();
    let floor = scene.add(floor())?;
    let drop = scene.add(Body::particles(&[at(1.0)]))?;
    let found: Results<Clearance> = scene.clearances(2.0)?;
    let Clearance { body, vertex, clearance, bound, .. } = found[3];
    assert_eq!((found.len(), body, vertex), (4, drop, 0));
    assert!(clearance <= 1.0 && (0.49..0.5).contains(&bound));
    near(&[clearance], &[1.0]);
    let ids = [floor];
    let alone = scene.clearances_with(2.0, ClearanceOptions::new().scope(Scope::Among(&ids)))?;
    assert_eq!(alone[0].clearance, 2.0);

    // Rounding to `f32` could close this gap.
    scene.set_positions(drop, &[at(1e-9)])?;
    assert_eq!(scene.clearances(2.0)?[3].bound, 0.0);
    assert!(scene.clearances_with(2.0, ClearanceOptions::new().f64_only(true))?[3].bound > 0.0);
    Ok(())
}

#[test]
fn neighbours_are_left_out() -> Result<(), Error> {
    // The first and last segments cross 1 apart, and their radii add up to 1.5.
    let points = [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, -2.0, 1.0], [0.0, 2.0, 1.0]];
    let mut scene = Scene::new();
    scene.add(Body::strand(&points, &[[0, 1], [1, 2], [2, 3]]).thickness(0.75))?;

    let options = PenetrationOptions::new();
    near(&[scene.penetrations_with(options)?[0].depth], &[0.5]);
    for options in [options.skip_ring(1), options.skip_at_rest(1.5)] {
        assert!(scene.penetrations_with(options)?.is_empty());
    }
    let options = ClearanceOptions::new();
    near(&[scene.clearances_with(2.0, options)?[0].clearance], &[-0.5]);
    for options in [options.skip_ring(1), options.skip_at_rest(1.5)] {
        assert_eq!(scene.clearances_with(2.0, options)?[0].clearance, 2.0);
    }
    assert_eq!((scene.proximities(0.0)?.len(), scene.impacts()?.len()), (1, 1));
    assert!(scene.proximities_with(0.0, ProximityOptions::new().skip_at_rest(1.5))?.is_empty());
    assert!(scene.impacts_with(ImpactOptions::new().skip_at_rest(1.5))?.is_empty());
    Ok(())
}

#[test]
fn reduced_proximities() -> Result<(), Error> {
    // Both triangles of a square are nearest to the particle at their common corner.
    let square = [[0.0; 3], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]];
    let mut scene = Scene::new();
    scene.add(Body::shell(&square, &[[0, 1, 2], [0, 2, 3]]).self_collision(false))?;
    scene.add(Body::particles(&[[-3.0, -4.0, 0.0]]))?;
    assert_eq!(scene.proximities(6.0)?.len(), 2);
    let found = scene.proximities_with(6.0, ProximityOptions::new().reduce(true))?;
    assert_eq!((found.len(), found[0].kind), (1, PairKind::VertexVertex));
    near(&[found[0].distance], &[5.0]);
    let Counters { replayed, .. } = scene.counters();
    assert_eq!(replayed, 0_u64);
    Ok(())
}

#[test]
fn worlds_and_their_impacts() -> Result<(), Error> {
    let mut scene = Scene::new();
    scene.add(floor().world(None))?;
    let slow = scene.add(Body::particles(&[at(0.0)]).world(1))?;
    let fast = scene.add(Body::particles(&[at(0.0)]))?;
    scene.set_world(fast, 2)?;
    assert_eq!((scene.world(slow)?, scene.world(fast)?), (Some(1), Some(2)));
    scene.set_many_positions(&[slow, fast], &[at(2.0), at(3.0)])?;
    assert!(!scene.any_impact(ImpactOptions::new())?);

    let mut found = [None];
    scene.picker_with(PickOptions::new().world(1))?.nearest(&[at(9.0)], 9.0, &mut found)?;
    assert_eq!(found[0].unwrap().body, slow);

    scene.set_many_steps(&[slow, fast], &[at(1.0); 2], &[at(-1.0), at(-3.0)])?;
    assert_eq!(scene.vertices(fast)?, [[at(1.0)], [at(-3.0)]]);
    assert!(scene.any_impact(ImpactOptions::new())?);
    let firsts = scene.impacts_with(ImpactOptions::new().earliest_per_world(true))?;
    near(&Vec::from_iter(firsts.iter().map(|own| own.time)), &[0.5, 0.25]);
    let times: Results<f64> = scene.impact_times(ImpactOptions::new())?;
    near(&times, &[0.25, 0.25, 0.25, 0.5, 0.25]);
    scene.set_world(fast, None)?;
    assert_eq!(scene.world(fast)?, None);
    Ok(())
}

#[test]
fn instances_and_transforms() -> Result<(), Error> {
    let mut scene = Scene::new();
    scene.add(floor())?;
    let drop = scene.add(Body::particles(&[at(9.0)]))?;
    let twin = scene.add_instance(drop)?;
    scene.set_transform(twin, lift(-8.0)?)?;
    let found = scene.proximities(2.0)?;
    assert_eq!((found.len(), found[0].body_a, scene.vertices(twin)?[0][0]), (1, twin, at(9.0)));
    near(&[found[0].distance], &[1.0]);
    scene.set_transform_step(twin, lift(-8.0)?, lift(-12.0)?)?;
    near(&[scene.impacts()?[0].time], &[0.25]);
    assert_eq!(lift(f64::NAN), Err(Cause::BadTransform));
    Ok(())
}

#[test]
fn settings_and_memory() -> Result<(), Error> {
    let mut scene = Scene::new();
    let id = scene.add(solid())?;
    scene.set_thickness(id, 0.5)?;
    scene.set_filter(id, 2, 4)?;
    scene.set_static(id, true)?;
    scene.set_self_collision(id, false)?;
    assert_eq!((scene.thickness(id)?, scene.filter(id)?), (0.5, (2, 4)));
    assert_eq!((scene.is_static(id)?, scene.self_collision(id)?), (true, false));

    let dust = vec![at(1.0); 10_000];
    scene.set_memory_cap(1000);
    let error = scene.add(Body::particles(&dust)).unwrap_err();
    assert!(matches!(error.cause(), Cause::OutOfMemory { cap: Some(1000) }));
    scene.set_memory_cap(None);
    scene.add(Body::particles(&dust))?;
    assert!(scene.memory() > 1000);
    Ok(())
}

#[test]
fn contacts_and_curves() -> Result<(), Error> {
    let (mut scene, crossing) = (Scene::new(), IntersectionOptions::new());
    let solid = scene.add(solid())?;
    assert!(!scene.any_contact(ContactOptions::new())? && !scene.any_intersection(crossing)?);
    assert!(scene.intersection_curves(crossing)?.is_empty());

    let needle = scene.add(Body::strand(&[at(-1.0), at(0.5)], &[[0, 1]]))?;
    assert!(scene.any_contact(ContactOptions::new())? && scene.any_intersection(crossing)?);
    let found = scene.contacts_with(ContactOptions::new().depth(DepthMethod::Smoothed))?;
    let way = found[0].penetration.unwrap();
    assert!(way.face == 3 && way.depth > 0.0 && way.normal[2] < 0.0);
    scene.remove(needle)?;

    let plane = [[-1.0, -1.0, 2.0], [9.0, -1.0, 2.0], [-1.0, 9.0, 2.0]];
    let plane = scene.add(Body::shell(&plane, &[[0, 1, 2]]))?;
    let curves: Curves = scene.intersection_curves(crossing)?;
    let Curve { body_a, body_b, is_closed, points, .. } = curves.get(0).unwrap();
    assert_eq!((curves.len(), curves.iter().len(), curves.get(1)), (1, 1, None));
    assert_eq!((body_a, body_b, is_closed), (solid, plane, true));
    let mut points = points.to_vec();
    points.sort_by_key(|[x, y, _]| (x + 2.0 * y).round() as i32);
    near(points.as_flattened(), &[0.0, 0.0, 2.0, 2.0, 0.0, 2.0, 0.0, 2.0, 2.0]);
    Ok(())
}

#[test]
fn points_against_one_body() -> Result<(), Error> {
    let (mut scene, points) = (Scene::new(), [at(0.25), at(-2.0)]);
    let shell = scene.add(Body::shell(&CORNERS, &FACES))?;
    let (mut inside, mut numbers) = ([false, true], [9.0; 2]);
    scene.contains(shell, &points, &mut inside)?;
    scene.winding_numbers(shell, &points, 0.01, &mut numbers)?;
    assert_eq!((inside, numbers), ([true, false], [1.0, 0.0]));

    let (mut distances, mut normals) = ([0.0; 2], [[0.0; 3]; 2]);
    let wanted = SurfaceFields::new().distances(&mut distances).normals(&mut normals);
    scene.signed_distances(shell, &points, wanted)?;
    near(&distances, &[-0.25, 2.0]);
    near(normals.as_flattened(), [DOWN; 2].as_flattened());
    Ok(())
}

#[test]
fn picks_into_arrays() -> Result<(), Error> {
    const NONE: u32 = u32::MAX;
    let mut scene = Scene::new();
    let floor = scene.add(floor())?;
    let picker = scene.picker()?;
    assert_eq!(picker.scene().triangles(floor)?, [[0, 1, 2]]);

    // The second ray falls short.
    let (mut bodies, mut elements, mut vertices) = ([9; 2], [9; 2], [[9; 3]; 2]);
    let (mut weights, mut positions, mut distances) = ([[9.0; 3]; 2], [[9.0; 3]; 2], [9.0; 2]);
    let wanted = SurfaceFields::new().bodies(&mut bodies).elements(&mut elements);
    let wanted = wanted.vertices(&mut vertices).weights(&mut weights).positions(&mut positions);
    picker.rays_into(&[at(2.0); 2], &[DOWN; 2], &[3.0, 1.0], wanted.distances(&mut distances))?;
    assert_eq!((bodies, elements, vertices), ([0, NONE], [0, NONE], [[0, 1, 2], [NONE; 3]]));
    near(weights.as_flattened(), &[0.5, 0.25, 0.25, 0.0, 0.0, 0.0]);
    near(positions.as_flattened(), [at(0.0), [f64::INFINITY; 3]].as_flattened());
    near(&distances, &[2.0, f64::INFINITY]);

    let wanted = SurfaceFields::new().distances(&mut distances);
    picker.nearest_into(&[[1.0_f32, 1.0, 9.0], [1.0, 1.0, -3.0]], 4.0, wanted)?;
    near(&distances, &[f64::INFINITY, 3.0]);

    scene.add(solid())?;
    let (mut tets, mut vertices, mut weights) = ([9; 2], [[9; 4]; 2], [[9.0; 4]; 2]);
    let wanted = TetFields::new().bodies(&mut bodies).tets(&mut tets).vertices(&mut vertices);
    scene.picker()?.tets_into(&[at(1.0), at(9.0)], wanted.weights(&mut weights))?;
    assert_eq!((bodies, tets, vertices), ([1, NONE], [0, NONE], [[0, 1, 2, 3], [NONE; 4]]));
    near(weights.as_flattened(), [[0.25; 4], [0.0; 4]].as_flattened());
    Ok(())
}
