//! Which cells a file gives, and how they are numbered.

use pliant_io::Cells;

use crate::samples::{self, POINTS, rows, text};
use crate::{parse, skipped, volumes, vtk_cells};

const UNIT_TET: [&str; 4] = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"];

fn unit_tet(tags: [u64; 4], suffix: &str) -> String {
    tags.iter().zip(UNIT_TET).map(|(tag, corner)| format!("{tag} {corner}{suffix}\n")).collect()
}

/// A legacy VTK grid over the ten corners of a convex polygon, from (type, nodes).
fn vtk_grid(cells: &[(u8, &str)]) -> String {
    let points = (0..10).map(|at| glam::DVec3::new(at.into(), (at * at).into(), 0.0));
    let nodes = |list: &str| list.split(' ').map(|node| node.parse().unwrap()).collect();
    vtk_cells(points, &Vec::from_iter(cells.iter().map(|&(code, list)| (code, nodes(list)))))
}

#[test]
fn gmsh_tags_are_labels_and_not_places() {
    for tags in [[3, 1, 4, 2], [30, 10, 4_000_000_000, 20], [1, 2, u64::MAX >> 1, 3]] {
        let list = tags.map(|tag| tag.to_string()).join(" ");
        let corners = UNIT_TET.join("\n");
        let sections = [
            ("2.2", format!("4\n{}", unit_tet(tags, "")), format!("1\n1 4 0 {list}")),
            (
                "4.1",
                format!("1 4 1 {}\n3 1 0 4\n{list}\n{corners}\n", tags[2]),
                format!("1 1 1 1\n3 1 4 1\n1 {list}"),
            ),
        ];
        for (version, nodes, elements) in sections {
            let file = format!(
                "$MeshFormat\n{version} 0 8\n$EndMeshFormat\n$Nodes\n{nodes}$EndNodes\n\
                 $Elements\n{elements}\n$EndElements\n"
            );
            let mesh = parse("a.msh", file);
            assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3]]));
            assert_eq!(volumes(&mesh), [1.0 / 6.0]);
        }
    }
}

#[test]
fn a_file_with_tets_reports_its_other_cells() {
    let mesh = parse("a.vtk", vtk_grid(&[(1, "0"), (3, "0 1"), (5, "0 1 2"), (10, "0 1 2 3")]));
    assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3]]));
    assert_eq!(skipped(&mesh), [("line", 1), ("point", 1), ("triangle", 1)]);

    let more = "Quadrilaterals 2\n1 2 3 4 0\n4 3 2 1 0\nEnd";
    let mesh = parse("a.mesh", text("a.mesh").replace("End", more));
    assert_eq!(skipped(&mesh), [("quad", 2)]);
}

#[test]
fn tetgen_numbers_from_zero_or_one_and_has_real_attributes() {
    let from_one = format!("4 3 0 0\n{}1 4 1\n1 1 2 3 4 0.5\n", unit_tet([1, 2, 3, 4], ""));
    let from_zero = format!("4 3 1 1\n{}1 4 1\n0 0 1 2 3 0.5\n", unit_tet([0, 1, 2, 3], " 2.5 1"));
    let mesh = parse("a.node", from_one);
    assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3]]));
    assert_eq!(volumes(&mesh), [1.0 / 6.0]);
    assert_eq!(parse("a.ele", from_zero), mesh);
}

#[test]
fn vtk_cells_give_their_corners() {
    let triangles = |list: &[[u32; 3]]| Cells::Triangles(list.to_vec());
    let cases = [
        (24, "9 8 7 6 5 4 3 2 1 0", Cells::Tets(vec![[9, 8, 7, 6]])),
        (22, "5 4 3 2 1 0", triangles(&[[5, 4, 3]])),
        (23, "7 6 5 4 3 2 1 0", triangles(&[[7, 6, 5], [7, 5, 4]])),
        (8, "0 1 2 3", triangles(&[[0, 1, 3], [0, 3, 2]])),
        (7, "4 3 2 1 0", triangles(&[[4, 3, 2], [4, 2, 1], [4, 1, 0]])),
        (6, "0 1 2 3 3 4 4 5 6", triangles(&[[0, 1, 2], [2, 1, 3], [4, 5, 6]])),
        (21, "0 2 1", Cells::Segments(vec![[0, 2]])),
        (4, "0 2 1", Cells::Segments(vec![[0, 2], [2, 1]])),
        (2, "0 2 1", Cells::Points),
    ];
    for (code, nodes, cells) in cases {
        let mesh = parse("a.vtk", vtk_grid(&[(code, nodes)]));
        assert_eq!((mesh.cells, mesh.positions.len()), (cells, 10), "type {code}");
        assert_eq!(mesh.skipped, [], "type {code}");
    }
}

#[test]
fn a_vtk_grid_with_an_empty_cell_list_is_particles() {
    for name in ["42.vtk", "51.vtk"] {
        let mesh = parse(name, text(name).split("CELLS").next().unwrap().to_owned() + "CELLS 0 0");
        assert_eq!((mesh.positions, mesh.cells), (POINTS.to_vec(), Cells::Points));
    }
}

#[test]
fn second_order_tets_give_their_corners() {
    let edits = [
        ("2.msh", "4 2 7 7 1 2 3 4", "11 0 1 2 3 4 4 4 4 4 4 4"),
        ("a.node", "1 4 0\n1 1 2 3 4", "1 10 0\n1 1 2 3 4 4 4 4 4 4 4"),
        ("a.mesh", "Tetrahedra\n1\n1 2 3 4", "TetrahedraP2\n1\n1 2 3 4 4 4 4 4 4 4"),
    ];
    for (name, from, to) in edits {
        assert!(text(name).contains(from));
        assert_eq!(parse(name, text(name).replace(from, to)), parse(name, text(name)));
    }
}

