//! A surgeon's instrument: a shaft that slides through an opening and tilts about it, and a blade
//! that slides out of its tip.

use glam::{DQuat, DVec2, DVec3, FloatExt, Vec3Swizzles, dvec3};

use crate::Pose;

/// The most that it tilts, as a slope.
const STEEPEST: f64 = 0.45;
/// The most that a hand changes each field of a [`Grip`] in a second.
const RATES: [f64; 3] = [0.7, 0.8, 3.0];

/// How an instrument is held.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grip {
    /// How far the tip is past the pivot.
    pub depth: f64,
    /// The shaft's change in y and in z for each unit of x.
    pub slope: DVec2,
    /// How far the blade is out, from 0 to 1.
    pub blade: f64,
}

/// Two parts that are moved as one. They are made along the x axis, with the blade in.
#[derive(Debug, Clone)]
pub struct Instrument {
    /// The numbers of the shaft and of the blade.
    pub parts: [usize; 2],
    /// The point that the shaft's axis always passes through.
    pub pivot: DVec3,
    /// The least depth, at which it is made, and the greatest.
    pub depths: [f64; 2],
    /// How far the blade slides.
    pub stroke: f64,
    /// How it is held at ascending times, until a hand takes over. Not empty.
    pub script: Vec<(f64, Grip)>,
}

impl Instrument {
    /// The unit vector along the shaft, towards its tip.
    pub fn axis(&self, grip: Grip) -> DVec3 {
        dvec3(1.0, grip.slope.x, grip.slope.y).normalize()
    }

    /// The shaft's tip.
    pub fn tip(&self, grip: Grip) -> DVec3 {
        self.pivot + self.axis(grip) * grip.depth
    }

    /// The poses of the shaft and of the blade.
    pub fn poses(&self, grip: Grip) -> [Pose; 2] {
        let axis = self.axis(grip);
        let rotation = DQuat::from_vec4(DVec3::X.cross(axis).extend(1.0 + axis.x)).normalize();
        let translation = self.tip(grip) - rotation * (self.pivot + DVec3::X * self.depths[0]);
        [0.0, self.stroke * grip.blade]
            .map(|out| Pose { rotation, translation: translation + axis * out })
    }

    /// How the script holds it at `time`.
    pub fn scripted(&self, time: f64) -> Grip {
        let next = self.script.partition_point(|key| key.0 <= time);
        let (start, from) = self.script[next.saturating_sub(1)];
        let Some(&(end, to)) = self.script.get(next).filter(|_| next > 0) else { return from };
        let share = (time - start) / (end - start);
        let eased = share * share * (3.0 - 2.0 * share);
        Grip {
            depth: from.depth.lerp(to.depth, eased),
            slope: from.slope.lerp(to.slope, eased),
            blade: from.blade.lerp(to.blade, eased),
        }
    }

    /// The grip after `seconds` of taking the tip towards `target`, and the blade out or in.
    ///
    /// However the target jumps, the instrument moves only as fast as tissue can give way. It
    /// stays straight until it is through the opening.
    pub fn steered(&self, grip: Grip, target: DVec3, is_out: bool, seconds: f64) -> Grip {
        let ([least, most], way) = (self.depths, target - self.pivot);
        let [slide, tilt, draw] = RATES.map(|rate| rate * seconds);
        let towards = |now: f64, goal: f64, step: f64| goal.clamp(now - step, now + step);
        let goal = if way.x > 0.0 { way.length() } else { way.x };
        let depth = towards(grip.depth, goal.clamp(least, most), slide);
        let room = STEEPEST * (2.5 * depth / most).clamp(0.0, 1.0);
        let slope = (way.yz() / way.x.max(most / 10.0)).clamp_length_max(room);
        Grip {
            depth,
            slope: grip.slope.move_towards(slope, tilt),
            blade: towards(grip.blade, f64::from(is_out), draw),
        }
    }
}
