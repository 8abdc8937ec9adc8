//! Polygons become triangles that cover them once.

use fastrand::Rng;
use glam::{DQuat, DVec2, DVec3};
use pliant_io::{Cells, Mesh, read_bytes};

use crate::{parse, triangles};

/// Exact for small whole numbers.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Whether two sides have a point in common other than an end of both.
fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let is_inside = |p, q, at: DVec2| turn(p, q, at) == 0.0 && (p - at).dot(q - at) < 0.0;
    (turn(a, b, c) * turn(a, b, d) < 0.0 && turn(c, d, a) * turn(c, d, b) < 0.0)
        || [(a, b, c), (a, b, d), (c, d, a), (c, d, b)]
            .iter()
            .any(|&(p, q, at)| is_inside(p, q, at))
}

/// Grows a triangle by moving out corners from its sides. The lattice makes many collinear.
fn simple_polygon(rng: &mut Rng) -> Vec<DVec2> {
    let size = [4_u32, 8, 1000][rng.usize(..3)];
    let mut corners = vec![DVec2::ZERO, DVec2::X * f64::from(size), DVec2::Y * f64::from(size)];
    for _ in 0..rng.usize(2..200) {
        let (mut grown, new) =
            (corners.clone(), DVec2::new(rng.u32(..=size).into(), rng.u32(..=size).into()));
        grown.insert(rng.usize(..=corners.len()), new);
        let side = |at: usize| [grown[at], grown[(at + 1) % grown.len()]];
        let mut pairs = (0..grown.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        if !corners.contains(&new) && !pairs.any(|(a, b)| cross(side(a), side(b))) {
            corners = grown;
        }
    }
    corners
}

fn face(points: impl Iterator<Item = DVec3>) -> String {
    let rows = Vec::from_iter(points.map(|DVec3 { x, y, z }| format!("v {x:e} {y:e} {z:e}\n")));
    rows.concat() + "f" + &String::from_iter((1..=rows.len()).map(|corner| format!(" {corner}")))
}

fn corners(mesh: &Mesh) -> Vec<[[f64; 3]; 3]> {
    triangles(mesh).iter().map(|face| face.map(|at| mesh.positions[at as usize])).collect()
}

/// Twice the area of each triangle, as seen along `normal`.
fn areas(mesh: &Mesh, normal: DVec3) -> Vec<f64> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(normal);
    corners(mesh).into_iter().map(|corners| area(corners.map(DVec3::from))).collect()
}

#[test]
fn random_simple_polygons_keep_their_area_and_do_not_intersect_themselves() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let outline = simple_polygon(rng);
        let mut random = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5;
        let (axis, shift) = (random() * 6.0, random() * 100.0);
        let plane = if seed % 4 == 0 { DQuat::IDENTITY } else { DQuat::from_scaled_axis(axis) };
        let scale = [1.0, 1e-9, 1e9][seed as usize % 3];
        let placed = outline.iter().map(|at| (plane * at.extend(0.0) + shift) * scale);
        let mesh = parse("a.obj", face(placed));

        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let area = sides.map(|(a, b)| a.perp_dot(*b)).sum::<f64>() * scale * scale;
        let found = areas(&mesh, plane * DVec3::Z * area.signum());
        assert_eq!(found.len(), outline.len() - 2, "seed {seed}");
        // On the lattice, twice the least area is 1.
        assert!(found.iter().all(|&area| area > 0.99 * scale * scale), "seed {seed}");
        assert!((found.iter().sum::<f64>() / area.abs() - 1.0).abs() < 1e-9, "seed {seed}");
        let corners = corners(&mesh);
        for (at, &a) in corners.iter().enumerate() {
            let meets = |&b: &[[f64; 3]; 3]| pliant_narrow::neighbours_intersect(a, b);
            assert!(!corners[..at].iter().any(meets), "seed {seed}");
        }
    }
}

fn flat(points: &[[f64; 2]]) -> Mesh {
    parse("a.obj", face(points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0))))
}

