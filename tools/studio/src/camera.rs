//! The orbit camera. It works in the units of a drawing, in which the stage has a radius of one.

use glam::{DMat4, DQuat, DVec2, DVec3};

/// One over the tangent of half the field of view, upwards.
pub const FOCAL: f64 = 3.4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    target: DVec3,
    yaw: f64,
    pitch: f64,
    distance: f64,
}

/// The line of sight through a pixel.
#[derive(Debug, Clone, Copy)]
pub struct Sight {
    pub eye: DVec3,
    /// A unit vector.
    pub way: DVec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: DVec3::ZERO, yaw: -0.3, pitch: 0.26, distance: FOCAL }
    }
}

impl Camera {
    /// Shows the box that reaches so far from the origin, in a picture so much wider than high.
    pub fn framing(reach: DVec3, aspect: f64) -> Self {
        let camera = Self::default();
        let needed = (0..8).map(|bits| {
            let signs = DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
            let seen = camera.turn().inverse() * (signs * reach);
            seen.z + FOCAL * seen.y.abs().max(seen.x.abs() / aspect)
        });
        Self { distance: needed.fold(1.0, f64::max), ..camera }
    }

    fn turn(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    pub fn eye(&self) -> DVec3 {
        self.target + self.turn() * DVec3::Z * self.distance
    }

    /// Takes points to where the eye is at the origin and looks down z.
    pub fn matrix(&self) -> DMat4 {
        DMat4::from_rotation_translation(self.turn(), self.eye()).inverse()
    }

    /// Here and below, the picture has its origin in the middle, and y goes up from -1 to 1.
    pub fn sight(&self, at: DVec2) -> Sight {
        Sight { eye: self.eye(), way: self.turn() * at.extend(-FOCAL).normalize() }
    }

    pub fn orbit(&mut self, by: DVec2) {
        self.yaw -= 2.0 * by.x;
        self.pitch = (self.pitch - 2.0 * by.y).clamp(-1.55, 1.55);
    }

    pub fn pan(&mut self, by: DVec2) {
        self.target -= self.turn() * by.extend(0.0) * (self.distance / FOCAL);
    }

    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(0.01, 100.0);
    }
}
