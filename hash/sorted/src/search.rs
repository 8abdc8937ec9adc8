//! Finding the overlapping pairs of two indexes.
//!
//! The search walks down the first index, and carries along a list of the second's groups that
//! overlap the place it is at. Every step tests one box against eight and appends the hits without
//! a branch. A primitive's partners therefore come together, which the queries' sort relies on for
//! its speed.

use core::ops::ControlFlow::{self, Continue};

use fearless_simd::{i32x8, mask32x8, prelude::*};
use pliant_core::internal::{CarverMut, blocks_for};
use pliant_core::{Batch, Block, Error, Pairing, Search, SimdLevel, dispatch};

use crate::lanes::{Probe, Real};
use crate::layout::{self, Index, planes, union};
use crate::output::{BATCH, Column, Output, TIE};

/// The longest list. A longer one is worked off in pieces.
const LIST: usize = 256;
/// A list this long is of groups much smaller than the first index's, which is then split first.
const LONG: usize = 32;
/// A batch is handed on after this many overlaps, even if all were skipped neighbours.
const MAX_OVERLAPS: usize = 1 << 16;

/// Room for a list, and for the eight lanes that a store may write beyond it.
type List = [i32; LIST + 8];

/// The level of the first index whose groups are the parts, and their number.
pub(crate) fn split(first: usize, second: usize) -> (usize, usize) {
    let most = (first.max(second) / 256).clamp(1, 1024);
    let top = layout::levels(first) - 1;
    let level = (0..top).find(|&level| layout::groups(first, level) <= most).unwrap_or(top);
    (level, if second == 0 { 0 } else { layout::groups(first, level) })
}

/// Two lists per level of the first index, and one per level of the second.
fn lists(first: usize, second: usize) -> usize {
    2 * layout::levels(first) + layout::levels(second)
}

pub(crate) fn scratch_size(first: usize, second: usize) -> usize {
    blocks_for::<Column>(2) + blocks_for::<List>(lists(first, second))
}

pub(crate) fn search(
    level: SimdLevel,
    search: &Search<'_>,
    part: usize,
    scratch: &mut [Block],
    receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
) -> Result<(), Error> {
    let (first, first_fine) = Index::open(&search.first)?;
    let (second, second_fine) = Index::open(&search.second)?;
    let (m, n) = (first.shape.count, second.shape.count);
    let mut scratch = CarverMut(scratch);
    let (Some([firsts, seconds]), Some(lists)) = (scratch.take(2), scratch.take(lists(m, n)))
    else {
        return Err(Error::ScratchFull { needed: scratch_size(m, n) });
    };
    let (start, parts) = split(m, n);
    if part >= parts {
        return Ok(());
    }
    let place = Place { level: start, index: part };
    let mut output = Output { search, receive, firsts, seconds, length: 0, overlaps: 0 };
    // If either side is sharp in `f32`, rounding the other adds few pairs.
    let _ = if let (Some(a), Some(b)) = (first_fine, second_fine) {
        let (first, second) = (&first.with(a), &second.with(b));
        dispatch!(level, simd => Walk { simd, search, first, second }.run(place, lists, &mut output))
    } else {
        let (first, second) = (&first, &second);
        dispatch!(level, simd => Walk { simd, search, first, second }.run(place, lists, &mut output))
    };
    Ok(())
}

/// A group, by its level and its number there.
#[derive(Clone, Copy)]
struct Place {
    level: usize,
    index: usize,
}

/// One lane of a group of the first index: a primitive on level 0, or else a group below.
#[derive(Clone, Copy)]
struct Lane {
    group: Place,
    lane: usize,
}

impl Lane {
    fn index(self) -> usize {
        8 * self.group.index + self.lane
    }
}

/// Groups of one level of the second index.
#[derive(Clone, Copy)]
struct Near<'a> {
    level: usize,
    groups: &'a [i32],
}

struct Walk<'a, S, T> {
    simd: S,
    search: &'a Search<'a>,
    first: &'a Index<'a, T>,
    second: &'a Index<'a, T>,
}