#[test]
fn a_sound_fan_is_kept() {
    let fan = Cells::Triangles(vec![[0, 1, 2], [0, 2, 3]]);
    // Concave at the first corner, very thin, with a corner twice, and crossing itself.
    assert_eq!(flat(&[[1.0, 1.0], [0.0, 0.0], [2.0, 1.0], [0.0, 2.0]]).cells, fan);
    assert_eq!(flat(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1e-12], [0.0, 1e-12]]).cells, fan);
    assert_eq!(flat(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]).cells, fan);
    assert_eq!(flat(&[[0.0, 0.0], [3.0, 1.0], [3.0, 0.0], [0.0, 2.0]]).cells, fan);
    assert_eq!(parse("a.obj", "v 0 0 0\nv 1 0 .7\nv 1 1 0\nv 0 1 .7\nf 1 2 3 4").cells, fan);
}

#[test]
fn a_corner_that_rounding_moved_off_its_side_cuts_no_sliver() {
    for off in [-1e-6, 0.0, 1e-6] {
        let mut outline = [[0.0, 0.0], [1.0, off], [2.0, 0.0], [0.0, 2.0]];
        for _ in 0..4 {
            outline.rotate_left(1);
            assert!(areas(&flat(&outline), DVec3::Z).iter().all(|&area| area > 1.9), "{outline:?}");
        }
    }
}

#[test]
fn a_hole_on_a_bridge_and_a_closed_ring_stay_open() {
    let mut outline =
        [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]]
            .map(|corner| corner.map(f64::from));
    for _ in 0..outline.len() {
        outline.rotate_left(1);
        for ring in [&outline[..], &[&outline[..], &outline[..1]].concat()] {
            let found = areas(&flat(ring), DVec3::Z);
            assert_eq!(found.iter().map(|area| area.abs()).sum::<f64>(), 16.0, "{ring:?}");
        }
    }
}

#[test]
fn every_format_triangulates_a_concave_quad() {
    let points = "0 0 0\n2 1 0\n0 2 0\n1 1 0\n";
    let labelled = |gap: &str| {
        let rows = (1..).zip(points.lines()).map(|(label, row)| format!("{label} {row}\n"));
        String::from_iter(rows).replace(' ', gap)
    };
    let vtk = |kind| {
        format!("# vtk DataFile Version 2.0\n\nASCII\nDATASET {kind}\nPOINTS 4 float\n{points}")
    };
    let files = [
        format!("OFF\n4 1 0\n{points}4 0 1 2 3\n"),
        format!("{}{points}4 0 1 2 3\n", crate::samples::ply_header("ascii")),
        vtk("POLYDATA") + "POLYGONS 1 5\n4 0 1 2 3\n",
        vtk("UNSTRUCTURED_GRID") + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n9\n",
        format!("Dimension 3\nVertices 4\n{points}Quadrilaterals 1\n1 2 3 4\nEnd\n"),
        format!("$NOD\n4\n{}$ENDNOD\n$ELM\n1\n1 3 1 1 4 1 2 3 4\n$ENDELM\n", labelled(" ")),
        format!("*Node\n{}*Element, type=S4R\n1,1,2,3,4\n", labelled(",")),
    ];
    for file in files {
        assert_eq!(areas(&parse("a", &file), DVec3::Z), [1.0, 1.0], "{file}");
    }
}

#[test]
fn a_concave_polygon_has_a_limit() {
    let saw = |corners: u32| {
        let teeth = (1..corners).map(|at| DVec3::new(at.into(), (at % 2 * 3).into(), 0.0));
        read_bytes("a.obj", face(teeth.chain([DVec3::new(5e4, 1e9, 0.0)])).as_bytes())
    };
    assert!(saw(100_001).unwrap_err().to_string().ends_with("the limit is 100000"));
    assert!(areas(&saw(20_000).unwrap(), DVec3::Z).iter().all(|&area| area > 0.0));
}
