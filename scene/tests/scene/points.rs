//! Containment, signed distances and winding numbers, against every triangle in turn.

use std::array::from_fn;

use fastrand::Rng;
use pliant::{BodyId, Cause, Coordinates, Ray, Scene, SurfaceFields, TetFields};
use pliant_oracle::points::{Closure, closure, crossings, winding_number};
use pliant_oracle::{Body, Cells, Point, depth};

use crate::support::Mirror;
use crate::support::bodies::{Place, block, cloud, describe, sheet};
use crate::support::depths::{length, minus};
use crate::support::generate::Generator;

fn read(point: Point) -> Point {
    point.map(|x| if x.abs() < 1e-90 { 0.0 } else { x })
}

/// The boundary of `solid` as a shell.
pub fn shell_of(solid: &Body) -> Body {
    let mut scene = Scene::new();
    let id = scene.add(describe(solid)).unwrap();
    Body::new(solid.positions.clone(), Cells::Triangles(scene.triangles(id).unwrap().to_vec()))
}

/// The same triangles, each with vertices of its own.
pub fn unwelded(shell: &Body) -> Body {
    let triangles = shell.triangles();
    let positions = triangles.iter().flatten().map(|&vertex| shell.positions[vertex as usize]);
    let own = (0..triangles.len() as u32).map(|at| from_fn(|k| 3 * at + k as u32));
    Body::new(positions.collect(), Cells::Triangles(own.collect()))
}

/// A closed surface on a lattice of half units, which may then be tangled, dirtied or opened.
pub fn surface(rng: &mut Rng) -> Body {
    let mut shell = shell_of(&block(from_fn(|_| rng.u32(1..4))));
    for _ in 0..rng.u8(..4) {
        let vertex = rng.usize(..shell.positions.len());
        shell.positions[vertex] = from_fn(|_| f64::from(rng.u8(..7)) / 2.0);
    }
    let Cells::Triangles(triangles) = &mut shell.cells else { unreachable!() };
    let one = rng.usize(..triangles.len());
    match rng.u8(..8) {
        0 => triangles[one].swap(0, 1),
        1 => triangles.iter_mut().for_each(|own| own.swap(0, 1)),
        2 => triangles.truncate(one),
        3 => triangles.extend_from_within(..),
        4 => _ = triangles.swap_remove(one),
        _ => {}
    }
    if rng.u8(..3) == 0 { unwelded(&shell) } else { shell }
}

/// Returns how many points were inside, on and outside a closed surface, and how many of an open one had their numbers checked.
pub fn check(mirror: &mut Mirror, id: BodyId, points: &[Point], tolerance: f64) -> [usize; 4] {
    let corners =
        |face: &[u32; 3]| face.map(|vertex| read(mirror.body(id).positions[vertex as usize]));
    let triangles = Vec::from_iter(mirror.scene.triangles(id).unwrap().iter().map(corners));
    let (scene, closure, count) = (&mut mirror.scene, closure(&triangles), points.len());
    let (mut inside, mut distances, mut numbers) =
        (vec![true; count], vec![0.0; count], vec![0.0; count]);
    let (mut nearest, mut gradients, mut tally) = (points.to_vec(), points.to_vec(), [0; 4]);
    let fields = SurfaceFields::new()
        .distances(&mut distances)
        .positions(&mut nearest)
        .normals(&mut gradients);
    for outcome in
        [scene.contains(id, points, &mut inside), scene.signed_distances(id, points, fields)]
    {
        let is_refused =
            outcome.is_err_and(|error| matches!(error.cause(), Cause::OpenSurface { .. }));
        assert!(
            if closure == Closure::Open { is_refused } else { outcome.is_ok() },
            "{outcome:?}, {closure:?}"
        );
    }
    scene.winding_numbers(id, points, tolerance, &mut numbers).unwrap();
    assert!(
        numbers.iter().all(|number| number.abs() <= triangles.len() as f64 + tolerance),
        "{numbers:?}"
    );
    for (at, point) in points.iter().copied().map(read).enumerate() {
        let (winding, distance) =
            (crossings(&triangles, point), depth::nearest(point, triangles.iter().copied()));
        let size = triangles
            .iter()
            .flatten()
            .map(|&corner| length(minus(corner, point)))
            .fold(0.0, f64::max);
        let about = format!(
            "{point:?}: {winding:?}, {distance:?}, {:?}",
            (inside[at], distances[at], numbers[at])
        );
        if closure == Closure::Wound {
            assert!(winding.is_none_or(|winding| numbers[at] == winding.into()), "{about}");
        } else if distance.is_some_and(|distance| distance > 1e-4 * size) {
            let truth = winding_number(&triangles, point);
            assert!((numbers[at] - truth).abs() <= tolerance + 1e-6, "{about}, {truth}");
            tally[3] += 1;
        }
        if closure == Closure::Open {
            continue;
        }
        let is_inside =
            winding.map(|own| if closure == Closure::Wound { own != 0 } else { own % 2 != 0 });
        assert_eq!(inside[at], is_inside != Some(false), "{about}");
        tally[is_inside.map_or(1, |is| if is { 0 } else { 2 })] += 1;
        let Some(distance) = distance else {
            assert_eq!(distances[at], f64::INFINITY);
            continue;
        };
        let signed = if inside[at] { -distance } else { distance };
        assert!(
            (distances[at] - signed).abs() <= 1e-12 * size
                && distances[at].partial_cmp(&0.0) == signed.partial_cmp(&0.0),
            "{about}"
        );
        let way = minus(minus(point, nearest[at]), gradients[at].map(|x| x * signed));
        assert!(
            length(way) <= 1e-10 * size + 1e-15 * length(point),
            "{about}, {:?}",
            gradients[at]
        );
        assert!((length(gradients[at]) - 1.0).abs() < 1e-12, "{about}");
    }
    tally
}

