//! Finding the partners of 64 primitives at once, each one's in ascending order.
//!
//! When every overlapping pair is a result, putting them in order costs more than finding them. So
//! the primitives near a node of level 1 are sorted by id once, and each of the node's own is then
//! tested against that whole list. Boxes are rounded to 16 bits across the node's own box, which
//! tests sixteen at a time. That rounding never reverses an order either, so only ties are in doubt.

use core::mem::MaybeUninit;
use core::ops::ControlFlow::{self, Continue};

use fearless_simd::{i16x16, i32x8, prelude::*};
use pliant_core::internal::{CarverMut, blocks_for, radix_sort};
use pliant_core::{Pairing, Serial, kernel};

use crate::lanes::{Packed, Probes, Real, append, iota, load};
use crate::layout::{Node, planes, union};
use crate::neighbours::{ENTRIES, OwnVertices};
use crate::output::Output;
use crate::traversal::Traversal;

/// The greatest rounded bound. The sum of two fits 16 bits.
const LIMIT: f32 = 16_383.0;

/// 64 boxes as six planes.
type Planes<T> = [[T; 64]; 6];

/// Scratch for a list of primitives.
pub(crate) struct RowScratch<'a> {
    /// Each one's id, and its place in the index.
    ids: &'a mut [i32],
    places: &'a mut [i32],
    entries: &'a mut [[i32; 2]],
    boxes: &'a mut [Planes<i16>],
    /// Per 64 of the list and per own vertex: which of them have it.
    neighbours: &'a mut [u64],
    vertices: &'a mut OwnVertices,
}

impl<'a> RowScratch<'a> {
    /// The blocks for the primitives of `nodes` nodes.
    pub(crate) const fn blocks(nodes: usize) -> usize {
        let words = nodes / 8 + 1;
        2 * blocks_for::<i32>(64 * words)
            + blocks_for::<[i32; 2]>(128 * words)
            + blocks_for::<Planes<i16>>(words)
            + blocks_for::<u64>(ENTRIES * words)
            + blocks_for::<OwnVertices>(1)
    }

    pub(crate) fn carve(memory: &mut CarverMut<'a>, nodes: usize) -> Option<Self> {
        let words = nodes / 8 + 1;
        Some(Self {
            ids: memory.take(64 * words)?,
            places: memory.take(64 * words)?,
            entries: memory.take(128 * words)?,
            boxes: memory.take(words)?,
            neighbours: memory.take(ENTRIES * words)?,
            vertices: memory.take(1)?.first_mut()?,
        })
    }
}

/// Maps a box onto nearly the whole range of rounded bounds.
struct Frame<T> {
    shift: [T; 6],
    scale: [T; 3],
}

impl<T: Real> Frame<T> {
    fn over(bounds: &Packed<T>) -> Self {
        let bound = |k: usize| -> f64 { bounds[k].into() };
        let centre = [0, 1, 2].map(|k| T::round((bound(k + 3) - bound(k)) / 2.0));
        let scale =
            [0, 1, 2].map(|k| T::round(32_000.0 / (bound(k + 3) + bound(k)).max(T::LEAST_WIDTH)));
        Self { shift: [centre[0], centre[1], centre[2], -centre[0], -centre[1], -centre[2]], scale }
    }

    /// The most that two rounded bounds can differ by if they were within `length`. It saturates, as
    /// their difference does.
    fn steps(&self, length: f64) -> i8 {
        (self.scale.iter().map(|&scale| scale.into()).fold(0.0, f64::max) * length + 3.0) as i8
    }

    /// Each step is odd and monotonic, so negated least bounds get the same map as greatest ones.
    #[inline(always)]
    fn round<S: Simd>(&self, simd: S, boxes: &Planes<T>, out: &mut Planes<i16>) {
        for (k, (plane, out)) in boxes.iter().zip(out).enumerate() {
            for (bounds, out) in plane.as_chunks::<16>().0.iter().zip(out.as_chunks_mut::<16>().0) {
                let mut halves = [i32x8::splat(simd, 0); 2];
                for (half, bounds) in halves.iter_mut().zip(bounds.as_chunks::<8>().0) {
                    let scaled =
                        T::narrow((load(simd, bounds) + self.shift[k]) * self.scale[k % 3]);
                    *half = scaled.max(-LIMIT).min(LIMIT).to_int();
                }
                halves[0].saturating_narrow(halves[1]).store_array(out);
            }
        }
    }
}

