//! Bad input, and output that cannot be delivered.

use std::fs;

use crate::{Folder, command};

pub fn assert_refused(folder: &Folder, line: &str, told: &str) {
    let run = folder.run(line);
    assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
    assert!(run.err.starts_with("error: ") && run.err.contains(told), "{line}: {}", run.err);
}

#[test]
fn a_bad_file_is_named() {
    let folder = Folder::new();
    folder.write("index.obj", "v 0 0 0\nf 1 2 9\n");
    folder.write("nan.obj", "v 0 nan 0\n");
    folder.write("far.obj", "v 0 0 0\nv 0 1e31 0\n");
    for (line, told) in [
        ("info missing.obj", "missing.obj: "),
        ("contacts empty.off", "empty.off: the file has no vertices"),
        ("intersect floor.obj index.obj --check", "index.obj, line 2: "),
        ("contacts tet.mesh nan.obj", "nan.obj, line 1: "),
        ("contacts tet.mesh far.obj", "far.obj (body 1): vertex 1 has a coordinate beyond 1e30"),
        ("contacts tet.mesh --offset 0:0,0,-1e40", "tet.mesh (body 0): vertex 0 "),
    ] {
        assert_refused(&folder, line, told);
    }
}

/// So many particles in one place that their pairs take 2 GB.
fn clump() -> Folder {
    let folder = Folder::new();
    folder.write("clump.obj", &"v 0 0 0\n".repeat(6000));
    folder
}

#[test]
fn a_search_beyond_the_cap_on_memory_is_an_error() {
    let line = "near clump.obj --distance 1 --memory-cap 20";
    assert_refused(
        &clump(),
        line,
        "clump.obj: out of memory: it takes more than the scene's cap of 20000000 bytes",
    );
}

#[test]
fn the_caps_have_flags_and_say_what_too_many_pairs_look_like() {
    for (flag, what) in [("results", "results"), ("overlaps", "pairs of boxes overlap")] {
        let line = format!("near clump.obj --distance 1 --{flag}-cap 1000");
        let cause = "a mesh has collapsed, a distance is in the wrong unit";
        assert_refused(&clump(), &line, &format!("more than 1000 {what}: {cause}"));
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn running_out_of_memory_is_an_error_and_no_abort() {
    let (folder, line) =
        (clump(), "ulimit -v 600000 && exec \"$0\" near clump.obj --distance 1 --threads 1");
    let mut shell = std::process::Command::new("sh");
    let run = shell
        .args(["-c", line, env!("CARGO_BIN_EXE_pliant")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(
        run.status.code() == Some(2) && run.stderr.starts_with(b"error: out of memory"),
        "{run:?}"
    );
}

#[test]
fn a_bad_flag_is_explained() {
    let folder = Folder::new();
    for (flags, told) in [
        ("--offset 1:0,0,0", "the last body is 0"),
        ("--offset 0,0,0", "a body and three numbers"),
        ("--offset 0:1,2", "a body and three numbers"),
        ("--offset a:1,2,3", "`a` is not a body's number"),
        ("--offset 0:1,nan,3", "`nan` is not a finite number"),
        ("--repeat 0", "--repeat"),
        ("--threads 99999999", "--threads"),
        ("--format xml", "csv"),
        ("--depth deep", "none"),
        ("--strategy fast", "sorted"),
    ] {
        assert_refused(&folder, &format!("contacts tet.mesh {flags}"), told);
    }
    assert_refused(&folder, "intersect", "MESH");
}

#[test]
fn a_bad_destination_is_refused_before_any_mesh_is_read() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.png")).unwrap();
    for (out, told) in [
        ("a.jpg", "a.jpg: --out takes a name that ends in .png or .vtu"),
        ("png", ".png or .vtu"),
        ("nowhere/a.vtu", "nowhere/a.vtu: cannot write"),
        ("folder.png", "folder.png: cannot write"),
    ] {
        assert_refused(&folder, &format!("intersect missing.obj --out {out}"), told);
    }
}

#[test]
fn a_failed_run_leaves_its_destination_as_it_was() {
    let folder = Folder::new();
    folder.write("old.png", "old");
    for out in ["old.png", "new.png"] {
        assert_refused(&folder, &format!("intersect missing.obj --out {out}"), "missing.obj");
    }
    assert_eq!(fs::read(folder.path("old.png")).unwrap(), b"old");
    assert!(!folder.path("new.png").exists());
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    assert_eq!(folder.run("info tet.mesh --out a.vtu").status, 0);
    let before = fs::read(folder.path("a.vtu")).unwrap();
    fs::hard_link(folder.path("a.vtu"), folder.path("link.png")).unwrap();
    for out in ["a.vtu", "./a.vtu", "link.png"] {
        let line = format!("contacts dust.obj a.vtu --out {out}");
        assert_refused(&folder, &line, "would overwrite the input a.vtu");
    }
    assert_eq!(fs::read(folder.path("a.vtu")).unwrap(), before);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let folder = Folder::new();
    for (flags, status) in [("", 0), ("--format csv", 0), ("--format json --check", 1)] {
        let (_, writer) = std::io::pipe().unwrap();
        let line = format!("intersect fold.obj {flags}");
        let output = command(folder.0.path(), &line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), vec![]), "{line}");
    }
}
