//! Files with polygons, hexahedra, copies, seams, loose lines and several bodies.

use crate::errors::assert_refused;
use crate::motion::rounded;
use crate::vtu::arrays;
use crate::{Folder, fields, workspace};

const FLOOR: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn vtk(points: &str, cells: &[(u8, String)]) -> String {
    let list =
        String::from_iter(cells.iter().map(|(_, at)| format!("{} {at}\n", at.split(' ').count())));
    let types = String::from_iter(cells.iter().map(|(code, _)| format!("{code}\n")));
    let [numbers, size] = [points, &list].map(|text| text.split_whitespace().count());
    format!(
        "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n{points}\n\
         CELLS {count} {size}\n{list}CELL_TYPES {count}\n{types}",
        numbers / 3,
        count = cells.len()
    )
}

/// A corner of the unit box, by its bits.
fn corner(bits: u8) -> String {
    format!("{} {} {}\n", bits & 1, bits >> 1 & 1, bits >> 2)
}

#[test]
fn a_rod_through_the_notch_of_a_concave_face_meets_nothing() {
    let folder = Folder::new();
    folder.write("dart.obj", "v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf 1 2 3 4\n");
    folder.write("rod.obj", "v .5 1 -1\nv .5 1 1\nl 1 2\n");
    assert!(folder.rows("intersect dart.obj rod.obj").is_empty());
    assert_eq!(folder.rows("intersect dart.obj rod.obj --offset 1:1,.1,0 --cells").len(), 1);
}

#[test]
fn a_tet_in_two_physical_groups_counts_once() {
    let folder = Folder::new();
    folder.write(
        "twice.msh",
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n\
         $EndNodes\n$Elements\n2\n1 4 2 1 1 1 2 3 4\n2 4 2 2 1 1 2 3 4\n$EndElements\n",
    );
    assert_eq!(folder.rows("info twice.msh"), [format!("4,4,1,{:?}", 1.0 / 6.0)]);
    let run = folder.run("intersect twice.msh blade.obj --check");
    assert_eq!((run.status, &*run.err), (1, "note: twice.msh: skipped cells (duplicate: 1)\n"));
}

#[test]
fn tets_with_vertices_of_their_own_get_a_note_and_weld() {
    let folder = Folder::new();
    let tets = [[1, 3], [1, 5], [2, 3], [2, 6], [4, 5], [4, 6]].map(|[b, c]| [0, b, c, 7]);
    let cells = [0, 4, 8, 12, 16, 20].map(|a| (10, format!("{a} {} {} {}", a + 1, a + 2, a + 3)));
    folder
        .write("box.vtk", &vtk(&String::from_iter(tets.concat().into_iter().map(corner)), &cells));
    folder.write("point.obj", "v .5 .45 .75\n");
    assert!(folder.run("contacts box.vtk point.obj").err.contains("use --weld"));
    assert_eq!(folder.run("contacts box.vtk point.obj --weld").err, "");
    assert!(folder.run("simulate drop box.vtk --weld --steps 1").out.contains(" 8 vertices"));
    let rows = folder.rows("contacts box.vtk point.obj --weld");
    assert_eq!((rows.len(), &fields(&rows[0])[8..]), (1, &["0.25", "0.0", "0.0", "1.0"][..]));
    assert!(folder.rows("info box.vtk --weld")[0].starts_with("8,12,6,"));
    // The corner (0, 1, 1) is first listed as vertex 14.
    let rows = folder.rows("contacts box.vtk tet.mesh --weld --offset 1:-.1,.9,.9");
    assert!(rows[0].starts_with("0,14,1,0,"), "{rows:?}");
}

#[test]
fn results_in_a_hexahedron_name_the_cell_of_the_file() {
    let folder = Folder::new();
    let cells = [(9, "0 1 3 2".to_owned()), (12, "0 1 3 2 4 5 7 6".to_owned())];
    folder.write("brick.vtk", &vtk(&String::from_iter((0..8).map(corner)), &cells));
    let info = folder.rows("info brick.vtk");
    assert_eq!(fields(&info[0])[..3], ["8", "12", "6"]);
    assert!((fields(&info[0])[3].parse::<f64>().unwrap() - 1.0).abs() < 1e-15);
    let printed = folder.run("contacts brick.vtk dust.obj --cells --format csv").out;
    assert!(printed.contains(",nz,cell\n1,1,0,") && printed.ends_with(",1\n"), "{printed}");
    let rows = folder.rows("intersect thread.obj brick.vtk --cells");
    assert!(!rows.is_empty() && rows.iter().all(|row| fields(row)[4..] == ["0", "1"]), "{rows:?}");
    assert_eq!(arrays(&folder, "info brick.vtk", "cell"), [1_i64.to_le_bytes().repeat(6)]);
}

/// Frames of the floor and a segment whose end, vertex 3, goes through it.
fn falling(folder: &Folder, between: &str) {
    for (name, z) in [("up.obj", 1), ("down.obj", -1)] {
        folder
            .write(name, &format!("{FLOOR}v .25 .25 {z}\nv .25 .25 9\nf 1 2 3\n{between}l 4 5\n"));
    }
}

