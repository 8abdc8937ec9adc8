//! Which of a list of primitives share a vertex with which of 64 others.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::layout::Index;

/// 64 tets have at most 256 vertices, and 64 triangles of a surface about 50.
const SLOTS: usize = 1024;
const FILTER: usize = 4096;

/// A hash table from a vertex to the own primitives that have it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VertexRows {
    /// By a vertex's low bits: zero if it is certainly not there, as most are not.
    filter: [u8; FILTER],
    /// Where a vertex's entry is, or zero.
    slots: [u16; SLOTS],
    /// From 1 on: a vertex, and a bit per own primitive. Entry 0 has no bits.
    entries: [[u64; 2]; 512],
}

impl VertexRows {
    /// The slot that holds `vertex`, or else the free one that it would take.
    #[inline(always)]
    fn slot(&self, vertex: i32) -> usize {
        let mut slot =
            ((vertex as u32).wrapping_mul(0x9e37_79b9) >> (u32::BITS - SLOTS.ilog2())) as usize;
        loop {
            let entry = usize::from(self.slots[slot]);
            // One branch for both: whether a vertex is there is hard to predict, but a clash is rare.
            if (entry as u64).wrapping_mul(self.entries[entry % 512][0] ^ vertex as u64) == 0 {
                return slot;
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    /// Sets bit `i % 64` of `out[i / 64][row]` if the primitive at `places[i]` of `second` shares a
    /// vertex with the one at `own.start + row` of `first`.
    pub(crate) fn mark<T>(
        &mut self,
        first: &Index<'_, T>,
        own: Range<usize>,
        second: &Index<'_, T>,
        places: &[i32],
        out: &mut [[u64; 64]],
    ) {
        (self.filter, self.slots, self.entries[0]) = ([0; FILTER], [0; SLOTS], [0; 2]);
        let mut used = 0;
        for (row, place) in own.enumerate() {
            for vertex in first.corners_at(place) {
                self.filter[vertex as usize % FILTER] = 1;
                let slot = self.slot(vertex);
                let known = usize::from(self.slots[slot]);
                self.entries[used + 1] = [vertex as u64, 0];
                used += usize::from(known == 0);
                let entry = if known == 0 { used } else { known };
                self.slots[slot] = entry as u16;
                self.entries[entry][1] |= 1 << row;
            }
        }
        for (places, out) in places.chunks(64).zip(out) {
            match second.shape.arity {
                1 => self.mark_word::<1>(second.corners, places, out),
                2 => self.mark_word::<2>(second.corners, places, out),
                3 => self.mark_word::<3>(second.corners, places, out),
                _ => self.mark_word::<4>(second.corners, places, out),
            }
        }
    }

    fn mark_word<const N: usize>(&self, corners: &[[i32; 8]], places: &[i32], out: &mut [u64; 64]) {
        let corners = |place: i32| {
            let place = place as u32 as usize;
            corners.as_chunks::<N>().0[place / 8].iter().map(move |lanes| lanes[place % 8])
        };
        let passes = |place: i32| {
            corners(place).fold(0, |any, vertex| any | self.filter[vertex as usize % FILTER])
        };
        let mut suspects =
            places.iter().rev().fold(0, |bits, &place| 2 * bits + u64::from(passes(place)));
        while suspects != 0 {
            let (at, bit) =
                (suspects.trailing_zeros() as usize, suspects & suspects.wrapping_neg());
            suspects ^= bit;
            let entries = corners(places[at]).map(|vertex| self.slots[self.slot(vertex)]);
            let mut rows =
                entries.fold(0, |rows, entry| rows | self.entries[usize::from(entry) % 512][1]);
            while rows != 0 {
                out[rows.trailing_zeros() as usize] |= bit;
                rows &= rows - 1;
            }
        }
    }
}
