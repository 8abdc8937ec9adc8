//! The surgery scene, by its script and by hand.

use glam::{DVec3, Vec3Swizzles, dvec3};
use pliant_io::Cells;
use pliant_oracle as oracle;
use pliant_sim::{Grip, Groups, Role, World, bounds, scenes};

use crate::{body, extent, id, points, world};

const ORGAN: usize = 0;
const BUBBLES: usize = 3;
const SHAFT_RADIUS: f64 = 0.06;
/// How far the shaft may sink into tissue. A contact is found only once it has some depth.
const GIVE: f64 = SHAFT_RADIUS / 3.0;

fn tets(world: &World) -> &[[u32; 4]] {
    let Cells::Tets(tets) = &body(world, ORGAN).mesh().cells else { panic!("not a solid") };
    tets
}

/// The world's contacts, which are first held against the oracle's.
fn checked_contacts(world: &mut World) -> Vec<oracle::Contact> {
    let bodies = world.bodies().map(|(_, body)| {
        let cells = match body.mesh().cells.clone() {
            Cells::Tets(tets) => oracle::Cells::Tets(tets),
            Cells::Triangles(triangles) => oracle::Cells::Triangles(triangles),
            Cells::Segments(segments) => oracle::Cells::Segments(segments),
            Cells::Points => oracle::Cells::Particles,
        };
        oracle::Body {
            is_static: body.role() != Role::Soft,
            mask: if body.role() == Role::Blade { 0 } else { u32::MAX },
            ..oracle::Body::new(body.mesh().positions.clone(), cells)
        }
    });
    let expected =
        oracle::contacts(&oracle::Scene { bodies: bodies.collect(), ..Default::default() });
    let found = world.contacts().unwrap();
    assert_eq!(found.len(), expected.len(), "at {} s", world.time());
    for (own, &(body, vertex, other_body, tet, weights)) in found.iter().zip(&expected) {
        let [a, b] = [own.body, own.other_body].map(|id| id.index() as u32);
        assert_eq!((a, own.vertex, b, own.tet), (body, vertex, other_body, tet));
        assert!((0..4).all(|i| (own.weights[i] - weights[i]).abs() < 1e-9), "{own:?}");
    }
    expected
}

/// The shaft's axis starts outside the organ, so if it meets no face it lies in no tissue.
fn assert_axis_is_clear(world: &World, grip: Grip) {
    let instrument = scenes::instrument();
    let (tip, axis) = (instrument.tip(grip), instrument.axis(grip));
    let positions = &body(world, ORGAN).mesh().positions;
    for face in world.scene().triangles(id(world, ORGAN)).unwrap() {
        let corners = face.map(|vertex| positions[vertex as usize]);
        let offsets = corners.map(|corner| (DVec3::from(corner) - tip).cross(axis));
        let [least, greatest] = bounds(offsets).unwrap();
        if least.max_element() < 1e-6 && greatest.min_element() > -1e-6 {
            let segment = [tip - 2.0 * axis, tip - GIVE * axis].map(Into::into);
            let meets = oracle::segment_meets_triangle(segment, corners);
            assert!(!meets, "the shaft is through the face {face:?} at {} s", world.time());
        }
    }
}

/// The least distance of the organ's vertices from the shaft's axis, behind its taper.
fn clearance(world: &World, grip: Grip) -> f64 {
    let instrument = scenes::instrument();
    let (tip, axis) = (instrument.tip(grip), instrument.axis(grip));
    let beside = points(body(world, ORGAN)).filter(|point| (tip - *point).dot(axis) > 0.2);
    beside.map(|point| (point - tip).cross(axis).length()).fold(f64::INFINITY, f64::min)
}

/// The least distance from the x axis of a vertex in the middle of the entrance.
fn opening(world: &World) -> f64 {
    let middle = points(body(world, ORGAN)).filter(|point| (0.15..0.25).contains(&point.x));
    middle.map(|point| point.yz().length()).fold(f64::INFINITY, f64::min)
}

