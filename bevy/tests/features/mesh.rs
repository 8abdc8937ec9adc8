//! Colliders from meshes.

use std::collections::HashSet;

use bevy_mesh::PrimitiveTopology::{self, *};
use bevy_mesh::{Indices, Mesh, Meshable};
use bevy_shape::{Capsule3d, Cone, Cuboid, Cylinder, Sphere, Torus};
use glam::{Affine3A, Vec3};
use pliant::Mesh as Elements;
use pliant_bevy::*;

use crate::{app, updated};

fn mesh(topology: PrimitiveTopology, points: &[[f32; 3]]) -> Mesh {
    Mesh::new(topology, Default::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points.to_vec())
}

fn points(mesh: &Mesh) -> &[[f32; 3]] {
    mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap()
}

const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];

#[test]
fn bevys_shapes_become_closed_shells_that_do_not_meet_themselves() {
    let shapes = [
        ("cuboid", Mesh::from(Cuboid::default())),
        ("ico sphere", Sphere::default().into()),
        ("uv sphere", Sphere::default().mesh().uv(32, 18)),
        ("cylinder", Cylinder::default().into()),
        ("capsule", Capsule3d::default().into()),
        ("cone", Cone::default().into()),
        ("torus", Torus::default().into()),
        ("soup", Mesh::from(Torus::default()).with_duplicated_vertices()),
    ];
    for (name, shape) in shapes {
        for scale in [1e-9, 1.0, 1e9] {
            let shape = shape.clone().scaled_by(Vec3::splat(scale));
            let (collider, map) = Collider::from_mesh_with_map(&shape).unwrap();
            let Elements::Triangles(triangles) = collider.mesh() else { panic!("{name}") };
            let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let sides = HashSet::<_>::from_iter(sides);
            assert!(triangles.len() >= 12 && sides.len() == 3 * triangles.len(), "{name}");
            assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))), "{name} at {scale}");

            assert_eq!(map.len(), shape.count_vertices());
            for (&point, &vertex) in points(&shape).iter().zip(&map) {
                let welded = collider.vertices().unwrap()[vertex as usize];
                assert!(welded.abs_diff_eq(point.into(), 2e-6 * scale), "{name} at {scale}");
            }

            let mut app = app();
            let one = app.world_mut().spawn(collider.clone()).id();
            assert_eq!(updated(&mut app).intersections().iter().count(), 0, "{name} at {scale}");
            let beside = Placement(Affine3A::from_translation(Vec3::splat(0.1 * scale)));
            let other = app.world_mut().spawn((collider, beside)).id();
            assert!(updated(&mut app).contains(one, other), "{name} at {scale}");
        }
    }
}

#[test]
fn vertices_are_welded_within_a_millionth_of_the_width_wherever_they_lie() {
    // The pairs are spread so that some straddle the cells of any grid.
    for (gap, welded) in [(0.8e-6, true), (1.2e-6, false)] {
        let starts = (0..500).map(|i| [3, 5, 7].map(|step| (i * step) as f32 * 1.1e-6));
        let pairs = starts.flat_map(|[x, y, z]| [[x, y, z], [x + gap, y - gap, z + gap]]);
        let cloud = mesh(PointList, &Vec::from_iter(pairs.chain([[1.0, 0.0, 0.0]])));
        let (collider, map) = Collider::from_mesh_with_map(&cloud).unwrap();
        assert!(matches!(collider.mesh(), Elements::Particles));
        assert_eq!(map, Vec::from_iter((0..=1000).map(|i| if welded { i / 2 } else { i })));
    }
    for (points, left) in [(&[][..], 0), (&[[7.0; 3]; 3], 1)] {
        let collider = Collider::from_mesh(&mesh(PointList, points)).unwrap();
        assert_eq!(collider.vertices().unwrap().len(), left);
    }
}

#[test]
fn lists_and_strips_give_their_distinct_elements() {
    let check = |topology, indices: Option<Indices>, expected: Collider| {
        let mut square = mesh(topology, &SQUARE);
        indices.into_iter().for_each(|indices| square.insert_indices(indices));
        let expected = expected.with_vertices(SQUARE.map(Vec3::from));
        assert_eq!(Collider::from_mesh(&square).unwrap(), expected);
    };
    check(TriangleStrip, None, Collider::shell([[0, 1, 2], [2, 1, 3]]));
    let restarted = Indices::U16(vec![0, 1, 2, u16::MAX, 1, 3, 2]);
    check(TriangleStrip, Some(restarted), Collider::shell([[0, 1, 2], [1, 3, 2]]));
    let two_sided = Indices::U32(vec![0, 1, 2, 2, 1, 0, 1, 3, 3]);
    check(TriangleList, Some(two_sided), Collider::shell([[0, 1, 2]]));
    check(LineList, None, Collider::strand([[0, 1], [2, 3]]));
    check(LineStrip, None, Collider::strand([[0, 1], [1, 2], [2, 3]]));
    let restarted = Indices::U32(vec![0, 1, 1, u32::MAX, 3, 2]);
    check(LineStrip, Some(restarted), Collider::strand([[0, 1], [3, 2]]));
}

#[test]
fn a_bad_mesh_gives_an_error_that_names_the_cause() {
    let indexed =
        |topology, indices| mesh(topology, &SQUARE).with_inserted_indices(Indices::U16(indices));
    let (mut extracted, mut compressed) = (mesh(LineList, &SQUARE), mesh(LineList, &SQUARE));
    extracted.take_gpu_data().unwrap();
    compressed.compress_positions().unwrap();
    for (bad, words) in [
        (Mesh::new(TriangleList, Default::default()), "no positions"),
        (extracted, "RenderWorld"),
        (compressed, "not Float32x3"),
        (mesh(LineList, &[[0.0; 3], [f32::NAN; 3]]), "vertex 1"),
        (mesh(TriangleList, &SQUARE), "4 corners, not a multiple of 3"),
        (indexed(TriangleList, vec![0, 1, 4]), "index 4, but only 4 vertices"),
        (indexed(LineList, vec![0, u16::MAX]), "index 65535"),
        (indexed(PointList, vec![0]), "point list with indices"),
    ] {
        let message = Collider::from_mesh(&bad).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
