//! The search for the nearest primitive.
//!
//! Bounds on the distances of four at a time steer it. Only the few that may be the nearest in the
//! end are measured in full.

use fearless_simd::Simd;
use glam::DVec3;
use pliant_core::{Error, Indexed, Locator, Primitives, dispatch};

use super::best::{Pick, improves};
use super::fetch::{corners, triangles};
use crate::batch::{Guess, guess_nearest};
use crate::closest::Closest;
use crate::kind::PairKind;
use crate::polygon::DISTANCE_ERROR;
use crate::segment::meets_triangle;
use crate::single::closest;

/// The most primitives that wait to be measured.
const WAITING: usize = 32;

/// Which primitives count.
#[doc(hidden)]
#[derive(Clone, Copy, Default)]
#[allow(missing_debug_implementations, reason = "it holds only closures")]
pub struct Choice<'a> {
    /// Is asked first, with a primitive and about the weights of its nearest point. Those are the
    /// same on every SIMD level.
    pub is_likely: Option<&'a dyn Fn(u32, [f64; 3]) -> bool>,
    /// Is asked about each that is the nearest so far, which then has to be measured at once.
    pub accepts: Option<&'a dyn Fn(&Pick) -> bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    set: &'a Primitives<'a>,
    kind: PairKind,
    point: DVec3,
    choice: Choice<'a>,
    reach: f64,
    /// The answer is no further than this.
    pub bound: f64,
    best: Option<Pick>,
    /// Primitives with the least that their distances can be.
    waiting: [(f64, u32); WAITING],
    count: usize,
}

pub(super) fn nearest(
    locator: &dyn Locator,
    indexed: &Indexed<'_>,
    kind: PairKind,
    point: DVec3,
    reach: f64,
    choice: Choice<'_>,
) -> Result<Option<Pick>, Error> {
    let (simd, mut search) =
        (locator.simd(), Search::new(&indexed.primitives, kind, point, reach, choice));
    locator.near_by_leaves(indexed, point.into(), reach, &mut |ids| {
        dispatch!(simd, simd => search.offer(simd, ids));
        search.bound
    })?;
    Ok(search.finish())
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub(super) fn new(
        set: &'a Primitives<'a>,
        kind: PairKind,
        point: DVec3,
        reach: f64,
        choice: Choice<'a>,
    ) -> Self {
        let waiting = [(0.0, 0); WAITING];
        Self { set, kind, point, choice, reach, bound: reach, best: None, waiting, count: 0 }
    }

    /// Takes some primitives that may be within the bound.
    #[inline(always)]
    pub(super) fn offer<S: Simd>(&mut self, simd: S, ids: &[u32]) {
        for ids in ids.chunks(4) {
            let last = ids.len() - 1;
            let four = triangles(self.set, [ids[0], ids[last.min(1)], ids[last.min(2)], ids[last]]);
            if let Some(guess) = guess_nearest(simd, self.point.into(), four, self.bound) {
                self.take(ids, &guess);
            }
        }
    }

    /// The nearest of all that were offered.
    pub(super) fn finish(&mut self) -> Option<Pick> {
        self.settle();
        self.best
    }

    /// Takes one to four primitives.
    #[inline(always)]
    fn take(&mut self, ids: &[u32], Guess { least, most, places: [s, t] }: &Guess) {
        let within = |lane: usize| u32::from(least[lane] <= self.bound) << lane;
        let mut lanes = (within(0) | within(1) | within(2) | within(3)) & ((1 << ids.len()) - 1);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 4;
            lanes &= lanes - 1;
            let (id, weights) = (ids[lane], [1.0 - s[lane] - t[lane], s[lane], t[lane]]);
            if least[lane] > self.bound || self.choice.is_likely.is_some_and(|is| !is(id, weights))
            {
                continue;
            }
            if self.choice.accepts.is_some() {
                self.measure(id);
                continue;
            }
            if self.count == WAITING {
                self.make_room();
            }
            self.waiting[self.count] = (least[lane], id);
            (self.count, self.bound) = (self.count + 1, self.bound.min(most[lane]));
        }
    }

    #[cold]
    fn make_room(&mut self) {
        for at in 0..core::mem::take(&mut self.count) {
            self.waiting[self.count] = self.waiting[at];
            self.count += usize::from(self.waiting[at].0 <= self.bound);
        }
        if self.count > WAITING / 2 {
            self.settle();
        }
    }

    fn settle(&mut self) {
        for at in (0..core::mem::take(&mut self.count)).rev() {
            if self.waiting[at].0 <= self.bound {
                self.measure(self.waiting[at].1);
            }
        }
    }

    fn measure(&mut self, id: u32) {
        let all @ [a, b, c] = corners(self.set, id);
        if let Ok(found) = closest(self.kind, [self.point.into(), a, b, c])
            && let pick = pick_of(&found, id, all, self.point)
            && improves(&self.best, self.reach, pick.distance, id)
            && self.choice.accepts.is_none_or(|accepts| accepts(&pick))
        {
            (self.best, self.bound) = (Some(pick), self.bound.min(pick.distance));
        }
    }
}

/// The answer from where a primitive is closest to `point`. Its distance is zero if they touch.
#[inline]
pub(super) fn pick_of(found: &Closest, element: u32, corners: [[f64; 3]; 3], point: DVec3) -> Pick {
    let [a, b, c] = [DVec3::from(corners[0]), corners[1].into(), corners[2].into()];
    let (below, above) = (a.min(b).min(c) - point, point - a.max(b).max(c));
    let in_doubt = found.distance <= -4.0 * DISTANCE_ERROR * below.min(above).min_element();
    let distance = if in_doubt && meets_triangle([point; 2], [a, b, c]) {
        0.0
    } else {
        // Were a primitive rounded to nearer than its box, whether it wins would depend on the
        // order of the search.
        found.distance.max(below.max(above).max(DVec3::ZERO).length())
    };
    let [_, weights @ ..] = found.weights;
    Pick { element, weights, distance, normal: found.normal }
}
