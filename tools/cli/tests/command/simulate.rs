//! `pliant simulate`.

use std::fs;
use std::io::Cursor;

use crate::{Folder, fields};

#[test]
fn prints_a_row_per_step_that_only_the_depth_method_changes() {
    let folder = Folder::new();
    let untimed = |flags: &str| {
        let rows = folder.rows(&format!("simulate cubes --steps 6 {flags}"));
        Vec::from_iter(rows.iter().map(|row| fields(row)[..10].join(",")))
    };
    let rows = untimed("");
    assert_eq!(rows.len(), 6);
    assert!(rows[0].starts_with("0,0.0,0,") && fields(&rows[2])[2] != "0", "{rows:?}");
    assert_eq!(rows, untimed("--strategy group --threads 3"));
    assert_ne!(rows, untimed("--depth nearest"));

    let json = folder.run("simulate cubes --steps 6 --format json").out;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["count"], 6);
    assert_eq!(json["results"][2]["contacts"].to_string(), fields(&rows[2])[2]);
    assert!(folder.run("simulate cubes --steps 0").out.contains("2 bodies, 432 vertices"));
}

#[test]
fn saves_an_animation_or_the_end_alone() {
    let folder = Folder::new();
    for (frames, expected) in [(1, None), (3, Some(3)), (60, Some(5))] {
        folder.rows(&format!("simulate cubes --steps 4 --frames {frames} --out run.png"));
        let file = Cursor::new(fs::read(folder.path("run.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        assert_eq!(reader.info().animation_control.map(|control| control.num_frames), expected);
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        for _ in 0..expected.unwrap_or(1) {
            reader.next_frame(&mut pixels).unwrap();
            assert!(pixels.iter().filter(|&&pixel| pixel != pixels[0]).count() > 1000);
        }
    }
}

#[test]
fn the_surgery_starts_with_the_instrument_meeting_the_entrance() {
    let folder = Folder::new();
    let rows = folder.rows("simulate surgery --steps 70 --frames 1 --out end.png");
    assert!(fields(&rows[0])[2] == "0" && fields(&rows[69])[2] != "0", "{rows:?}");
    assert!(folder.path("end.png").is_file());
}

#[test]
fn drops_files_of_every_kind_and_saves_a_series() {
    let folder = Folder::new();
    folder.rows("simulate drop tet.mesh floor.obj thread.obj dust.obj --steps 40");
    folder.rows("simulate drop tet.mesh --frames 2 --out a&b.vtu");
    let [first, last] = ["a&b_0000.vtu", "a&b_0001.vtu"].map(|name| {
        let mesh = pliant_io::read(folder.path(name)).unwrap();
        mesh.positions[..4].iter().map(|point| point[1]).fold(f64::INFINITY, f64::min)
    });
    assert!(first > 0.1 && last.abs() < 0.01, "from {first} to {last}");
    let list = fs::read_to_string(folder.path("a&b.pvd")).unwrap();
    assert!(list.contains(r#"timestep="0" file="a&amp;b_0000.vtu""#), "{list}");

    let run = folder.run("simulate drop a&b_0001.vtu --out a&b.vtu");
    assert!(run.status == 2 && run.err.contains("would overwrite"), "{run:?}");
}

#[test]
fn bad_arguments_say_what_is_wrong() {
    let folder = Folder::new();
    folder.write("far.obj", "v 0 0 0\nv 1e40 0 0\n");
    for (line, message) in [
        ("nothing", "boldie"),
        ("drop", "MESH"),
        ("drop missing.obj", "missing.obj"),
        ("drop empty.off", "no vertices"),
        ("drop far.obj", "far.obj"),
        ("cubes tet.mesh", "only the scene `drop`"),
        ("cubes --out run.gif", ".png or .vtu"),
        ("cubes --frames 0", "--frames"),
    ] {
        let run = folder.run(&format!("simulate {line}"));
        assert!(run.status == 2 && run.err.contains(message), "{line}: {run:?}");
    }
}