#[test]
fn polyhedra_never_vanish_silently() {
    let polyhedron = (41, "0 1 2 3 4 5 6 7");
    let alone = vtk_grid(&[(1, "0"), polyhedron, polyhedron]);
    let error = pliant_io::read_bytes("a.vtk", alone.as_bytes()).unwrap_err().to_string();
    assert!(error.contains("(polyhedron: 2)"), "{error}");

    let with_a_face = parse("a.vtk", vtk_grid(&[(5, "0 1 2"), polyhedron]));
    assert_eq!(with_a_face.cells, Cells::Triangles(vec![[0, 1, 2]]));
    assert_eq!(skipped(&with_a_face), [("polyhedron", 1)]);
}

#[test]
fn obj_gives_faces_else_lines_else_particles() {
    let vertices = rows("v {p} 1 0.5 0.5");
    let faces = format!(
        "mtllib a b.mtl\nf 4 3 2\n{vertices}vt 0 0\nf 1/1 2//1 \\\n 3/1/1\nf -1 -2 -4\nl 1 2\nzz 1\n"
    );
    let shell = parse("a.obj", faces);
    assert_eq!(shell.cells, Cells::Triangles(vec![[3, 2, 1], [0, 1, 2], [3, 2, 0]]));
    assert_eq!(skipped(&shell), [("`zz` statement", 1), ("line", 1)]);

    let strand = parse("a.obj", format!("{vertices}l 1 2 4\np 1\n"));
    assert_eq!(strand.cells, Cells::Segments(vec![[0, 1], [1, 3]]));
    assert_eq!(skipped(&strand), [("point", 1)]);

    let particles = parse("a.obj", vertices);
    assert_eq!((particles.positions, particles.cells), (POINTS.to_vec(), Cells::Points));
}

#[test]
fn ply_takes_properties_in_any_order_and_other_elements() {
    let file = |element: &str, data: &str| {
        let header = "ply\nformat ascii 1.0\ncomment element x 9\nelement vertex 4\n\
            property float z\nproperty list uchar float uv\nproperty float y\nproperty int x\n\
            element material 1\nproperty uchar red\nelement face 0";
        let body = rows("{p}").replace(".5 0 0", ".5 2 nan 7 0 0").replace("0 0 0", "0 0 0 0");
        let body = body.replace("0 -2.25", "0 0 -2.25").replace("0 0.5", "0 0 0.5");
        parse("a.ply", format!("{header}\nelement {element}\nend_header\n{body}255\n{data}\n"))
    };
    let strand = file("edge 1\nproperty int vertex1\nproperty int vertex2", "3 1");
    assert_eq!(strand.positions, POINTS.map(|[x, y, z]| [z, y, x]));
    assert_eq!(strand.cells, Cells::Segments(vec![[3, 1]]));
    let shell = file("tristrips 1\nproperty list int int vertex_indices", "8 0 1 2 3 -1 3 2 0");
    assert_eq!(shell.cells, Cells::Triangles(vec![[0, 1, 2], [2, 1, 3], [3, 2, 0]]));
}

#[test]
fn off_may_have_colours_and_any_header() {
    let body = format!("{}4 0 1 2 3 0.5 0.5 0.5\n", rows("{p} 255 0 0 255"));
    for header in ["COFF\n4 1 0", "OFF 4 1 0", "OFF4 1 0", "4 1"] {
        let expected = parse("a.off", text("quad.off"));
        assert_eq!(parse("a.off", format!("{header}\n{body}")), expected, "{header}");
    }
}

#[test]
fn stl_welds_equal_positions_across_solids() {
    let first = text("quad.stl");
    let second = first.replace("vertex 0 0 0", "vertex -0 0.0 -0e0").replace("1.5", "1.500000001");
    let mesh = parse("a.stl", first + &second.replace("0 0 1", "-1.#IND nan -nan(ind)"));
    assert_eq!(mesh.positions[4..], [[1.500000001, 0.0, 0.0]]);
    assert_eq!(mesh.cells, Cells::Triangles(vec![[0, 1, 2], [0, 2, 3], [0, 4, 2], [0, 2, 3]]));
}

#[test]
fn vtu_pieces_follow_each_other() {
    let empty = "<Piece NumberOfPoints=\"0\" NumberOfCells=\"0\"/>";
    let pieces = [samples::text_piece(), samples::text_piece()].join(empty);
    let mesh = parse("a.vtu", samples::vtu("", &pieces, ""));
    assert_eq!(mesh.positions, [POINTS, POINTS].concat());
    assert_eq!(mesh.cells, Cells::Tets(vec![[0, 1, 2, 3], [4, 5, 6, 7]]));
}

#[test]
fn text_is_f64_unless_vtk_declares_otherwise() {
    let x = |name: &str, from: &str, to: &str| {
        parse(name, text(name).replace("1.5", "0.1").replace(from, to)).positions[1][0]
    };
    assert_eq!(x("quad.ply", "double", "float"), 0.1);
    assert_eq!(x("42.vtk", "float", "double"), 0.1);
    assert_eq!(x("42.vtk", "double", "float"), f64::from(0.1f32));
    assert_eq!(x("a.vtu", "Float64", "Float32"), f64::from(0.1f32));
}

#[test]
fn meshes_in_the_plane_lie_at_z_zero() {
    let medit = "Dimension 2\nVertices 3\n0 0 7\n1 0 7\n0 1 7\nTriangles 1\n1 2 3 7\nEnd";
    let mesh = parse("a.mesh", medit);
    assert_eq!(mesh.positions, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    assert_eq!(parse("a.node", "3 2 0 1\n1 0 0 7\n2 1 0 7\n3 0 1 7\n1 3 0\n1 1 2 3\n"), mesh);
}
