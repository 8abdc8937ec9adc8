//! Results, formats and flags.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, fields, rows, run, workspace};

const SAMPLES: &str = "samples/ring.mesh samples/bar.mesh";

#[test]
fn csv_has_the_documented_columns() {
    let folder = Folder::new();
    let printed = |line| folder.run(&format!("{line} --format csv")).out;
    assert_eq!(
        printed("contacts tet.mesh dust.obj --depth none --strategy sorted"),
        "body,vertex,other_body,tet,w0,w1,w2,w3,depth,nx,ny,nz\n1,1,0,0,0.125,0.125,0.25,0.5,,,,\n"
    );
    assert_eq!(printed("intersect floor.obj thread.obj"), "body_a,face_a,body_b,face_b\n0,0,1,1\n");
    assert_eq!(printed("intersect floor.obj"), "body_a,face_a,body_b,face_b\n");
    assert_eq!(printed("info floor.obj"), "vertices,triangles,tets,volume\n3,1,0,\n");
}

#[test]
fn depth_is_consistent_unless_another_is_asked_for() {
    let folder = Folder::new();
    let way = |line: &str| -> Vec<f64> {
        fields(&folder.rows(line)[0])[8..].iter().map(|x| x.parse().unwrap()).collect()
    };
    // The thread's tip came in through the bottom, and is nearest to the slanted face.
    let consistent = way("contacts tet.mesh thread.obj");
    assert!(consistent[0] > 0.15 && consistent[3] < -0.8, "{consistent:?}");
    assert_eq!(way("contacts tet.mesh thread.obj --depth consistent"), consistent);
    let nearest = way("contacts tet.mesh thread.obj --depth nearest");
    let expected = [0.25, 1.0, 1.0, 1.0].map(|x| x / 3_f64.sqrt());
    assert!(nearest.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-15), "{nearest:?}");
    let summary = folder.run("contacts tet.mesh dust.obj").out;
    assert!(summary.ends_with("to the nearest surface: 1 contact\n"), "{summary}");
}

#[test]
fn json_holds_what_csv_does() {
    let lines = ["contacts SAMPLES", "intersect SAMPLES", "intersect samples/bar.mesh"];
    for line in lines.into_iter().chain(["info samples/bar.mesh"]) {
        let line = line.replace("SAMPLES", SAMPLES);
        let printed = |format| run(&workspace(), &format!("{line} --format {format}")).out;
        let (csv, found) = (printed("csv"), printed("json").parse::<Value>().unwrap());
        let names = fields(csv.lines().next().unwrap());
        let object = |row| {
            let values = fields(row).into_iter().map(|field| field.parse().unwrap_or(Value::Null));
            names.iter().copied().zip(values).collect()
        };
        let results: Vec<Value> = csv.lines().skip(1).map(object).collect();
        let seconds = found["seconds"].as_f64().filter(|&seconds| seconds > 0.0).unwrap();
        assert_eq!(found, json!({"count": results.len(), "seconds": seconds, "results": results}));
    }
}

#[test]
fn floats_read_back_exactly() {
    let folder = Folder::new();
    let point = [0.1, 1e-30, 1.0 / 3.0];
    folder.write("point.obj", &format!("v {} {} {}\n", point[0], point[1], point[2]));
    let tet = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let rows = folder.rows("contacts tet.mesh point.obj");
    let weights: Vec<f64> = fields(&rows[0])[4..8].iter().map(|w| w.parse().unwrap()).collect();
    assert_eq!(weights, pliant_narrow::point_in_tet(point, tet).unwrap());
}

#[test]
fn offsets_may_be_negative_and_repeated() {
    let folder = Folder::new();
    for offsets in [
        "--offset 1:-1.75,.25,.25",
        "--offset 0:1,-0.25,0 --offset=1:-0.75,0,2.5e-1",
        "--offset 1:-2,0,0 --offset 1:.25,.25,.25",
    ] {
        let rows = folder.rows(&format!("contacts {offsets} tet.mesh dust.obj --depth none"));
        assert_eq!(rows, ["1,0,0,0,0.25,0.25,0.25,0.25,,,,"], "{offsets}");
    }
}

