//! Drops the cells that add nothing to a mesh.

use hashbrown::HashSet;

use crate::builder::{Builder, Cell, Tally};
use crate::shape::Shape;

/// Drops construction points, and the cells that only tag a face, an edge or a corner: all their
/// corners are nodes of one cell of a higher dimension.
pub(super) fn drop_tags(file: &mut Builder, skipped: &mut Tally) {
    let Builder { cells, nodes, positions, .. } = file;
    let dimension = |cell: &Cell| cell.shape.dimension();
    let highest = cells.iter().map(dimension).max().unwrap_or(0);
    if cells.iter().all(|cell| dimension(cell) == highest) {
        return;
    }
    // Each vertex with the cells that it could tag, sorted.
    let mut lowest = vec![u8::MAX; positions.len()];
    for cell in &*cells {
        for &corner in &nodes[cell.corners()] {
            lowest[corner as usize] = lowest[corner as usize].min(dimension(cell) as u8);
        }
    }
    let mut incidence = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        let own = nodes[cell.nodes.clone()].iter();
        let tagged = own.filter(|&&node| usize::from(lowest[node as usize]) < dimension(cell));
        incidence.extend(tagged.map(|&node| (node, index)));
    }
    incidence.sort_unstable();
    let around = |vertex: u32| {
        let from = &incidence[incidence.partition_point(|entry| entry.0 < vertex)..];
        &from[..from.partition_point(|entry| entry.0 == vertex)]
    };
    let is_tag = |cell: &Cell| {
        let corners = &nodes[cell.corners()];
        let fewest = corners.iter().map(|&corner| around(corner)).min_by_key(|cells| cells.len());
        fewest.into_iter().flatten().any(|&(_, other)| {
            dimension(&cells[other]) > dimension(cell)
                && corners.iter().all(|&corner| incidence.binary_search(&(corner, other)).is_ok())
        })
    };
    let dropped = Vec::from_iter(cells.iter().map(|cell| {
        cell.shape == Shape::ConstructionPoint || (dimension(cell) < highest && is_tag(cell))
    }));
    let mut dropped = dropped.into_iter();
    let tags = Vec::from_iter(cells.extract_if(.., |_| dropped.next() == Some(true)));
    super::count(tags.iter(), skipped);
}

/// Drops each solid cell that has the corners of an earlier one, and among finite elements each
/// such face and line too.
pub(super) fn drop_copies(file: &mut Builder, skipped: &mut Tally) {
    let least = if file.has_finite_elements { 1 } else { 3 };
    let applies = |cell: &Cell| cell.shape.dimension() >= least;
    let count = file.cells.iter().filter(|cell| applies(cell)).count();
    if count == 0 {
        return;
    }
    let mut sorted = file.nodes.clone();
    file.cells.iter().for_each(|cell| sorted[cell.corners()].sort_unstable());
    let mut seen = HashSet::with_capacity(count);
    let is_copy = |cell: &mut Cell| {
        applies(cell) && !seen.insert((cell.shape.dimension(), &sorted[cell.corners()]))
    };
    file.cells.extract_if(.., is_copy).for_each(|_| skipped.add("duplicate"));
}
