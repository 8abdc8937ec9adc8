//! Bodies that have sunk in a little get records all over their support, and all lead back.

use glam::DVec3;
use pliant::SurfaceFields;
use pliant_oracle::{Body, Cells};

use super::shapes::{Frame, brick, deepest, scene_of, thick, way_of_second, wire};
use crate::support::bodies::{Place, noise, sheet};

#[test]
fn each_vertex_of_a_solid_that_is_through_a_shell_has_a_record() {
    for (frame, cells) in Frame::some(12).zip([1, 2, 9].into_iter().cycle()) {
        let floor = sheet(cells)
            .map(|[x, y, z]| [6.0 * x / f64::from(cells), 6.0 * y / f64::from(cells), z]);
        let cube = brick([2.1, 0.3, -0.01], [2.6, 0.8, 0.49], [3; 3]);
        let bodies = [&floor, &cube].map(|body| frame.place(body));
        let records = scene_of(&bodies).penetrations().unwrap();
        let corners =
            records.iter().filter(|own| own.kind.arities()[0] == 1 && own.body_a.index() == 1);
        let corners = Vec::from_iter(corners.map(|own| own.vertices[0]));
        let mut sunk = (0..).zip(&cube.positions).filter(|(_, p)| p[2] < 0.0);
        assert!(sunk.all(|(vertex, _)| corners.contains(&vertex)), "{frame:?}: {corners:?}");
        for record in records.iter() {
            assert!(way_of_second(record).distance(frame.turn.z_axis) < 1e-7, "{record:?}");
            assert!((record.depth / frame.scale - 0.01).abs() < 1e-7, "{record:?}");
        }
    }
}

#[test]
fn the_other_jaw_of_a_clamp_has_not_gone_through_a_shell() {
    // The upper jaw is sunk by 0.3. The lower one lies beside it, under the shell and clear of it.
    let jaws = [
        brick([0.0, 0.0, -0.3], [1.0; 3], [1; 3]),
        brick([1.1, 0.0, -0.2], [1.3, 1.0, -0.1], [1; 3]),
    ];
    let tets = jaws[1].tets().iter().map(|tet| tet.map(|vertex| vertex + 8));
    let tets = Cells::Tets(jaws[0].tets().iter().copied().chain(tets).collect());
    let clamp = Body::new([&jaws[0].positions[..], &jaws[1].positions].concat(), tets);
    let floor = sheet(1).map(|[x, y, z]| [20.0 * x - 3.0, 20.0 * y - 9.0, z]);
    let records = scene_of([&floor, &clamp]).penetrations().unwrap();
    assert_eq!(records.len(), 4);
    assert!(records.iter().all(|own| own.vertices[0] < 8), "{records:?}");
}

#[test]
fn a_straight_strand_just_under_a_face_goes_up_and_not_along_itself() {
    for (frame, segments) in Frame::some(24).zip([1, 2, 5, 40].into_iter().cycle()) {
        for width in [1.0, 0.02] {
            let plate = brick([-width / 2.0, -0.5, -1.0], [width / 2.0, 0.5, 0.0], [1; 3]);
            let at = |i: u32| [2.0 * f64::from(i) / f64::from(segments) - 0.987, 0.1, -0.001];
            let rope = thick(wire(&Vec::from_iter((0..=segments).map(at))), 0.05);
            let bodies =
                [plate, Body { self_collision: false, ..rope }].map(|body| frame.place(&body));
            let record = deepest(&scene_of(&bodies).penetrations().unwrap()).unwrap();
            assert!(way_of_second(&record).distance(frame.turn.z_axis) < 1e-6, "{record:?}");
            assert!((record.depth / frame.scale - 0.051).abs() < 1e-6, "{record:?}");
        }
    }
}

#[test]
fn no_vertex_in_a_dent_is_sent_through_the_body_under_it() {
    let mut records = 0;
    for seed in 0..150 {
        let dent = |x: f64, y: f64| -0.1 * (1.0 - 4.0 * (x * x + y * y)).max(0.0);
        let lower = brick([-0.5, -0.5, -0.3], [0.5, 0.5, 0.0], [5, 5, 1]);
        let lower = lower.map(|[x, y, z]| [x, y, z + dent(x, y) * (1.0 + z / 0.3)]);
        // It leans, so that some of its walls face upward.
        let [a, b, c] = noise(seed, 0);
        let upper = brick([-0.3, -0.3, 0.0], [0.3, 0.3, 0.3], [4, 4, 6]).map(|[x, y, z]| {
            let (x, y) = (x + 3.0 * a * z, y + 3.0 * b * z);
            [x, y, z + dent(x, y) * (1.0 - z / 0.3) - 0.06 - 0.02 * c]
        });
        for record in scene_of([&lower, &upper]).penetrations().unwrap().iter() {
            assert!(
                way_of_second(record).dot(DVec3::Z) > -0.9 || record.depth < 0.1,
                "seed {seed}: {record:?}"
            );
            records += 1;
        }
    }
    assert!(records > 1500, "{records}");
}

/// Two boxes lie on each other, a little out of shape. A vertex that only just comes in must not hide the edges.
#[test]
fn no_edge_lies_much_deeper_than_the_deepest_record() {
    let mut deep = 0;
    for seed in 0..200 {
        let bent = |seed: u64, corner| {
            brick([0.0; 3], [2.0; 3], [2; 3]).shaken(seed, 0.15).shifted(corner)
        };
        let bodies = [bent(2 * seed, [0.0; 3]), bent(2 * seed + 1, [0.2, 0.2, 1.99])];
        let mut scene = scene_of(&bodies);
        let records = scene.penetrations().unwrap();
        let Some(record) = deepest(&records) else { continue };
        for [own, other] in [[record.body_a, record.body_b], [record.body_b, record.body_a]] {
            let ends = |edge: &[u32; 2]| {
                edge.map(|end| DVec3::from(bodies[own.index()].positions[end as usize]))
            };
            let edges = Vec::from_iter(scene.edges(own).unwrap().iter().map(ends));
            let along = |&[p, q]: &[DVec3; 2]| {
                (0..8).map(move |i| p.lerp(q, f64::from(i) / 8.0).to_array())
            };
            let points = Vec::from_iter(edges.iter().flat_map(along));
            let mut distances = vec![0.0; points.len()];
            scene
                .signed_distances(other, &points, SurfaceFields::new().distances(&mut distances))
                .unwrap();
            let sampled = -distances.into_iter().fold(0.0, f64::min);
            assert!(sampled <= 2.0 * record.depth, "seed {seed}: {sampled} against {record:?}");
            deep += usize::from(sampled > 0.01);
        }
    }
    assert!(deep > 100, "{deep}");
}