#[test]
fn self_collisions_and_neighbours_can_be_left_out() {
    let folder = Folder::new();
    folder.write("far.obj", "v .75 .125 -1\nv .75 .125 1\nl 1 2\n");
    assert_eq!(folder.rows("intersect fold.obj far.obj"), ["0,0,0,1", "0,0,1,0"]);
    for flag in ["--no-self", "--skip-neighbours"] {
        assert_eq!(folder.rows(&format!("intersect fold.obj far.obj {flag}")), ["0,0,1,0"]);
    }
    folder.write(
        "two.node",
        "8 3\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1\n4 .25 .25 .25\n5 5 0 0\n6 5 1 0\n7 5 0 1\n",
    );
    folder.write("two.ele", "2 4\n0 0 1 2 3\n1 4 5 6 7\n");
    assert_eq!(folder.rows("contacts two.node --depth none"), ["0,4,0,0,0.25,0.25,0.25,0.25,,,,"]);
    assert!(folder.rows("contacts two.node --no-self").is_empty());
}

#[test]
fn threads_and_rounds_change_no_result() {
    for query in ["contacts", "intersect"] {
        let with = |flags| rows(&workspace(), &format!("{query} {SAMPLES} {flags}"));
        let plain = with("");
        assert!(plain.len() > 50);
        for flags in ["--threads 1", "--threads 5", "--repeat 3 --threads 0"] {
            assert_eq!(with(flags), plain, "{query} {flags}");
        }
    }
}

#[test]
fn check_fails_only_on_a_collision() {
    let folder = Folder::new();
    for (line, status) in [
        ("contacts tet.mesh dust.obj", 0),
        ("contacts tet.mesh dust.obj --check", 1),
        ("contacts tet.mesh --check", 0),
        ("intersect fold.obj --check --format json", 1),
        ("intersect fold.obj --check --no-self", 0),
    ] {
        let run = folder.run(line);
        assert_eq!((run.status, run.err.as_str()), (status, ""), "{line}");
    }
}

#[test]
fn notes_go_to_standard_error() {
    let folder = Folder::new();
    folder.write("mixed.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\nl 2 3\n");
    for (line, note) in [
        ("intersect mixed.obj", "mixed.obj: skipped cells (line: 2)"),
        (
            "contacts floor.obj blade.obj",
            "needs tets, and no mesh has any; for surfaces use `pliant intersect`",
        ),
        ("intersect dust.obj thread.obj", "needs triangles"),
    ] {
        let run = folder.run(&format!("{line} --format csv"));
        assert!(run.err.contains(note), "{run:?}");
        assert_eq!((run.status, run.out.lines().count()), (0, 1), "{line}");
    }
}

#[test]
fn the_summary_of_many_bodies_stays_short() {
    let run = Folder::new().run(&format!("intersect {}", "floor.obj ".repeat(40)));
    assert!(run.out.contains("\n780 intersecting pairs in "), "{run:?}");
    assert!(run.out.lines().count() < 30 && run.out.ends_with("and 768 more\n"), "{run:?}");
}

/// Each `$ pliant` line of the manual is followed by its output, times aside.
#[test]
fn the_manual_shows_what_is_printed() {
    let folder = Folder::new();
    fs::create_dir(folder.path("samples")).unwrap();
    for name in SAMPLES.split(' ') {
        fs::copy(workspace().join(name), folder.path(name)).unwrap();
    }
    let untimed = |text: &str| -> Vec<String> {
        let cut = |line: &str| line.rsplit_once(" in ").map_or(line, |halves| halves.0).to_owned();
        text.lines().map(cut).collect()
    };
    let manual = fs::read_to_string(workspace().join("docs/command-line.md")).unwrap();
    let examples: Vec<_> = manual.split("\n$ pliant ").skip(1).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let (line, shown) = example.split("```").next().unwrap().split_once('\n').unwrap();
        assert_eq!(untimed(&folder.run(line).out), untimed(shown), "{line}");
    }
}

#[test]
fn every_help_has_examples() {
    for command in ["", "info", "contacts", "intersect", "near", "ccd", "ccd-queries"] {
        let run = run(&workspace(), &format!("{command} --help"));
        assert!(run.status == 0 && run.out.contains(&format!("Examples:\n  pliant {command}")));
    }
}
