//! Advancing through the step for as long as some direction proves the pair apart.
//!
//! If every corner of the polygon lies further than `s` along a unit vector, the gap is over `s`.
//! That holds for any vector, so rounding in choosing it costs speed only. A vector that turns with
//! the face or with an edge makes long strides where a pair slides closely while it rotates.

use glam::DVec3;
use libm::sqrt;

use super::outcome::{Impact, ImpactStatus};
use crate::closest::{direction, nearest};
use crate::gap::{Gap, Motion};
use crate::polygon::SLACK;

/// 1 + 2⁻¹⁰: a gap up to this multiple of the separation may be reported as a hit.
const BAND: f64 = 1.0 + 1.0 / 1024.0;
/// Within the band, so many more strides sharpen the time or get the pair out again.
const STRIDES_IN_BAND: u32 = 6;
const STRIDES: u32 = 2048;

/// The first time at which the gap may be down to `separation`, which is in the motion's units.
pub(super) fn until_within(motion: &Motion, separation: f64) -> Option<Impact> {
    advance(motion, separation, STRIDES)
}

/// Whether a few strides show that the pair never touches.
pub(super) fn stays_apart(motion: &Motion) -> bool {
    advance(motion, 0.0, 4).is_none()
}

fn advance(motion: &Motion, separation: f64, strides: u32) -> Option<Impact> {
    let velocity = motion.velocity();
    let (mut time, mut in_band) = (0.0, 0);
    for stride in 0..strides {
        let gap = motion.at(time);
        let near = nearest(&gap);
        in_band = if near.distance + SLACK <= separation * BAND { in_band + 1 } else { 0 };
        if in_band > 0 && stride == 0 && near.distance <= separation {
            return Some(Impact::TOUCHING);
        }
        let arrived = stride > 0 && near.distance <= separation * (1.0 + 1e-9) + 2.0 * SLACK;
        if in_band > STRIDES_IN_BAND || (in_band > 0 && arrived) {
            return Some(Impact::hit(time));
        }
        let probe = Probe { gap: &gap, velocity: &velocity, separation, left: 1.0 - time };
        let mut length = probe.stride([near.normal, DVec3::ZERO, DVec3::ZERO]);
        // Most pairs are settled by fixed directions, which cost less.
        if length < probe.left && (stride > 1 || length == 0.0) {
            length = length.max(probe.turning_stride());
        }
        if length >= probe.left && length > 0.0 {
            return None;
        }
        if time + length == time {
            let status = if in_band > 0 { ImpactStatus::Hit } else { ImpactStatus::Unresolved };
            return Some(Impact { time, status });
        }
        time += length;
    }
    Some(Impact::unresolved(time))
}

/// The pair at the moment that has been reached.
struct Probe<'a> {
    gap: &'a Gap,
    velocity: &'a Gap,
    separation: f64,
    /// The rest of the step.
    left: f64,
}

impl Probe<'_> {
    /// The longest stride along a vector that stays at right angles to the face, or to a side.
    fn turning_stride(&self) -> f64 {
        let (corners, sides, rates) = (self.gap.corners(), self.gap.sides(), self.velocity.sides());
        let along = |corner: DVec3, vector: [DVec3; 3]| {
            let Some(unit) = direction(vector[0]) else { return 0.0 };
            let factor = 1.0_f64.copysign(unit.dot(corner)) / unit.dot(vector[0]);
            self.stride(vector.map(|coefficient| coefficient * factor))
        };
        let mut longest: f64 = 0.0;
        for ((&corner, &side), &rate) in corners.iter().zip(sides).zip(rates) {
            let Some(axis) = direction(corner.cross(side)) else { continue };
            longest = longest.max(along(corner, [side.cross(axis), rate.cross(axis), DVec3::ZERO]));
        }
        if let ([u, w, ..], [du, dw, ..]) = (sides, rates) {
            let normal = [u.cross(*w), u.cross(*dw) + du.cross(*w), du.cross(*dw)];
            longest = longest.max(along(corners[0], normal));
        }
        longest
    }

    /// For how long the vector `n0 + n1 x + n2 x²`, where `n0` is a unit vector, proves the gap over
    /// the separation. Zero if it does not even at `x = 0`.
    fn stride(&self, [n0, n1, n2]: [DVec3; 3]) -> f64 {
        let (first, second) = (sqrt(n1.length_squared()), sqrt(n2.length_squared()));
        if !(first + second).is_finite() {
            return 0.0;
        }
        // Up to here the vector changes by less than its length, which bounds the rounding errors.
        let most = self.left.max(f64::EPSILON).min(0.5 / first).min(sqrt(0.5 / second));
        // Its length is at most 1 + growth[0] x + growth[1] x².
        let change = first + second * most;
        let growth = [n0.dot(n1), n0.dot(n2) + 0.5 * change * change];
        let mut length = most;
        for (&corner, &rate) in self.gap.corners().iter().zip(self.velocity.corners()) {
            // The corner's lead over the separation is at least `lead + slope x - bend x²`.
            let lead = n0.dot(corner) - self.separation - SLACK;
            if lead <= 0.0 {
                return 0.0;
            }
            let slope = n0.dot(rate) + n1.dot(corner) - self.separation * growth[0];
            let curve = n1.dot(rate) + n2.dot(corner) - self.separation * growth[1];
            let bend = -(curve + n2.dot(rate).min(0.0) * most).min(0.0);
            let root = sqrt(slope * slope + 4.0 * bend * lead);
            // Two forms of one root, each free of cancellation on its side.
            let zero = if slope > 0.0 {
                (slope + root) / (2.0 * bend)
            } else {
                2.0 * lead / (root - slope)
            };
            length = length.min(zero.abs());
        }
        length
    }
}
