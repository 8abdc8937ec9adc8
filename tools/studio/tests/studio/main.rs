//! Runs the program as a user does: with no window, and in a real one under Xvfb.

mod desk;
mod recordings;
mod window;

use std::fs;
use std::process::Command;

use glam::DVec3;
use pliant_io::Cells;
use pliant_sim::shapes::block;
use tempfile::TempDir;

/// A working folder with two blocks side by side, `left.mesh` and `right.mesh`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, centre) in [("left.mesh", [-1.0, 0.0, 0.0]), ("right.mesh", [1.0, 0.07, 0.04])] {
        let mesh = block([3; 3], centre.into(), DVec3::ONE);
        let Cells::Tets(tets) = &mesh.cells else { panic!("not a solid") };
        let mut text =
            format!("MeshVersionFormatted 2\nDimension 3\nVertices {}\n", mesh.positions.len());
        text.extend(mesh.positions.iter().map(|[x, y, z]| format!("{x} {y} {z} 0\n")));
        text += &format!("Tetrahedra {}\n", tets.len());
        let tets = tets.iter().map(|tet| tet.map(|vertex| vertex + 1));
        text.extend(tets.map(|[a, b, c, d]| format!("{a} {b} {c} {d} 0\n")));
        fs::write(folder.path().join(name), text + "End\n").unwrap();
    }
    folder
}

/// The program, with no display to open a window on.
fn studio(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pliant-studio"));
    command.current_dir(folder).args(line.split_whitespace());
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_RUNTIME_DIR", folder.path());
    command
}

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

fn finish(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap_or(-1), out, err }
}

/// The counts of a row of `--log`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Row {
    step: u64,
    bodies: u64,
    contacts: u64,
    impacts: u64,
    cuts: u64,
}

impl Row {
    /// `None` for any other line.
    fn parse(line: &str) -> Option<Self> {
        let field = |place: usize| line.split(',').nth(place)?.parse().ok();
        let [step, bodies, contacts, impacts, cuts] = [0, 1, 2, 4, 5].map(field);
        Some(Self {
            step: step?,
            bodies: bodies?,
            contacts: contacts?,
            impacts: impacts?,
            cuts: cuts?,
        })
    }
}
