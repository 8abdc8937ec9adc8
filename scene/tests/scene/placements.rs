//! Large bodies that are placed by transforms, against the same with their positions set.

use pliant::{
    Body, BodyId, CandidateKind, CandidateOptions, Cause, ContactOptions, DepthMethod, Error, Ray,
    Rayon, Scene, Strategy, Transform, VolumeOptions,
};
use pliant_oracle::{self as oracle, Point, Rows};

use crate::support::Ask;
use crate::support::bodies::{Place, block, cloud, describe, noise, rod, sheet};
use crate::surfaces::search::Search;

/// A turn about a random axis through `centre`, by a rounded angle, and then a shift.
fn turn(seed: u64, centre: Point, size: f64) -> Rows {
    let axis = glam::DVec3::from(noise(seed, 0)) - 0.5;
    let rotation = glam::DMat3::from_quat(
        glam::DQuat::from_xyzw(axis.x * size, axis.y * size, axis.z * size, 1.0).normalize(),
    );
    let shift = glam::DVec3::from(centre) - rotation * glam::DVec3::from(centre)
        + glam::DVec3::from(noise(seed, 1)) * size.min(0.5);
    [0, 1, 2].map(|k| rotation.row(k).extend(shift[k]).to_array())
}

/// The text of every query's records, which has all their bits.
fn answers(scene: &mut Scene, near: &[Point]) -> Result<Vec<String>, Error> {
    let mut all = Vec::new();
    for ask in Ask::all(true, 0.01) {
        all.push(format!("{:?}", ask.of(scene)?));
    }
    let (search, count) = (Search::within(0.05), near.len());
    all.push(format!("{:?}", search.proximities(scene)?));
    all.push(format!("{:?}", Search::default().impacts(scene, false)?));
    all.push(format!("{:?}", search.impacts(scene, true)?));
    let kept = scene.surface_candidates(CandidateOptions::new().margin(0.05))?;
    all.push(format!("{:?}", Search { among: Some(&kept), ..search }.proximities(scene)?));
    let (picker, mut points, mut tets) =
        (scene.picker()?, vec![None; 2 * count], vec![None; count]);
    let rays = Vec::from_iter(
        near.iter().zip(0..).map(|(&p, i)| Ray::new(p, noise(9, i).map(|x| x - 0.5))),
    );
    picker.rays(&rays, &mut points[..count])?;
    picker.nearest(near, 3.0, &mut points[count..])?;
    picker.tets(near, &mut tets)?;
    all.extend([format!("{points:?}"), format!("{tets:?}")]);
    all.push(format!(
        "{:?}",
        scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent))?
    ));
    all.push(format!(
        "{:?}",
        scene.volumes_with(VolumeOptions::new().skip_open(true).resolution(16))?
    ));
    Ok(all)
}

fn check(offset: f64, strategy: Strategy, threads: usize) {
    let mut strand = rod(2100).map(|[x, ..]| [x / 170.0, x / 190.0, 11.5]).shaken(3, 0.1);
    strand.thickness = (0..=2100).map(|i| noise(6, i)[0] / 50.0).collect();
    let bodies = [
        block([12; 3]).shaken(1, 0.2),
        sheet(46).map(|[x, y, _]| [x / 3.0, y / 3.0, 10.0 + x / 20.0]).shaken(2, 0.05),
        strand,
        cloud(2100, 14.0),
        block([2; 3]).shifted([9.5, 5.0, 5.0]),
    ];
    let bodies =
        bodies.map(|body| oracle::Body { self_collision: false, ..body.shifted([offset; 3]) });
    let near = Vec::from_iter((0..200).map(|i| noise(8, i).map(|x| 16.0 * x - 1.0 + offset)));
    let [mut placed, mut plain] = [(); 2].map(|()| Scene::new());
    placed.set_strategy(strategy);
    placed.set_executor(Rayon::with_threads(threads).unwrap());
    let mut ids = Vec::<BodyId>::new();
    for body in &bodies {
        ids.push(placed.add(describe(body)).unwrap());
        plain.add(describe(body)).unwrap();
    }
    ids.push(placed.add_instance(ids[1]).unwrap());
    plain.add(describe(&bodies[1])).unwrap();
    let mut local = Vec::from_iter(
        bodies.iter().chain([&bodies[1]]).map(|body| [(); 2].map(|()| body.positions.clone())),
    );

    for frame in 0..3_u64 {
        if frame == 1 {
            // The original deforms, and its instance stays as it was.
            local[1] = [4, 5].map(|seed| local[1][0].clone().shaken(seed, 0.05));
            placed.set_step(ids[1], &local[1][0], &local[1][1]).unwrap();
        }
        for scene in [&mut placed, &mut plain].into_iter().filter(|_| frame == 2) {
            scene.set_self_collision(ids[5], true).unwrap();
        }
        for ((&id, ends), seed) in ids.iter().zip(&local).zip(10 * frame..) {
            let start = turn(seed, [6.0 + offset; 3], 3.0);
            let mut rows = [start; 2];
            rows[1][seed as usize % 3][3] += if seed % 2 == 0 { 0.1 } else { 0.0 };
            let [from, to] = rows.map(|own| Transform::from_rows(own).unwrap());
            placed.set_transform_step(id, from, to).unwrap();
            let [start, end] =
                [0, 1].map(|at| ends[at].clone().map(|p| oracle::place(&rows[at], p)));
            assert!(ends[0].iter().map(|&p| from.apply(p)).eq(start.iter().copied()));
            plain.set_step(id, &start, &end).unwrap();
        }
        let (found, expected) =
            (answers(&mut placed, &near).unwrap(), answers(&mut plain, &near).unwrap());
        for (query, (found, expected)) in found.iter().zip(&expected).enumerate() {
            assert!(found == expected, "frame {frame}, query {query}");
            assert!(expected.contains("BodyId") || expected.contains("pair"), "query {query}");
        }
    }
}