#[test]
fn points_on_the_lattice_of_a_surface_agree_with_the_oracle() {
    let mut totals = [0; 4];
    for seed in 0..200 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let (scale, offset) =
            [(1.0, 0.0), (0.1, 0.0), (1.0, 1e9), (1e-70, 0.0), (1e25, 0.0)][seed as usize % 5];
        let place = |p: Point| p.map(|x| x * scale + offset);
        let mut mirror = Mirror::on(&[], [surface(rng).map(place)]);
        let points =
            Vec::from_iter((0..12).map(|_| place(from_fn(|_| f64::from(rng.i8(-1..10)) / 4.0))));
        let id = mirror.ids()[0];
        totals
            .iter_mut()
            .zip(check(&mut mirror, id, &points, 0.0))
            .for_each(|(total, own)| *total += own);
    }
    assert!(totals.iter().all(|&total| total > 150), "{totals:?}");
}

#[test]
fn what_is_kept_follows_all_edits() {
    for seed in 0..40 {
        println!("seed {seed}");
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::on(&[], []));
        for _ in 0..8 {
            generator.rearrange(&mut mirror);
            mirror
                .ids()
                .into_iter()
                .for_each(|id| _ = check(&mut mirror, id, &generator.positions(2), 0.0));
        }
    }
}

#[test]
fn seams_that_part_open_a_surface() {
    let shell = unwelded(&shell_of(&block([2; 3])));
    let mut mirror = Mirror::on(&[], [shell.clone()]);
    let (id, mut inside) = (mirror.ids()[0], [false]);
    for (size, is_closed) in [(0.0, true), (1e-9, false), (0.0, true)] {
        mirror.set_positions(id, shell.positions.clone().shaken(1, size));
        assert_eq!(
            mirror.scene.contains(id, &[[1.0; 3]], &mut inside).is_ok() && inside[0],
            is_closed
        );
    }
}

#[test]
fn a_soup_is_within_any_tolerance_on_any_instructions() {
    let soup = unwelded(&shell_of(&block([16; 3]).shaken(2, 0.3))).shaken(3, 0.05);
    let triangles =
        Vec::from_iter(soup.triangles().iter().map(|own| own.map(|v| soup.positions[v as usize])));
    let points = cloud(600, 24.0).positions.shifted([-4.0; 3]);
    let truths = Vec::from_iter(points.iter().map(|&point| winding_number(&triangles, point)));
    let mut mirror = Mirror::on(&[], [soup]);
    let id = mirror.ids()[0];
    for tolerance in [0.0, 1e-5, 1e-3, 0.1] {
        let [numbers, baseline] =
            [pliant::SimdLevel::best(), pliant::SimdLevel::BASELINE].map(|simd| {
                let mut numbers = vec![0.0; points.len()];
                mirror.scene.set_simd(simd);
                mirror.scene.winding_numbers(id, &points, tolerance, &mut numbers).unwrap();
                numbers
            });
        let worst =
            numbers.iter().zip(&truths).map(|(own, truth)| (own - truth).abs()).fold(0.0, f64::max);
        // A series that lacked a term would use up far more of it.
        assert!(
            worst <= tolerance / 20.0 + 1e-9 && worst >= tolerance / 1e5,
            "{worst} of {tolerance}"
        );
        assert!(numbers == baseline);
    }
}

#[test]
fn the_gradient_on_a_surface_points_outward_however_it_is_wound() {
    for mirrored in [1.0, -1.0] {
        let tilt = |[x, y, z]: Point| [mirrored * (x + 0.3 * z), y + 0.1 * x, z + 0.7 * y];
        let mut mirror = Mirror::on(&[], [shell_of(&block([3; 3])).map(tilt)]);
        let points = cloud(100, 2.0).positions.map(|[x, y, _]| tilt([x + 0.5, y + 0.5, 3.0]));
        let mut gradients = points.clone();
        mirror
            .scene
            .signed_distances(
                mirror.ids()[0],
                &points,
                SurfaceFields::new().normals(&mut gradients),
            )
            .unwrap();
        assert!(gradients.iter().all(|gradient| gradient[2] > 0.7), "{gradients:?}");
    }
}

