//! `contains`, `distance`, `winding`, `curves` and `--any`, on input whose answers can be worked out by hand.

use crate::errors::assert_refused;
use crate::{Folder, fields};

#[test]
fn points_are_numbered_as_their_files_vertices() {
    let folder = Folder::new();
    assert_eq!(folder.rows("contains tet.mesh dust.obj"), ["0,0", "1,1"]);
    assert_eq!(
        folder.rows("contains tet.mesh tet.mesh --offset 1:.5,0,0"),
        ["0,1", "1,0", "2,0", "3,0", "4,1"]
    );
    assert_eq!(folder.rows("winding tet.mesh dust.obj"), ["0,0.0", "1,1.0"]);
    folder
        .write("mixed.obj", "v .1 .1 .1\nv 5 0 0\nv 5 1 0\nv 5 0 1\nv .2 .2 .2\nl 1 5\nf 2 3 4\n");
    assert_eq!(folder.rows("contains tet.mesh mixed.obj"), ["0,1", "1,0", "2,0", "3,0", "4,1"]);
    let rows = folder.rows("distance tet.mesh dust.obj");
    assert_eq!(rows[0], "0,1.0,0,1.0,0.0,0.0,1.0,0.0,0.0");
    let depth: f64 = fields(&rows[1])[1].parse().unwrap();
    assert!((depth + 0.125 / 3_f64.sqrt()).abs() < 1e-15, "{rows:?}");
    for (line, status) in [("", 1), ("--offset 1:5,0,0", 0)] {
        for command in ["contains", "distance", "winding"] {
            assert_eq!(
                folder.run(&format!("{command} tet.mesh dust.obj --check {line}")).status,
                status
            );
        }
    }
    assert!(folder.run("contains tet.mesh dust.obj --out a.png").out.contains("inside: 1"));
}

#[test]
fn an_open_surface_has_only_winding_numbers() {
    let folder = Folder::new();
    // From the origin, this triangle is an octant.
    folder.write("lid.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n");
    folder.write("origin.obj", "v 0 0 0\n");
    let number: f64 = fields(&folder.rows("winding lid.obj origin.obj")[0])[1].parse().unwrap();
    assert!((number - 0.125).abs() < 1e-14, "{number}");
    assert_refused(&folder, "contains lid.obj origin.obj", "open along the edge");
    assert_refused(&folder, "distance dust.obj origin.obj", "dust.obj has no triangles");
}

#[test]
fn a_plane_cuts_a_tet_in_a_closed_curve() {
    let folder = Folder::new();
    folder.write("plane.obj", "v -1 -1 .5\nv 9 -1 .5\nv -1 9 .5\nf 1 2 3\n");
    let mut rows = folder.rows("curves tet.mesh plane.obj");
    rows.sort();
    assert_eq!(rows, ["0,0,1,1,0.0,0.0,0.5", "0,0,1,1,0.0,0.5,0.5", "0,0,1,1,0.5,0.0,0.5"]);
    assert_eq!(folder.rows("curves floor.obj thread.obj"), ["0,0,1,0,0.25,0.25,0.0"]);
}

#[test]
fn any_tells_whether_there_are_rows() {
    let folder = Folder::new();
    folder.write("sunk.obj", "v 2 0 0\nv .125 .25 -.5\n");
    for (line, any) in [
        ("contacts tet.mesh dust.obj", 1),
        ("contacts tet.mesh sunk.obj", 0),
        ("intersect fold.obj", 1),
        ("intersect fold.obj --skip-neighbours", 0),
        ("ccd dust.obj dust.obj sunk.obj --body floor.obj", 1),
        ("ccd dust.obj dust.obj --body floor.obj", 0),
    ] {
        assert_eq!(folder.rows(&format!("{line} --any")), [any.to_string()], "{line}");
        assert_eq!(folder.run(&format!("{line} --any --check")).status, any, "{line}");
    }
}