#[test]
fn every_query_gives_the_bits_that_setting_the_positions_does() {
    check(0.0, Strategy::Sorted, 3);
}

#[test]
fn so_it_does_far_from_the_origin_and_on_another_strategy() {
    check(1e9, Strategy::Sorted, 1);
    check(0.0, Strategy::ALL[2], 1);
}

#[test]
fn a_vertex_in_several_tets_of_a_placed_solid_gets_the_lowest() {
    let (solid, dust) = (block([12; 3]), block([12; 3]).positions);
    let contacts = |transform: Option<Transform>| {
        let mut scene = Scene::new();
        let id = scene.add(describe(&solid).is_static(true)).unwrap();
        transform.into_iter().for_each(|own| scene.set_transform(id, own).unwrap());
        scene.add(Body::particles(&dust)).unwrap();
        scene.contacts().unwrap()
    };
    assert!(
        contacts(None).len() == dust.len() && contacts(Some(Transform::IDENTITY)) == contacts(None)
    );
}

#[test]
fn instances_take_no_memory_for_their_vertices_or_indexes() {
    let (cloth, mut scene) = (sheet(100), Scene::new());
    let original = scene.add(describe(&cloth).self_collision(false)).unwrap();
    scene.add(Body::particles(&[[50.25, 50.5, 0.0]])).unwrap();
    let frame = |scene: &mut Scene| {
        let found = scene.candidates(CandidateKind::VertexFace).unwrap().len();
        scene.picker().unwrap();
        (found, scene.memory())
    };
    let (found, one) = frame(&mut scene);
    for number in 1..300 {
        let (instance, mut rows) =
            (scene.add_instance(original).unwrap(), Transform::IDENTITY.rows());
        rows[2][3] = f64::from(number);
        scene.set_transform(instance, Transform::from_rows(rows).unwrap()).unwrap();
    }
    let (again, many) = frame(&mut scene);
    assert!(found == 2 && again == 2 && many < 2 * one, "{one} bytes, and then {many}");
}

#[test]
fn a_bad_transform_is_refused_and_changes_nothing() {
    for bad in [f64::NAN, f64::INFINITY, -2e30] {
        assert_eq!(
            Transform::from_rows([[0.0; 4], [0.0, 0.0, bad, 0.0], [0.0; 4]]),
            Err(Cause::BadTransform)
        );
    }
    let mut scene = Scene::new();
    scene.add(describe(&block([1; 3]))).unwrap();
    let dust = scene.add(Body::particles(&[[0.5; 3], [9e29, 0.0, 0.0], [0.0, 9e29, 0.0]])).unwrap();
    let [sum, twice] = [[1.0, 1.0, 0.0, -0.5], [0.0, 2.0, 0.0, 0.0]].map(|row| {
        Transform::from_rows([row, [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]).unwrap()
    });
    // A corner of their box is out of range, but none of the vertices.
    scene.set_transform(dust, sum).unwrap();
    let errors = [
        scene.set_transform_step(dust, sum, twice),
        scene.set_positions(dust, &[[5.0; 3], [0.0; 3], [9e29; 3]]),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!((error.body(), error.cause()), (Some(dust), Cause::TooFar { vertex: 2 }));
    }
    assert_eq!(scene.contacts().unwrap().len(), 1);
}
