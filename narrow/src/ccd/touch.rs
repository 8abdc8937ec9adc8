//! The first touch, by the cheapest method that is certain.

use glam::DVec3;

use super::outcome::Impact;
use super::roots::Uncertain;
use super::rounded::Volume;
use super::{advance, exact, flat};
use crate::minkowski::Motion;
use crate::segment::pair_touches;

pub(super) fn touch(motion: &Motion) -> Option<Impact> {
    let volume = motion.kind.spans_a_plane().then(|| Volume::new(motion));
    if volume.as_ref().is_none_or(Volume::may_start_at_zero)
        && pair_touches(motion.kind, motion.points[0])
    {
        return Some(Impact::TOUCHING);
    }
    let rounded = volume.as_ref().map_or(Err(Uncertain), Volume::first_touch);
    let is_faint = || volume.as_ref().is_some_and(Volume::is_faint);
    let cheap = rounded.or_else(|Uncertain| degenerate(motion, is_faint()));
    cheap.unwrap_or_else(|Uncertain| exact::first_touch(motion)).map(Impact::hit)
}

/// The first touch of a pair that is apart at the start. Its stack is free again before the integers need theirs.
#[inline(never)]
fn degenerate(motion: &Motion, is_faint: bool) -> Result<Option<f64>, Uncertain> {
    if motion.points[0] == motion.points[1] {
        return Ok(None);
    }
    // Its polygon only shrinks towards the origin.
    if motion.end.corners().iter().all(|&corner| corner == DVec3::ZERO) {
        return Ok(Some(1.0));
    }
    if let found @ Ok(_) = flat::first_touch(motion) {
        return found;
    }
    if advance::stays_apart(motion) {
        return Ok(None);
    }
    let coefficients = is_faint.then(|| exact::volume(motion)).flatten().ok_or(Uncertain)?;
    Volume::accurate(motion, coefficients).first_touch()
}
