//! A separation that is capped at a fraction of the gap, and stays clear of the host's rounding.
//!
//! A host that advances again and again would otherwise close the gap geometrically, until rounding its
//! new position takes that to the other side. `docs/exactness.md` has the argument.

use glam::DVec3;

use super::advance;
use super::outcome::Impact;
use super::touch::touch;
use crate::closest::nearest;
use crate::int::scale;
use crate::minkowski::Motion;
use crate::polygon::DISTANCE_ERROR;

/// The least separation, in a motion's units, whose last 0.1% lies well above rounding errors.
const MEASURABLE: f64 = 8192.0 * DISTANCE_ERROR;
/// No step takes a gap under so many roundings.
const FLOOR: f64 = 3.0;
/// A pair that would is stopped at so many. The room between is for the noise of sliding.
const REST: f64 = 32.0;

/// How far rounding `start + t × (end - start)` can move one primitive against the other, in the
/// motion's units. A point that moves between two positions that `f32` can hold is taken to be in `f32`.
fn rounding(motion: &Motion) -> f64 {
    let error = |at: usize| {
        let [start, end] = motion.points.map(|points| points[at]);
        let fits = |point: DVec3| point.as_vec3().as_dvec3() == point;
        let half = if fits(start) && fits(end) { f32::EPSILON.into() } else { f64::EPSILON } / 2.0;
        let errors = start.abs().max(end.abs()) + 3.0 * (end - start).abs();
        half * DVec3::select(start.cmpne(end), errors, DVec3::ZERO).element_sum()
    };
    let [m, n] = motion.kind.arities();
    let [first, second] = [0..m, m..m + n].map(|own| own.map(error).fold(0.0, f64::max));
    scale(first + second, -motion.exponent)
}

/// The impact at `full`, in the motion's units, or at `fraction` of the gap if that is less.
pub(super) fn impact(motion: &Motion, full: f64, fraction: f64) -> Option<Impact> {
    let gap = (nearest(&motion.start).distance - DISTANCE_ERROR).max(0.0);
    let (capped, rounding) = (fraction * gap, rounding(motion));
    let rest = (REST * rounding).max(MEASURABLE).min(full.max(MEASURABLE));
    if capped >= rest {
        return advance::until_within(motion, full.min(capped));
    }
    // Under the floor a pair may still move, but no closer.
    let floor =
        (FLOOR * rounding).max(16.0 * DISTANCE_ERROR).min(full).min(gap - 2.0 * DISTANCE_ERROR);
    let sinks = if floor > 0.0 { advance::until_within(motion, floor) } else { touch(motion) };
    let Some(sinks) = sinks else {
        let is_above = capped > floor && capped >= MEASURABLE;
        return is_above.then(|| advance::until_within(motion, full.min(capped)))?;
    };
    // A pair that is there already gets a time that moves nothing. Zero is for those that touch.
    let is_there = gap <= 1.01 * rest;
    Some(Impact::unresolved(if is_there {
        scale(sinks.time, -64)
    } else {
        advance::until_within(motion, rest)?.time
    }))
}
