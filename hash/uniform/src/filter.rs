//! Looking a segment or triangle up only in the cells that it may pass through.
//!
//! An index serves searches for boxes too, so it lists every cell of each box, and only the probe
//! is filtered. If two primitives meet, the cell of that point is in the one's box and passes the
//! other's filter.

use core::ops::ControlFlow::{self, Continue};

use glam::DVec3;
use pliant_core::internal::{CarverMut, Cell, Cells, Grid};
use pliant_core::{Block, Search};
use pliant_hash_table::Probe;

use crate::plane::Plane;
use crate::traversal;

/// Only primitives within this many cells of the origin are filtered. Rounding a coordinate there
/// moves it by at most 2⁻²⁴ of a cell.
const RANGE: f64 = (1 << 29) as f64;

pub(crate) struct Filters<'a> {
    grid: Grid,
    /// Per slot of the other set, the last probe that met it. A filter may skip the cell that a pair
    /// belongs to, so this is what keeps pairs from coming twice.
    mailboxes: &'a mut [u32],
    cleared: bool,
}

impl<'a> Filters<'a> {
    /// `None` if `search` allows no filter.
    pub(crate) fn new(search: &Search<'_>, grid: Grid, scratch: &'a mut [Block]) -> Option<Self> {
        let [a, b] = [&search.first.primitives, &search.second.primitives];
        let mailboxes = CarverMut(scratch).take(a.elements().count().max(b.elements().count()))?;
        let allowed = search.only_meeting && a.is_plain() && b.is_plain();
        allowed.then_some(Self { grid, mailboxes, cleared: false })
    }

    /// Finds the pairs of `probe`, whose box lies in `cells`, unless no filter would help.
    pub(crate) fn test(
        &mut self,
        probe: &mut Probe<'_, '_>,
        cells: &Cells,
    ) -> Option<ControlFlow<()>> {
        if cells.spans.iter().filter(|&&span| span > 1).count() < 2 {
            return None;
        }
        let ((primitives, id), grid) = (probe.primitive(), self.grid);
        let point = |vertex: u32| {
            let point = DVec3::from(primitives.start()[vertex as usize].map(|x| grid.scale(x)));
            (point.abs().max_element() <= RANGE).then_some(point)
        };
        match *primitives.corners(&id) {
            [a, b] => {
                let (a, b) = (point(a)?, point(b)?);
                let steps = (b - a).abs().element_sum() as u64;
                (steps <= cells.count() && !probe.is_huge(steps)).then(|| {
                    traversal::visit(a, b, |cell| match cells.contains(cell) {
                        true => self.test_cell(probe, cell),
                        false => Continue(()),
                    })?;
                    probe.test_overflow()
                })
            }
            [a, b, c] if !probe.is_huge(cells.count()) => {
                let plane = Plane::of([point(a)?, point(b)?, point(c)?]);
                let flow = cells.visit(|cell| match plane.meets(cell) {
                    true => self.test_cell(probe, cell),
                    false => Continue(()),
                });
                Some(if flow.is_break() { flow } else { probe.test_overflow() })
            }
            _ => None,
        }
    }

    fn test_cell(&mut self, probe: &mut Probe<'_, '_>, cell: Cell) -> ControlFlow<()> {
        if !core::mem::replace(&mut self.cleared, true) {
            self.mailboxes.fill(u32::MAX);
        }
        let (other, own) = (probe.other, probe.slot);
        probe.test(other.slots(other.home(cell, 0)), |slot, _| {
            core::mem::replace(&mut self.mailboxes[slot as usize], own) != own
        })
    }
}
