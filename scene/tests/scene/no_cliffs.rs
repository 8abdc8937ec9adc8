//! Scenes that make a plain grid quadratic. Each must give the right answers under a cap on
//! overlaps that follows their true number.

use pliant::{CandidateKind, Caps, Scope};
use pliant_oracle::{Body, Cells};

use crate::support::bodies::{Place, block, cloud, sheet};
use crate::support::{Ask, KINDS, Mirror};

/// No primitive of the regular meshes forms more pairs than this with its neighbours.
const NEIGHBOURS: usize = 6;

fn check(mirror: &mut Mirror) {
    let mut results = 0;
    for kind in KINDS {
        let count = |body: &Body| match kind {
            CandidateKind::VertexTet => body.tets().len(),
            CandidateKind::EdgeEdge => body.edges().len(),
            _ => body.triangles().len(),
        };
        let primitives: usize = mirror.ids().into_iter().map(|id| count(mirror.body(id))).sum();
        let candidates = mirror.expected(Ask::still(kind), Scope::All);
        let overlaps = candidates.len() + NEIGHBOURS * primitives;
        mirror.scene.set_caps(Caps::default().with_overlaps(2 * overlaps as u64));
        mirror.compare(Ask::still(kind), Scope::All, &candidates);
        results += match kind {
            CandidateKind::VertexTet => mirror.check(Ask::Contacts).len(),
            CandidateKind::FaceFace => mirror.check(Ask::Intersections { skip: true }).len(),
            _ => 0,
        };
    }
    assert!(results > 0);
}

/// A rough sheet through a rough block.
fn pair() -> [Body; 2] {
    [block([6; 3]).shaken(1, 0.2), sheet(26).shaken(2, 0.3).shifted([-3.0, -3.0, 2.5])]
}

/// The bodies as one, if they are all shells.
fn merged(shells: impl IntoIterator<Item = Body>) -> Body {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for shell in shells {
        let first = positions.len() as u32;
        triangles.extend(shell.triangles().iter().map(|corners| corners.map(|v| v + first)));
        positions.extend(shell.positions);
    }
    Body::new(positions, Cells::Triangles(triangles))
}

#[test]
fn a_ground_triangle_a_million_cells_wide() {
    let corners = vec![[-1e6, -1e6, 2.5], [1e6, -1e6, 2.5], [0.0, 1e6, 2.5]];
    let ground = Body::new(corners, Cells::Triangles(vec![[0, 1, 2]]));
    let [solid, cloth] = pair();
    check(&mut Mirror::of([solid.clone(), cloth.clone(), ground.clone()]));
    check(&mut Mirror::of([solid, merged([cloth, ground])]));
}

#[test]
fn one_vertex_flung_far_away_and_back() {
    let mut mirror = Mirror::of(pair());
    check(&mut mirror);
    for far in [[1e30, -1e30, 1e30], [1e6, 3.0, 2.0]] {
        for (id, body) in mirror.ids().into_iter().zip(pair()) {
            let mut positions = body.positions;
            positions[171] = far;
            mirror.set_positions(id, positions);
        }
        check(&mut mirror);
    }
}

#[test]
fn sizes_graded_one_to_ten_thousand() {
    let graded = |body: Body, growth: f64| body.map(|p| p.map(|x| growth.powf(x) - 1.0));
    let solid = graded(block([7; 3]), 4.7);
    check(&mut Mirror::of([solid, graded(sheet(28).shifted([0.0, 0.0, 0.5]), 1.41)]));
}

#[test]
fn clusters_far_apart() {
    let places = [[0.0; 3], [1e12, 0.0, 0.0], [-1e12, 1e12, 1e12]];
    let cloth = merged(places.map(|place| sheet(15).shaken(3, 0.4).shifted(place)));
    let solids = places.map(|place| block([4; 3]).shifted([0.0, 0.0, -2.0]).shifted(place));
    check(&mut Mirror::of(solids.into_iter().chain([cloth])));
}

#[test]
fn a_body_with_only_a_few_primitives_in_a_far_cluster() {
    let far = |body: Body| body.shifted([1e12; 3]);
    let cloth = merged([sheet(40), far(sheet(7).shaken(4, 0.3))]);
    let mut others = [far(sheet(30)), far(cloud(4000, 30.0))];
    others[0].self_collision = false;
    check(&mut Mirror::of([cloth].into_iter().chain(others)));
}

#[test]
fn bodies_far_from_the_origin_or_tiny() {
    for (scale, offset) in [(1.0, 1e7), (1.0, -1e13), (1e-70, 0.0)] {
        check(&mut Mirror::of(pair().map(|body| body.map(|p| p.map(|x| x * scale + offset)))));
    }
}

#[test]
fn a_flat_sheet_across_any_axis() {
    for axis in 0..3 {
        let bodies = [sheet(30), block([2; 3]).shifted([3.0, 3.0, -1.0])];
        let turned = |p: [f64; 3]| [0, 1, 2].map(|k| p[(k + axis) % 3]);
        check(&mut Mirror::of(bodies.map(|body| body.map(turned))));
    }
}

#[test]
fn a_mesh_in_random_order() {
    let mut rng = fastrand::Rng::with_seed(0);
    check(&mut Mirror::of(pair().map(|mut body| {
        let mut numbers: Vec<u32> = (0..body.positions.len() as u32).collect();
        rng.shuffle(&mut numbers);
        for (&number, point) in numbers.iter().zip(body.positions.clone()) {
            body.positions[number as usize] = point;
        }
        let indices = match &mut body.cells {
            Cells::Tets(tets) => {
                rng.shuffle(tets);
                tets.as_flattened_mut()
            }
            Cells::Triangles(triangles) => {
                rng.shuffle(triangles);
                triangles.as_flattened_mut()
            }
            _ => unreachable!(),
        };
        indices.iter_mut().for_each(|index| *index = numbers[*index as usize]);
        body
    })));
}
