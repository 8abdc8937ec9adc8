//! Rays, nearest points and holding tets, against every primitive in turn.

use std::thread;

use pliant::{BodyId, Cause, PickOptions, Picker, Ray, Scope, SurfacePoint, TetPoint};
use pliant_oracle::depth::{self, ray_hit};
use pliant_oracle::{Body, Cells, Point, point_in_tet};

use crate::support::Mirror;
use crate::support::bodies::{Place, ball, block, cloud, crowd, noise, rod, sheet};
use crate::support::depths::{length, minus, way_to};
use crate::support::generate::Generator;

type Answers = (Vec<Option<SurfacePoint>>, Vec<Option<SurfacePoint>>, Vec<Option<TetPoint>>);

/// Rays from each of `points` through the next, the nearest points, and the holding tets.
fn ask(picker: &Picker<'_>, points: &[Point], reach: f64) -> Answers {
    let ray = |at: usize| Ray::new(points[at], direction(points, at)).reach(reach);
    let count = points.len();
    let mut answers = (vec![None; count], vec![None; count], vec![None; count]);
    picker.rays(&Vec::from_iter((0..count).map(ray)), &mut answers.0).unwrap();
    picker.nearest(points, reach, &mut answers.1).unwrap();
    picker.tets(points, &mut answers.2).unwrap();
    answers
}

/// A coordinate as the library is to read it.
fn read(x: f64) -> f64 {
    if x.abs() < 1e-90 { 0.0 } else { x }
}

fn direction(points: &[Point], at: usize) -> Point {
    minus(points[(at + 1) % points.len()], points[at]).map(read)
}

/// A primitive of a surface as a triangle, with the last corner repeated.
struct Face {
    name: (BodyId, u32),
    vertices: [u32; 3],
    corners: [Point; 3],
}

fn faces(mirror: &Mirror) -> Vec<Face> {
    let of_body = |id: BodyId| {
        let body = mirror.body(id);
        let all = match &body.cells {
            Cells::Segments(segments) => segments.iter().map(|&[a, b]| [a, b, b]).collect(),
            Cells::Particles => body.used_vertices().into_iter().map(|v| [v; 3]).collect(),
            _ => mirror.scene.triangles(id).unwrap().to_vec(),
        };
        all.into_iter().zip(0..).map(move |(vertices, element)| Face {
            name: (id, element),
            vertices,
            corners: vertices.map(|vertex| body.positions[vertex as usize].map(read)),
        })
    };
    mirror.ids().into_iter().flat_map(of_body).collect()
}

/// Requires `found` to be the best of `faces` by `least_of`, and returns the way to it from `point`.
fn check_best(
    (found, point): (Option<SurfacePoint>, Point),
    faces: &[Face],
    reach: f64,
    least_of: impl Fn(&[Face]) -> Option<f64>,
) -> Option<Point> {
    let size_of = |face: &Face| {
        face.corners.iter().map(|&corner| length(minus(corner, point))).fold(0.0, f64::max)
    };
    let exact = |face: &Face| least_of(std::slice::from_ref(face));
    // Each face's distance is rounded in proportion to its own size, so a huge one may lose wrongly.
    let none_nearer = |limit: f64| {
        let is_beyond = |least: Option<f64>, size: f64| {
            least.is_none_or(|least| limit <= least * (1.0 + 1e-8) + 1e-12 * size)
        };
        is_beyond(least_of(faces), 0.0)
            || faces.iter().all(|own| is_beyond(exact(own), size_of(own)))
    };
    let Some(found) = found else {
        assert!(none_nearer(reach), "{point:?}: {:?}", least_of(faces));
        return None;
    };
    let face = faces.iter().find(|face| face.name == (found.body, found.element)).unwrap();
    let (size, own) = (size_of(face), exact(face).unwrap());
    assert!((found.distance - own).abs() <= 1e-8 * own + 1e-12 * size, "{found:?}: {own:e}");
    assert!(none_nearer(own - 1e-12 * size), "{found:?}: {:?}", least_of(faces));
    assert!(found.distance <= reach && found.vertices == face.vertices, "{found:?}");
    assert!((length(found.normal) - 1.0).abs() < 1e-12, "{found:?}");
    let miss = length(way_to(found.position, face.corners, found.weights));
    assert!(miss <= 1e-14 * (size + length(point)), "{found:?}");
    Some(way_to(point, face.corners, found.weights))
}

