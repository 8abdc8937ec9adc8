//! Which of a list of primitives share a vertex with which of 64 others.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::layout::Index;

/// 64 tets have at most 256 vertices, and 64 triangles of a surface about 50. Entry 0 is no vertex.
pub(crate) const ENTRIES: usize = 257;
const SLOTS: usize = 1024;
const FILTER: usize = 4096;

/// A hash table that numbers the vertices of the own primitives from 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OwnVertices {
    /// By a vertex's low bits: zero if it is certainly not there, as most are not.
    filter: [u8; FILTER],
    /// A vertex's entry, or zero.
    slots: [u16; SLOTS],
    /// Each entry's vertex.
    vertices: [i32; 512],
    /// The entries of each own primitive's corners.
    pub corners: [[u16; 4]; 64],
}

impl OwnVertices {
    /// The slot that holds `vertex`, or else the free one that it would take.
    #[inline(always)]
    fn slot(&self, vertex: i32) -> usize {
        let hash = (vertex as u32).wrapping_mul(0x9e37_79b9);
        let mut slot = (hash >> (u32::BITS - SLOTS.ilog2())) as usize;
        loop {
            let entry = u32::from(self.slots[slot]);
            // One branch for both: whether a vertex is there is hard to predict, but a clash is rare.
            if entry.min((self.vertices[entry as usize % 512] ^ vertex) as u32) == 0 {
                return slot;
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    /// Takes in the primitives at the places `own`, and returns the number of entries.
    pub(crate) fn fill<T>(&mut self, index: &Index<'_, T>, own: Range<usize>) -> usize {
        (self.filter, self.slots) = ([0; FILTER], [0; SLOTS]);
        let mut used = 1;
        for (row, place) in own.enumerate() {
            let mut entries = [0; 4];
            for (corner, vertex) in index.corners_at(place).enumerate() {
                self.filter[vertex as usize % FILTER] = 1;
                let slot = self.slot(vertex);
                let known = self.slots[slot];
                self.vertices[usize::from(used)] = vertex;
                self.slots[slot] = if known == 0 { used } else { known };
                used += u16::from(known == 0);
                entries[corner] = self.slots[slot];
            }
            self.corners[row] = core::array::from_fn(|k| entries[k.min(index.shape.arity - 1)]);
        }
        usize::from(used)
    }

    /// Sets bit `i` of an entry of `out` if the primitive at `places[i]` has that entry's vertex.
    pub(crate) fn mark<T>(&self, index: &Index<'_, T>, places: &[i32], out: &mut [u64]) {
        out.fill(0);
        match index.shape.arity {
            1 => self.mark_as::<1>(index.corners, places, out),
            2 => self.mark_as::<2>(index.corners, places, out),
            3 => self.mark_as::<3>(index.corners, places, out),
            _ => self.mark_as::<4>(index.corners, places, out),
        }
    }

    fn mark_as<const N: usize>(&self, corners: &[[i32; 8]], places: &[i32], out: &mut [u64]) {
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
            corners(places[at])
                .for_each(|vertex| out[usize::from(self.slots[self.slot(vertex)])] |= bit);
        }
    }
}
