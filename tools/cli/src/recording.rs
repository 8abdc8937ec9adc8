//! The frames of a simulation that `--out` saves.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pliant_io::Cells;
use pliant_sim::{Setup, World, boundary};

use crate::bodies::{Body, Origin};
use crate::destination::{Destination, cannot_write};
use crate::picture::Animation;
use crate::query::Collision;
use crate::text::counted;

pub struct Recording {
    /// The picture, or the list of a series.
    path: PathBuf,
    /// The numbers of steps after which a frame is saved.
    due: Vec<usize>,
    /// The times of those that are.
    times: Vec<f64>,
    kind: Kind,
}

enum Kind {
    Picture(Box<Animation>),
    Series(Vec<Destination>),
}

impl Recording {
    /// Checks all paths, and writes nothing yet.
    pub fn new(path: &Path, inputs: &[PathBuf], setup: &Setup, frames: usize) -> Result<Self> {
        let gaps = (frames - 1).min(setup.steps);
        let after = |frame: usize| (frame * setup.steps).checked_div(gaps).unwrap_or(setup.steps);
        let due = Vec::from_iter((0..=gaps).map(after));
        let (path, kind) = if Destination::new(path, inputs)?.is_picture() {
            (path.to_owned(), Kind::Picture(Box::new(Animation::new(setup))))
        } else {
            let numbered = |frame: usize| {
                let mut name = path.file_stem().unwrap_or_default().to_owned();
                name.push(format!("_{frame:04}.vtu"));
                Destination::new(&path.with_file_name(name), inputs)
            };
            let files = (0..=gaps).map(numbered).collect::<Result<_>>()?;
            (path.with_extension("pvd"), Kind::Series(files))
        };
        Ok(Self { path, due, times: Vec::new(), kind })
    }

    /// Saves the world as it is after so many steps, if a frame is due then.
    pub fn offer(&mut self, steps: usize, world: &mut World) -> Result<()> {
        if self.due.get(self.times.len()) == Some(&steps) { self.save(world) } else { Ok(()) }
    }

    fn save(&mut self, world: &mut World) -> Result<()> {
        let mut bodies = Vec::new();
        for (id, body) in world.bodies() {
            let (mesh, cover) = (body.mesh().clone(), body.part().cover);
            let triangles = match (&self.kind, &mesh.cells) {
                (Kind::Picture(_), Cells::Tets(tets)) if cover > 0 => {
                    boundary(&body.rest(), &tets[cover..])?
                }
                _ => world.scene().triangles(id)?.to_vec(),
            };
            let origin = Origin::numbered(bodies.len());
            bodies.push(Body { origin, mesh, end: None, id, triangles });
        }
        match &mut self.kind {
            Kind::Picture(animation) => animation.add(&bodies),
            Kind::Series(files) => {
                let marks = Vec::from_iter(world.contacts()?.iter().map(|c| c.mark(&bodies)));
                files[self.times.len()].save(&bodies, &marks)?;
            }
        }
        self.times.push(world.time());
        Ok(())
    }

    /// Saves the last frame, and returns a line that tells what was written.
    pub fn finish(mut self, world: &mut World) -> Result<String> {
        self.save(world)?;
        let bytes = match &self.kind {
            Kind::Picture(animation) => animation.png(world.time())?,
            Kind::Series(files) => list(files, &self.times)?.into_bytes(),
        };
        fs::write(&self.path, bytes).with_context(|| cannot_write(&self.path))?;
        let frames = counted(self.times.len(), ["frame", "frames"]);
        Ok(format!("wrote {}, of {frames}\n", self.path.display()))
    }
}

/// ParaView's list of files and their times.
fn list(files: &[Destination], times: &[f64]) -> Result<String> {
    let mut text = String::from("<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n");
    for (file, time) in files.iter().zip(times) {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        writeln!(text, r#"<DataSet timestep="{time}" file="{name}"/>"#)?;
    }
    Ok(text + "</Collection>\n</VTKFile>\n")
}
