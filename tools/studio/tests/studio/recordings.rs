//! Recordings and bad input, which need no window.

use std::fs;

use tempfile::TempDir;

use crate::{Outcome, Row, finish, folder, studio};

/// Replays these lines, and an end after so many steps whose hash is wrong.
fn replay(folder: &TempDir, lines: &str, steps: u64) -> Outcome {
    let text = format!("pliant-studio 1\n{}\n{steps} end 0\n", lines.replace("; ", "\n"));
    fs::write(folder.path().join("own.rec"), text).unwrap();
    finish(&mut studio(folder, "own.rec --check --log"))
}

fn rows(folder: &TempDir, lines: &str, steps: u64) -> Vec<Row> {
    rows_of(&replay(folder, lines, steps), lines, steps)
}

/// The log of a replay that ran for so many steps, and then found its hash wrong.
fn rows_of(outcome: &Outcome, name: &str, steps: u64) -> Vec<Row> {
    assert!(outcome.status == 1 && outcome.err.contains("differs"), "{name}: {outcome:?}");
    let rows = Vec::from_iter(outcome.out.lines().filter_map(Row::parse));
    assert_eq!(rows.len() as u64, steps);
    rows
}

#[test]
fn depth_and_material_change_a_run_and_strategy_and_threads_do_not() {
    let folder = folder();
    let plain = rows(&folder, "scene cubes", 8);
    let others = "scene cubes; 0 threads 3; 1 strategy group; 2 strategy uniform; 3 threads 1";
    assert_eq!(plain, rows(&folder, others, 8));
    for action in ["depth nearest", "material 0 2 2 0 0 2 0.4", "material all 2 2 0 0 2 0.4"] {
        let changed = rows(&folder, &format!("scene cubes; 2 {action}"), 8);
        assert!(plain[..3] == changed[..3] && plain != changed, "{action}");
    }
}

#[test]
fn bodies_are_added_and_cloned_clear_of_the_others_and_then_fall_on_them() {
    let actions = "0 add ball; 1 clone 0; 2 add ring; 3 add block; 4 add cloth; 5 remove 1";
    let rows = rows(&folder(), &format!("dropped left.mesh; {actions}"), 90);
    assert_eq!(Vec::from_iter(rows[..7].iter().map(|row| row.bodies)), [2, 3, 4, 5, 6, 5, 5]);
    assert!(rows[..7].iter().all(|row| row.contacts == 0));
    assert!(rows.iter().any(|row| row.contacts > 0));
}

#[test]
fn a_blade_that_is_dragged_cuts_before_its_path_would() {
    let folder = folder();
    let cuts = |lines| rows(&folder, lines, 40).iter().map(|row| row.cuts).sum::<u64>();
    assert_eq!(cuts("scene cutting; 0 hold 1 0 0 0 1 0 0"), 0);
    assert!(cuts("scene cutting; 0 hold 1 0 0 0 1 0 0; 0 pull 0 0.3 -0.5") > 0);
}

#[test]
fn frames_take_turns_with_the_impacts_between_them() {
    let folder = folder();
    for (name, height) in [("above.obj", 1), ("below.obj", -1)] {
        let dart = format!("v 1 {height} 1\nv 1 5 1\nv 1.1 5 1\n");
        let text = format!("v 0 0 0\nv 4 0 0\nv 0 0 4\n{dart}f 1 2 3\nf 4 5 6\n");
        fs::write(folder.path().join(name), text).unwrap();
    }
    let rows = rows(&folder, "frames above.obj; frames below.obj", 4);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.impacts)), [1, 0, 1, 0]);
}

#[test]
fn a_bad_recording_says_what_is_wrong() {
    let folder = folder();
    for (lines, message) in [
        ("scene nothing", "line 2: no scene is `nothing`"),
        ("0 release", "names no scene"),
        ("placed gone.obj", "gone.obj"),
        ("scene cubes; 0 jump", "line 3: `jump` is not an action"),
        ("scene cubes; 0 pull 0 NaN 0", "`NaN` is not a finite number"),
        ("scene cubes; 1 release; 0 release", "step 0 comes after step 1"),
        ("scene cubes; 1 remove 7", "no body 7"),
        ("scene cubes; 0 hold 0 9999 0 0 1 0 0", "no such point"),
        ("scene cubes; 0 blade out", "no instrument"),
        ("scene cubes; 0 material 0 -1 0 0 0 0 0", "distance is negative"),
        ("frames left.mesh; frames right.mesh; 0 remove 0", "played as they are"),
    ] {
        let outcome = replay(&folder, lines, 2);
        assert!(outcome.status == 2 && outcome.err.contains(message), "{lines}: {outcome:?}");
    }
}

#[test]
fn bad_files_and_a_missing_display_say_what_is_wrong() {
    let folder = folder();
    for (name, text) in [
        ("far.obj", "v 0 0 0\nv 1e40 0 0\n"),
        ("torn.obj", "v 0 0 0\nf 1 2 3\n"),
        ("dot.obj", "v 0 0 0\n"),
        ("short.rec", "pliant-studio 1\nscene cubes\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let cases = [
        ("nothing", "boldie"),
        ("gone.obj", "gone.obj"),
        ("left.mesh far.obj", "far.obj"),
        ("torn.obj", "torn.obj, line 2"),
        ("--as frames left.mesh dot.obj", "frames must share their topology"),
        ("--as frames left.mesh", "two frames"),
        ("--as skinned left.mesh right.mesh", "one of triangles"),
        ("short.rec", "cut short"),
        ("cubes --check", "takes a recording"),
    ];
    let on_x11 = cfg!(target_os = "linux").then_some(("cubes", "cannot open a window"));
    for (line, message) in cases.into_iter().chain(on_x11) {
        let outcome = finish(&mut studio(&folder, line));
        assert!(outcome.status == 2 && outcome.err.contains(message), "{line}: {outcome:?}");
    }
}

/// These files stay as they are, because users keep recordings. Their hashes are of no build.
#[test]
fn every_action_of_the_first_format_replays() {
    let (folder, frozen) = (folder(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen"));
    let play = |name: &str, steps| {
        let mut command = studio(&folder, &format!("{name}.rec --check --log"));
        rows_of(&finish(command.current_dir(frozen)), name, steps)
    };
    let rows = play("actions", 8);
    assert_eq!(rows[7].bodies, rows[0].bodies + 4);
    // The three corners of the skin lie in the tet, and the dart passes through its target.
    for (name, bodies, contacts, impacts) in
        [("placed", 2, 3, 0), ("dropped", 2, 0, 0), ("frames", 1, 0, 1), ("skinned", 1, 0, 0)]
    {
        assert_eq!(play(name, 2)[0], Row { step: 0, bodies, contacts, impacts, cuts: 0 }, "{name}");
    }
}
