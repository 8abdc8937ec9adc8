//! Finding the overlapping pairs of two indexes.
//!
//! The search descends the first index, and carries along a list of the second's nodes that
//! are near the place it is at. Every step tests one box against eight and appends the hits without
//! a branch. At the bottom, [`Traversal::pair`] tests a node of primitives against its whole list.

use core::mem::MaybeUninit;
use core::ops::ControlFlow::{self, Continue};

use fearless_simd::{i32x8, prelude::*};
use pliant_core::internal::{
    CarverMut, IS_COMPACT, blocks_for, fuzz_scaled, greater, lesser, prefetch,
};
use pliant_core::{Batch, Block, Error, Pairing, Search, SimdLevel, dispatch, kernel};

use crate::lanes::{Probes, Real, append, iota, negative};
use crate::layout::{self, Index, Node, union};
use crate::leaf::ROUND;
use crate::output::Output;
use crate::rows::RowScratch;
use crate::traversal::Traversal;

/// The longest list. A longer one is worked off in pieces.
const MAX_LIST: usize = 1024;
/// A list this long is of nodes much smaller than the first index's, which is then split first.
const LONG: usize = 64;

/// A list this short gives too few pairs to repay sorting it for rows.
const FEW: usize = fuzz_scaled(40);

/// The level of the first index whose nodes are the parts, and their number.
pub(crate) fn split(first: usize, second: usize) -> (usize, usize) {
    // A small set mostly meets little of a large one, and each part takes a while to find that out.
    let most =
        (first.max(second) / fuzz_scaled(256)).min(64 + first.min(second) / 16).clamp(1, 1024);
    let most = if first.max(second) < fuzz_scaled(2048) { 1 } else { most };
    let top = layout::levels(first) - 1;
    let level = (1..top).find(|&level| layout::nodes(first, level) <= most).unwrap_or(top);
    (level, if second == 0 { 0 } else { layout::nodes(first, level) })
}

/// The lengths of a search's scratch arrays. Small sets get by with little.
struct Room {
    /// The longest list, and the eight lanes that a store may write beyond it.
    list: usize,
    /// Two lists per level of the first index, and one per level of the second.
    lists: usize,
    batch: usize,
}

impl Room {
    const fn new(first: usize, second: usize) -> Self {
        let list = lesser(layout::nodes(second, 0), MAX_LIST) + 8;
        Self {
            list,
            lists: list * (2 * layout::levels(first) + layout::levels(second)),
            batch: greater(8 * list + 64, 64 * lesser(ROUND, list)),
        }
    }
}

pub(crate) const fn scratch_size(first: usize, second: usize) -> usize {
    let Room { list, lists, batch } = Room::new(first, second);
    blocks_for::<i32>(lists)
        + blocks_for::<i32>(8 * ROUND)
        + 2 * blocks_for::<i32>(batch)
        + if IS_COMPACT { 0 } else { RowScratch::blocks(list) }
}

/// What a search writes to.
struct Work<'a> {
    /// The length of each list.
    list: usize,
    /// `None` where there is no flash to spare for rows.
    rows: Option<RowScratch<'a>>,
    output: Output<'a>,
}

pub(crate) fn search(
    level: SimdLevel,
    search: &Search<'_>,
    part: usize,
    scratch: &mut [Block],
    receive: &mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
) -> Result<(), Error> {
    if part == 0 && core::ptr::eq(search.first.primitives.start(), search.second.primitives.start())
    {
        [search.first.index, search.second.index].into_iter().for_each(layout::prefetch_if_small);
    }
    let (first, first_fine) = Index::open(&search.first)?;
    let (second, second_fine) = Index::open(&search.second)?;
    let (m, n) = (first.shape.count, second.shape.count);
    let (room, mut scratch) = (Room::new(m, n), CarverMut(scratch));
    let arrays = (
        scratch.take(room.lists),
        scratch.take(8 * ROUND),
        scratch.take(room.batch),
        scratch.take(room.batch),
    );
    let rows =
        if IS_COMPACT { Some(None) } else { RowScratch::carve(&mut scratch, room.list).map(Some) };
    let ((Some(lists), Some(tests), Some(firsts), Some(seconds)), Some(rows)) = (arrays, rows)
    else {
        return Err(Error::ScratchFull { needed: scratch_size(m, n) });
    };
    let (start, parts) = split(m, n);
    if part >= parts {
        return Ok(());
    }
    let (own, top) =
        (Place { level: start, index: part }, Near { level: second.shape.levels - 1, nodes: &[0] });
    let work = &mut Work {
        list: room.list,
        rows,
        output: Output {
            search,
            receive,
            firsts,
            seconds,
            tests,
            tied: false,
            length: 0,
            overlaps: 0,
        },
    };
    let flow = if let (Some(a), Some(b)) = (first_fine, second_fine) {
        traverse(level, search, [&first.with(a), &second.with(b)], (own, top), lists, work)
    } else {
        traverse(level, search, [&first, &second], (own, top), lists, work)
    };
    if flow.is_continue() {
        let _ = work.output.flush();
    }
    Ok(())
}

