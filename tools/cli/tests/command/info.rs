//! `pliant info`.

use crate::{Folder, fields};

const OUTWARD: &str = "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n";
const INWARD: &str = "f -4 -3 -2\nf -4 -1 -3\nf -4 -2 -1\nf -3 -1 -2\n";

/// The corners of a tet of volume 1/6 with its right angles at `(at, at, at)`.
fn corners(at: f64) -> String {
    let far = at + 1.0;
    format!("v {at} {at} {at}\nv {far} {at} {at}\nv {at} {far} {at}\nv {at} {at} {far}\n")
}

#[test]
fn a_closed_surface_has_its_volume_wherever_its_parts_lie() {
    let folder = Folder::new();
    for (text, sixths) in [
        (corners(0.0) + OUTWARD, 1.0),
        (corners(0.0) + INWARD, 1.0),
        (corners(1e15) + OUTWARD, 1.0),
        (corners(0.25) + OUTWARD + &corners(-1e15) + OUTWARD, 2.0),
    ] {
        folder.write("closed.obj", &text);
        let rows = folder.rows("info closed.obj");
        assert_eq!(fields(&rows[0])[3].parse(), Ok(sixths / 6.0), "{text}");
    }
}

#[test]
fn other_bodies_have_no_volume() {
    let folder = Folder::new();
    folder.write("flipped.obj", &(corners(0.0) + &OUTWARD.replace("-3 -2 -1", "-2 -3 -1")));
    for (name, row, told) in [
        ("flipped.obj", "4,4,0,", "not consistently wound"),
        ("floor.obj", "3,1,0,", "boundary edges      3\n"),
        ("thread.obj", "3,0,0,", "a strand of 2 segments and 3 vertices"),
        ("dust.obj", "2,0,0,", "2 particles"),
    ] {
        assert_eq!(folder.rows(&format!("info {name}")), [row]);
        let run = folder.run(&format!("info {name}"));
        assert!(run.out.contains(told), "{run:?}");
    }
}

#[test]
fn an_inverted_tet_is_counted_and_its_volume_is_positive() {
    let folder = Folder::new();
    folder.write("a.node", "5 3\n0 0 0 0\n1 3 0 0\n2 0 2 0\n3 0 0 1\n4 9 9 9\n");
    folder.write("a.ele", "1 4\n0 1 0 2 3\n");
    assert_eq!(folder.rows("info a.ele"), ["5,4,1,1.0"]);
    let expected = "\
a.ele: a solid of 1 tet and 5 vertices
  unused vertices     1
  boundary triangles  4
  inverted tets       1
  bounds              [-1.0, 0.0, 0.0] to [2.0, 2.0, 1.0]
  volume              1.0
";
    assert_eq!(folder.run("info a.ele --offset 0:-1,0,0").out, expected);
}