/// Returns how many answers there were of each kind.
pub fn check(mirror: &mut Mirror, points: &[Point], reach: f64) -> [usize; 3] {
    let (hits, nearest, tets) = ask(&mirror.scene.picker().unwrap(), points, reach);
    let faces = faces(mirror);
    let size = faces.iter().flat_map(|face| face.corners).map(|p| length(minus(p, points[0])));
    let size = size.fold(0.0, f64::max);
    for (at, &point) in points.iter().enumerate() {
        let (point, direction) = (point.map(read), direction(points, at));
        let along = |faces: &[Face]| {
            let hits = faces.iter().filter_map(|face| ray_hit(point, direction, face.corners));
            hits.map(|hit| hit.t).reduce(f64::min)
        };
        if let Some(way) = check_best((hits[at], point), &faces, reach, along) {
            let t = hits[at].unwrap().distance;
            assert!(length(minus(way, direction.map(|x| x * t))) <= 1e-7 * size);
        }
        let apart = |faces: &[Face]| depth::nearest(point, faces.iter().map(|face| face.corners));
        if let Some(way) = check_best((nearest[at], point), &faces, reach, apart) {
            let SurfacePoint { normal, distance, .. } = nearest[at].unwrap();
            assert!(length(minus(way, normal.map(|x| -x * distance))) <= 1e-10 * size);
        }
        let holder = mirror.ids().into_iter().find_map(|id| {
            let body = mirror.body(id);
            body.tets().iter().zip(0..).find_map(|(&corners, tet)| {
                let weights = point_in_tet(point, corners.map(|v| body.positions[v as usize]))?;
                Some(((id, tet, corners), weights))
            })
        });
        assert_eq!(tets[at].map(|t| (t.body, t.tet, t.vertices)), holder.map(|holder| holder.0));
        if let Some((found, (_, exact))) = tets[at].zip(holder) {
            assert!((0..4).all(|i| (found.weights[i] - exact[i]).abs() < 1e-10), "{found:?}");
        }
    }
    [hits.iter().flatten().count(), nearest.iter().flatten().count(), tets.iter().flatten().count()]
}

#[test]
fn random_scenes_agree_with_the_oracle_through_all_edits() {
    let mut totals = [0; 3];
    for seed in 0..60 {
        println!("seed {seed}");
        let (mut generator, mut mirror) = (Generator::new(seed), Mirror::default());
        for reach in [f64::INFINITY, 0.5, 0.0].repeat(3) {
            generator.edit(&mut mirror);
            let counts = check(&mut mirror, &generator.positions(4), reach);
            (0..3).for_each(|kind| totals[kind] += counts[kind]);
        }
    }
    assert!(totals.iter().all(|&total| total > 200), "{totals:?}");
}

#[test]
fn deep_indexes_agree_with_the_oracle_at_any_scale_and_place() {
    for (scale, offset) in [(1.0, 0.0), (1.0, 3e5), (1.0, -1e12), (1e-70, 0.0), (1e27, 0.0)] {
        let place = |p: Point| p.map(|x| x * scale + offset);
        let mut bodies = vec![
            block([4; 3]).shaken(1, 0.3),
            sheet(18).map(|[x, y, _]| [x / 4.0, y / 4.0, x / 5.0]),
        ];
        bodies.extend(
            (0..12).map(|i| {
                [rod(2), cloud(3, 1.0)][i % 2].clone().shifted(noise(2, i).map(|x| 4.0 * x))
            }),
        );
        let mut mirror = Mirror::of(bodies.into_iter().map(|body| body.map(place)));
        let points = cloud(8, 6.0).positions.shifted([-1.0; 3]).map(place);
        assert!(check(&mut mirror, &points, f64::INFINITY).iter().all(|&count| count > 0));
    }
}

#[test]
fn a_batch_gets_what_its_rays_and_points_get_alone() {
    for (shake, offset) in [(0.0, 0.0), (0.3, 0.0), (0.3, 1e4), (0.0, -3e6)] {
        let bodies = [block([9; 3]).shaken(1, shake), block([6; 3]).shifted([5.5; 3]), sheet(14)];
        let mut mirror = Mirror::of(bodies.map(|body| body.shifted([offset; 3])));
        // Half of them lie on the lattice, where rays graze and distances tie.
        let points = cloud(1200, 13.0).positions.into_iter().zip([2.0, 1e9].into_iter().cycle());
        let points =
            Vec::from_iter(points.map(|(p, fine)| p.map(|x| (x * fine).round() / fine + offset)));
        let picker = mirror.scene.picker().unwrap();
        for reach in [f64::INFINITY, 0.5] {
            let (hits, nearest, tets) = ask(&picker, &points, reach);
            assert!(hits.iter().flatten().count().min(nearest.iter().flatten().count()) > 100);
            for (at, &point) in points.iter().enumerate() {
                let (mut hit, mut near, mut tet) = ([None], [None], [None]);
                picker
                    .rays(&[Ray::new(point, direction(&points, at)).reach(reach)], &mut hit)
                    .unwrap();
                picker.nearest(&[point], reach, &mut near).unwrap();
                picker.tets(&[point], &mut tet).unwrap();
                assert_eq!((hits[at], nearest[at], tets[at]), (hit[0], near[0], tet[0]));
            }
        }
    }
}