#[test]
fn a_line_beside_a_face_takes_part_in_the_body_of_its_file() {
    let folder = Folder::new();
    falling(&folder, "");
    assert_eq!(rounded(&folder, "ccd up.obj down.obj"), ["0,vf,3,0,1,2,0.50000,hit"]);
    assert_eq!(folder.run("ccd up.obj down.obj --check").status, 1);
    assert_eq!(folder.rows("intersect down.obj"), ["0,0,0,1"]);
    let line = "intersect down.obj floor.obj --offset 0:0,0,-5 --no-self";
    assert_eq!(folder.rows(line), ["0,1,1,0"]);
    assert_eq!(folder.rows("info up.obj"), ["5,1,0,"]);
    assert!(
        folder.run("info up.obj").out.contains(", with a strand of 1 segment and 2 vertices\n")
    );
    let bodies = &arrays(&folder, line, "body")[1];
    assert_eq!(*bodies, [0_i64, 0, 1].map(i64::to_le_bytes).concat());
}

#[test]
fn a_line_does_not_collide_where_it_is_attached_and_the_joint_is_reported_once() {
    let folder = Folder::new();
    folder.write("hair.obj", &format!("{FLOOR}v 0 0 1\nf 1 2 3\nl 1 4\n"));
    let tet = "0 0 0 1 0 0 0 1 0 0 0 1 -1 -1 -1";
    folder.write("tail.vtk", &vtk(tet, &[(10, "0 1 2 3".to_owned()), (3, "0 4".to_owned())]));
    for name in ["hair.obj", "tail.vtk"] {
        let ccd = format!("ccd {name}");
        for command in ["intersect", "contacts", "near --distance .01", &ccd] {
            assert_eq!(
                folder.run(&format!("{command} {name} --check")).status,
                0,
                "{command} {name}"
            );
        }
    }
    let rows = folder.rows("contacts hair.obj tet.mesh --offset 1:-.1,-.1,-.1");
    assert!(rows.len() == 1 && rows[0].starts_with("0,0,1,0,"), "{rows:?}");
    let rows = folder.rows("near hair.obj floor.obj --offset 1:-.25,-.25,-.125 --distance .125");
    assert_eq!(rows.iter().filter(|row| row.starts_with("vf,0,1,0,")).count(), 1);
}

#[test]
fn ccd_takes_several_bodies() {
    let folder = Folder::new();
    for (name, z) in [("a.obj", 3), ("b.obj", 1), ("c.obj", -1)] {
        folder.write(name, &format!("v 9 9 9\nv .25 .25 {z}\n"));
    }
    folder.write("low.obj", &format!("{}f 1 2 3\n", FLOOR.replace(" 0\n", " -1\n")));
    let print = |line: &str| folder.run(&format!("ccd {line} --format csv")).out;
    let header = "step,kind,v0,v1,v2,v3,toi,status,body_a,body_b\n";
    let printed = print("--body floor.obj --body a.obj b.obj c.obj --offset 0:0,0,3");
    assert_eq!(printed, format!("{header}0,vf,1,0,1,2,0.0,touching,1,0\n"));
    for (line, step, time, bodies) in [
        ("a.obj b.obj c.obj --body floor.obj", "1", 0.5, ["0", "1"]),
        ("--body low.obj floor.obj --body b.obj c.obj --no-self", "0", 2.0 / 3.0, ["1", "0"]),
    ] {
        let rows = folder.rows(&format!("ccd {line}"));
        let row = fields(&rows[0]);
        assert_eq!((rows.len(), row[0], &row[8..]), (1, step, &bodies[..]), "{line}");
        assert!((row[6].parse::<f64>().unwrap() - time).abs() < 1e-6, "{line}");
    }
    assert_refused(&folder, "ccd --body a.obj --body floor.obj", "nothing moves");
    assert_refused(
        &folder,
        "ccd a.obj b.obj --body a.obj b.obj c.obj",
        "2 frames, and another has 3",
    );
}

#[test]
fn split_makes_bodies_and_keeps_the_numbers_of_vertices() {
    let folder = Folder::new();
    falling(&folder, "o needle\n");
    for by in ["groups", "connected"] {
        let rows = folder.rows(&format!("ccd up.obj down.obj --split {by} --no-self"));
        assert!(rows[0].starts_with("0,vf,3,0,1,2,") && rows[0].ends_with(",hit,1,0"), "{rows:?}");
        assert_eq!(folder.rows(&format!("info up.obj --split {by}")), ["3,1,0,", "2,0,0,"]);
        let line = format!("intersect up.obj floor.obj --split {by} --offset 2:0,0,2 --cells");
        assert_eq!(folder.rows(&line), ["1,0,2,0,1,0"]);
    }
    let summary = folder.run("intersect down.obj --split groups").out;
    assert!(
        summary.contains("body 1: down.obj (needle), a strand")
            && summary.contains("with body 1: 1")
    );
}

#[test]
fn groups_that_share_a_face_do_not_collide() {
    let written = workspace().join("tools/io/tests/written");
    for command in ["intersect", "contacts", "near --distance 1e-3"] {
        let run = crate::run(&written, &format!("{command} gmsh-40.msh --split groups --check"));
        assert!(run.status == 0 && run.out.contains("body 1: gmsh-40.msh (tower)"), "{run:?}");
    }
}

#[test]
fn a_piece_of_an_input_is_never_overwritten() {
    let folder = Folder::new();
    assert_eq!(folder.run("info tet.mesh --out piece.vtu").status, 0);
    let pieces = "<PUnstructuredGrid><Piece Source=\"piece.vtu\"/></PUnstructuredGrid>";
    folder.write("all.pvtu", &format!("<VTKFile type=\"PUnstructuredGrid\">{pieces}</VTKFile>"));
    assert_refused(&folder, "info all.pvtu --out piece.vtu", "would overwrite the input");
}
