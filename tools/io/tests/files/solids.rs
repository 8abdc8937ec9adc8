//! Hexahedra, prisms and pyramids become tets that fill them and agree across their faces.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DQuat, DVec3};
use pliant_io::{Cells, Mesh, Options};

use crate::{model, parse, volumes, vtk_cells};

/// The triangles that only one tet has. None may have more than two.
pub fn boundary(mesh: &Mesh) -> Vec<[u32; 3]> {
    let Cells::Tets(tets) = &mesh.cells else { panic!("{mesh} has no tets") };
    let mut counts = HashMap::new();
    for mut tet in tets.iter().copied() {
        tet.sort_unstable();
        let [a, b, c, d] = tet;
        for face in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
            *counts.entry(face).or_insert(0) += 1;
        }
    }
    assert!(counts.values().all(|&count| count <= 2));
    counts.into_iter().filter(|entry| entry.1 == 1).map(|entry| entry.0).collect()
}

const CUBE: [[f64; 3]; 8] = [
    [0., 0., 0.],
    [1., 0., 0.],
    [1., 1., 0.],
    [0., 1., 0.],
    [0., 0., 1.],
    [1., 0., 1.],
    [1., 1., 1.],
    [0., 1., 1.],
];
const FACES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [7, 6, 5, 4], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]];

/// A box of unit cubes, with its vertices in any order and jittered within the box's faces.
struct Grid {
    size: DVec3,
    points: Vec<DVec3>,
    cells: Vec<(u8, Vec<u32>)>,
}

impl Grid {
    /// If it `is_mixed`, a cube may be prisms, pyramids, or those written as collapsed hexahedra.
    fn random(rng: &mut Rng, jitter: f64, is_mixed: bool) -> Self {
        let size = DVec3::from([(); 3].map(|()| rng.u8(1..5).into()));
        let all = |size: DVec3| {
            let indices = (0..125_u8).map(|at| [at % 5, at / 5 % 5, at / 25].map(f64::from));
            indices.map(DVec3::from).filter(move |at| at.cmplt(size).all())
        };
        let mut lattice = Vec::from_iter(all(size + 1.0));
        rng.shuffle(&mut lattice);
        let mut place = |&at: &DVec3| {
            let shift = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * jitter;
            at + DVec3::select((at % size).cmpeq(DVec3::ZERO), DVec3::ZERO, shift)
        };
        let (mut points, mut cells) = (Vec::from_iter(lattice.iter().map(&mut place)), Vec::new());
        let (diagonals, columns) = (rng.u32(..), rng.u32(..));
        for cube in all(size) {
            let find = |corner| lattice.iter().position(|&at| at == cube + DVec3::from(corner));
            let mut corners = CUBE.map(|corner| find(corner).unwrap() as u32);
            // Prisms on top of each other share their triangles. On others they meet a quad.
            let column = (cube.x + 4.0 * cube.y) as u32;
            let turns = 2 * rng.usize(..2) + (diagonals >> column & 1) as usize;
            corners.chunks_mut(4).for_each(|end| end.rotate_left(turns));
            if rng.bool() {
                corners.rotate_left(4);
            }
            let pick = |places: &[usize]| Vec::from_iter(places.iter().map(|&at| corners[at]));
            match if is_mixed { rng.u8(..4) + (columns >> column & 1) as u8 } else { 0 } {
                0 => cells.push((12, corners.to_vec())),
                1 => cells.push((11, pick(&[0, 1, 3, 2, 4, 5, 7, 6]))),
                2 => {
                    let apex = points.len() as u32;
                    points.push(corners.iter().map(|&at| points[at as usize] / 8.0).sum());
                    let (code, apexes) = if rng.bool() { (14, 1) } else { (12, 4) };
                    cells.extend(
                        FACES.map(|face| (code, [pick(&face), vec![apex; apexes]].concat())),
                    );
                }
                _ => cells.extend([
                    (13, pick(&[0, 1, 2, 4, 5, 6])),
                    (12, pick(&[0, 2, 3, 3, 4, 6, 7, 7])),
                ]),
            }
        }
        Self { size, points, cells }
    }
}

#[test]
fn random_grids_keep_their_volume_and_have_no_inner_boundary() {
    let mut centres = 0;
    for seed in 0..600 {
        let (rng, is_mixed) = (&mut Rng::with_seed(seed), seed % 2 == 1);
        let jitter = [0.0, 0.1, if is_mixed { 0.18 } else { 0.35 }][seed as usize % 3];
        let Grid { size, points, cells } = Grid::random(rng, jitter, is_mixed);
        let turn = DQuat::from_scaled_axis(DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 3.0);
        let turn = if seed % 5 == 0 { DQuat::IDENTITY } else { turn };
        let file = vtk_cells(points.iter().map(|&point| turn * point), &cells);
        let part = model("a.vtk", &file, Options::default()).parts.remove(0);
        centres += part.mesh.positions.len() - points.len();

        let found = volumes(&part.mesh);
        assert!(found.iter().all(|&volume| volume > 0.0), "seed {seed}");
        let volume = size.element_product();
        assert!((found.iter().sum::<f64>() - volume).abs() < 1e-10, "seed {seed}");
        for face in boundary(&part.mesh) {
            let lies_at =
                |axis: usize, level: f64| face.iter().all(|&at| points[at as usize][axis] == level);
            assert!(
                (0..3).any(|axis| lies_at(axis, 0.0) || lies_at(axis, size[axis])),
                "seed {seed}"
            );
        }
        let Cells::Tets(tets) = &part.mesh.cells else { unreachable!() };
        for (tet, &cell) in tets.iter().zip(&part.cells) {
            let is_own =
                |at: &u32| cells[cell as usize].1.contains(at) || *at as usize >= points.len();
            assert!(tet.iter().all(is_own), "seed {seed}");
        }
    }
    assert!(centres > 0, "no cell was distorted enough to need a centre");
}

#[test]
fn the_sides_of_a_thin_warped_hexahedron_do_not_cross() {
    for seed in 0..100 {
        let mut order = [0, 1, 2, 3, 4, 5, 6, 7];
        Rng::with_seed(seed).shuffle(&mut order);
        let points = order.map(|at| {
            let [x, y, z] = CUBE[at];
            DVec3::new(x, y, 0.3 * x * y + 0.01 * z)
        });
        let corners =
            (0..8).map(|corner| order.iter().position(|&at| at == corner).unwrap() as u32);
        let found = volumes(&parse("a.vtk", vtk_cells(points, &[(12, corners.collect())])));
        assert!(found.iter().all(|&volume| volume > 0.0), "seed {seed}");
        assert!((found.iter().sum::<f64>() - 0.01).abs() < 1e-12, "seed {seed}");
    }
}

#[test]
fn a_hexahedron_with_a_quad_is_a_solid() {
    let points = CUBE.map(DVec3::from);
    let file = vtk_cells(points, &[(9, vec![0, 1, 2, 3]), (12, (0..8).collect())]);
    let parts = model("a.vtk", file, Options::default()).parts;
    assert_eq!((parts.len(), &parts[0].cells[..]), (1, &[1; 6][..]));
    assert_eq!(volumes(&parts[0].mesh), [1.0 / 6.0; 6]);
}
