//! Taking a packet of points that lie close together down a tree, where much is about equally near.
//!
//! That is so at the middle of a ball. No shortlist holds all the boxes then, and the discs, which are
//! far tighter, pay only if each leaf's are made once for many points.

use fearless_simd::{i32x8, prelude::*, u32x8};
use pliant_core::internal::{MAX_LEVELS, Tree};
use pliant_core::kernel;

use super::discs::Discs;
use super::nearest::Search;
use super::probe::Probe;
use crate::batch::wide::{WIDTH, append, iota};

/// The most points of a packet: each has a bit of a `u32`.
pub(super) const PACKET: usize = 32;

#[inline(always)]
fn each_bit(mut bits: u32, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize % PACKET);
        bits &= bits - 1;
    }
}

/// Offers each search all triangles within its bound. Only those that have a probe take part.
#[inline(always)]
pub(super) fn descend<S: Simd>(
    simd: S,
    tree: &Tree<'_>,
    vertices: &[[f64; 3]],
    probes: &[Option<Probe<S>>; PACKET],
    searches: &mut [Search<'_>; PACKET],
) {
    let (mut limits, mut all) = ([0.0; PACKET], 0);
    for (at, probe) in probes.iter().enumerate() {
        if let Some(probe) = probe {
            (limits[at], all) = (probe.limit(), all | 1 << at);
        }
    }
    // Nodes by their levels and numbers, each with the points that it may be near enough to.
    let (mut stack, mut height) = ([(tree.levels - 1, 0, all); WIDTH * MAX_LEVELS], 1);
    while height > 0 {
        height -= 1;
        let (level, node, points) = stack[height];
        if level == 0 {
            let discs = Discs::of_leaf(simd, tree, vertices, node);
            let ids = i32x8::load_array_ref(simd, &tree.ids[node as usize]);
            each_bit(
                points,
                #[inline(always)]
                |at| {
                    let Some(probe) = &probes[at] else { return };
                    let near = ids.simd_ge(0) & !discs.squares(probe.point)[0].simd_gt(limits[at]);
                    if near.any_true() {
                        let (mut list, search) = ([0; WIDTH], &mut searches[at]);
                        let count = append(&mut list, 0, ids.bitcast(), near);
                        kernel!(simd, search.offer(simd, &list[..count]));
                        limits[at] = probe.within(search.bound).limit();
                    }
                },
            );
            continue;
        }
        let (boxes, mut below) = (&tree.level(level)[node as usize], u32x8::splat(simd, 0));
        each_bit(
            points,
            #[inline(always)]
            |at| {
                let Some(probe) = &probes[at] else { return };
                below =
                    probe.squares(boxes)[0].simd_le(limits[at]).select(below | (1 << at), below);
            },
        );
        // What is nearest to the first point comes off the stack first.
        let Some(Some(first)) = probes.get(points.trailing_zeros() as usize) else { continue };
        let mut order = (first.promise(boxes) | iota(simd)).to_array();
        order.sort_unstable();
        for lane in order.into_iter().rev().map(|key| key as usize % WIDTH) {
            stack[height] = (level - 1, node * WIDTH as u32 + lane as u32, below[lane]);
            height += usize::from(below[lane] != 0);
        }
    }
}
