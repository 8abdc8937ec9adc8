//! `near`, `ccd` and `ccd-queries` on input whose answers can be worked out by hand.

use serde_json::{Value, json};

use crate::errors::assert_refused;
use crate::vtu::marks;
use crate::{Folder, fields};

/// Adds frames `h0.obj` to `h3.obj`: the floor, and a triangle above it whose tip, vertex 3, is at
/// the heights 1, 1/2, -1/2 and 1/2. And `vf.csv`: a hit at time 1/4, a miss and a touch.
fn folder() -> Folder {
    let folder = Folder::new();
    for (frame, height) in [1.0, 0.5, -0.5, 0.5].into_iter().enumerate() {
        let floor = "v 0 0 0\nv 1 0 0\nv 0 1 0";
        let rest = "v .25 .25 9\nv .5 .25 9\nf 1 2 3\nf 4 5 6\n";
        folder.write(&format!("h{frame}.obj"), &format!("{floor}\nv .25 .25 {height}\n{rest}"));
    }
    let queries = [(1, -3, 1), (3, 1, 0), (0, 1, 1)].map(|(start, end, hit)| {
        let points = |z| [[1, 1, z], [0; 3], [4, 0, 0], [0, 4, 0]];
        let rows = [points(start), points(end)].concat().into_iter();
        String::from_iter(rows.map(|[x, y, z]| format!("{x},4,{y},4,{z},4,{hit}\n")))
    });
    folder.write("vf.csv", &queries.concat());
    folder
}

/// The rows, with the time in the last column but one rounded to five places.
pub fn rounded(folder: &Folder, line: &str) -> Vec<String> {
    let round = |row: &String| {
        let mut fields = Vec::from_iter(fields(row).into_iter().map(String::from));
        let time = fields.iter_mut().nth_back(1).unwrap();
        *time = time.parse().map_or(String::new(), |time: f64| format!("{time:.5}"));
        fields.join(",")
    };
    folder.rows(line).iter().map(round).collect()
}

#[test]
fn near_gives_every_kind_of_pair_and_leaves_unused_columns_empty() {
    let folder = folder();
    folder.write("beads.obj", "v .25 .25 .5\nv .25 .25 .75\n");
    folder.write("wire.obj", "v .5 -.25 -1\nv .5 -.25 1\nl 1 2\n");
    let printed = folder.run("near floor.obj beads.obj --distance .5 --format csv").out;
    let rows = "vf,1,0,0,0,1,2,0.5\nvv,1,1,0,1,,,0.25\n";
    assert_eq!(printed, format!("kind,body_a,body_b,v0,v1,v2,v3,distance\n{rows}"));
    assert_eq!(folder.rows("near floor.obj wire.obj --distance .25"), ["ee,0,1,0,1,0,1,0.25"]);
    let line = "near wire.obj beads.obj --distance .5 --offset 1:.25,0,.5 --no-self";
    assert_eq!(folder.rows(line), ["ve,1,0,0,0,1,,0.5"]);

    let json: Value = folder.run(&format!("{line} --format json")).out.parse().unwrap();
    let row = json!({"kind": "ve", "body_a": 1, "body_b": 0, "v0": 0, "v1": 0, "v2": 1, "v3": null,
        "distance": 0.5});
    assert_eq!(json["results"], json!([row]));
}

#[test]
fn rings_and_the_normal_test_leave_out_neighbours() {
    let folder = folder();
    folder.write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    for line in ["near square.obj --distance 1", "ccd square.obj square.obj --separation 1.01"] {
        assert_eq!(folder.rows(line).len(), 4, "{line}");
        for flag in ["--skip-ring 1", "--skip-unfolded -0.9"] {
            assert!(folder.rows(&format!("{line} {flag}")).is_empty(), "{line} {flag}");
        }
    }
}

#[test]
fn a_sequence_has_a_step_between_each_frame_and_the_next() {
    let (folder, line) = (folder(), "ccd h0.obj h1.obj h2.obj h3.obj");
    for flags in ["", "--earliest", "--repeat 3 --threads 3", "--offset 0:8,-4,2"] {
        let found = rounded(&folder, &format!("{line} {flags}"));
        assert_eq!(found, ["1,vf,3,0,1,2,0.50000,hit", "2,vf,3,0,1,2,0.50000,hit"], "{flags}");
    }
    let run = folder.run(line);
    assert!(run.out.contains("\n2 impacts in ") && run.out.contains("\n  step 2: 1 impact, "));
    assert!(run.out.ends_with(", 2 by exclusions\n"), "{run:?}");
    assert_eq!(run.err, "", "there is no progress bar without a terminal");
    let json: Value = folder.run(&format!("{line} --format json")).out.parse().unwrap();
    assert_eq!((&json["count"], &json["results"][1]["status"]), (&json!(2), &json!("hit")));
    let run = folder.run(&format!("{line} --no-self --check"));
    assert!(run.status == 0 && run.err.contains("leaves out every impact"), "{run:?}");
}