#[test]
fn fields_are_those_of_the_records_for_any_layout() {
    let mut mirror =
        Mirror::on(&[], [sheet(9).shifted([0.0, 0.0, 7.0]), block([5; 3]).shaken(1, 0.2)]);
    let padded = Vec::from_iter(
        cloud(700, 9.0).positions.iter().flat_map(|&[x, y, z]| [x, y, z, 0.0].map(|x| x as f32)),
    );
    let points = Vec::from_iter(padded.chunks(4).map(|p| from_fn(|k| f64::from(p[k]))));
    let (strided, count) = (Coordinates::strided(&padded, 4, points.len()).unwrap(), points.len());
    let (picker, reaches) =
        (mirror.scene.picker().unwrap(), Vec::from_iter((0..count).map(|at| (at % 4) as f64)));
    let (mut records, mut holders) = (vec![None; count], vec![None; count]);
    let [mut bodies, mut elements] = from_fn(|_| vec![7; count]);
    let (mut vertices, mut distances) = (vec![[7; 3]; count], vec![7.0; count]);
    let [mut weights, mut positions, mut normals] = from_fn(|_| vec![[7.0; 3]; count]);
    for is_ray in [true, false] {
        let fields = SurfaceFields::new()
            .bodies(&mut bodies)
            .elements(&mut elements)
            .vertices(&mut vertices);
        let fields = fields
            .weights(&mut weights)
            .positions(&mut positions)
            .distances(&mut distances)
            .normals(&mut normals);
        if is_ray {
            let rays = points
                .iter()
                .zip(&reaches)
                .map(|(&from, &reach)| Ray::new(from, [0.0, 0.0, 1.0]).reach(reach));
            picker.rays(&Vec::from_iter(rays), &mut records).unwrap();
            picker.rays_into(
                strided,
                Coordinates::strided(&[0.0, 0.0, 1.0], 0, count).unwrap(),
                &reaches,
                fields,
            )
        } else {
            picker.nearest(&points, 1.0, &mut records).unwrap();
            picker.nearest_into(strided, 1.0, fields)
        }
        .unwrap();
        let miss = (
            u32::MAX,
            u32::MAX,
            [u32::MAX; 3],
            [0.0; 3],
            [f64::INFINITY; 3],
            f64::INFINITY,
            [0.0; 3],
        );
        for (at, record) in records.iter().enumerate() {
            let expected = record.map_or(miss, |r| {
                (
                    r.body.index() as u32,
                    r.element,
                    r.vertices,
                    r.weights,
                    r.position,
                    r.distance,
                    r.normal,
                )
            });
            assert_eq!(
                (
                    bodies[at],
                    elements[at],
                    vertices[at],
                    weights[at],
                    positions[at],
                    distances[at],
                    normals[at]
                ),
                expected
            );
        }
        assert!((50..count - 50).contains(&records.iter().flatten().count()));
    }
    picker.tets(&points, &mut holders).unwrap();
    picker.tets_into(strided, TetFields::new().tets(&mut elements)).unwrap();
    assert!(
        holders.iter().map(|own| own.map_or(u32::MAX, |own| own.tet)).eq(elements.iter().copied())
    );

    let wrong = |found| Cause::WrongCount { expected: count, found };
    assert_eq!(
        picker.tets_into(strided, TetFields::new().tets(&mut [])).unwrap_err().cause(),
        wrong(0)
    );
    assert_eq!(
        picker.rays_into(strided, strided, &[1.0; 2], SurfaceFields::new()).unwrap_err().cause(),
        wrong(2)
    );
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    let mut mirror = Mirror::on(&[], [block([1; 3]), sheet(1)]);
    let (ids, scene) = (mirror.ids(), &mut mirror.scene);
    let points = &[[0.0; 3], [f64::NAN; 3]];
    for (outcome, cause) in [
        (scene.contains(ids[0], points, &mut [false; 2]), Cause::NonFinite { vertex: 1 }),
        (scene.contains(ids[0], points, &mut [false]), Cause::WrongCount { expected: 2, found: 1 }),
        (scene.contains(ids[1], &points[..1], &mut [false]), Cause::OpenSurface { edge: [0, 1] }),
        (
            scene.winding_numbers(ids[1], &points[..1], -1.0, &mut [0.0]),
            Cause::BadDistance { vertex: None },
        ),
    ] {
        assert_eq!(outcome.unwrap_err().cause(), cause);
    }
}