#[test]
fn points_at_the_middle_of_a_ball_get_what_they_get_alone() {
    let plain =
        [(1e-9, 0.0, 1.0, 1), (0.02, 0.0, 1.0, 1), (0.3, 0.0, 1.0, 1), (0.02, 300.0, 1.0, 1)];
    let tied = [(0.0, 0.0, 1.0, 2), (0.02, 0.0, 1.0, 2)];
    let extreme = [(0.02, 0.0, 1e-14, 1), (0.02, 0.0, 1e14, 1)];
    for (spread, offset, scale, copies) in plain.into_iter().chain(tied).chain(extreme) {
        let place = |point: Point| point.map(|x| (x + offset) * scale);
        let points = cloud(150, spread).positions.map(place);
        let mut mirror = Mirror::on(&[], vec![ball(22).map(place); copies]);
        let picker = mirror.scene.picker().unwrap();
        for reach in [f64::INFINITY, 0.985 * scale] {
            let (mut together, mut alone) = (vec![None; points.len()], [None]);
            picker.nearest(&points, reach, &mut together).unwrap();
            assert!(reach.is_finite() || together.iter().all(Option::is_some));
            for (&point, together) in points.iter().zip(together) {
                picker.nearest(&[point], reach, &mut alone).unwrap();
                assert_eq!(together, alone[0]);
            }
        }
    }
}

#[test]
fn no_ray_slips_between_triangles() {
    let solid = block([6; 3]).shaken(3, 0.2).shifted([0.1; 3]);
    let mut mirror = Mirror::of([solid.clone()]);
    let edges = mirror.scene.edges(mirror.ids()[0]).unwrap().iter();
    let ends = edges.map(|edge| edge.map(|vertex| solid.positions[vertex as usize]));
    let goals = ends.flat_map(|[a, b]| [a, [0, 1, 2].map(|k| a[k].midpoint(b[k]))]);
    let rays = Vec::from_iter(goals.map(|goal| Ray::new([3.0; 3], minus(goal, [3.0; 3]))));
    let mut hits = vec![None; rays.len()];
    mirror.scene.picker().unwrap().rays(&rays, &mut hits).unwrap();
    assert!(hits.iter().all(|hit| hit.is_some_and(|hit| hit.distance < 1.0 + 1e-8)));
}

#[test]
fn ties_go_to_the_lowest_body_and_element() {
    let mut mirror = Mirror::of([block([5; 3]).shifted([9.0; 3]), block([5; 3]), block([5; 3])]);
    let (id, corner) = (mirror.ids()[1], 2 + 6 * 3);
    let has = |vertices: &[u32]| vertices.contains(&corner);
    let face =
        mirror.scene.triangles(id).unwrap().iter().position(|face| has(face)).unwrap() as u32;
    let tet = mirror.body(id).tets().iter().position(|tet| has(tet)).unwrap() as u32;
    let points = [[2.0, 3.0, -1.0], [2.0, 3.0, 0.0]];
    let (hits, nearest, tets) = ask(&mirror.scene.picker().unwrap(), &points, 1.0);
    for found in [hits[0].unwrap(), nearest[0].unwrap()] {
        assert_eq!((found.body, found.element, found.distance), (id, face, 1.0));
        assert_eq!((found.position, found.normal), (points[1], [0.0, 0.0, -1.0]));
    }
    assert_eq!(tets[1].map(|found| (found.body, found.tet)), Some((id, tet)));
}

