//! What takes part of a file, and how it is welded, split and followed through frames.

use std::fs;

use pliant_io::{Cells, Model, Options, Split};

use crate::samples::{rows, text};
use crate::solids::boundary;
use crate::{model, parse, skipped, volumes};

const WELD: Options = Options { weld: true, split: None };

fn split(split: Split) -> Options {
    Options { weld: false, split: Some(split) }
}

/// The body, name, vertices and cells of each part.
fn outline(model: &Model) -> Vec<(usize, &str, &[u32], &[u32])> {
    model.parts.iter().map(|part| (part.body, &*part.name, &*part.vertices, &*part.cells)).collect()
}

#[test]
fn a_repeated_tet_is_dropped_in_every_format() {
    for (name, from, to) in [
        ("2.msh", "1\n1 4 2 7 7 1 2 3 4", "2\n1 4 2 1 1 1 2 3 4\n2 4 2 2 1 1 2 3 4"),
        ("1.msh", "1\n1 4 1 1 4 1 2 3 4", "2\n1 4 1 1 4 1 2 3 4\n2 4 -2 1 4 2 1 3 4"),
        ("a.mesh", "1\n1 2 3 4 0", "2\n1 2 3 4 0\n4 3 2 1 1"),
        ("a.node", "1 4 0\n1 1 2 3 4", "2 4 0\n1 1 2 3 4\n2 1 2 3 4"),
        ("42.vtk", "1 5\n4 0 1 2 3\nCELL_TYPES 1", "2 10\n4 0 1 2 3 4 0 1 2 3\nCELL_TYPES 2 10"),
    ] {
        let mesh = parse(name, text(name).replace(from, to));
        assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3]]), "{name}");
        assert_eq!(skipped(&mesh), [("duplicate", 1)], "{name}");
    }
}

#[test]
fn a_repeated_face_is_dropped_among_finite_elements_and_kept_in_a_surface() {
    let twice =
        text("2.msh").replace("1\n1 4 2 7 7 1 2 3 4", "2\n1 2 2 1 1 1 2 3\n2 2 2 2 1 1 2 3");
    assert_eq!(parse("a.msh", twice).cells, Cells::Triangles(vec![[0, 1, 2]]));
    let twice = rows("v {p}") + "f 1 2 3\nf 1 2 3\n";
    assert_eq!(parse("a.obj", twice).cells, Cells::Triangles(vec![[0, 1, 2]; 2]));
}

#[test]
fn lines_and_points_take_part_unless_they_are_tags() {
    let file = rows("v {p}") + "v 9 9 9\nv 8 8 8\nl 1 2\nf 1 2 3\np 1 4\nl 2 3 4\np 2 6\n";
    let found = model("a.obj", &file, Options::default());
    let parts: [(_, _, &[u32], &[u32]); 3] =
        [(0, "", &[0, 1, 2, 3, 4, 5], &[1]), (0, "", &[2, 3], &[3]), (0, "", &[5], &[4])];
    assert_eq!(outline(&found), parts);
    assert_eq!(found.parts[1].mesh.cells, Cells::Segments(vec![[0, 1]]));
    assert_eq!(found.notes, ["skipped cells (line: 2, point: 2)"]);
}

#[test]
fn a_gmsh_point_takes_part_if_it_has_a_physical_group() {
    for (physical, parts) in [(0, 1), (3, 2)] {
        let elements = format!("2\n1 2 2 1 1 1 2 3\n2 15 2 {physical} 4 4");
        let file = text("2.msh").replace("1\n1 4 2 7 7 1 2 3 4", &elements);
        assert_eq!(model("a.msh", file, Options::default()).parts.len(), parts);
    }
}

#[test]
fn cells_with_vertices_of_their_own_are_noted_and_can_be_welded() {
    let cube = |x: u8| (0..8).map(move |at| [x + at % 2, at / 2 % 2, at / 4].map(f64::from).into());
    let cells = [(11, (0..8).collect()), (11, (8..16).collect())];
    let file = crate::vtk_cells(cube(0).chain(cube(1)), &cells);
    let apart = model("a.vtk", &file, Options::default());
    assert_eq!(
        apart.notes,
        ["4 vertices lie on others; if the cells there should be joined, use --weld"]
    );
    assert_eq!(boundary(&apart.parts[0].mesh).len(), 24);

    let welded = model("a.vtk", &file, WELD);
    assert_eq!((boundary(&welded.parts[0].mesh).len(), welded.notes.len()), (20, 0));
    assert_eq!(welded.parts[0].vertices, [0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 15]);

    let touching = rows("v {p}") + "v -0 0 0\nv 7 7 7\nf 1 2 3\nf 4 5 6\n";
    assert!(model("a.obj", &touching, Options::default()).notes.is_empty());
    assert_eq!(model("a.obj", touching, WELD).parts[0].vertices, [0, 1, 2, 3, 5]);
}

