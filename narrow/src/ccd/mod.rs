//! The first time at which a moving pair touches, or comes within a separation.
//!
//! `docs/exactness.md` argues the methods and their bounds.

mod advance;
mod algebraic;
mod capped;
mod exact;
mod flat;
mod outcome;
pub(crate) mod roots;
pub(crate) mod rounded;
mod touch;

pub use outcome::{Impact, ImpactStatus};
use pliant_core::Error;
use pliant_core::internal::check_radius;
use touch::touch;

use crate::batch::cull::cleared_until;
use crate::int::scale;
use crate::minkowski::Motion;
use crate::segment::pair_touches;

/// The Euclidean distance at which a pair counts as meeting.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Separation {
    distance: f64,
    fraction: Option<f64>,
}

impl Separation {
    /// The pair has to touch, which is decided exactly.
    pub const ZERO: Self = Self { distance: 0.0, fraction: None };

    /// A separation of `distance`.
    ///
    /// # Errors
    /// [`Error::BadDistance`].
    pub fn new(distance: f64) -> Result<Self, Error> {
        Ok(Self { distance: check_radius(distance, None)?, fraction: None })
    }

    /// Limits the separation to `fraction` of a pair's gap at the start, so that a pair that rests
    /// closer can still move. Then only a pair at distance zero is [`Touching`](ImpactStatus::Touching).
    ///
    /// A pair that would come so close that rounding its positions could take it across is stopped
    /// short of that, as [`Unresolved`](ImpactStatus::Unresolved). From there it can slide and move away.
    ///
    /// # Errors
    /// [`Error::BadFraction`] unless `fraction` is above 0 and at most 0.999.
    pub fn cap(self, fraction: f64) -> Result<Self, Error> {
        let good = 0.0 < fraction && fraction <= MAX_FRACTION;
        good.then_some(Self { fraction: Some(fraction), ..self }).ok_or(Error::BadFraction)
    }

    /// Another distance, capped alike.
    pub(crate) fn at(self, distance: f64) -> Self {
        Self { distance, ..self }
    }
}

/// Beyond this, a pair would start within the 0.1% that counts as a hit, and could not move.
const MAX_FRACTION: f64 = 0.999;

pub(crate) fn impact(motion: &Motion, separation: Separation) -> Option<Impact> {
    if separation.distance == 0.0 {
        return touch(motion);
    }
    let full = scale(separation.distance, -motion.exponent);
    let found = match separation.fraction {
        None => advance::until_within(motion, full)?,
        Some(fraction) => capped::impact(motion, full, fraction)?,
    };
    if found.status != ImpactStatus::Unresolved {
        return Some(found);
    }
    if found.time == 0.0 && pair_touches(motion.kind, motion.points[0]) {
        return Some(Impact::TOUCHING);
    }
    // A batch drops the pairs that its filters clear, so they have the last word here too.
    let cleared = cleared_until(motion, separation.distance, found.time);
    (cleared < Some(1.0)).then(|| Impact::unresolved(cleared.unwrap_or(found.time)))
}
