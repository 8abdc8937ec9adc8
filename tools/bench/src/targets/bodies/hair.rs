//! Hair as a body per strand, against the same as one.

use fastrand::Rng;
use glam::DVec3;
use pliant::{Body, Scene};

use super::Row;
use super::rig::{Ask, Rig};
use crate::ours::body;
use crate::shapes::{Point, Shape};
use crate::workload::FRAMES;
use crate::{Options, Result};

const STRANDS: usize = 5000;
const VERTICES: usize = 25;
/// The squares along each side of the scalp.
const SCALP: u32 = 40;

/// The point of the unit sphere's cap at these coordinates from 0 to 1.
fn scalp(u: f64, v: f64) -> DVec3 {
    DVec3::new(2.4 * u - 1.2, 2.4 * v - 1.2, 1.0).normalize()
}

struct Hair {
    /// All strands' vertices in each frame, and in one more.
    frames: Vec<Vec<Point>>,
    radii: Vec<f64>,
    /// Per strand: the corners of the scalp's square that it grows from.
    roots: Vec<[u32; 4]>,
}

impl Hair {
    /// Strands that grow outward, droop and sway.
    fn new() -> Self {
        let mut rng = Rng::with_seed(0);
        let strands = Vec::from_iter((0..STRANDS).map(|_| [(); 4].map(|()| rng.f64())));
        let strand = |&[u, v, phase, _]: &[f64; 4], time: f64| {
            (0..VERTICES).map(move |at| {
                let (s, angle) = (at as f64 / 24.0, 6.0 * phase + 0.1 * time);
                let curl = DVec3::new((5.0 * s + angle).sin(), (4.0 * s + angle).cos(), 0.0);
                let sway = DVec3::new((0.1 * time).sin(), 0.0, -3.0) * (0.1 * s * s);
                (scalp(u, v) * (1.0 + s) + curl * (0.03 * s) + sway).into()
            })
        };
        let frame = |time: usize| strands.iter().flat_map(|own| strand(own, time as f64)).collect();
        let root = |[u, v, ..]: &[f64; 4]| {
            let corner =
                (u * f64::from(SCALP)) as u32 + (SCALP + 1) * (v * f64::from(SCALP)) as u32;
            [0, 1, SCALP + 1, SCALP + 2].map(|step| corner + step)
        };
        Self {
            frames: (0..=FRAMES).map(frame).collect(),
            radii: strands.iter().map(|own| 5e-4 + 1e-3 * own[3]).collect(),
            roots: strands.iter().map(root).collect(),
        }
    }

    /// A scene in which each body has `together` strands.
    fn rig(&self, together: usize, ask: Ask) -> Result<Rig<'_>> {
        let mut scene = Scene::new();
        let head =
            Shape::sheet(SCALP).map(|p| scalp(p.x / f64::from(SCALP), p.y / f64::from(SCALP)));
        let head_id = scene.add(body(&head).is_static(true))?;
        let firsts = (0..together as u32).map(|strand| strand * VERTICES as u32);
        let segments = firsts.clone().flat_map(|first| (first..first + 24).map(|at| [at, at + 1]));
        let (segments, mut ids) = (Vec::from_iter(segments), Vec::new());
        let parts = self.frames[0].chunks(together * VERTICES).zip(self.radii.chunks(together));
        for ((points, radii), roots) in parts.zip(self.roots.chunks(together)) {
            let (strands, each) =
                (Body::strand(points, &segments), radii.iter().flat_map(|&r| [r; VERTICES]));
            let id = match radii {
                &[radius] => scene.add(strands.thickness(radius)),
                _ => scene.add(strands.vertex_thickness(&Vec::from_iter(each))),
            }?;
            for (first, root) in firsts.clone().zip(roots) {
                scene.exclude_vertices(id, &[first], head_id, root)?;
            }
            ids.push(id);
        }
        let vertices = [head.points.len()].into_iter().chain(vec![together * VERTICES; ids.len()]);
        let mut rig = Rig::new(scene, vertices, ask, move |scene, frame| {
            let [start, end] =
                [frame, frame + 1].map(|at| self.frames[at].chunks(together * VERTICES));
            ids.iter().zip(start.zip(end)).try_for_each(|(&id, (start, end))| {
                match ask.is_swept() {
                    true => scene.set_step(id, start, end),
                    false => scene.set_positions(id, start),
                }
            })
        });
        rig.ring = 2;
        Ok(rig)
    }
}

pub(super) fn rows(options: &Options) -> Result<()> {
    let hair = Hair::new();
    for ask in [Ask::Proximities(|_| 1e-3), Ask::Impacts] {
        let row = Row {
            scene: "5,000 strands as bodies",
            query: ask.name(),
            against: "One body",
            target: 1.5,
        };
        if row.is_wanted(options) {
            row.print(options, hair.rig(1, ask)?, hair.rig(STRANDS, ask)?, None)?;
        }
    }
    Ok(())
}
