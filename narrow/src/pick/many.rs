//! The nearest triangle to each of many points, of which each is probably near the one before.
//!
//! Each point gets a shortlist. Those of a group are then bounded in `f64`, and what is left is measured.

use fearless_simd::prelude::*;
use glam::DVec3;
use pliant_core::internal::{Tree, fuzz_scaled};
use pliant_core::{Error, dispatch, kernel};

use super::best::improves;
use super::fetch::corners;
use super::nearest::{Choice, Search, pick_of};
use super::packet::{self, PACKET};
use super::probe::Probe;
use super::shortlist::{LONGEST, Shortlister};
use super::stream::{self, GROUP, split};
use super::{Pick, Target};
use crate::batch::lanes::LANES;
use crate::batch::wide::WIDTH;
use crate::batch::{self, distance_bounds};
use crate::{Closest, PairKind};

/// Fewer points than this are quicker one by one.
const FEWEST: usize = fuzz_scaled(4);
/// The room for a group's shortlists.
const ROOM: usize = 8 * GROUP;
/// The pairs that are measured together.
const MEASURED: usize = 32;

/// Points go in a packet with one that they are within this share of its distance of.
const CLOSE: f64 = 0.25;

/// Takes a point's number and its answer.
pub type Nearests<'a> = dyn FnMut(usize, Pick) + 'a;

/// Some points in a row, and their shortlists as entries of a [stream].
struct Group {
    points: [[f64; 3]; GROUP],
    /// Each shortlist has all that is within this. It is negative if there is none.
    bounds: [f64; GROUP],
    count: usize,
    entries: [u32; ROOM + LONGEST + WIDTH],
    length: usize,
}

impl Target<'_> {
    /// Gives `found` the [`nearest`](Self::nearest) of each of `points` that has one within its `reaches`.
    /// The points have been checked and flushed.
    ///
    /// # Errors
    /// As for `nearest`.
    #[doc(hidden)]
    pub fn nearest_each(
        &self,
        points: &[[f64; 3]],
        reaches: &[f64],
        found: &mut Nearests<'_>,
    ) -> Result<(), Error> {
        let suits = |tree: &Tree<'_>| {
            points.len() >= FEWEST
                && self.primitives().elements().arity() == 3
                && stream::can_number(tree)
                && stream::IN_RANGE.contains(&tree.magnitude().into())
        };
        if let Some(tree) = self.tree().filter(suits) {
            return self.nearest_in_groups(&tree, points, reaches, found);
        }
        let mut latest = None;
        for (number, (&point, &reach)) in points.iter().zip(reaches).enumerate() {
            if let Some(pick) = self.nearest_after(point, reach, &mut latest)? {
                found(number, pick);
            }
        }
        Ok(())
    }

    /// [`nearest`](Self::nearest), which looks first as far as the `latest` point of the surface that it found.
    fn nearest_after(
        &self,
        point: [f64; 3],
        reach: f64,
        latest: &mut Option<DVec3>,
    ) -> Result<Option<Pick>, Error> {
        let hint = latest
            .map(|latest| 1.000_001 * latest.distance(point.into()))
            .filter(|&hint| hint < reach);
        let found = hint.map(|hint| self.nearest(point, hint)).transpose()?.flatten();
        let found = if found.is_some() { found } else { self.nearest(point, reach)? };
        *latest = found
            .map(|pick| DVec3::from(point) - pick.distance * DVec3::from(pick.normal))
            .or(*latest);
        Ok(found)
    }

    #[inline(never)]
    fn nearest_in_groups(
        &self,
        tree: &Tree<'_>,
        points: &[[f64; 3]],
        reaches: &[f64],
        found: &mut Nearests<'_>,
    ) -> Result<(), Error> {
        let group = &mut Group {
            points: [[0.0; 3]; _],
            bounds: [0.0; _],
            count: 0,
            entries: [0; _],
            length: 0,
        };
        let (mut first, mut latest, vertices) = (0, None, self.primitives().start());
        dispatch!(self.locator.simd(), simd => {
            let shortlister = &mut Shortlister::new(simd, tree, vertices);
            while first < points.len() {
                kernel!(simd, group.fill(shortlister, &points[first..], &reaches[first..]));
                kernel!(simd, group.thin(simd, tree, vertices));
                let (mut open, mut count) = ([0; GROUP], 0);
                for (at, best) in self.measure(tree, group).into_iter().take(group.count).enumerate() {
                    let (bound, reach) = (group.bounds[at], reaches[first + at]);
                    match best.filter(|best| best.distance <= bound.min(reach)) {
                        Some(best) => found(first + at, best),
                        None if bound < reach => (open[count], count) = (first + at, count + 1),
                        None => {}
                    }
                }
                self.nearest_of_open(tree, &mut open[..count], points, reaches, &mut latest, found)?;
                first += group.count;
            }
            Ok(())
        })
    }

    /// Answers the `open` points, which no shortlist has: one alone, then those close to it in a packet, and so on.
    #[inline(never)]
    fn nearest_of_open(
        &self,
        tree: &Tree<'_>,
        mut open: &mut [usize],
        points: &[[f64; 3]],
        reaches: &[f64],
        latest: &mut Option<DVec3>,
        found: &mut Nearests<'_>,
    ) -> Result<(), Error> {
        while let Some(&mut leader) = open.split_off_first_mut() {
            let Some(pick) = self.nearest_after(points[leader], reaches[leader], latest)? else {
                continue;
            };
            found(leader, pick);
            let (centre, mut count) = (DVec3::from(points[leader]), 0);
            for at in 0..open.len() {
                if count < PACKET
                    && centre.distance(points[open[at]].into()) <= CLOSE * pick.distance
                {
                    open.swap(count, at);
                    count += 1;
                }
            }
            if count < FEWEST {
                continue;
            }
            let close;
            (close, open) = open.split_at_mut(count);
            let foot = centre - pick.distance * DVec3::from(pick.normal);
            let picks = self.nearest_in_packet(
                tree,
                close.iter().map(|&own| {
                    (points[own], reaches[own].min(1.000_001 * foot.distance(points[own].into())))
                }),
            );
            for (&own, pick) in close.iter().zip(picks) {
                let pick =
                    if pick.is_some() { pick } else { self.nearest(points[own], reaches[own])? };
                pick.into_iter().for_each(|pick| found(own, pick));
            }
        }
        Ok(())
    }

    /// The nearest to each point within its reach. One beyond the range of `f32` gets none.
    #[inline(never)]
    fn nearest_in_packet(
        &self,
        tree: &Tree<'_>,
        points: impl Iterator<Item = ([f64; 3], f64)>,
    ) -> [Option<Pick>; PACKET] {
        let set = self.primitives();
        let search =
            |point, reach| Search::new(set, PairKind::VertexFace, point, reach, Choice::default());
        let mut searches = [search(DVec3::ZERO, 0.0); PACKET];
        dispatch!(self.locator.simd(), simd => {
            let mut probes = [None; PACKET];
            for (at, (point, reach)) in (0..PACKET).zip(points) {
                (probes[at], searches[at]) = (Probe::new(simd, point, reach), search(point.into(), reach));
            }
            packet::descend(simd, tree, set.start(), &probes, &mut searches);
        });
        searches.each_mut().map(Search::finish)
    }

    /// The nearest of each shortlist.
    fn measure(&self, tree: &Tree<'_>, group: &Group) -> [Option<Pick>; GROUP] {
        let (mut best, mut found) = ([None; GROUP], [Closest::default(); MEASURED]);
        let mut pairs = [[&[0.0; 3]; 4]; MEASURED];
        for entries in group.entries[..group.length].chunks(MEASURED) {
            for (pair, (at, place)) in pairs.iter_mut().zip(entries.iter().copied().map(split)) {
                let [a, b, c] = tree.points(self.primitives().start(), place);
                *pair = [&group.points[at], a, b, c];
            }
            batch::closest(
                self.locator.simd(),
                PairKind::VertexFace,
                &pairs[..entries.len()],
                &mut found,
            );
            for (found, (at, place)) in found.iter().zip(entries.iter().copied().map(split)) {
                let id = tree.id(place);
                let pick =
                    pick_of(found, id, corners(self.primitives(), id), group.points[at].into());
                if improves(&best[at], f64::INFINITY, pick.distance, id) {
                    best[at] = Some(pick);
                }
            }
        }
        best
    }
}

