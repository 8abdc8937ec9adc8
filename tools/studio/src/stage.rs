//! What a session starts from: a generated scene, or files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use glam::DVec3;
use pliant::Coordinates;
use pliant_io::{Cells, Mesh};
use pliant_sim::{Instrument, Material, Part, Setup, bounds, scenes};

use crate::draw::Skin;

/// The seconds for which a frame from a file is shown.
const FRAME_TIME: f64 = 0.125;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// Bodies that stay where they are, weightless
    Placed,
    /// Bodies that fall on the floor, the first one lowest
    Dropped,
    /// The frames of one body, in order
    Frames,
    /// A solid that falls on the floor, and the fine surface that it carries
    Skinned,
}

#[derive(Debug, Clone)]
pub enum Source {
    Scene(&'static scenes::Entry),
    Files(Mode, Vec<PathBuf>),
}

impl Source {
    pub fn title(&self) -> String {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        match self {
            Self::Scene(entry) => entry.name.to_owned(),
            Self::Files(_, paths) => match &paths[..] {
                [first, _, ..] => format!("{} and {} more", name(first), paths.len() - 1),
                _ => paths.iter().map(name).collect(),
            },
        }
    }
}

pub struct Stage {
    pub source: Source,
    pub setup: Setup,
    pub instrument: Option<Instrument>,
    /// The positions that the only body takes in turn, if it is not simulated.
    pub frames: Vec<Vec<[f64; 3]>>,
    /// The first body's own fine surface.
    pub skin: Option<Skin>,
}

fn check(path: &Path, positions: &[[f64; 3]]) -> Result<()> {
    let checked = Coordinates::from(positions).check(positions.len());
    checked.map(drop).map_err(|cause| anyhow!("{}: {cause}", path.display()))
}

fn read(path: &PathBuf) -> Result<Mesh> {
    let mesh = pliant_io::read(path)?;
    check(path, &mesh.positions)?;
    Ok(mesh)
}

impl Stage {
    pub fn load(source: Source) -> Result<Self> {
        let (mut instrument, mut frames, mut skin) = (None, Vec::new(), None);
        let all = |paths: &[PathBuf]| paths.iter().map(read).collect::<Result<Vec<_>>>();
        let setup = match &source {
            Source::Scene(entry) => {
                instrument = entry.instrument.map(|describe| describe());
                (entry.make)()
            }
            Source::Files(_, paths) if paths.is_empty() => bail!("no file is named"),
            Source::Files(Mode::Placed, paths) => scenes::placed(&all(paths)?),
            Source::Files(Mode::Dropped, paths) => scenes::dropped(&all(paths)?),
            Source::Files(Mode::Skinned, paths) => {
                const WANTED: &str = "a skinned body takes a file of tets, then one of triangles";
                let meshes = all(paths)?;
                let [solid, fine] = &meshes[..] else { bail!(WANTED) };
                let (Cells::Tets(tets), Cells::Triangles(faces)) = (&solid.cells, &fine.cells)
                else {
                    bail!(WANTED)
                };
                skin = Some(Skin::embedded(&solid.positions, tets, &fine.positions, faces)?);
                scenes::dropped(&meshes[..1])
            }
            Source::Files(Mode::Frames, paths) => {
                ensure!(paths.len() > 1, "a sequence takes two frames or more");
                let first = read(&paths[0])?;
                frames.push(first.positions.clone());
                for path in &paths[1..] {
                    let positions = pliant_io::read_frame(path, &first, &paths[0])?;
                    check(path, &positions)?;
                    frames.push(positions);
                }
                sequence(first, &frames)
            }
        };
        Ok(Self { source, setup, instrument, frames, skin })
    }

    /// The middle of the box in which things happen, and half its diagonal.
    pub fn sphere(&self) -> (DVec3, f64) {
        let [least, greatest] = self.setup.view;
        let radius = least.distance(greatest) / 2.0;
        (least.midpoint(greatest), if radius > 0.0 { radius } else { 1.0 })
    }
}

fn sequence(first: Mesh, frames: &[Vec<[f64; 3]>]) -> Setup {
    let still = Part::soft(first, Material::matched(0.0));
    let view = bounds(frames.iter().flatten().map(|&point| point.into())).unwrap_or_default();
    Setup {
        settings: pliant_sim::Settings { time_step: FRAME_TIME, ..Default::default() },
        parts: vec![Part { thickness: 0.0, self_collision: true, ..still }],
        steps: frames.len(),
        view,
    }
}