fn traverse<'a, T: Real>(
    level: SimdLevel,
    search: &'a Search<'a>,
    indexes: [&'a Index<'a, T>; 2],
    (own, near): (Place, Near<'_>),
    lists: &mut [i32],
    work: &mut Work<'_>,
) -> ControlFlow<()> {
    if search.first.primitives.is_by_ends() && indexes.iter().any(|index| index.shape.ends > 1) {
        dispatch!(level, simd => Traversal::<_, T, 2>::new(simd, search, indexes).visit(own, near, lists, work))
    } else {
        dispatch!(level, simd => Traversal::<_, T, 1>::new(simd, search, indexes).visit(own, near, lists, work))
    }
}

/// A node of the first index, by its level and its number there.
#[derive(Clone, Copy)]
struct Place {
    level: usize,
    index: usize,
}

/// Nodes of one level of the second index.
#[derive(Clone, Copy)]
struct Near<'a> {
    level: usize,
    nodes: &'a [i32],
}

impl<S: Simd, T: Real, const E: usize> Traversal<'_, S, T, E> {
    /// Finds the pairs between everything under `own` and everything under `near`, by splitting
    /// whichever is the coarser.
    fn visit(
        &self,
        own: Place,
        near: Near<'_>,
        lists: &mut [i32],
        work: &mut Work<'_>,
    ) -> ControlFlow<()> {
        kernel!(self.simd, {
            if own.level == 0 && near.level == 0 {
                return self.pair(own.index, near.nodes, &mut work.output);
            }
            let (list, lists) = lists.split_at_mut(work.list);
            let in_rows = !IS_COMPACT
                && own.level == 1
                && near.level <= 1
                && self.wants_rows(own.index, near);
            if in_rows && near.level == 0 {
                return self.rows_unless_few(own, near, list, lists, work);
            }
            if own.level > 0 && !in_rows && (near.level <= own.level || near.nodes.len() > LONG) {
                return self.split_own(own, near, list, lists, work);
            }
            let mut rest = near;
            while !rest.nodes.is_empty() {
                let nodes = self.split_near(own, &mut rest, list);
                if nodes.is_empty() {
                } else if in_rows {
                    let (list, lists) = lists.split_at_mut(work.list);
                    self.rows_unless_few(own, Near { level: 0, nodes }, list, lists, work)?;
                } else {
                    self.visit(own, Near { level: near.level - 1, nodes }, lists, work)?;
                }
            }
            Continue(())
        })
    }

    /// Whether the own `node` of level 1 is best paired with `near` in sorted rows.
    fn wants_rows(&self, node: usize, near: Near<'_>) -> bool {
        let all_kept = !self.search.loose && self.search.pairing != Pairing::Within;
        E == 1 && all_kept && near.nodes.len() <= 4 * LONG && self.is_compact(node)
    }

    /// Pairs the own node of level 1 with nodes of level 0.
    fn rows_unless_few(
        &self,
        own: Place,
        near: Near<'_>,
        list: &mut [i32],
        lists: &mut [i32],
        work: &mut Work<'_>,
    ) -> ControlFlow<()> {
        if E == 1
            && near.nodes.len() > FEW
            && let Some(rows) = &mut work.rows
        {
            return self.rows(own.index, near.nodes, rows, &mut work.output);
        }
        kernel!(self.simd, self.split_own(own, near, list, lists, work))
    }

    #[inline(always)]
    fn node(&self, own: Place) -> [&Node<T>; E] {
        self.own_nodes.at(self.first.shape.starts[own.level] as usize + own.index)
    }

    /// Visits the nodes under `own` that overlap one of `near`.
    #[inline(always)]
    fn split_own(
        &self,
        own: Place,
        near: Near<'_>,
        list: &mut [i32],
        lists: &mut [i32],
        work: &mut Work<'_>,
    ) -> ControlFlow<()> {
        let copies = &mut [MaybeUninit::uninit(); E];
        let node = self.padding.apply_all(self.simd, self.node(own), copies);
        let others = self.other_nodes.range(self.second.shape.level(near.level));
        let (masks, lists) = lists.split_at_mut(list.len());
        let mut lanes = 0;
        for (mask, &other) in masks.iter_mut().zip(near.nodes) {
            let other = others.at(other as usize);
            let misses = Probes::of_union(self.simd, other).misses(self.simd, node);
            *mask = if self.is_void(other) { 0 } else { negative(!misses) as i32 };
            lanes |= *mask;
        }
        // Among many small bodies, a search mostly waits for nodes that it has not seen before.
        let mut wanted = lanes;
        while wanted != 0 {
            let index = 8 * own.index + wanted.trailing_zeros() as usize;
            for node in self.node(Place { level: own.level - 1, index }) {
                prefetch(node);
                prefetch(&union(node)[5]);
            }
            wanted &= wanted - 1;
        }
        while lanes != 0 {
            let (lane, mut length) = (lanes.trailing_zeros() as usize, 0);
            lanes &= lanes - 1;
            for (&other, mask) in near.nodes.iter().zip(&*masks) {
                list[length] = other;
                length += (mask >> lane & 1) as usize;
            }
            let below = Place { level: own.level - 1, index: 8 * own.index + lane };
            let mut near = Near { nodes: &list[..length], ..near };
            if IS_COMPACT || (below.level, near.level) != (0, 1) {
                self.visit(below, near, lists, work)?;
                continue;
            }
            // The usual step at the bottom, which is too frequent to go through `visit`.
            while !near.nodes.is_empty() {
                let nodes = self.split_near(below, &mut near, &mut lists[..work.list]);
                self.pair(below.index, nodes, &mut work.output)?;
            }
        }
        Continue(())
    }

    /// Takes nodes off `near` while `list` has room for those under them that overlap `own`.
    #[inline(always)]
    fn split_near<'l>(&self, own: Place, near: &mut Near<'_>, list: &'l mut [i32]) -> &'l [i32] {
        let (simd, copies) = (self.simd, &mut [MaybeUninit::uninit(); E]);
        let node = self.padding.apply_all(simd, self.node(own), copies);
        let level = self.second.shape.level(near.level);
        let (others, greatest_ids) =
            (self.other_nodes.range(level.clone()), &self.second.ids[level]);
        // Within one set, a pair belongs to its first primitive in the index, or to its lower id.
        let (least_place, least_id) = match self.search.pairing {
            Pairing::Within => ((own.index << (3 * own.level) >> (3 * (near.level - 1))) as i32, 0),
            Pairing::WithinAscending if own.level <= 1 => {
                let ids = &self.first.ids.as_flattened()[..self.first.shape.count];
                let size = 8 << (3 * own.level);
                (0, ids[own.index * size..].iter().take(size).copied().fold(i32::MAX, i32::min))
            }
            _ => (0, 0),
        };
        // Primitives that are far apart for the second index's scale are better tested one by one.
        let sparse = !IS_COMPACT && own.level == 0 && near.level > 1 && near.nodes.len() > 8;
        let whole = Probes::of_union(simd, node);
        let mut length = 0;
        while length + 8 <= list.len()
            && let Some(&other) = near.nodes.split_off_first()
        {
            let boxes = others.at(other as usize);
            let mut misses = whole.misses(simd, boxes);
            if sparse {
                misses = i32x8::splat(simd, -1);
                for lane in 0..8 {
                    misses &= Probes::of_lane(simd, node, lane).misses(simd, boxes);
                }
            }
            let (below, greatest) = (
                iota(simd) + 8 * other,
                i32x8::load_array_ref(simd, &greatest_ids[other as usize]),
            );
            length = append(
                list,
                length,
                below,
                !(misses | (below - least_place) | (greatest - least_id)),
            );
        }
        &list[..length]
    }
}
