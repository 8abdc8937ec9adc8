//! One primitive looking for those of the other set that its box overlaps.

use core::array::from_fn;
use core::ops::ControlFlow::{self, Continue};

use pliant_core::internal::{Cell, Cells};
use pliant_core::{Aabb, Primitives};

use crate::layout::{CHUNK, id};
use crate::output::Output;
use crate::{Index, Record};

/// So many cells are always looked up.
const FEW_CELLS: u64 = 512;

/// A primitive, and the index that it is looked up in.
pub struct Probe<'p, 'a> {
    pub(crate) own: &'p Index<'a>,
    pub(crate) output: &'p mut Output<'a>,
    /// The index of the other set.
    pub other: &'p Index<'a>,
    /// Its slot.
    pub slot: u32,
    /// Its level in its own index.
    pub level: i32,
    /// Its box, cut down to that of the whole other set.
    pub bounds: Aabb,
    /// The lowest slot that it pairs with. Within one set, that starts as the one after its own.
    pub least: u32,
}

impl<'a> Probe<'_, 'a> {
    /// Its set, and its id there.
    #[inline]
    pub fn primitive(&self) -> (&Primitives<'a>, u32) {
        (&self.own.primitives, id(&self.own.primitives, self.slot))
    }

    /// Pairs it with those of the ascending `slots` that it overlaps and that `accept` takes.
    #[inline]
    pub fn test(
        &mut self,
        slots: &[u32],
        accept: impl FnMut(u32, &Record) -> bool,
    ) -> ControlFlow<()> {
        let from = if self.least > 0 { slots.partition_point(|&s| s < self.least) } else { 0 };
        self.test_each(slots[from..].iter().copied(), accept)
    }

    #[inline]
    fn test_each(
        &mut self,
        mut slots: impl ExactSizeIterator<Item = u32>,
        mut accept: impl FnMut(u32, &Record) -> bool,
    ) -> ControlFlow<()> {
        let (output, records, bounds) = (&mut *self.output, self.other.records, self.bounds);
        loop {
            let step = slots.len().min(output.step());
            output.make_room(step)?;
            let (probes, others) = (&mut *output.probes, &mut *output.others);
            let mut length = output.length;
            for slot in slots.by_ref().take(step) {
                let Some(record) = records.get(slot as usize) else { continue };
                (probes[length], others[length]) = (self.slot, slot);
                length += usize::from(bounds.overlaps(&record.bounds) & accept(slot, record));
            }
            output.length = length;
            if slots.len() == 0 {
                return Continue(());
            }
        }
    }

    /// Pairs it with the primitives of `level` in its `cells`, whose buckets' slots `bucket` gives.
    #[inline]
    pub fn test_cells(
        &mut self,
        cells: &Cells,
        level: i32,
        bucket: impl Fn(Cell) -> &'a [u32],
    ) -> ControlFlow<()> {
        cells.visit(|cell| {
            // A pair belongs to the cell that is, on each axis, the first of one box and not before
            // the first of the other. That also turns away whatever a hash collision brought here.
            let place = [cell[0], cell[1], cell[2], level];
            let behind: [u32; 4] =
                from_fn(|k| if k < 3 && cell[k] == cells.first[k] { 1 << 30 } else { 0 });
            self.test(bucket(cell), |_, other| {
                let gap = |k: usize| place[k].wrapping_sub(other.place[k]) as u32;
                (0..4).fold(true, |all, k| all & (gap(k) <= behind[k]))
            })
        })
    }

    /// Whether testing every primitive of the other set is quicker than looking up so many cells.
    #[inline]
    pub fn is_huge(&self, cells: u64) -> bool {
        cells > FEW_CELLS && cells as f64 * self.other.cell_cost() > self.other.records.len() as f64
    }

    /// Pairs it with the primitives that overflowed.
    #[inline]
    pub fn test_overflow(&mut self) -> ControlFlow<()> {
        match self.other.overflow() {
            [] => Continue(()),
            slots => self.test(slots, |_, _| true),
        }
    }

    /// Pairs it with all primitives of an index of one level, those that overflowed included.
    #[inline]
    pub fn test_grid(
        &mut self,
        cells: &Cells,
        bucket: impl Fn(Cell) -> &'a [u32],
    ) -> ControlFlow<()> {
        if self.is_huge(cells.count()) {
            return self.test_all();
        }
        self.test_overflow()?;
        self.test_cells(cells, 0, bucket)
    }

    fn test_all(&mut self) -> ControlFlow<()> {
        let count = self.other.records.len() as u32;
        for (chunk, start) in self.other.chunks.iter().zip((0..count).step_by(CHUNK)) {
            let end = if chunk.overlaps(&self.bounds) { start + CHUNK as u32 } else { start };
            self.test_each(start.max(self.least)..end.min(count), |_, _| true)?;
        }
        Continue(())
    }
}
