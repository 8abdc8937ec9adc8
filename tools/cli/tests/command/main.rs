//! Runs the real `pliant` binary.

mod data;
mod errors;
mod files;
mod impacts;
mod info;
mod motion;
mod pictures;
mod points;
mod queries;
mod simulate;
mod solvers;
mod volume;
mod vtu;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Small meshes whose collisions can be worked out by hand.
const FILES: [(&str, &str); 7] = [
    // The unit tet, and an unused vertex in it.
    (
        "tet.mesh",
        "MeshVersionFormatted 2\nDimension 3\nVertices\n5\n0 0 0 0\n1 0 0 0\n0 1 0 0\n0 0 1 0\n\
         .1 .1 .1 0\nTetrahedra\n1\n1 2 3 4 0\nEnd\n",
    ),
    // The second particle is in the tet.
    ("dust.obj", "v 2 0 0\nv .125 .25 .5\n"),
    ("floor.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
    // The second segment pierces the floor.
    ("thread.obj", "v 2 0 -1\nv .25 .25 -1\nv .25 .25 .25\nl 1 2 3\n"),
    // Its one triangle cuts the floor.
    ("blade.obj", "v .25 .25 -1\nv .25 .25 .25\nv .5 .25 0\nf 1 2 3\n"),
    // Two triangles that share a corner and also cross.
    ("fold.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv .25 .25 -1\nv .25 .25 1\nf 1 2 3\nf 1 4 5\n"),
    ("empty.off", "OFF\n0 0 0\n"),
];

/// A working folder that starts with [`FILES`].
struct Folder(TempDir);

/// How a run ended.
#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        FILES.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn run(&self, line: &str) -> Run {
        run(self.0.path(), line)
    }

    fn rows(&self, line: &str) -> Vec<String> {
        rows(self.0.path(), line)
    }
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn command(folder: &Path, line: &str) -> Command {
    // An emulator, where the tests are built for another processor.
    let (runner, program) = (std::env::var("PLIANT_RUNNER").ok(), env!("CARGO_BIN_EXE_pliant"));
    let mut command = Command::new(runner.as_deref().unwrap_or(program));
    command.args(runner.map(|_| program));
    command.current_dir(folder).args(line.split_whitespace());
    command
}

fn run(folder: &Path, line: &str) -> Run {
    let output = command(folder, line).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

/// The CSV lines after the header, of a run that must succeed.
fn rows(folder: &Path, line: &str) -> Vec<String> {
    let run = run(folder, &format!("{line} --format csv"));
    assert_eq!(run.status, 0, "{line}: {}", run.err);
    run.out.lines().skip(1).map(String::from).collect()
}

fn fields(row: &str) -> Vec<&str> {
    row.split(',').collect()
}
