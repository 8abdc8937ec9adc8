//! Which bucket each cell was given to, for a strategy that chooses freely.

use bytemuck::{Pod, Zeroable};
use pliant_core::HashFunction;
use pliant_core::internal::{Cell, blocks_for};

/// A cell that was given to a bucket.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CellEntry {
    cell: Cell,
    bucket: u32,
    /// The entry before it in its chain, counted from 1, or 0.
    next: u32,
}

/// A chained hash table from cells to buckets. Its size follows the number of entries, so chains
/// stay short however few buckets there are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Directory<H, T> {
    /// The latest entry of each chain, counted from 1, or 0.
    pub heads: H,
    pub cell_entries: T,
}

/// The number of chains for so many entries. A cell usually has several.
pub(crate) fn chains(entries: usize) -> usize {
    entries / 2 + 1
}

/// The blocks of a directory.
pub(crate) fn blocks(entries: usize, cell_entries: usize) -> usize {
    blocks_for::<u32>(chains(entries)) + blocks_for::<CellEntry>(cell_entries)
}

impl<H: AsRef<[u32]>, T: AsRef<[CellEntry]>> Directory<H, T> {
    #[inline]
    fn chain(&self, cell: Cell) -> usize {
        let mixed = HashFunction::Xor.hash(cell, 0).wrapping_mul(0x9e37_79b9);
        ((u64::from(mixed) * self.heads.as_ref().len() as u64) >> 32) as usize
    }

    #[inline]
    pub(crate) fn bucket_of(&self, cell: Cell) -> Option<u32> {
        let mut number = *self.heads.as_ref().get(self.chain(cell))?;
        loop {
            let entry = self.cell_entries.as_ref().get((number as usize).checked_sub(1)?)?;
            if entry.cell == cell {
                return Some(entry.bucket);
            }
            number = entry.next;
        }
    }
}

impl Directory<&mut [u32], &mut [CellEntry]> {
    /// Adds a cell as the entry at `place`, if there is room.
    #[inline]
    pub(crate) fn insert(&mut self, place: u32, cell: Cell, bucket: u32) -> Option<()> {
        let chain = self.chain(cell);
        let next = core::mem::replace(self.heads.get_mut(chain)?, place + 1);
        *self.cell_entries.get_mut(place as usize)? = CellEntry { cell, bucket, next };
        Some(())
    }
}
