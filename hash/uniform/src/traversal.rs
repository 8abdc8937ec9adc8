//! The cells that a segment passes through, after Amanatides and Woo, "A Fast Voxel Traversal
//! Algorithm for Ray Tracing" (1987).
//!
//! Their method moves a point, which passes an edge or corner of cells on one side only. This moves
//! a tiny cube instead, so that no cell is lost to a tie or to rounding.

use core::array::from_fn;
use core::ops::ControlFlow::{self, Continue};

use glam::DVec3;
use pliant_core::internal::{Cell, Cells, floor};

use crate::margin::CELL_MARGIN;

/// Calls `visit` once on each cell that the segment, given in units of cells, may meet.
pub(crate) fn visit(
    start: DVec3,
    end: DVec3,
    mut visit: impl FnMut(Cell) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // In a mirror, where cell c is cell -1 - c, no coordinate falls.
    let mirrored = end.cmplt(start);
    let [start, end] = [start, end].map(|point| DVec3::select(mirrored, -point, point));
    let (step, front) = (end - start, start + CELL_MARGIN);
    let cell = |point: DVec3| point.to_array().map(|x| floor(x) as i32);
    // Not a running sum, whose error would grow along the way.
    let crossing = |axis: usize, cell: i32| (f64::from(cell + 1) - front[axis]) / step[axis];

    // The cube has just entered the cells from `low` to `high`.
    let (mut low, mut high) = (cell(start - CELL_MARGIN), cell(front));
    let mut next: [f64; 3] = from_fn(|axis| crossing(axis, high[axis]));
    loop {
        let first = from_fn(|k| if mirrored.test(k) { !high[k] } else { low[k] });
        Cells { first, spans: from_fn(|k| high[k].abs_diff(low[k]) + 1) }.visit(&mut visit)?;
        let axis = usize::from(next[1] < next[0]);
        let axis = if next[2] < next[axis] { 2 } else { axis };
        if next[axis] > 1.0 {
            return Continue(());
        }
        low = cell(start + step * next[axis] - CELL_MARGIN);
        high[axis] += 1;
        low[axis] = high[axis];
        next[axis] = crossing(axis, high[axis]);
    }
}