#[inline(always)]
fn iota<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// Appends the chosen lanes at `length`, and returns the new length.
#[inline(always)]
fn append<S: Simd>(
    list: &mut [i32],
    length: usize,
    values: i32x8<S>,
    chosen: mask32x8<S>,
) -> usize {
    values.compress(chosen).store_slice(&mut list[length..length + 8]);
    length + chosen.to_bitmask().count_ones() as usize
}

impl<S: Simd, T: Real> Walk<'_, S, T> {
    #[inline(always)]
    fn run(&self, place: Place, lists: &mut [List], output: &mut Output<'_>) -> ControlFlow<()> {
        let top = Near { level: self.second.shape.levels - 1, groups: &[0] };
        self.descend(place, top, lists, output)?;
        output.flush()
    }

    /// Finds the pairs between everything under `group` and everything under `near`.
    fn descend(
        &self,
        group: Place,
        near: Near<'_>,
        lists: &mut [List],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let [masks, own, lists @ ..] = lists else { return Continue(()) };
                let mut lanes = self.mark(group, near, masks);
                if group.level == 0 && near.level == 0 {
                    return self.pair_lanes(group, lanes, near.groups, masks, own, output);
                }
                while lanes != 0 {
                    let lane = Lane { group, lane: lanes.trailing_zeros() as usize };
                    lanes &= lanes - 1;
                    let groups = self.select(near.groups, masks, lane.lane, own);
                    self.follow(lane, Near { groups, ..near }, lists, output)?;
                }
                Continue(())
            },
        )
    }

    /// Finds the pairs between `lane` and `near`, by splitting whichever is the coarser.
    fn follow(
        &self,
        lane: Lane,
        near: Near<'_>,
        lists: &mut [List],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        self.simd.vectorize(
            #[inline(always)]
            || match lane.group.level.checked_sub(1) {
                None if near.level == 0 => self.pair_lane(lane, near.groups, output),
                Some(level) if near.level <= level || near.groups.len() > LONG => {
                    self.descend(Place { level, index: lane.index() }, near, lists, output)
                }
                _ => self.expand(lane, near, lists, output),
            },
        )
    }

    /// Notes for each of `near` which lanes of `group` it overlaps, and returns all such lanes.
    #[inline(always)]
    fn mark(&self, group: Place, near: Near<'_>, masks: &mut List) -> u32 {
        let simd = self.simd;
        let at = self.first.shape.level(group.level).start + group.index;
        let own = *planes(&self.first.groups[at]);
        let others = &self.second.groups[self.second.shape.level(near.level)];
        let mut any = 0;
        for (mask, &other) in masks.iter_mut().zip(near.groups) {
            let probe = Probe::of_box(simd, union(&others[other as usize]));
            *mask = probe.overlaps(simd, &own).to_bitmask() as i32;
            any |= *mask;
        }
        masks[near.groups.len()..][..8].fill(0);
        any as u32
    }

    /// Those of `groups` whose mask has `lane`.
    #[inline(always)]
    fn select<'l>(
        &self,
        groups: &[i32],
        masks: &List,
        lane: usize,
        out: &'l mut List,
    ) -> &'l [i32] {
        let mut length = 0;
        for (&group, mask) in groups.iter().zip(masks) {
            out[length] = group;
            length += (mask >> lane & 1) as usize;
        }
        &out[..length]
    }

    /// Replaces `near` with those of the level below that overlap `lane`, and follows them.
    #[inline(always)]
    fn expand(
        &self,
        lane: Lane,
        near: Near<'_>,
        lists: &mut [List],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        let simd = self.simd;
        let [list, lists @ ..] = lists else { return Continue(()) };
        let at = self.first.shape.level(lane.group.level).start + lane.group.index;
        let probe = Probe::of_lane(simd, planes(&self.first.groups[at]), lane.lane);
        let others = &self.second.groups[self.second.shape.level(near.level)];
        // Within one set, a pair belongs to the primitive that comes first in the index.
        let least = match self.search.pairing {
            Pairing::Within => (lane.index() << (3 * lane.group.level) >> (3 * near.level)) as i32,
            _ => 0,
        };
        let mut rest = near.groups;
        while !rest.is_empty() {
            let mut length = 0;
            while length <= LIST - 8
                && let Some(&other) = rest.split_off_first()
            {
                let below = iota(simd) + 8 * other;
                let hits = probe.overlaps(simd, planes(&others[other as usize]));
                length = append(list, length, below, hits & below.simd_ge(least));
            }
            if length > 0 {
                self.follow(
                    lane,
                    Near { level: near.level - 1, groups: &list[..length] },
                    lists,
                    output,
                )?;
            }
        }
        Continue(())
    }

    /// Pairs each of `lanes` with the primitives of those `groups` whose mask has it.
    #[inline(always)]
    fn pair_lanes(
        &self,
        group: Place,
        mut lanes: u32,
        groups: &[i32],
        masks: &List,
        own: &mut List,
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        while lanes != 0 {
            let lane = Lane { group, lane: lanes.trailing_zeros() as usize };
            lanes &= lanes - 1;
            self.pair_lane(lane, self.select(groups, masks, lane.lane, own), output)?;
        }
        Continue(())
    }

    #[inline(always)]
    fn pair_lane(&self, lane: Lane, groups: &[i32], output: &mut Output<'_>) -> ControlFlow<()> {
        let shapes = (self.first.shape.arity, self.second.shape.arity);
        match shapes {
            _ if !self.search.skip_neighbours => self.pair::<0, 0>(lane, groups, output),
            (1, 3) => self.pair::<1, 3>(lane, groups, output),
            (1, 4) => self.pair::<1, 4>(lane, groups, output),
            (2, 2) => self.pair::<2, 2>(lane, groups, output),
            (3, 3) => self.pair::<3, 3>(lane, groups, output),
            _ => self.pair::<4, 4>(lane, groups, output),
        }
    }

    /// Pairs a primitive with those of `groups`, unless one of its first `M` corners is one of their
    /// first `N`. Where there are fewer corners, the last one repeats.
    #[inline(always)]
    fn pair<const M: usize, const N: usize>(
        &self,
        lane: Lane,
        groups: &[i32],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        let (simd, first, second) = (self.simd, self.first, self.second);
        let (at, i) = (lane.group.index, lane.lane % 8);
        let (m, n) = if M == 4 { (first.shape.arity, second.shape.arity) } else { (M, N) };
        let probe = Probe::of_lane(simd, planes(&first.groups[at]), i);
        let id = i32x8::splat(simd, first.ids[at][i]);
        let mut corners = [id; M];
        for (k, corner) in corners.iter_mut().enumerate() {
            *corner = i32x8::splat(simd, first.corners[at * m + k.min(m - 1)][i]);
        }
        let zero = T::Lanes::<S>::splat(simd, T::ZERO);
        let tie = i32x8::splat(simd, if self.search.loose || T::EXACT { 0 } else { TIE });
        let none = i32x8::splat(simd, -1);
        let (by_id, by_place) = match self.search.pairing {
            Pairing::Across => (none, none),
            Pairing::Within => (none, i32x8::splat(simd, lane.index() as i32)),
            Pairing::WithinAscending => (id, none),
        };

        let (mut length, mut overlaps) = (output.length, output.overlaps);
        for &other in groups {
            if length > BATCH - 8 || overlaps > MAX_OVERLAPS {
                (output.length, output.overlaps) = (length, overlaps);
                output.flush()?;
                (length, overlaps) = (0, 0);
            }
            let at = other as usize;
            let gaps = probe.gaps(simd, planes(&second.groups[at]));
            let ids = i32x8::load_array_ref(simd, &second.ids[at]);
            let mut hits = T::at_most(gaps, zero)
                & ids.simd_gt(by_id)
                & (iota(simd) + 8 * other).simd_gt(by_place);
            overlaps += hits.to_bitmask().count_ones() as usize;
            let others = &second.corners[at * n..][..n];
            for k in 0..N {
                let other = i32x8::load_array_ref(simd, &others[k.min(n - 1)]);
                for corner in corners {
                    hits &= !corner.simd_eq(other);
                }
            }
            id.store_slice(&mut output.firsts[length..length + 8]);
            length = append(
                output.seconds,
                length,
                ids | (T::at_most(zero, gaps).to_vector() & tie),
                hits,
            );
        }
        (output.length, output.overlaps) = (length, overlaps);
        Continue(())
    }
}
