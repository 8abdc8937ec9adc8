//! `--out FILE.vtu`.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::Folder;

/// The arrays `collides` of the vertices and of the cells.
pub fn marks(folder: &Folder, line: &str) -> Vec<Vec<u8>> {
    arrays(folder, line, "collides")
}

/// The bytes of the arrays that have this name.
pub fn arrays(folder: &Folder, line: &str, name: &str) -> Vec<Vec<u8>> {
    assert_eq!(folder.run(&format!("{line} --out marks.vtu")).status, 0, "{line}");
    let text = fs::read_to_string(folder.path("marks.vtu")).unwrap();
    let label = format!(r#"Name="{name}""#);
    let arrays = text.split(&label).skip(1);
    // Eight bytes of length come first.
    arrays
        .map(|a| BASE64_STANDARD.decode(a.lines().nth(1).unwrap()).unwrap().split_off(8))
        .collect()
}

#[test]
fn a_contact_marks_its_vertex_and_its_tet() {
    let found = marks(&Folder::new(), "contacts tet.mesh dust.obj");
    assert_eq!(found, [vec![0, 0, 0, 0, 0, 0, 1], vec![1, 0, 1]]);
}

#[test]
fn a_vertex_has_the_depth_and_normal_of_its_deepest_contact() {
    let folder = Folder::new();
    folder.write("speck.obj", "v .25 .25 .125\n");
    let line = "contacts speck.obj tet.mesh tet.mesh --offset 1:.0625,-.0625,.0625";
    let [depth, normal] = ["depth", "normal"].map(|name| {
        let bytes = arrays(&folder, line, name).concat();
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)))
    });
    assert_eq!(depth, [&[0.125][..], &[0.0; 10]].concat());
    assert_eq!(normal, [&[0.0, 0.0, -1.0][..], &[0.0; 30]].concat());
    assert!(arrays(&folder, &format!("{line} --depth none"), "depth").is_empty());
}

#[test]
fn an_intersection_marks_its_cells_and_their_corners() {
    let folder = Folder::new();
    let found = marks(&folder, "intersect thread.obj floor.obj dust.obj");
    assert_eq!(found, [vec![0, 1, 1, 1, 1, 1, 0, 0], vec![0, 1, 1, 0, 0]]);

    folder.write("two.node", "5 3\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1\n4 1 1 1\n");
    folder.write("two.ele", "2 4\n0 1 2 3 4\n1 0 1 2 3\n");
    let found = marks(&folder, "intersect two.node thread.obj");
    assert_eq!(found, [vec![1, 1, 1, 0, 0, 0, 1, 1], vec![0, 1, 0, 1]]);
}

#[test]
fn bodies_are_saved_where_their_offsets_put_them() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("intersect floor.obj floor.obj --offset 1:0,0,-0.1 --out A.VTU").status,
        0
    );
    let saved = pliant_io::read(folder.path("A.VTU")).unwrap();
    let heights: Vec<_> = saved.positions.iter().map(|position| position[2]).collect();
    assert_eq!(heights, [0.0, 0.0, 0.0, -0.1, -0.1, -0.1]);
}
