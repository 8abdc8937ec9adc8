//! The exact tests on many pairs at once.
//!
//! Each function takes pairs of ids as two slices, moves the pairs that pass to the front, in their
//! order, and returns how many there are. SIMD filters with error bounds decide nearly all pairs,
//! and the single-pair tests the rest. `docs/exactness.md` derives the bounds.

mod bodies;
mod cascade;
mod coarse;
pub(crate) mod cull;
mod distance;
mod fans;
mod gaps;
pub(crate) mod lanes;
mod mesh;
mod motion;
mod near;
mod reach;
mod surfaces;
mod tet;
mod touches;
mod triangle;
pub(crate) mod wide;
mod worklist;
mod zip;

pub use bodies::Bodies;
pub use cull::Counters;
#[doc(hidden)]
pub use distance::MovingPair;
#[doc(hidden)]
pub use fans::Fans;
pub(crate) use near::{Guess, distance_bounds, guess_nearest};
use pliant_core::{Error, Primitives, SimdLevel, dispatch};
#[doc(hidden)]
pub use surfaces::Surfaces;
pub(crate) use tet::volumes;

use crate::{Closest, PairKind};

/// Keeps the pairs of a point and a tet that holds it. In one body, a tet does not hold a point at
/// the position of one of its corners.
///
/// # Errors
/// [`Error::WrongArity`], [`Error::WrongCount`] if the slices differ in length, and
/// [`Error::IndexOutOfRange`] for an id that is not of its set.
pub fn points_in_tets(
    simd: SimdLevel,
    sets: [&Primitives<'_>; 2],
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    dispatch!(simd, simd => tet::keep(simd, sets, bodies, firsts, seconds))
}

/// Keeps the pairs of a segment and a triangle that meet.
///
/// # Errors
/// As for [`points_in_tets`].
pub fn segments_meeting_triangles(
    simd: SimdLevel,
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    dispatch!(simd, simd => triangle::keep_segments(simd, sets, firsts, seconds))
}

/// Keeps the pairs of triangles that [meet](crate::triangles_meet), or in one body,
/// [intersect](crate::neighbours_intersect).
///
/// # Errors
/// As for [`points_in_tets`].
pub fn intersecting_triangles(
    simd: SimdLevel,
    sets: [&Primitives<'_>; 2],
    bodies: Bodies,
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> Result<usize, Error> {
    dispatch!(simd, simd => triangle::keep_triangles(simd, sets, bodies, firsts, seconds))
}

/// [`closest`](crate::closest) of as many pairs as there is room for, bit for bit. Their points are
/// taken from [`Positions`](pliant_core::Positions), and so are not checked.
#[doc(hidden)]
pub fn closest(simd: SimdLevel, kind: PairKind, pairs: &[[&[f64; 3]; 4]], out: &mut [Closest]) {
    let pairs = &pairs[..pairs.len().min(out.len())];
    dispatch!(simd, simd => distance::closest(simd, kind, pairs, out));
}

/// [`closest_at`](crate::closest_at) of as many pairs as there is room for, bit for bit.
#[doc(hidden)]
pub fn closest_at(simd: SimdLevel, kind: PairKind, pairs: &[MovingPair], out: &mut [Closest]) {
    let pairs = &pairs[..pairs.len().min(out.len())];
    dispatch!(simd, simd => distance::closest_at(simd, kind, pairs, out));
}

/// Keeps the pairs whose swept 26-DOPs overlap, for primitives of any kind.
pub fn overlapping_dops(
    sets: [&Primitives<'_>; 2],
    firsts: &mut [u32],
    seconds: &mut [u32],
) -> usize {
    let (mut kept, mut own) = (0, None);
    for at in 0..firsts.len().min(seconds.len()) {
        let (a, b) = (firsts[at], seconds[at]);
        own.take_if(|(id, _)| *id != a);
        let (_, dop) = own.get_or_insert_with(|| (a, sets[0].dop(a)));
        (firsts[kept], seconds[kept]) = (a, b);
        kept += usize::from(dop.overlaps(&sets[1].dop(b)));
    }
    kept
}
