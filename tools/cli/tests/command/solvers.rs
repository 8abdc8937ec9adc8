//! `penetrations`, `clearance`, and the flags for solvers, on input whose answers can be worked out by hand.

use crate::errors::assert_refused;
use crate::vtu::marks;
use crate::{Folder, fields, rows, workspace};

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
                    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("cube.obj", CUBE);
    folder.write("bead.obj", "v .25 .5 .875\n");
    folder
}

#[test]
fn a_filled_shell_holds_a_sphere_and_another_shell() {
    let folder = folder();
    assert!(folder.rows("penetrations cube.obj bead.obj").is_empty());
    let printed =
        folder.run("penetrations cube.obj bead.obj --fill 0 --thickness 1:.25 --format csv").out;
    assert_eq!(
        printed,
        "kind,body_a,body_b,v0,v1,v2,v3,depth,nx,ny,nz\nvf,1,0,0,4,6,7,0.375,0.0,0.0,1.0\n"
    );
    let stacked =
        folder.rows("penetrations cube.obj cube.obj --fill 0 --fill 1 --offset 1:0,0,.75");
    let ends = |row: &String| {
        row.ends_with(if fields(row)[1] == "1" { "0.25,0.0,0.0,1.0" } else { "0.25,0.0,0.0,-1.0" })
    };
    assert!(stacked.len() >= 4 && stacked.iter().all(ends), "{stacked:?}");

    let run = folder.run("penetrations cube.obj bead.obj --fill 0 --check");
    assert!(
        run.status == 1
            && run.out.contains("1 penetration in")
            && run.out.contains("depth: 1.250e-1"),
        "{run:?}"
    );
    let places = |marks: &Vec<u8>| Vec::from_iter((0..marks.len()).filter(|&at| marks[at] == 1));
    let marked = Vec::from_iter(
        marks(&folder, "penetrations cube.obj bead.obj --fill 0").iter().map(places),
    );
    assert_eq!(marked, [vec![4, 6, 7, 8], vec![3, 12]]);
}

#[test]
fn a_point_within_spot_is_one_penetration() {
    let Some(data) = pliant_io::test_data() else { return };
    let folder = folder();
    std::fs::copy(data.join("surfaces/spot.obj"), folder.path("spot.obj")).unwrap();
    folder.write("point.obj", "v 0 0 0.2\n");
    assert_eq!(
        [0, 1].map(|filled| folder
            .rows(&format!("penetrations spot.obj point.obj{}", " --fill 0".repeat(filled)))
            .len()),
        [0, 1]
    );
    assert!(rows(&workspace(), "penetrations samples/ring.mesh samples/bar.mesh").len() > 20);
}

#[test]
fn clearance_gives_a_row_per_vertex() {
    let folder = folder();
    let line =
        "clearance floor.obj bead.obj dust.obj --distance .75 --thickness 1:.25 --offset 2:9,0,0";
    let rounded =
        |row: &String| format!("{},{:.9}", &row[..3], fields(row)[2].parse::<f64>().unwrap());
    let expected = ["0,0,0.625", "0,1,0.625", "0,2,0.625", "1,0,0.625", "2,0,0.750", "2,1,0.750"]
        .map(|row| format!("{row}000000"));
    assert_eq!(Vec::from_iter(folder.rows(line).iter().map(rounded)), expected);
    assert!(folder.run(&format!("{line} --format csv")).out.starts_with("body,vertex,clearance\n"));
    assert!(fields(&folder.rows(&format!("{line} --bounds"))[0])[3].starts_with("0.31249"));
    let run = folder.run(&format!("{line} --check"));
    assert!(run.status == 0 && run.out.contains("with less than 0.75: 4"), "{run:?}");
    assert_eq!(folder.run(&format!("{line} --check --thickness 0:.7")).status, 1);
}

#[test]
fn near_reduces_and_leaves_out_by_the_shape_at_rest() {
    let folder = folder();
    let line = "near cube.obj bead.obj --distance .6 --offset 1:0,-.25,.25 --no-self";
    assert!(folder.rows(line).len() > 3);
    assert_eq!(folder.rows(&format!("{line} --reduce")), ["ve,1,0,0,4,6,,0.125"]);
    folder.write(
        "seam.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n",
    );
    assert_eq!(
        ["", "--skip-at-rest 0"]
            .map(|flag| folder.rows(&format!("ccd seam.obj seam.obj {flag}")).len()),
        [11, 0]
    );
}

#[test]
fn flags_for_bodies_name_what_is_wrong() {
    let folder = folder();
    for (line, words) in [
        (
            "penetrations floor.obj --fill 0",
            "--fill needs a closed shell, but the surface is open along the edge",
        ),
        ("penetrations cube.obj bead.obj --fill 1", "has no inside"),
        ("penetrations cube.obj --fill 1", "--fill names body 1"),
        ("clearance cube.obj --distance 1 --thickness 2:1", "--thickness names body 2"),
        ("penetrations cube.obj --thickness 0:-1", "from 0 to 1e30"),
        ("penetrations cube.obj --thickness 0.1", "expected a body and a radius"),
    ] {
        assert_refused(&folder, line, words);
    }
}