/// Whether each of the organ's vertices hangs together with the polyp's lowest.
fn with_polyp(world: &World, lowest: u32) -> Vec<bool> {
    let count = body(world, ORGAN).mesh().positions.len();
    let mut groups = Groups::new(count);
    tets(world).iter().for_each(|tet| tet.iter().for_each(|&vertex| groups.join(tet[0], vertex)));
    (0..count as u32).map(|vertex| groups.leader(vertex) == groups.leader(lowest)).collect()
}

#[test]
fn the_script_dilates_pushes_and_severs_with_the_oracles_contacts() {
    let (setup, instrument) = (scenes::surgery(), scenes::instrument());
    let mut world = world(setup.settings, setup.parts);
    assert!(tets(&world).len() >= 20_000);
    assert!(world.scene_mut().intersections().unwrap().is_empty());
    assert!(opening(&world) < 0.55 * SHAFT_RADIUS);
    let lowest = points(body(&world, ORGAN)).count() as u32 - 1;
    let polyp = |world: &World| DVec3::from(body(world, ORGAN).mesh().positions[lowest as usize]);
    let (hanging, mut severed) = (polyp(&world), None);
    for step in 1..=setup.steps {
        let report = world.step().unwrap();
        let grip = instrument.scripted(world.time());
        assert_axis_is_clear(&world, grip);
        assert!(clearance(&world, grip) > SHAFT_RADIUS - GIVE, "step {step}");
        assert!(report.unresolved == 0 && (report.cuts == 0 || grip.blade > 0.0), "step {step}");
        if report.cuts > 0 && severed.is_none() && !with_polyp(&world, lowest)[0] {
            severed = Some(step);
            checked_contacts(&mut world);
        }
        if step == 140 {
            assert!(instrument.tip(grip).x > 0.6 && opening(&world) > 0.85 * SHAFT_RADIUS);
            assert!(checked_contacts(&mut world).len() > 20);
        } else if step == 240 {
            assert!(polyp(&world).distance(hanging) > 0.05, "the polyp is not pushed");
            assert!(checked_contacts(&mut world).len() > 20);
        }
    }
    assert!(severed.is_some_and(|step| step > 240));

    // The polyp lies on the floor of the cavity, and only contacts within the body keep it there.
    let is_loose = with_polyp(&world, lowest);
    let loose = points(body(&world, ORGAN)).zip(&is_loose).filter(|pair| *pair.1);
    let [least, greatest] = bounds(loose.map(|pair| pair.0)).unwrap();
    let wall = least.y - extent(body(&world, ORGAN))[0].y;
    assert!((0.11..0.16).contains(&wall), "it is {wall} above the wall's outside");
    assert!((greatest - least).min_element() > 0.2, "it is crushed");
    let rests = checked_contacts(&mut world).into_iter().any(|(a, vertex, b, tet, _)| {
        let corner = || tets(&world)[tet as usize][0];
        [a, b] == [ORGAN as u32; 2] && is_loose[vertex as usize] != is_loose[corner() as usize]
    });
    assert!(rests);
    for bubble in points(body(&world, BUBBLES)) {
        assert!(bubble.y > -0.1 && bubble.yz().length() < 0.41, "a bubble at {bubble}");
    }
}

#[test]
fn a_hand_that_jerks_does_not_drive_the_shaft_into_tissue() {
    let (setup, instrument) = (scenes::surgery(), scenes::instrument());
    let seconds = setup.settings.time_step;
    let mut world = world(setup.settings, setup.parts);
    let mut grip = instrument.scripted(0.0);
    let (inside, outside) = (dvec3(0.75, -0.2, 0.1), dvec3(-5.0, 3.0, 0.0));
    for (target, steps) in [(inside, 160), (outside, 100)] {
        for _ in 0..steps {
            grip = instrument.steered(grip, target, false, seconds);
            for (part, pose) in instrument.parts.into_iter().zip(instrument.poses(grip)) {
                world.set_pose(id(&world, part), pose).unwrap();
            }
            assert_eq!(world.step().unwrap().cuts, 0);
            assert_axis_is_clear(&world, grip);
        }
        let nearest = points(body(&world, 1)).map(|point| point.distance(inside)).reduce(f64::min);
        assert_eq!(nearest.unwrap() < 1e-9, target == inside);
    }
}