#[test]
fn obj_objects_or_else_groups_become_bodies() {
    let body = "o a\ng x\nf 1 2 3\no b\ng x\nl 3 4\no a\ng y\nf 2 1 4\n";
    let objects = model("a.obj", rows("v {p}") + body, split(Split::Groups));
    let parts: [(_, _, &[u32], &[u32]); 2] =
        [(0, "a", &[0, 1, 2, 3], &[0, 2]), (1, "b", &[2, 3], &[1])];
    assert_eq!(outline(&objects), parts);
    let groups = model("a.obj", rows("v {p}") + &body.replace("o ", "# "), split(Split::Groups));
    let found = Vec::from_iter(groups.parts.iter().map(|part| (part.body, &*part.name)));
    assert_eq!(found, [(0, "x"), (0, "x"), (1, "y")]);
}

#[test]
fn other_formats_have_groups_too() {
    let regions =
        text("a.mesh").replace("Tetrahedra\n1\n1 2 3 4 0", "Triangles\n2\n1 2 3 7\n1 2 4 5");
    let tetgen = text("a.node").replace("1 4 0\n1 1 2 3 4", "2 3 1\n1 1 2 3 7\n2 1 2 4 5");
    for (name, file, names) in [
        ("a.mesh", regions, ["region 7", "region 5"]),
        ("a.node", tetgen, ["region 7", "region 5"]),
        ("a.stl", text("quad.stl").repeat(2), ["solid 0 a", "solid 1 a"]),
    ] {
        let parts = model(name, file, split(Split::Groups)).parts;
        assert_eq!(Vec::from_iter(parts.iter().map(|part| &*part.name)), names);
    }
}

#[test]
fn connected_parts_become_bodies() {
    let file = rows("v {p}").repeat(3) + "f 5 6 7\nf 1 2 3\np 11\nl 7 8\np 12\n";
    let parts: [(_, _, &[u32], &[u32]); 4] = [
        (0, "", &[4, 5, 6], &[0]),
        (0, "", &[6, 7], &[3]),
        (1, "", &[0, 1, 2], &[1]),
        (2, "", &[10, 11], &[2, 4]),
    ];
    assert_eq!(outline(&model("a.obj", file, split(Split::Connected))), parts);
}

#[test]
fn frames_keep_the_triangles_tets_and_welds_of_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let quad = |x| format!("v 0 0 0\nv 2 1 0\nv 0 2 0\nv {x} 1 0\nf 1 2 3 4\n");
    let (convex, concave) = (write("convex.obj", &quad(-1)), write("concave.obj", &quad(1)));
    let first = crate::load(&convex);
    assert_ne!(first.cells, crate::load(&concave).cells);
    assert_eq!(pliant_io::read_frame(&concave, &first, &convex).unwrap()[3], [1.0, 1.0, 0.0]);

    // Mirrored, a grid has other diagonals.
    let grid = |spacing| {
        format!(
            "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\n\
             DIMENSIONS 2 2 2\nORIGIN 0 0 0\nSPACING {spacing} 1 1\n"
        )
    };
    let mut first = Model::read(write("a.vtk", &grid(1)), WELD).unwrap();
    let frame = first.read_frame(&write("b.vtk", &grid(-2))).unwrap();
    first.parts[0].mesh.positions.clone_from(&frame.positions[0]);
    assert_eq!(volumes(&first.parts[0].mesh), [-2.0 / 6.0; 6]);

    let seam = |x| format!("v 0 0 0\nv 1 0 0\nv {x} 0 0\nv 3 0 0\nl 1 2\nl 3 4\n");
    let first = Model::read(write("joined.obj", &seam(1)), WELD).unwrap();
    let error = first.read_frame(&write("torn.obj", &seam(2))).unwrap_err().to_string();
    assert!(error.contains("torn.obj: vertices 1 and 2 lie apart, but are welded in "), "{error}");
}
