//! Testing one node of primitives against many, without a branch.
//!
//! A first pass lists which own primitives overlap which node as a whole; a second tests each such
//! primitive against the eight of that node. Both are flat loops whose lengths are known.

use core::mem::MaybeUninit;
use core::ops::ControlFlow::{self, Continue};

use fearless_simd::{i32x8, prelude::*};
use pliant_core::internal::IS_COMPACT;
use pliant_core::{Pairing, kernel};

use crate::lanes::{Probe, Probes, Real, append, iota, negative};
use crate::layout::planes;
use crate::output::{Output, TIE};
use crate::traversal::Traversal;

/// Nodes per round. A round has at most 64 pairs per node, which a batch must have room for.
pub(crate) const ROUND: usize = 16;

/// Row `i` is negative up to lane `i`, and the last row nowhere.
const UP_TO: [[i32; 8]; 9] = {
    let (mut rows, mut i) = ([[0; 8]; 9], 0);
    while i < 64 {
        rows[i / 8][i % 8] = -((i % 8 <= i / 8) as i32);
        i += 1;
    }
    rows
};

impl<S: Simd, T: Real, const E: usize> Traversal<'_, S, T, E> {
    /// Pairs the primitives of the own `node` with those of `others`.
    #[inline(always)]
    pub(crate) fn pair(
        &self,
        node: usize,
        others: &[i32],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        let (simd, search) = (self.simd, self.search);
        if IS_COMPACT {
            return match E {
                1 => kernel!(simd, self.pair_as::<4, 4, true>(node, others, output)),
                _ => kernel!(simd, self.pair_as::<4, 4, false>(node, others, output)),
            };
        }
        let arities = if search.skip_neighbours || !search.simple_fans.is_empty() {
            (self.first.shape.arity, self.second.shape.arity)
        } else {
            (0, 0)
        };
        match (search.loose && search.pairing != Pairing::WithinAscending, arities) {
            (true, (0, 0)) => kernel!(simd, self.pair_as::<0, 0, false>(node, others, output)),
            (true, (1, 3)) => kernel!(simd, self.pair_as::<1, 3, false>(node, others, output)),
            (true, (1, 4)) if E == 1 => {
                kernel!(simd, self.pair_as::<1, 4, false>(node, others, output))
            }
            (true, (2, 2)) => kernel!(simd, self.pair_as::<2, 2, false>(node, others, output)),
            (true, (3, 3)) if E == 1 => {
                kernel!(simd, self.pair_as::<3, 3, false>(node, others, output))
            }
            _ if E > 1 => kernel!(simd, self.pair_as::<4, 4, false>(node, others, output)),
            (false, (0, 0)) => kernel!(simd, self.pair_as::<0, 0, true>(node, others, output)),
            (false, (3, 3)) => kernel!(simd, self.pair_as::<3, 3, true>(node, others, output)),
            _ => kernel!(simd, self.pair_as::<4, 4, true>(node, others, output)),
        }
    }

    /// Drops a pair if one of the own primitive's `M` corners is one of the other's `N`; 4 and 4
    /// stand for any arities. `CAREFUL` marks ties and can order pairs by id.
    #[inline(always)]
    fn pair_as<const M: usize, const N: usize, const CAREFUL: bool>(
        &self,
        node: usize,
        others: &[i32],
        output: &mut Output<'_>,
    ) -> ControlFlow<()> {
        let Self { simd, search, first, second, padding, .. } = *self;
        let (m, n) = if M == 4 { (first.shape.arity, second.shape.arity) } else { (M, N) };
        let copies = &mut [MaybeUninit::uninit(); E];
        let own = padding.apply_all(simd, self.own_nodes.at(node), copies);
        let own_ids = &first.ids[node];
        let tied_up_to = match padding.tolerance(own[0]).filter(|_| CAREFUL) {
            Some(tolerance) => T::signs(T::Lanes::<S>::splat(simd, T::round(tolerance))),
            None => i32x8::splat(simd, 0),
        };
        let mut own_corners = &first.corners[node * m..][..m];
        let mut simple;
        if M == 3 && !search.skip_neighbours {
            // Only a common corner whose fan is simple drops a pair. No corner is -2.
            simple = [[-2; 8]; 3];
            for (out, &vertex) in
                simple.as_flattened_mut().iter_mut().zip(own_corners.as_flattened())
            {
                *out = if search.simple_fans.get(vertex as usize) == Some(&true) {
                    vertex
                } else {
                    -2
                };
            }
            own_corners = &simple;
        }
        let count = second.shape.starts[1] as usize;
        let (nodes, ids, corners) =
            (self.other_nodes.range(0..count), &second.ids[..count], &second.corners[..count * n]);
        // The first test of the node against itself, or a number that no test is near.
        let diagonal = if search.pairing == Pairing::Within { 8 * node as u32 } else { 1 << 31 };
        let ascending = -i32::from(search.pairing == Pairing::WithinAscending);

        for others in others.chunks(ROUND) {
            let tests = &mut *output.tests;
            let mut length = 0;
            for &other in others {
                let boxes = nodes.at(other as usize);
                if N != 3 && self.is_void(boxes) {
                    continue;
                }
                let misses = Probes::of_union(simd, boxes).misses(simd, own);
                length = append(tests, length, iota(simd) + 8 * other, !misses);
            }
            output.make_room(8 * length)?;
            let (mut at, mut overlaps) = (output.length, 0);
            let (firsts, seconds) = (&mut *output.firsts, &mut *output.seconds);
            let firsts = &mut firsts[..seconds.len()];
            for &test in &output.tests[..length] {
                let (other, lane) = (test as u32 as usize / 8, test as usize % 8);
                // With the bounds checked first, the rest is one block that the compiler arranges well.
                let (first_slots, second_slots) =
                    (&mut firsts[at..at + 8], &mut seconds[at..at + 8]);
                let boxes = nodes.at(other);
                let (id, mut other_ids) =
                    (i32x8::splat(simd, own_ids[lane]), i32x8::load_array_ref(simd, &ids[other]));
                let mut misses;
                if CAREFUL {
                    let slack =
                        Probe::of_lane(simd, planes(own[0]), lane).slack(simd, planes(boxes[0]));
                    misses = slack | (other_ids - id - 1) & ascending;
                    other_ids |=
                        slack.simd_le(tied_up_to).to_vector() & if search.loose { 0 } else { TIE };
                } else {
                    misses = Probes::of_lane(simd, own, lane).misses(simd, boxes);
                }
                if M == N {
                    misses |= i32x8::load_array_ref(
                        simd,
                        &UP_TO[(test as u32).wrapping_sub(diagonal).min(8) as usize],
                    );
                }
                overlaps += negative(!misses).count_ones() as usize;
                let theirs = if M == 4 || N == 0 {
                    &corners[other * n..][..n]
                } else {
                    &corners.as_chunks::<N>().0[other]
                };
                for i in (0..M).filter(|_| !IS_COMPACT || search.skip_neighbours) {
                    for j in 0..N {
                        let corner = i32x8::load_array_ref(simd, &theirs[j.min(n - 1)]);
                        misses |= corner.simd_eq(own_corners[i.min(m - 1)][lane]).to_vector();
                    }
                }
                id.store_slice(first_slots);
                at += append(second_slots, 0, other_ids, !misses);
            }
            (output.length, output.overlaps) = (at, output.overlaps + overlaps);
            output.tied |= CAREFUL;
        }
        Continue(())
    }
}
