//! The distance at which a pair counts as meeting.

use pliant_core::Primitives;
use pliant_core::internal::add_up;

/// The sum of the two primitives' radii, rounded up.
#[inline]
pub(super) fn reach(
    [a, b]: [&Primitives<'_>; 2],
    first: impl Into<u32>,
    second: impl Into<u32>,
) -> f64 {
    add_up(a.radius(a.corners(&first.into())), b.radius(b.corners(&second.into())))
}
