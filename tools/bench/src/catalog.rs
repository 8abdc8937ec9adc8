//! The scenes on which the targets are measured, and what is asked of each.

use std::path::Path;

use glam::DVec3;
use pliant::DepthMethod::{Consistent, Nearest};

use crate::recorded::{Run, stills};
use crate::shapes::{Shape, bars};
use crate::workload::{FRAMES, Frame, Job};
use crate::{Options, Result};

#[derive(Clone, Copy)]
pub enum Source {
    Bars(usize),
    /// Placed anew in every frame, which makes a tree of all bodies worthless by the next.
    JumpingBars(usize),
    File(&'static str),
    /// A mesh, and a copy moved by a tenth of its size.
    Twice(&'static str),
    /// The step between the first two frames of a folder.
    Step(&'static str),
    /// The simulator's scene of this name, from a step on at which much collides.
    Recorded(usize),
}
use Source::*;

const TETS: &[Job] = &[Job::Contacts];
const DEEP: &[Job] =
    &[Job::Contacts, Job::Depths(Consistent), Job::Depths(Nearest), Job::Penetrations];
const STILL: &[Job] = &[Job::SKIPPING, Job::EXACT];
const CLOTH: &[Job] = &[Job::SKIPPING, Job::EXACT, Job::SweptBoxes];
/// The distances are in mean edges here.
const ROLLERS: &[Job] =
    &[Job::SweptBoxes, Job::Proximities(0.1), Job::Clearances(0.5), Job::Impacts];

const SCENES: [(&str, Source, &[Job]); 20] = [
    ("100 bars", Bars(100), DEEP),
    ("1,000 bars", Bars(1000), DEEP),
    ("100 bars, placed anew each frame", JumpingBars(100), TETS),
    ("armadillo-55k twice", Twice("tets/armadillo-55k.msh"), DEEP),
    ("cloth-ball", File("frames/cloth-ball/t1.ply"), STILL),
    ("armadillo twice", Twice("surfaces/armadillo.obj"), STILL),
    ("cloth-ball", Step("frames/cloth-ball"), &[Job::SweptBoxes]),
    ("armadillo-rollers", Step("frames/armadillo-rollers"), ROLLERS),
    ("boldie", Recorded(200), TETS),
    ("pitbull", Recorded(25), TETS),
    ("mixed", Recorded(90), TETS),
    ("membranes", Recorded(120), TETS),
    ("rod", Recorded(300), TETS),
    ("multirod", Recorded(300), TETS),
    ("cubes", Recorded(0), TETS),
    ("spheres", Recorded(120), TETS),
    ("pile", Recorded(55), TETS),
    ("surgery", Recorded(215), TETS),
    ("tori", Recorded(90), CLOTH),
    ("cloth", Recorded(60), CLOTH),
];

pub struct Workload {
    pub job: Job,
    pub scene: &'static str,
    pub source: Source,
    pub frames: Vec<Frame>,
}

/// The workloads that the options choose, by job.
pub fn load(options: &Options) -> Result<Vec<Workload>> {
    let mut all = Vec::new();
    for (scene, source, jobs) in SCENES {
        let mut jobs = jobs.iter().filter(|job| options.wants(&[job.name(), scene])).peekable();
        if jobs.peek().is_none() {
            continue;
        }
        let Some(steps) = source.frames(scene, options.data.as_deref())? else { continue };
        for &job in jobs {
            let frames = if job.is_swept() { steps.clone() } else { stills(&steps) };
            let job = match job {
                Job::Proximities(edges) => Job::Proximities(edges * frames[0].start[0].mean_edge()),
                Job::Clearances(edges) => Job::Clearances(edges * frames[0].start[0].mean_edge()),
                other => other,
            };
            all.push(Workload { job, scene, source, frames });
        }
    }
    let order = [DEEP, STILL, ROLLERS].concat();
    all.sort_by_key(|own| order.iter().position(|job| job.name() == own.job.name()));
    Ok(all)
}

impl Source {
    /// `None` if it needs the data folder and that is missing.
    fn frames(&self, scene: &str, data: Option<&Path>) -> Result<Option<Vec<Frame>>> {
        let each =
            |frame: &dyn Fn(usize) -> Vec<Shape>| (0..FRAMES).map(|i| frame(i).into()).collect();
        Ok(Some(match (self, data) {
            (&Self::Bars(count), _) => each(&|i| bars(count, 0, i as f64 / 2.0)),
            (&Self::JumpingBars(count), _) => each(&|i| bars(count, i as u64, 0.0)),
            (&Self::Recorded(first), _) => Run::new(scene)?.record(first)?,
            (_, None) => return Ok(None),
            (Self::File(path), Some(data)) => {
                Frame::from(vec![Shape::read(&data.join(path))?]).waving()
            }
            (Self::Twice(path), Some(data)) => {
                let shape = Shape::read(&data.join(path))?;
                let offset = DVec3::new(0.6, 0.48, 0.64) * shape.size() / 10.0;
                Frame::from(vec![shape.map(|p| p + offset), shape]).waving()
            }
            (Self::Step(folder), Some(data)) => {
                let read = |name: &str| {
                    Shape::read(&data.join(folder).join(name)).map(|shape| vec![shape])
                };
                Frame { start: read("t0.ply")?, end: Some(read("t1.ply")?) }.waving()
            }
        }))
    }
}
