//! Collecting pairs into batches.

use core::ops::ControlFlow;

use bytemuck::cast_slice_mut;
use pliant_core::{Batch, Search};

/// Pairs per batch.
pub(crate) const BATCH: usize = 1024;
/// Marks a second id whose `f32` box only touches the first's, so that the true ones may not.
pub(crate) const TIE: i32 = i32::MIN;

/// Room for a batch, and for the eight lanes that a store may write beyond it.
pub(crate) type Column = [i32; BATCH + 8];

pub(crate) struct Output<'a> {
    pub search: &'a Search<'a>,
    pub receive: &'a mut dyn FnMut(Batch<'_>) -> ControlFlow<()>,
    pub firsts: &'a mut Column,
    pub seconds: &'a mut Column,
    pub length: usize,
    pub overlaps: usize,
}

impl Output<'_> {
    /// Hands on what has been collected.
    pub(crate) fn flush(&mut self) -> ControlFlow<()> {
        let mut length = core::mem::take(&mut self.length);
        let overlaps = core::mem::take(&mut self.overlaps);
        if overlaps == 0 {
            return ControlFlow::Continue(());
        }
        if !self.search.loose && self.seconds[..length].iter().fold(0, |any, id| any | id) < 0 {
            length = self.settle_ties(length);
        }
        let firsts = cast_slice_mut(&mut self.firsts[..length]);
        let seconds = cast_slice_mut(&mut self.seconds[..length]);
        (self.receive)(Batch { firsts, seconds, overlaps })
    }

    /// Tests the marked pairs in `f64`, and returns how many pairs are left.
    fn settle_ties(&mut self, length: usize) -> usize {
        let Search { first, second, .. } = self.search;
        let mut known = (-1, pliant_core::Aabb::EMPTY);
        let mut kept = 0;
        for at in 0..length {
            let (a, b) = (self.firsts[at], self.seconds[at] & !TIE);
            if self.seconds[at] != b {
                if known.0 != a {
                    known = (a, first.primitives.bounds(a as u32));
                }
                if !known.1.overlaps(&second.primitives.bounds(b as u32)) {
                    continue;
                }
            }
            (self.firsts[kept], self.seconds[kept]) = (a, b);
            kept += 1;
        }
        kept
    }
}