#[test]
fn a_separation_can_be_capped() {
    let folder = folder();
    let with = |flags| rounded(&folder, &format!("ccd h1.obj h2.obj --earliest {flags}"));
    assert_eq!(with("--separation .125"), ["0,vf,3,0,1,2,0.37500,hit"]);
    assert_eq!(with("--separation .55"), ["0,vf,3,0,1,2,0.00000,touching"]);
    assert_eq!(with("--separation .55 --cap-separation .125"), ["0,vf,3,0,1,2,0.43750,hit"]);
    folder.write("twins.obj", "v 1 2 3\nv 1 2 3\n");
    let run = folder.run("ccd twins.obj twins.obj --separation 1 --cap-separation .5");
    assert!(run.out.contains("\n0 impacts") && run.out.contains("at the start: 1\n"), "{run:?}");
}

#[test]
fn each_query_of_a_file_gets_a_row() {
    let folder = folder();
    let with = |flags| rounded(&folder, &format!("ccd-queries vf.csv --kind vf {flags}"));
    assert_eq!(with(""), ["0,0.25000,hit", "1,,miss", "2,0.00000,touching"]);
    assert_eq!(with("--separation .5")[1], "1,0.50000,hit");
    assert_eq!(with("--offset 1:0,0,.125"), ["0,0.12500,hit", "1,,miss", "2,0.50000,hit"]);
    let summary = folder.run("ccd-queries vf.csv --kind vf").out;
    assert!(summary.ends_with("1 hit, 1 miss, 1 touching\n  by the file's labels: 3 right\n"));
}

#[test]
fn check_fails_only_on_a_pair() {
    let folder = folder();
    for (line, status) in [
        ("near h1.obj --distance .49", 0),
        ("near h1.obj --distance .5", 1),
        ("ccd h0.obj h1.obj", 0),
        ("ccd h2.obj h1.obj h0.obj --format csv", 1),
        ("ccd-queries vf.csv --kind vf --offset 0:9,0,0", 0),
        ("ccd-queries vf.csv --kind vf", 1),
    ] {
        assert_eq!(folder.run(&format!("{line} --check")).status, status, "{line}");
    }
}

#[test]
fn saved_files_mark_the_pairs_and_show_the_first_step_that_has_one() {
    let folder = folder();
    let found = marks(&folder, "ccd h0.obj h1.obj h2.obj h3.obj");
    assert_eq!(found, [vec![1, 1, 1, 1, 0, 0], vec![1, 0]]);
    assert_eq!(pliant_io::read(folder.path("marks.vtu")).unwrap().positions[3][2], 0.5);
    folder.write("wire.obj", "v .5 -.25 -1\nv .5 -.25 1\nv 9 9 9\nl 1 2 3\n");
    let found = marks(&folder, "near h0.obj wire.obj --distance .25");
    assert_eq!(found, [vec![1, 1, 0, 0, 0, 0, 1, 1, 0], vec![1, 0, 1, 0]]);
    assert_eq!(marks(&folder, "ccd-queries vf.csv --kind vf")[1], [1, 0, 1, 1, 0, 1]);
}

#[test]
fn frames_whose_topology_differs_and_other_bad_input_are_refused_with_the_reason() {
    let folder = folder();
    folder.write("turned.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 3 2\n");
    folder.write("far.obj", "v 0 0 0\nv 1e31 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("short.csv", "1,1,1,1,1,1\n");
    folder.write("zero.csv", "1,1,1,1,1,1\n1,0,1,1,1,1\n");
    folder.write("label.csv", "1,1,1,1,1,1,0\n1,1,1,1,1,1,1\n");
    for (line, told) in [
        ("ccd floor.obj floor.obj h0.obj", "there are 6 vertices, and in floor.obj there are 3"),
        (
            "ccd floor.obj thread.obj",
            "thread.obj: frames must share their topology, but it is a strand",
        ),
        ("ccd floor.obj turned.obj", "triangle 0 has the vertices [0, 2, 1], and in floor.obj"),
        ("ccd floor.obj far.obj", "far.obj: vertex 1 has a coordinate beyond 1e30"),
        ("ccd h0.obj h1.obj gone.obj --format csv", "gone.obj: cannot read"),
        ("ccd h0.obj", "FRAME"),
        ("ccd h0.obj h1.obj --offset 1:0,0,1", "all frames are body 0"),
        ("ccd h0.obj h1.obj --cap-separation 1", "above 0 and at most 0.999"),
        ("ccd h0.obj h1.obj --separation nan", "from 0 to 1e30"),
        ("near h0.obj --distance -1", "from 0 to 1e30"),
        ("near h0.obj --distance 1 --skip-unfolded 2", "from -1 to 1"),
        ("ccd-queries short.csv --kind ee", "the last query has 1 of its 8 rows"),
        ("ccd-queries zero.csv --kind ee", "zero.csv, line 2: `1` over `0` is not finite"),
        ("ccd-queries label.csv --kind ee", "line 2: the label differs"),
        ("ccd-queries h0.obj --kind vf", "line 1: expected 6 or 7 fields"),
    ] {
        assert_refused(&folder, line, told);
    }
}