#[test]
fn threads_that_share_a_picker_get_the_same_answers_from_any_index() {
    let points = cloud(1500, 26.0).positions;
    let mut mirror = Mirror::of(crowd());
    mirror.scene.set_executor(pliant::Serial);
    mirror.scene.set_strategy(pliant::Strategy::Uniform(pliant::hash::Uniform::new()));
    mirror.scene.contacts().unwrap();
    mirror.scene.set_simd(pliant::SimdLevel::BASELINE);
    let expected = ask(&mirror.scene.picker().unwrap(), &points, f64::INFINITY);

    // These indexes are sorted for other positions, and then refitted.
    let mut mirror = Mirror::of(crowd().into_iter().map(|body| body.shaken(9, 0.05)));
    mirror.scene.set_executor(pliant::Rayon::with_threads(3).unwrap());
    mirror.scene.picker().unwrap();
    for (id, body) in mirror.ids().into_iter().zip(crowd()) {
        mirror.set_positions(id, body.positions);
    }
    let picker = mirror.scene.picker().unwrap();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(ask(&picker, &points, f64::INFINITY) == expected));
        }
    });
}

#[test]
fn options_choose_the_bodies() {
    let layer = |z: u32| Body { group: 1 << z, ..sheet(1).shifted([0.0, 0.0, z.into()]) };
    let mut mirror = Mirror::of((0..3).map(layer));
    let (ids, all) = (mirror.ids(), PickOptions::new());
    for (options, expected) in [
        (all, Some(ids[0])),
        (all.mask(6), Some(ids[1])),
        (all.scope(Scope::Among(&[ids[2], ids[2]])), Some(ids[2])),
        (all.scope(Scope::Involving(&ids[1..])).mask(1), None),
    ] {
        let picker = mirror.scene.picker_with(options).unwrap();
        let (hits, nearest, _) = ask(&picker, &[[0.5, 0.25, -1.0], [0.5, 0.25, 9.0]], 9.0);
        assert_eq!([hits[0], nearest[0]].map(|found| found.map(|f| f.body)), [expected; 2]);
    }
}

#[test]
fn bad_input_is_an_error_that_names_the_point() {
    let mut mirror = Mirror::of([block([1; 3]), rod(1)]);
    let gone = mirror.ids()[1];
    mirror.remove(gone);
    let stale = mirror.scene.picker_with(PickOptions::new().scope(Scope::Among(&[gone])));
    assert_eq!(stale.unwrap_err().body(), Some(gone));

    let picker = mirror.scene.picker_with(PickOptions::new().tets(false)).unwrap();
    let (good, out) = (Ray::new([0.5; 3], [1.0; 3]), &mut [None; 2]);
    for (outcome, cause) in [
        (
            picker.rays(&[good, Ray::new([0.0; 3], [f64::NAN; 3])], out),
            Cause::NonFinite { vertex: 1 },
        ),
        (picker.rays(&[Ray::new([0.0; 3], [2e30; 3]), good], out), Cause::TooFar { vertex: 0 }),
        (picker.rays(&[good, good.reach(-1.0)], out), Cause::BadDistance { vertex: None }),
        (picker.rays(&[good], out), Cause::WrongCount { expected: 1, found: 2 }),
        (picker.nearest(&[[0.0; 3], [1e31; 3]], 1.0, out), Cause::TooFar { vertex: 1 }),
        (picker.nearest(&[[0.0; 3]; 2], f64::NAN, out), Cause::BadDistance { vertex: None }),
        (picker.tets(&[[0.5; 3]], &mut [None]), Cause::NotPickable),
    ] {
        assert_eq!(outcome.unwrap_err().cause(), cause);
    }
    picker.rays(&[Ray::new([0.0; 3], [0.0; 3]), good], out).unwrap();
    assert_eq!(out.map(|hit| hit.map(|hit| hit.distance)), [None, Some(0.5)]);
}

#[test]
fn coordinates_under_the_least_read_as_zero_on_both_sides() {
    let mut mirror = Mirror::of([Body::new(vec![[4e-91, 0.0, -9e-91]], Cells::Particles)]);
    let points = [[3e-90, 5e-91, 4e-90]];
    assert_eq!(check(&mut mirror, &points, f64::INFINITY), [0, 1, 0]);
    let found = ask(&mirror.scene.picker().unwrap(), &points, f64::INFINITY).1[0].unwrap();
    assert!(found.position == [0.0; 3] && (found.distance / 5e-90 - 1.0).abs() < 1e-14);
}

#[test]
fn a_batch_is_answered_at_the_memory_cap() {
    let (mut mirror, points) = (Mirror::of([block([4; 3])]), cloud(2000, 5.0).positions);
    mirror.scene.picker().unwrap();
    let cap = mirror.scene.memory();
    mirror.scene.set_memory_cap(cap);
    let capped = ask(&mirror.scene.picker().unwrap(), &points, 2.0);
    assert_eq!(mirror.scene.memory(), cap);
    mirror.scene.set_memory_cap(None);
    assert_eq!(capped, ask(&mirror.scene.picker().unwrap(), &points, 2.0));
}
