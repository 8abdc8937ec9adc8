//! The first touch of a pair that keeps one coordinate in common, as on a floor.
//!
//! The origin stays in the polygon's plane, so it enters by a side, at a root of a quadratic.

use glam::DVec3;

use super::roots::{self, ERROR, Event, Uncertain};
use super::rounded::{doubt_within, in_units, sizes};
use crate::minkowski::Motion;
use crate::orient::exact_determinant;
use crate::segment::pair_touches;

/// The area between the origin and one side.
struct Area<'a> {
    motion: &'a Motion,
    axis: usize,
    /// The corners at the side's ends. It has the number of the first.
    ends: [usize; 2],
}

/// The first touch of a pair that is apart at the start.
pub(super) fn first_touch(motion: &Motion) -> Result<Option<f64>, Uncertain> {
    let (early, late) = (motion.start.corners(), motion.end.corners());
    let extent = early.iter().chain(late).fold(DVec3::ZERO, |sum, corner| sum + corner.abs());
    let axis = extent.to_array().iter().position(|&own| own == 0.0).ok_or(Uncertain)?;
    let mut first = None::<f64>;
    for (from, (&u, &w)) in motion.start.sides().iter().zip(motion.end.sides()).enumerate() {
        let to = (from + 1) % early.len();
        let (low, high) = (early[from].min(early[to]), early[from].max(early[to]));
        let (low, high) = (low.min(late[from].min(late[to])), high.max(late[from].max(late[to])));
        if low.max(-high).max_element() > 0.0 {
            continue;
        }
        let area = |corner: DVec3, side: DVec3| corner.cross(side)[axis];
        let (a, c) = (area(early[from], u), area(late[from], w));
        let b = area(early[from], w) + area(late[from], u);
        let (event, error) =
            (Area { motion, axis, ends: [from, to] }, ERROR * sizes(motion, from, from) + 1e-300);
        if let Some(time) = roots::first_touch(&event, [a, (a + b) / 3.0, (b + c) / 3.0, c], error)?
        {
            first = Some(first.map_or(time, |first| first.min(time)));
        }
    }
    Ok(first)
}

impl Event for Area<'_> {
    fn value_at(&self, end: usize) -> Result<f64, Uncertain> {
        let Motion { kind, points, exponent, .. } = self.motion;
        let [corner, side] = [kind.corners(), kind.sides()]
            .map(|all| all[self.ends[0]])
            .map(|[head, tail]| [points[end][tail], points[end][head]]);
        let normal = [DVec3::ZERO, DVec3::AXES[self.axis]];
        in_units(exact_determinant([corner, side, normal]), 2 * exponent)
    }

    fn touches(&self, time: f64, radius: f64) -> Result<bool, Uncertain> {
        let Self { motion, ends: [from, to], .. } = *self;
        if radius == 0.0 {
            return Ok(pair_touches(motion.kind, motion.points[1]));
        }
        let difference = motion.at(time);
        // The origin is in line with the side. This is positive where it lies before a corner.
        let [before_start, before_end] = [from, to].map(|corner| {
            let along = difference.corners()[corner].dot(difference.sides()[from]);
            let bound = doubt_within(radius) * sizes(motion, corner, from) + 1e-300;
            i8::from(along > bound) - i8::from(along < -bound)
        });
        match (before_start, before_end) {
            (-1, 1) => Ok(true),
            (1, _) | (_, -1) => Ok(false),
            _ => Err(Uncertain),
        }
    }
}
