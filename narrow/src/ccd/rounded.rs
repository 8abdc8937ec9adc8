//! The first touch in `f64`. A pair can touch only when its four points lie in one plane, at a root
//! of a cubic.

use glam::DVec3;

use super::roots::{self, ERROR, Event, Uncertain};
use crate::int::scale;
use crate::minkowski::{MinkowskiDifference, Motion, larger, size};
use crate::orient::volume;
use crate::segment::pair_touches;

/// The volume between the origin and the polygon of a pair that spans a plane.
pub(super) struct Volume<'a> {
    motion: &'a Motion,
    /// In Bernstein's basis.
    coefficients: [f64; 4],
    error: f64,
}

impl<'a> Volume<'a> {
    #[inline]
    pub(super) fn new(motion: &'a Motion) -> Self {
        let ends =
            |pick: fn(&MinkowskiDifference) -> DVec3| [pick(&motion.start), pick(&motion.end)];
        let (d, u, w) =
            (ends(|at| at.corners()[0]), ends(|at| at.sides()[0]), ends(|at| at.sides()[1]));
        let normal = [u[0].cross(w[0]), u[0].cross(w[1]) + u[1].cross(w[0]), u[1].cross(w[1])];
        let coefficients = [
            normal[0].dot(d[0]),
            (normal[1].dot(d[0]) + normal[0].dot(d[1])) / 3.0,
            (normal[2].dot(d[0]) + normal[1].dot(d[1])) / 3.0,
            normal[2].dot(d[1]),
        ];
        let error = ERROR * greater_size(d) * greater_size(u) * greater_size(w) + 1e-300;
        Self { motion, coefficients, error }
    }

    /// From `coefficients` that were each rounded only a few times.
    pub(super) fn accurate(motion: &'a Motion, coefficients: [f64; 4]) -> Self {
        let greatest = coefficients.iter().fold(0.0, |most, own| larger(most, own.abs()));
        Self { motion, coefficients, error: ERROR * greatest + 1e-300 }
    }

    #[inline]
    pub(super) fn may_start_at_zero(&self) -> bool {
        self.coefficients[0].abs() <= self.error
    }

    /// Whether rounding leaves few of its bits, as where a pair slides in a tilted plane.
    pub(super) fn is_faint(&self) -> bool {
        self.coefficients.iter().all(|own| own.abs() <= 1e9 * self.error)
    }

    /// The first touch after time 0.
    #[inline]
    pub(super) fn first_touch(&self) -> Result<Option<f64>, Uncertain> {
        roots::first_touch(self, self.coefficients, self.error)
    }
}

impl Event for Volume<'_> {
    fn value_at(&self, end: usize) -> Result<f64, Uncertain> {
        let [p, q, r, s] = self.motion.points[end];
        in_units(volume(q, p, r, s), 3 * self.motion.exponent)
    }

    fn touches(&self, time: f64, radius: f64) -> Result<bool, Uncertain> {
        let motion = self.motion;
        if radius == 0.0 {
            return Ok(pair_touches(motion.kind, motion.points[1]));
        }
        let difference = motion.at(time);
        // Any fixed vector would do. Seen along it, the origin is inside if it is on one side of all sides.
        let view = difference.sides()[0].cross(difference.sides()[1]);
        let doubt = size(view) * doubt_within(radius);
        let (mut left, mut right) = (0, 0);
        for (i, (&corner, &side)) in difference.corners().iter().zip(difference.sides()).enumerate()
        {
            let (turn, bound) =
                (corner.cross(side).dot(view), doubt * sizes(motion, i, i) + 1e-300);
            left += usize::from(turn > bound);
            right += usize::from(turn < -bound);
        }
        match (left, right) {
            (1.., 1..) => Ok(false),
            _ if left + right == difference.sides().len() => Ok(true),
            _ => Err(Uncertain),
        }
    }
}

/// Times their [`sizes`], how far a product of a corner and a side can be off within `radius` of a time.
pub(super) fn doubt_within(radius: f64) -> f64 {
    32.0 * radius + 128.0 * f64::EPSILON
}

/// The product of the sizes of a corner and a side over the step.
#[inline]
pub(super) fn sizes(motion: &Motion, corner: usize, side: usize) -> f64 {
    greater_size([motion.start.corners()[corner], motion.end.corners()[corner]])
        * greater_size([motion.start.sides()[side], motion.end.sides()[side]])
}

/// `value` in units of 2 to the `exponent`, unless it would underflow.
pub(super) fn in_units(value: f64, exponent: i32) -> Result<f64, Uncertain> {
    let scaled = scale(value, -exponent);
    if value == 0.0 || scaled.abs() > 1e-200 { Ok(scaled) } else { Err(Uncertain) }
}

#[inline]
fn greater_size([start, end]: [DVec3; 2]) -> f64 {
    larger(size(start), size(end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kind::PairKind;
    use crate::worst::{U, assert_worst};

    #[test]
    fn the_worst_coefficient_is_within_its_bound() {
        for kind in [PairKind::VertexFace, PairKind::EdgeEdge] {
            assert_worst([66.0, 0.1], 40_000, |[a, b, c, d, e, f, g, h]| {
                let motion = Motion::new(kind, [[a, b, c, d], [e, f, g, h]]);
                let Volume { coefficients, error, .. } = Volume::new(&motion);
                let truth = crate::ccd::exact::volume(&motion).unwrap_or(coefficients);
                let most = (0..4).map(|k| (coefficients[k] - truth[k]).abs()).fold(0.0, f64::max);
                most / (U * error / ERROR)
            });
        }
    }
}
