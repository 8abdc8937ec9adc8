//! Cloth on a large obstacle that moves by a transform, or is asked about at changing distances.

use glam::{DAffine3, DQuat, DVec3};
use pliant::{Scene, Transform};

use super::Row;
use super::rig::{Ask, Rig};
use crate::ours::body;
use crate::shapes::{Point, Shape};
use crate::workload::FRAMES;
use crate::{Options, Result};

/// A fifth of the cloth's edges.
const DISTANCE: f64 = 0.003;

/// A sphere of radius 1 with small bumps, of `12 * cells²` triangles.
pub(super) fn ball(cells: u32) -> Shape {
    let sheet = Shape::sheet(cells).map(|p| (p * 2.0 / f64::from(cells) - 1.0).with_z(1.0));
    let face = |side: usize| {
        let sign = if side < 3 { 1.0 } else { -1.0 };
        sheet.map(|p| {
            DVec3::new(p[side % 3], p[(side + 1) % 3], p[(side + 2) % 3]).normalize() * sign
        })
    };
    Shape::join(&Vec::from_iter((0..6).map(face)))
        .map(|p| p * (1.0 + 1e-3 * (20.0 * p.x).sin() * (20.0 * p.y).sin()))
}

pub(super) fn transform(motion: DAffine3) -> Result<Transform> {
    let columns = motion.to_cols_array_2d();
    Ok(Transform::from_rows([0, 1, 2].map(|row| columns.map(|column| column[row])))?)
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Still,
    ByTransform,
    /// To where the transform would put it.
    ByPositions,
}

struct Drape {
    obstacle: Shape,
    /// In each frame and one more.
    cloth: Vec<Shape>,
    poses: Vec<Transform>,
}

impl Drape {
    /// The cloth covers a sixth of the ball, and its folds touch it.
    fn new() -> Result<Self> {
        let sheet = Shape::sheet(100);
        let cloth = |time: f64| {
            sheet.map(|p| {
                let fold = (0.3 * p.x + 0.2 * time).sin() * (0.2 * p.y).cos();
                (p / 50.0 - 1.0).with_z(1.0).normalize() * (1.005 + 0.005 * fold)
            })
        };
        // Far from upright, and turning by a third of one of its edges in each step.
        let pose = |time: f64| {
            let turn =
                DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.9 + 0.003 * time);
            transform(DAffine3::from_rotation_translation(turn, DVec3::new(2e-4, 1e-4, 0.0) * time))
        };
        let times = (0..=FRAMES).map(|time| time as f64);
        Ok(Self {
            obstacle: ball(171),
            cloth: times.clone().map(cloth).collect(),
            poses: times.map(pose).collect::<Result<_>>()?,
        })
    }

    fn rig(&self, motion: Motion, ask: Ask) -> Result<Rig<'_>> {
        let posed = |frame: usize| -> Vec<Point> {
            self.obstacle.points.iter().map(|&p| self.poses[frame].apply(p)).collect()
        };
        let mut scene = Scene::new();
        let (cloth, obstacle) =
            (scene.add(body(&self.cloth[0]))?, scene.add(body(&self.obstacle).is_static(true))?);
        if motion == Motion::Still {
            scene.set_positions(obstacle, &posed(0))?;
        }
        let vertices = [&self.cloth[0], &self.obstacle].map(|shape| shape.points.len());
        Ok(Rig::new(scene, vertices, ask, move |scene, frame| {
            let next = frame + usize::from(ask.is_swept());
            match motion {
                Motion::Still => {}
                Motion::ByTransform => {
                    scene.set_transform_step(obstacle, self.poses[frame], self.poses[next])?
                }
                Motion::ByPositions => scene.set_step(obstacle, &posed(frame), &posed(next))?,
            }
            match ask.is_swept() {
                true => scene.set_step(cloth, &self.cloth[frame].points, &self.cloth[next].points),
                false => scene.set_positions(cloth, &self.cloth[frame].points),
            }
        }))
    }
}

pub(super) fn rows(options: &Options) -> Result<()> {
    let (drape, fixed) = (Drape::new()?, Ask::Proximities(|_| DISTANCE));
    for ask in [fixed, Ask::Impacts] {
        let row = Row {
            scene: "Cloth on an obstacle that turns",
            query: ask.name(),
            against: "Standing still",
            target: 2.0,
        };
        if row.is_wanted(options) {
            let [own, still, twin] = [Motion::ByTransform, Motion::Still, Motion::ByPositions]
                .map(|motion| drape.rig(motion, ask));
            row.print(options, own?, still?, Some(twin?))?;
        }
    }
    let row = Row {
        scene: "The same, standing still",
        query: "Proximities, at a new distance each frame",
        against: "A fixed distance",
        target: 1.2,
    };
    if row.is_wanted(options) {
        let changing = Ask::Proximities(|frame| DISTANCE * (0.975 + 0.01 * frame as f64));
        // This strategy's indexes hold the margin.
        let mut twin = drape.rig(Motion::Still, changing)?;
        twin.scene.set_strategy(pliant::Strategy::ALL[2]);
        row.print(
            options,
            drape.rig(Motion::Still, changing)?,
            drape.rig(Motion::Still, fixed)?,
            Some(twin),
        )?;
    }
    Ok(())
}
