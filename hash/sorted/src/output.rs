//! Turning tiles into batches of pairs.

use core::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice_mut;
use fearless_simd::{i32x8, prelude::*};
use pliant_core::internal::radix_sort;
use pliant_core::{Batch, Serial};

use crate::lanes::append;
use crate::leaf::Tile;

/// A batch is handed on after this many overlaps, even if all were skipped neighbours.
const MAX_OVERLAPS: usize = 1 << 16;

pub(crate) struct Output<'a> {
    pub receive: &'a mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    /// Both hold a row of every primitive that the tiles of one list can have, and eight more.
    pub firsts: &'a mut [i32],
    pub seconds: &'a mut [i32],
    /// Twice the room for those primitives: each one's id, and the own lanes that it pairs with.
    pub partners: &'a mut [[i32; 2]],
    pub length: usize,
    pub overlaps: usize,
}

impl Output<'_> {
    /// Hands on what has been collected.
    pub(crate) fn flush(&mut self) -> ControlFlow<()> {
        let length = core::mem::take(&mut self.length);
        let overlaps = core::mem::take(&mut self.overlaps);
        if length == 0 && overlaps == 0 {
            return Continue(());
        }
        let firsts = cast_slice_mut(&mut self.firsts[..length]);
        let seconds = cast_slice_mut(&mut self.seconds[..length]);
        (self.receive)(Batch { firsts, seconds, overlaps })
    }

    #[inline(always)]
    fn make_room(&mut self, pairs: usize) -> ControlFlow<()> {
        let full = self.length + pairs > self.seconds.len() || self.overlaps > MAX_OVERLAPS;
        if full { self.flush() } else { Continue(()) }
    }

    /// Adds the pairs in any order. `own` are the own group's ids, and `others` those of all groups.
    #[inline(always)]
    pub(crate) fn add_pairs(
        &mut self,
        own: &[i32; 8],
        others: &[[i32; 8]],
        tiles: &[Tile],
    ) -> ControlFlow<()> {
        for tile in tiles {
            self.make_room(64)?;
            let (other, mut pairs) = (&others[tile.group as usize], tile.pairs);
            let firsts = self.firsts[self.length..][..64].as_chunks_mut::<4>().0;
            let seconds = self.seconds[self.length..][..64].as_chunks_mut::<4>().0;
            self.length += pairs.count_ones() as usize;
            // Four at a time, used or not: most tiles then take one round, which is predictable.
            for (firsts, seconds) in firsts.iter_mut().zip(seconds) {
                for (first, second) in firsts.iter_mut().zip(seconds) {
                    let bit = pairs.trailing_zeros() as usize;
                    (*first, *second) = (own[bit / 8 % 8], other[bit % 8]);
                    pairs &= pairs.wrapping_sub(1);
                }
                if pairs == 0 {
                    break;
                }
            }
        }
        Continue(())
    }

    /// Adds the pairs row by row, each ascending. The eight rows share one sort.
    #[inline(always)]
    pub(crate) fn add_rows<S: Simd>(
        &mut self,
        simd: S,
        own: &[i32; 8],
        others: &[[i32; 8]],
        tiles: &[Tile],
    ) -> ControlFlow<()> {
        let (partners, spare) = self.partners.split_at_mut(self.partners.len() / 2);
        let (mut count, mut least, mut greatest) =
            (0, i32x8::splat(simd, i32::MAX), i32x8::splat(simd, 0));
        for tile in tiles {
            let ids = &others[tile.group as usize];
            let lanes = i32x8::load_array_ref(simd, ids);
            (least, greatest) = (least.min(lanes & i32::MAX), greatest.max(lanes));
            let (out, mut added) = (&mut partners[count..][..8], 0);
            for (&id, lanes) in ids.iter().zip(transpose(tile.pairs).to_le_bytes()) {
                out[added % 8] = [id, i32::from(lanes)];
                added += usize::from(lanes != 0);
            }
            count += added;
        }
        if count == 0 {
            return self.make_room(0);
        }
        let least = least.reduce_min();
        let bits = i32::BITS - (greatest.reduce_max() - least).leading_zeros();
        radix_sort(
            &mut partners[..count],
            &mut spare[..count],
            bits,
            |partner| (partner[0] - least) as u32,
            &Serial,
        );

        // Eight ids, then their lanes, and so on.
        let chunks = count.div_ceil(8);
        partners[count..8 * chunks].fill([0; 2]);
        for chunk in cast_slice_mut::<_, [[i32; 8]; 2]>(&mut partners[..8 * chunks]) {
            let (ids, lanes) =
                i32x8::load_array(simd, chunk[0]).deinterleave(i32x8::load_array(simd, chunk[1]));
            *chunk = [ids.to_array(), lanes.to_array()];
        }
        for (lane, &id) in own.iter().enumerate() {
            self.make_room(8 * chunks + 8)?;
            let mut length = self.length;
            for [ids, lanes] in
                bytemuck::cast_slice::<_, [[i32; 8]; 2]>(&self.partners[..8 * chunks])
            {
                let choice = i32x8::load_array_ref(simd, lanes) << (31 - lane as u32);
                length = append(self.seconds, length, i32x8::load_array_ref(simd, ids), choice);
            }
            self.firsts[self.length..self.length + (length - self.length).next_multiple_of(8)]
                .as_chunks_mut()
                .0
                .fill([id; 8]);
            self.length = length;
        }
        Continue(())
    }
}

/// Swaps bit `8 i + j` with bit `8 j + i`.
#[inline(always)]
fn transpose(mut bits: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> shift) & mask;
        bits ^= swapped ^ swapped << shift;
    }
    bits
}