/// Bit masks of the 64 `boxes` that `own` overlaps, and of those that it overlaps by `tie` at most.
#[inline(always)]
fn test<S: Simd>(simd: S, own: &[i16x16<S>; 6], boxes: &Planes<i16>, tie: i8) -> (u64, u64) {
    let (mut misses, mut ties) = (0, 0);
    for half in 0..2 {
        let mut slack = [i16x16::splat(simd, i16::MAX); 2];
        for (i, slack) in slack.iter_mut().enumerate() {
            for k in 0..6 {
                let other =
                    i16x16::from_slice(simd, &boxes[(k + 3) % 6][32 * half + 16 * i..][..16]);
                *slack = slack.min(own[k] + other);
            }
        }
        let slack = slack[0].saturating_narrow(slack[1]);
        misses |= slack.simd_lt(0).to_bitmask() << (32 * half);
        ties |= slack.simd_le(tie).to_bitmask() << (32 * half);
    }
    (!misses, ties)
}

impl<S: Simd, T: Real, const E: usize> Traversal<'_, S, T, E> {
    /// Whether 16 bits across the own `node` of level 1 resolve its primitives well.
    pub(crate) fn is_compact(&self, node: usize) -> bool {
        let size = |bounds: &Packed<T>| -> f64 {
            bounds[..6].iter().map(|&bound| bound.into() + self.padding.amount.into()).sum()
        };
        let whole = size(union(&self.first.nodes[self.first.shape.starts[1] as usize + node]));
        let leaves = self.first.nodes[8 * node..self.first.shape.starts[1] as usize].iter().take(8);
        leaves.filter(|leaf| 64.0 * size(union(leaf)) < whole).count() <= 1
    }

    /// Pairs the primitives under the own `node` of level 1 with those of `others`, of level 0.
    pub(crate) fn rows(
        &self,
        node: usize,
        others: &[i32],
        scratch: &mut RowScratch<'_>,
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        let first = self.first;
        let (own_node, copy) =
            (&first.nodes[first.shape.starts[1] as usize + node], &mut MaybeUninit::uninit());
        let own_node = kernel!(self.simd, self.padding.apply(self.simd, own_node, copy));
        let own = 64 * node..first.shape.count.min(64 * node + 64);
        let own_ids = &first.ids.as_flattened()[own.clone()];
        let ascending = self.search.pairing == Pairing::WithinAscending;
        let least =
            if ascending { own_ids.iter().copied().fold(i32::MAX, i32::min) + 1 } else { 0 };
        let count = kernel!(self.simd, self.list(own_node, least, others, scratch));
        if count == 0 {
            return Continue(());
        }
        let words = count.div_ceil(64);
        let entries =
            if self.search.skip_neighbours { scratch.vertices.fill(first, own.clone()) } else { 0 };
        for (word, places) in scratch.places[..count].chunks(64).enumerate().filter(|_| entries > 0)
        {
            scratch.vertices.mark(
                self.second,
                places,
                &mut scratch.neighbours[word * entries..][..entries],
            );
        }

        kernel!(self.simd, {
            let (simd, frame) = (self.simd, Frame::over(union(own_node)));
            let tie = self.padding.tolerance(own_node).map_or(0, |length| frame.steps(length));
            let (mut boxes, mut own_boxes) = ([[T::EMPTY; 64]; 6], [[0; 64]; 6]);
            for (i, leaf) in first.nodes[8 * node..own.end.div_ceil(8)].iter().enumerate() {
                let copy = &mut MaybeUninit::uninit();
                boxes
                    .iter_mut()
                    .zip(self.padding.apply(simd, leaf, copy))
                    .for_each(|(to, from)| to[8 * i..][..8].copy_from_slice(from));
            }
            frame.round(simd, &boxes, &mut own_boxes);
            for (places, out) in scratch.places[..count].chunks(64).zip(&mut *scratch.boxes) {
                for (i, place) in (0..64).zip(places.iter().map(|&place| place as usize)) {
                    let from = planes(&self.second.nodes[place / 8]);
                    (0..6).for_each(|k| boxes[k][i] = from[k][place % 8]);
                }
                frame.round(simd, &boxes, out);
            }

            for (row, &id) in (0..64).zip(own_ids) {
                let start = if ascending {
                    scratch.ids[..count].partition_point(|&other| other <= id)
                } else {
                    0
                };
                let mut probe = [i16x16::splat(simd, 0); 6];
                (0..6).for_each(|k| probe[k] = i16x16::splat(simd, own_boxes[k][row]));
                let corners = scratch.vertices.corners[row].map(usize::from);
                output.make_room(count - start + 64)?;
                let (from, mut wanted) = (output.length, u64::MAX << (start % 64));
                for word in start / 64..words {
                    let ids = &scratch.ids.as_chunks::<64>().0[word];
                    let (mut hits, ties) = test(simd, &probe, &scratch.boxes[word], tie);
                    hits &= core::mem::replace(&mut wanted, u64::MAX)
                        & u64::MAX >> (64 * word + 64).saturating_sub(count);
                    output.overlaps += hits.count_ones() as usize;
                    if entries > 0 {
                        hits &= !corners
                            .iter()
                            .fold(0, |any, entry| any | scratch.neighbours[word * entries + entry]);
                    }
                    if hits & ties != 0 {
                        hits ^= self.false_ties(id, ids, hits & ties);
                    }
                    output.add_seconds(ids, hits);
                }
                output.close_row(from, id);
            }
            Continue(())
        })
    }

    /// Lists the primitives of `others` that overlap an `own` box and have an id of at least `least`,
    /// sorted by id, and returns their number.
    #[inline(always)]
    fn list(
        &self,
        own: &Node<T>,
        least: i32,
        others: &[i32],
        scratch: &mut RowScratch<'_>,
    ) -> usize {
        let simd = self.simd;
        let RowScratch { ids, places, entries, .. } = scratch;
        let mut count = 0;
        for &other in others {
            let own_ids = i32x8::load_array_ref(simd, &self.second.ids[other as usize]);
            let (boxes, mut misses) = (&self.second.nodes[other as usize], i32x8::splat(simd, -1));
            for lane in 0..8 {
                misses &= Probes::of_lane(simd, [own], lane).misses(simd, [boxes]);
            }
            let choice = !(misses | (own_ids - least));
            append(ids, count, own_ids, choice);
            count = append(places, count, iota(simd) + 8 * other, choice);
        }
        let (ids, places) = (&mut ids[..count], &mut places[..count]);
        let (low, high) =
            ids.iter().fold((i32::MAX, 0), |(low, high), &id| (low.min(id), high.max(id)));
        let (entries, spare) = entries[..2 * count].split_at_mut(count);
        entries
            .iter_mut()
            .zip(ids.iter().zip(&*places))
            .for_each(|(entry, (&id, &place))| *entry = [id - low, place]);
        // With no flag, it is never cancelled.
        let _ = radix_sort(
            entries,
            spare,
            i32::BITS - (high - low).max(0).leading_zeros(),
            |entry| entry[0] as u32,
            &Serial,
        );
        entries
            .iter()
            .zip(ids.iter_mut().zip(places))
            .for_each(|(entry, (id, place))| (*id, *place) = (entry[0] + low, entry[1]));
        count
    }

    /// Those of the `tied` `others` whose true boxes miss that of the own primitive `id`.
    #[inline(never)]
    fn false_ties(&self, id: i32, others: &[i32; 64], mut tied: u64) -> u64 {
        let (own, mut missed) = (self.search.first.primitives.bounds(id as u32), 0);
        while tied != 0 {
            let bit = tied.trailing_zeros() as usize;
            missed |=
                u64::from(!own.overlaps(&self.search.second.primitives.bounds(others[bit] as u32)))
                    << bit;
            tied &= tied - 1;
        }
        missed
    }
}
