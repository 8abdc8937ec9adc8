//! Building an index: sort if needed, then fit the boxes in the precision that they need.

use bytemuck::Zeroable;
use pliant_core::internal::{CarverMut, Entry, IS_COMPACT, fuzz_scaled, until_cancelled};
use pliant_core::{Block, Error, Executor, Primitives, SimdLevel};

use crate::fit::{Fit, Quality};
use crate::layout::{Header, Parts, Shape, prefetch_if_small};
use crate::order::Sorter;

/// An order that serves this many more frames repays being tightened.
const LASTING: u32 = 3;
/// Nodes per task.
const CHUNK: usize = fuzz_scaled(1024);

/// Where an index gets the order of its primitives from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Sort,
    /// The one that it holds, for as long as its nodes stay compact.
    Reuse,
    AsGiven,
}

pub(crate) fn build(
    simd: SimdLevel,
    primitives: &Primitives<'_>,
    index: &mut [Block],
    order: Order,
    executor: &dyn Executor,
) -> Result<(), Error> {
    let primitives = &primitives.split_radius().0;
    prefetch_if_small(index);
    let shape = Shape::of(primitives);
    let mut parts = Parts::carve(&shape, index).ok_or(full(&shape, false))?;
    // An index that an error leaves half built must not open.
    let before = core::mem::replace(parts.header, Header::zeroed());
    let fit = Fit { simd, primitives, shape: &shape, executor };

    let known = order == Order::Reuse && before.precision_for(&shape).is_some();
    let refitted = known.then(|| fit_boxes(&fit, &mut parts, false).ok()).flatten();
    let (quality, refits) = match refitted.filter(|quality| !quality.drifted) {
        Some(quality) => (quality, before.refits.saturating_add(1)),
        None => {
            // The next order will probably last about as long as this one did.
            sort(&fit, &mut parts, order, !known || before.refits >= LASTING)?;
            (fit_boxes(&fit, &mut parts, true)?, 0)
        }
    };
    *parts.header = Header { refits, ..shape.header(quality.needs_f64) };
    Ok(())
}

fn full(shape: &Shape, fine: bool) -> Error {
    Error::ScratchFull { needed: shape.blocks(fine) }
}

/// Fits in `f32`, and in `f64` too if that cannot tell the boxes apart.
fn fit_boxes(fit: &Fit<'_>, parts: &mut Parts<'_>, record: bool) -> Result<Quality, Error> {
    let vertices = CarverMut(parts.temporary).take(fit.shape.vertex_boxes());
    let vertices = vertices.ok_or_else(|| full(fit.shape, false))?;
    let coarse = fit.run::<f32>(parts.corners, vertices, parts.coarse, parts.sizes, record)?;
    if !coarse.needs_f64 {
        return Ok(coarse);
    }
    let (nodes, vertices) = parts.fine.as_mut().ok_or_else(|| full(fit.shape, true))?;
    let fine = fit.run::<f64>(parts.corners, vertices, nodes, parts.sizes, record)?;
    Ok(Quality { needs_f64: true, ..fine })
}

/// Sorts the primitives, and stores their ids and corners in that order. A `lasting` order is
/// worth more care.
fn sort(fit: &Fit<'_>, parts: &mut Parts<'_>, order: Order, lasting: bool) -> Result<(), Error> {
    let Fit { simd, primitives, shape, executor } = *fit;
    let both: &mut [Entry] =
        CarverMut(parts.temporary).take(2 * shape.count).ok_or_else(|| full(shape, false))?;
    let (entries, spare) = both.split_at_mut(shape.count);
    let sorter = Sorter { simd, primitives };
    sorter.list(entries);
    if order != Order::AsGiven {
        sorter.sort(entries, spare, executor)?;
        if lasting && !IS_COMPACT {
            sorter.tighten(entries, executor)?;
        }
    }

    let ids = parts.ids[shape.level(0)].chunks_mut(CHUNK);
    let tasks =
        entries.chunks(8 * CHUNK).zip(ids).zip(parts.corners.chunks_mut(CHUNK * shape.arity));
    until_cancelled(executor, tasks, |((entries, ids), corners)| {
        for ((entries, ids), corners) in
            entries.chunks(8).zip(ids).zip(corners.chunks_mut(shape.arity))
        {
            if entries.len() < 8 {
                *ids = [-1; 8];
                corners.fill([-1; 8]);
            }
            for (lane, entry) in entries.iter().enumerate() {
                ids[lane] = entry.id as i32;
                for (corner, &vertex) in corners.iter_mut().zip(primitives.corners(&entry.id)) {
                    corner[lane] = vertex as i32;
                }
            }
        }
    })?;

    for level in 1..shape.levels {
        let (below, above) = parts.ids.split_at_mut(shape.level(level).start);
        for (out, below) in above.iter_mut().zip(below[shape.level(level - 1)].chunks(8)) {
            *out = [-1; 8];
            for (greatest, ids) in out.iter_mut().zip(below) {
                *greatest = ids.iter().copied().fold(-1, i32::max);
            }
        }
    }
    Ok(())
}
