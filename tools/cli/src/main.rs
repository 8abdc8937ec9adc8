//! The `pliant` command. `docs/command-line.md` is its manual.

mod allocator;
mod any;
mod bodies;
mod commands;
mod destination;
mod flags;
mod frames;
mod marks;
mod pairs;
mod picture;
mod query;
mod recording;
mod table;
mod text;
mod vtu;

use std::process::ExitCode;

use clap::Parser;

/// Finds the collisions of meshes, exactly.
///
/// Each mesh file is one body, numbered from 0: a solid, a shell, a strand, particles, or several
/// of those together. Reads Gmsh, TetGen, Medit, Abaqus, VTK, glTF, OBJ, PLY, STL and OFF.
#[derive(Parser)]
#[command(name = "pliant", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  pliant info liver.msh
  pliant contacts samples/ring.mesh samples/bar.mesh --out contacts.png
  pliant intersect cloth.obj --check
  pliant ccd frames/*.ply --earliest
  pliant simulate boldie --out boldie.png

Exit status: 0 on success, 1 if --check finds a collision, 2 on any error.";

fn main() -> ExitCode {
    Arguments::parse().command.run().unwrap_or_else(|error| {
        text::tell("error", format_args!("{error:#}"));
        ExitCode::from(2)
    })
}
