//! Topology, filters and order of the scene queries.

use pliant_oracle::CandidateKind::{EdgeEdge, FaceFace, VertexFace, VertexTet};
use pliant_oracle::{Body, Cells, Scene, candidates, contacts, intersections};

use crate::{TET, TRIANGLE};

fn scene_of<const N: usize>(bodies: [Body; N]) -> Scene {
    Scene { bodies: bodies.into(), ..Scene::default() }
}

/// Two tets on either side of `TRIANGLE`, and an unused vertex 5 inside the first.
fn bipyramid() -> Body {
    let positions = [&TET[..], &[[0.0, 0.0, -1.0], [0.125; 3]]].concat();
    Body::new(positions, Cells::Tets(vec![[0, 1, 2, 3], [4, 2, 1, 0]]))
}

fn sheet() -> Body {
    Body::new(TRIANGLE.into(), Cells::Triangles(vec![[0, 1, 2]]))
}

fn needle() -> Body {
    Body::new(vec![[0.25, 0.25, 2.0], [0.25, 0.25, -2.0]], Cells::Segments(vec![[1, 0]]))
}

#[test]
fn topology_is_derived_in_the_documented_order() {
    let solid = bipyramid();
    let boundary = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 4], [0, 2, 4], [1, 2, 4]];
    assert_eq!(solid.triangles(), boundary);
    assert_eq!(solid.used_vertices(), [0, 1, 2, 3, 4]);
    assert_eq!(needle().edges(), [[1, 0]]);

    let with = |cells| Body { cells, ..bipyramid() };
    assert_eq!(
        with(Cells::Triangles(vec![[3, 3, 1], [1, 0, 3]])).edges(),
        [[0, 1], [0, 3], [1, 3]]
    );
    let star = with(Cells::Tets(vec![[5, 1, 2, 3], [0, 5, 2, 3], [0, 1, 5, 3], [0, 1, 2, 5]]));
    assert_eq!(star.surface_vertices(), [0, 1, 2, 3]);
}

#[test]
fn a_contact_names_the_lowest_tet_that_the_filters_allow() {
    let particle = Body::new(vec![[9.0; 3], [0.25, 0.5, 0.0]], Cells::Particles);
    let mut scene = scene_of([bipyramid(), particle]);
    assert_eq!(contacts(&scene), [(1, 1, 0, 0, [0.25, 0.25, 0.5, 0.0])]);
    scene.excluded_vertices.push((0, vec![3], 1, vec![1]));
    assert_eq!(contacts(&scene), [(1, 1, 0, 1, [0.0, 0.5, 0.25, 0.25])]);
}

#[test]
fn coincident_corners_are_contacts_between_bodies_only() {
    let cut = Body::new([TET, TET].concat(), Cells::Tets(vec![[0, 1, 2, 3], [4, 5, 6, 7]]));
    assert_eq!(contacts(&scene_of([cut])), []);
    assert_eq!(contacts(&scene_of([bipyramid(), bipyramid()])).len(), 10);
}

#[test]
fn intersections_put_the_lesser_element_first() {
    let scene = scene_of([needle(), bipyramid(), needle()]);
    let expected = [(0, 0, 1, 0), (0, 0, 1, 5), (1, 0, 2, 0), (1, 5, 2, 0)];
    assert_eq!(intersections(&scene, false), expected);
}

#[test]
fn self_intersections_follow_the_body_s_own_settings() {
    let doubled = Body { cells: Cells::Triangles(vec![[0, 1, 2]; 2]), mask: 0, ..sheet() };
    let count = |body, skip| intersections(&scene_of([body]), skip).len();
    assert_eq!(count(doubled.clone(), false), 1);
    assert_eq!(count(doubled.clone(), true), 0);
    assert_eq!(count(Body { is_static: true, ..doubled.clone() }, false), 0);
    assert_eq!(count(Body { self_collision: false, ..doubled.clone() }, false), 0);
    assert_eq!(count(Body { vertex_masks: Some(vec![2; 3]), ..doubled }, false), 0);
}

#[test]
fn each_filter_drops_a_pair_of_bodies() {
    let survives = |change: fn(&mut Scene)| {
        let mut scene = scene_of([sheet(), needle()]);
        change(&mut scene);
        intersections(&scene, false) == [(0, 0, 1, 0)]
    };
    assert!(survives(|s| s.bodies[0].is_static = true));
    assert!(!survives(|s| s.bodies.iter_mut().for_each(|body| body.is_static = true)));
    assert!(!survives(|s| s.excluded_bodies.push((0, 1))));
    assert!(!survives(|s| s.excluded_bodies.push((1, 0))));
    assert!(!survives(|s| s.bodies[0].mask = 2));
    assert!(!survives(|s| s.bodies[1].mask = 2));
    assert!(survives(|s| s.bodies[0].vertex_masks = Some(vec![2, 2, 1])));
    assert!(!survives(|s| s.bodies[0].vertex_masks = Some(vec![2, 2, 0])));
    assert!(survives(|s| s.excluded_vertices.push((0, vec![0], 0, vec![1]))));
    assert!(!survives(|s| s.excluded_vertices.push((1, vec![0], 0, vec![2]))));
}

#[test]
fn candidate_boxes_are_closed_and_grow_with_thickness_margin_and_motion() {
    let mut particle = Body::new(vec![[1.0, 1.0, 2.0]], Cells::Particles);
    particle.end = Some(vec![[1.0; 3]]);
    particle.thickness = vec![0.5];
    let scene = scene_of([sheet(), particle]);
    for (swept, least_margin) in [(false, 0.75), (true, 0.25)] {
        assert_eq!(candidates(&scene, VertexFace, swept, least_margin), [(1, 0, 0, 0)]);
        assert_eq!(candidates(&scene, VertexFace, swept, least_margin - 1e-15), []);
    }
}

#[test]
fn candidates_share_no_vertex() {
    let solid = scene_of([bipyramid()]);
    assert_eq!(candidates(&solid, VertexTet, false, 9.0), [(0, 3, 0, 1), (0, 4, 0, 0)]);
    assert_eq!(candidates(&solid, FaceFace, false, 9.0), []);
    let tet = scene_of([Body::new(TET.into(), Cells::Tets(vec![[0, 1, 2, 3]]))]);
    assert_eq!(candidates(&tet, EdgeEdge, false, 0.0), [(0, 0, 0, 5), (0, 1, 0, 4), (0, 2, 0, 3)]);
    assert_eq!(candidates(&scene_of([sheet(), sheet()]), FaceFace, true, 0.0), [(0, 0, 1, 0)]);
}
