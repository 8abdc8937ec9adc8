//! The first touch in `f64`. A pair can touch only when its four points lie in one plane, at a root
//! of a cubic.

use super::roots::{self, ERROR, Event, Uncertain};
use crate::int::scale;
use crate::minkowski::{Motion, larger};
use crate::moving::MovingPolygon;
use crate::number::Number;
use crate::orient::volume;
use crate::polygon::unrolled;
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
        let (coefficients, error) = cubic(&motion.polygon());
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
        match holds_origin(&motion.polygon(), time, radius) {
            [false, false] => Err(Uncertain),
            [inside, _] => Ok(inside),
        }
    }
}

/// The volume's coefficients, and the most that they are off.
#[inline(always)]
pub(crate) fn cubic<N: Number>(polygon: &MovingPolygon<N>) -> ([N; 4], N) {
    let [start, end] = &polygon.0;
    let d = [start.corners[0], end.corners[0]];
    let (u, w) = ([start.sides[0], end.sides[0]], [start.sides[1], end.sides[1]]);
    let normal = [u[0].cross(w[0]), u[0].cross(w[1]).plus(u[1].cross(w[0])), u[1].cross(w[1])];
    let three = d[0].0[0].constant(3.0);
    let coefficients = [
        normal[0].dot(d[0]),
        (normal[1].dot(d[0]) + normal[0].dot(d[1])) / three,
        (normal[2].dot(d[0]) + normal[1].dot(d[1])) / three,
        normal[2].dot(d[1]),
    ];
    let error = three.constant(ERROR)
        * polygon.corner_size(0)
        * polygon.side_size(0)
        * polygon.side_size(1);
    (coefficients, error + three.constant(1e-300))
}

/// Where the origin is certainly inside the polygon, and where certainly outside, at the root that
/// lies within `radius` of `time`.
#[inline(always)]
pub(crate) fn holds_origin<N: Number>(
    polygon: &MovingPolygon<N>,
    time: N,
    radius: N,
) -> [N::Flags; 2] {
    let now = polygon.at(time);
    // Any fixed vector would do. Seen along it, the origin is inside if it is on one side of all sides.
    let view = now.sides[0].cross(now.sides[1]);
    let (doubt, never) = (view.size() * doubt_within(radius), time.below(time));
    let (mut left, mut right, mut certain) = (never, never, !never);
    unrolled!(i in now.kind.sides().len() => {
        let turn = now.corners[i].cross(now.sides[i]).dot(view);
        let bound = doubt * (polygon.corner_size(i) * polygon.side_size(i)) + time.constant(1e-300);
        let (is_left, is_right) = (bound.below(turn), turn.below(-bound));
        (left, right, certain) = (left | is_left, right | is_right, certain & (is_left | is_right));
    });
    [certain & !(left & right), left & right]
}

/// Times their [`sizes`], how far a product of a corner and a side can be off within `radius` of a time.
#[inline(always)]
pub(super) fn doubt_within<N: Number>(radius: N) -> N {
    radius.constant(32.0) * radius + radius.constant(128.0 * f64::EPSILON)
}

/// The product of the sizes of a corner and a side over the step.
#[inline]
pub(super) fn sizes(motion: &Motion, corner: usize, side: usize) -> f64 {
    let polygon = motion.polygon();
    polygon.corner_size(corner) * polygon.side_size(side)
}

/// `value` in units of 2 to the `exponent`, unless it would underflow.
pub(super) fn in_units(value: f64, exponent: i32) -> Result<f64, Uncertain> {
    let scaled = scale(value, -exponent);
    if value == 0.0 || scaled.abs() > 1e-200 { Ok(scaled) } else { Err(Uncertain) }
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
