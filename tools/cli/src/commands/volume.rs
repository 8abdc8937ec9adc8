//! `pliant volume`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use pliant::{Gpu, Region, Span, VolumeOptions};

use crate::bodies::{self, Body};
use crate::flags::Flags;
use crate::marks::{Mark, Part, Place};
use crate::query::{Query, contents};
use crate::table::{Row, Value};

/// Measure how much two closed surfaces overlap, or one overlaps itself
///
/// The volume is sampled by a square grid of rays through the box that both meshes share. A solid
/// takes part with its boundary. An open surface is an error.
#[derive(Args)]
#[command(after_help = "\
CSV column: volume

Examples:
  pliant volume samples/ring.mesh samples/bar.mesh --out overlap.png
  pliant volume hand.obj --check
  pliant volume part.stl cutter.stl --region difference --resolution 1024 --backend compute")]
pub struct Arguments {
    /// One mesh file or two
    #[arg(value_name = "MESH", required = true, num_args = 1..=2)]
    meshes: Vec<PathBuf>,
    /// Rays along each side: up to 4096, or 2048 on the GPU
    #[arg(long, value_name = "N", default_value_t = 256)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4096))]
    resolution: u32,
    /// What finds the layers; all but software need a GPU adapter
    #[arg(long, value_enum, default_value_t = Backend::Software)]
    backend: Backend,
    /// What to measure
    #[arg(long, value_enum, default_value_t = Wanted::Overlap)]
    region: Wanted,
    /// Look along all three axes, and take the mean
    #[arg(long)]
    cube: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    /// The processor
    Software,
    /// A compute shader, which also sums the volume
    Compute,
    /// Depth peeling
    Ordered,
    /// A stencil that counts up to 254 layers
    Unordered,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Wanted {
    /// Inside both meshes, or where one overlaps itself
    Overlap,
    /// Inside any mesh; with one, its volume
    Union,
    /// Inside the first mesh and not the second
    Difference,
}

struct Measured(f64);

impl Row for Measured {
    const COLUMNS: &[&str] = &["volume"];

    fn values(&self) -> impl IntoIterator<Item = Value> {
        [Value::Real(self.0)]
    }
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { meshes, resolution, backend, region: wanted, cube, flags } = arguments;
    let mut query = Query::open_with(&meshes, &meshes, flags, |path, options| {
        let mut model = bodies::read(path, options)?;
        bodies::keep_highest(path, &mut model.parts);
        Ok(contents(model))
    })?;
    let (count, flags) = (query.bodies.len(), &query.flags);
    ensure!(count <= 2, "`volume` takes one body or two, and --split makes {count}");
    let (region, name) = match (wanted, count) {
        (Wanted::Overlap, 1) => (Region::SelfOverlap, "self-overlap"),
        (Wanted::Overlap, _) => (Region::Intersection, "overlap"),
        (Wanted::Union, 1) => (Region::Inside, "volume"),
        (Wanted::Union, _) => (Region::Union, "union"),
        (Wanted::Difference, _) => {
            ensure!(count == 2, "--region difference takes two meshes");
            (Region::Difference, "difference")
        }
    };
    ensure!(!flags.check || wanted == Wanted::Overlap, "--check is for --region overlap");
    ensure!(
        !flags.no_self || region != Region::SelfOverlap,
        "--no-self leaves nothing to measure of one mesh"
    );
    for body in &query.bodies {
        let (path, what) = (&body.origin.name, &body.mesh);
        ensure!(!body.triangles.is_empty(), "{path}: `volume` needs a closed surface, not {what}");
    }
    let backend = match backend {
        Backend::Software => pliant::Backend::Software,
        Backend::Compute => pliant::Backend::Compute,
        Backend::Ordered => pliant::Backend::Ordered,
        Backend::Unordered => pliant::Backend::Unordered,
    };
    let mut adapter = String::new();
    if backend != pliant::Backend::Software {
        let gpu = Gpu::new().map_err(|error| anyhow!("{error}; --backend software needs none"))?;
        adapter = format!(" on {}", gpu.name());
        query.scene.set_gpu(gpu);
    }
    let ids = [query.bodies[0].id, query.bodies[count - 1].id];
    let options = VolumeOptions::new().resolution(resolution).cube(cube).backend(backend);
    let volume = query.time(|scene, _| scene.region(region, ids, options))?[0].volume;

    let mut marks = Vec::new();
    if query.draws() {
        // Asked again, so that a picture does not change the time reported.
        let found = query.scene.region(region, ids, options.spans(true))?;
        let parts = ids.map(|id| (id, Part::Whole));
        marks.extend(found.spans(0).iter().map(|&span| Mark { place: brick(span), parts }));
    } else if query.flags.out.is_some() {
        marks = vertices_in_the_other(&mut query, options)?;
    }
    query.deliver(&[Measured(volume)], marks, || {
        let (rays, time) = (if cube { "3 x " } else { "" }, query.seconds * 1e3);
        format!(
            "{}{name}: {volume:?}\nsampled by {rays}{resolution} x {resolution} rays in {time:.2} ms{adapter}\n",
            query.describe_bodies()
        )
    })?;
    Ok(query.status(volume > 0.0))
}

fn brick(Span { start, end, size, .. }: Span) -> Place {
    Place::Brick(
        [-0.5, 0.5].map(|side| [0, 1, 2].map(|k| start[k].midpoint(end[k]) + side * size[k])),
    )
}

/// For a mesh file: the vertices of each of two bodies that lie in the other, or else the triangles
/// with which one crosses itself.
fn vertices_in_the_other(query: &mut Query, options: VolumeOptions<'_>) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    let Query { scene, bodies, .. } = query;
    let [a, b]: &[Body; 2] = match bodies.as_array() {
        Some(both) => both,
        None => {
            let pairs = scene.intersections()?;
            return Ok(pairs
                .iter()
                .map(|pair| crate::query::Collision::mark(pair, bodies))
                .collect());
        }
    };
    for (own, other) in [(a, b), (b, a)] {
        let mut inside = vec![false; own.mesh.positions.len()];
        scene.inside(other.id, &own.mesh.positions, options, &mut inside)?;
        marks.extend((0..).zip(inside).filter(|&(_, inside)| inside).map(|(vertex, _)| Mark {
            place: Place::Unknown,
            parts: [(own.id, Part::Vertex(vertex)), (other.id, Part::Whole)],
        }));
    }
    Ok(marks)
}
