//! Conservative advancement: moving on in time for as long as a separating direction proves the
//! pair apart.
//!
//! If every corner of the Minkowski difference lies further than `s` along a unit vector, the gap is
//! over `s`. That holds for any vector, so rounding in choosing it costs speed only. A vector that
//! rotates with the face or with an edge advances far where a pair slides closely while it rotates.

use glam::DVec3;
use libm::sqrt;

use super::outcome::{Impact, ImpactStatus};
use crate::closest::{direction, nearest};
use crate::minkowski::{MinkowskiDifference, Motion};
use crate::polygon::DISTANCE_ERROR;

/// 1 + 2⁻¹⁰: a gap up to this multiple of the separation may be reported as a hit.
const BAND: f64 = 1.0 + 1.0 / 1024.0;
/// Within the band, so many more iterations sharpen the time or get the pair out again.
const ITERATIONS_IN_BAND: u32 = 6;
const MAX_ITERATIONS: u32 = 2048;

/// The first time at which the gap may be down to `separation`, which is in the motion's units.
pub(super) fn until_within(motion: &Motion, separation: f64) -> Option<Impact> {
    advance(motion, separation, MAX_ITERATIONS)
}

/// Whether a few iterations show that the pair never touches.
pub(super) fn stays_apart(motion: &Motion) -> bool {
    advance(motion, 0.0, 4).is_none()
}

fn advance(motion: &Motion, separation: f64, iterations: u32) -> Option<Impact> {
    let velocity = motion.velocity();
    let (mut time, mut in_band) = (0.0, 0);
    for iteration in 0..iterations {
        let difference = motion.at(time);
        let near = nearest(&difference);
        in_band = if near.distance + DISTANCE_ERROR <= separation * BAND { in_band + 1 } else { 0 };
        if in_band > 0 && iteration == 0 && near.distance <= separation {
            return Some(Impact::TOUCHING);
        }
        let arrived =
            iteration > 0 && near.distance <= separation * (1.0 + 1e-9) + 2.0 * DISTANCE_ERROR;
        if in_band > ITERATIONS_IN_BAND || (in_band > 0 && arrived) {
            return Some(Impact::hit(time));
        }
        let now =
            Snapshot { difference: &difference, velocity: &velocity, separation, left: 1.0 - time };
        let mut length = now.safe_time([near.normal, DVec3::ZERO, DVec3::ZERO]);
        // Most pairs are settled by fixed directions, which cost less.
        if length < now.left && (iteration > 1 || length == 0.0) {
            length = length.max(now.safe_time_rotating());
        }
        if length >= now.left && length > 0.0 {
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

/// The pair at the time that advancement has reached.
struct Snapshot<'a> {
    difference: &'a MinkowskiDifference,
    velocity: &'a MinkowskiDifference,
    separation: f64,
    /// The rest of the step.
    left: f64,
}

impl Snapshot<'_> {
    /// The longest [`safe_time`](Self::safe_time) of a vector that stays at right angles to the
    /// face, or to a side.
    fn safe_time_rotating(&self) -> f64 {
        let (corners, sides, rates) =
            (self.difference.corners(), self.difference.sides(), self.velocity.sides());
        let along = |corner: DVec3, vector: [DVec3; 3]| {
            let Some(unit) = direction(vector[0]) else { return 0.0 };
            let factor = 1.0_f64.copysign(unit.dot(corner)) / unit.dot(vector[0]);
            self.safe_time(vector.map(|coefficient| coefficient * factor))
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
    fn safe_time(&self, [n0, n1, n2]: [DVec3; 3]) -> f64 {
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
        for (&corner, &rate) in self.difference.corners().iter().zip(self.velocity.corners()) {
            // The corner's lead over the separation is at least `lead + slope x - bend x²`.
            let lead = n0.dot(corner) - self.separation - DISTANCE_ERROR;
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