impl Group {
    /// Takes the first of `points`, as many as there is room for.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        shortlister: &mut Shortlister<'_, S>,
        points: &[[f64; 3]],
        reaches: &[f64],
    ) {
        (self.count, self.length) = (0, 0);
        while self.count < points.len().min(GROUP) && self.length <= ROOM {
            let (at, out) = (self.count, &mut self.entries[self.length..]);
            let (length, bound) =
                shortlister.list(points[at], reaches[at], out).unwrap_or((0, -1.0));
            for entries in out.as_chunks_mut::<WIDTH>().0.iter_mut().take(length.div_ceil(WIDTH)) {
                entries
                    .iter_mut()
                    .for_each(|entry| *entry = entry.wrapping_mul(GROUP as u32) + at as u32);
            }
            (self.points[at], self.bounds[at]) = (points[at], bound.into());
            (self.count, self.length) = (at + 1, self.length + length);
        }
    }

    /// Drops the entries that are certainly further than another of their list.
    #[inline(always)]
    fn thin<S: Simd>(&mut self, simd: S, tree: &Tree<'_>, vertices: &[[f64; 3]]) {
        let (mut least, mut most) = ([[0.0; LANES]; (ROOM + LONGEST) / LANES + 1], self.bounds);
        for (&four, least) in stream::fours(&mut self.entries, self.length).iter().zip(&mut least) {
            let [a, b, c] = stream::corners(simd, tree, vertices, four);
            let [low, high] = distance_bounds([stream::own(simd, &self.points, four), a, b, c]);
            *least = low.to_array();
            for (entry, high) in four.into_iter().zip(high.to_array()) {
                let most = &mut most[split(entry).0];
                *most = if high < *most { high } else { *most };
            }
        }
        for at in 0..core::mem::take(&mut self.length) {
            let is_further = least.as_flattened()[at] > most[split(self.entries[at]).0];
            self.entries[self.length] = self.entries[at];
            self.length += usize::from(!is_further);
        }
    }
}
