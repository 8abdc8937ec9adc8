//! The first touches of four pairs at a time, by the arithmetic that one pair gets.

use core::cell::RefCell;

use fearless_simd::{prelude::*, u64x4};

use super::cascade::Verdict;
use super::cull::Batch;
use super::distance::triples;
use super::lanes::{LANES, Mask, Real};
use super::mesh::Id;
use super::worklist::for_each_bit;
use crate::ccd::roots::{SHORTEST, TOLERANCE, WIDEST, halves, slope, solve};
use crate::ccd::rounded::{cubic, holds_origin};
use crate::moving::MovingPolygon;

impl<'a, 'b, S: Simd, const M: usize, const N: usize> Batch<'_, 'a, 'b, S, M, N> {
    /// Settles the plain cases among pairs that have no reach and span a plane, and gives the time of
    /// each hit to `found`. Moves the others to the front, and returns their number.
    pub(super) fn settle(
        self,
        firsts: &mut [Id<'a>],
        seconds: &mut [Id<'b>],
        found: &mut dyn FnMut(u32, u32, f64),
    ) -> usize {
        let (late, found) = (self.at_end(), RefCell::new(found));
        // Ids that fill up the last four would be found twice.
        let whole = firsts.len() / LANES * LANES;
        let open = self.drop_ids(
            &mut firsts[..whole],
            seconds,
            #[inline(always)]
            |a, b| {
                let points = [triples(self.start(a, b)), triples(late.start(a, b))];
                let (Verdict { hit, miss }, time) =
                    first_touch(&MovingPolygon::of(Self::KIND, points).0);
                let (times, found) = (time.to_array(), &mut *found.borrow_mut());
                for_each_bit([hit.to_bitmask()], |lane| {
                    found(a[lane].into(), b[lane].into(), times[lane])
                });
                (hit | miss).to_bitmask()
            },
        );
        seconds.copy_within(whole..firsts.len(), open);
        firsts.copy_within(whole.., open);
        open + firsts.len() - whole
    }
}

/// The search for [roots](crate::ccd::roots), piece by piece in the same order, and the time of each hit.
/// It leaves a pair open wherever that would look beyond its rounded coefficients.
#[inline(always)]
fn first_touch<S: Simd>(polygon: &MovingPolygon<Real<S>>) -> (Verdict<S>, Real<S>) {
    let (whole, error) = cubic(polygon);
    let (simd, never) = (error.simd, Mask::splat(error.simd, false));
    let (zero, one) = (Real::splat(simd, 0.0), Real::splat(simd, 1.0));
    let (mut piece, mut open) = (Piece { start: zero, length: one }, !never);
    let (mut hit, mut times) = (never, zero);
    loop {
        // Each lane goes on to the next piece in which its cubic falls through zero.
        let (mut looking, mut falling, mut slopes) = (open, whole, zero);
        while looking.any_true() {
            let (end, length) = (piece.start + piece.length, piece.length);
            let [a, b, c, d] = piece.of(whole, open);
            let sign = a.simd_gt(0.0).select(one, -one);
            falling = [sign * a, sign * b, sign * c, sign * d];
            slopes = slope(falling, error);
            let ([a, b, c, d], falls) = (falling, slopes.simd_gt(0.0));
            let (clear, crosses) =
                (a.min(b).min(c.min(d)).simd_gt(error), falls & d.simd_lt(-error));
            let is_last = length.simd_eq(SHORTEST) | falls & end.simd_eq(1.0);
            open &= !looking | a.simd_gt(error) & (clear | crosses | !is_last);
            looking &= open & !crosses;
            piece.length = (looking & !clear).select(length * 0.5, length);
            piece.advance(looking & clear);
            open &= piece.start.simd_lt(1.0);
            looking &= open;
        }
        if !open.any_true() {
            return (Verdict { hit, miss: piece.start.simd_eq(1.0) }, times);
        }
        let (root, residue) = solve(falling, error, open);
        let radius = piece.length * (residue.abs() + error) / slopes + f64::EPSILON;
        let time = piece.start + piece.length * root;
        let [inside, outside] = holds_origin(polygon, time, radius);
        let found = open & inside & radius.simd_le(time * TOLERANCE);
        (hit, times) = (hit | found, found.select(time - radius, times));
        open &= outside & radius.simd_le(WIDEST);
        piece.advance(open);
        open &= piece.start.simd_lt(1.0);
    }
}

/// A part of the step that halving leads to.
struct Piece<S: Simd> {
    start: Real<S>,
    length: Real<S>,
}

impl<S: Simd> Piece<S> {
    /// The coefficients of the `whole` cubic over it, in these `lanes`.
    #[inline(always)]
    fn of(&self, mut whole: [Real<S>; 4], mut lanes: Mask<S>) -> [Real<S>; 4] {
        let (mut offset, mut half) = (self.start, 0.5);
        loop {
            lanes &= self.length.simd_le(half);
            if !lanes.any_true() {
                return whole;
            }
            let ([early, late], is_late) = (halves(whole), offset.simd_ge(half));
            for (k, own) in whole.iter_mut().enumerate() {
                *own = lanes.select(is_late.select(late[k], early[k]), *own);
            }
            (offset, half) = (is_late.select(offset - half, offset), half / 2.0);
        }
    }

    /// Goes on to the longest one that starts where it ends: as long as the lowest bit of that time.
    #[inline(always)]
    fn advance(&mut self, lanes: Mask<S>) {
        self.start = lanes.select(self.start + self.length, self.start);
        let bits = (self.start + 1.0).bitcast::<u64x4<S>>();
        let without_lowest: Real<S> = (bits & (bits - 1)).bitcast();
        self.length = lanes.select(self.start + 1.0 - without_lowest, self.length);
    }
}
