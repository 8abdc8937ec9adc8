//! Merges vertices at equal positions.

use hashbrown::HashMap;

use crate::builder::Builder;

/// Equal for equal positions.
pub(crate) fn key(point: [f64; 3]) -> [u64; 3] {
    // Adding zero turns -0 into 0.
    point.map(|x| (x + 0.0).to_bits())
}

/// Each used vertex that lies on an earlier one, in order, with the first of those.
fn twins(file: &Builder) -> Vec<[u32; 2]> {
    let mut used = vec![false; file.positions.len()];
    for cell in &file.cells {
        file.nodes[cell.nodes.clone()].iter().for_each(|&node| used[node as usize] = true);
    }
    let mut seen = HashMap::with_capacity(used.len());
    let vertices = (0..).zip(&file.positions).filter(|&(vertex, _)| used[vertex as usize]);
    let pairs = vertices.map(|(vertex, &at)| [vertex, *seen.entry(key(at)).or_insert(vertex)]);
    pairs.filter(|[vertex, first]| vertex != first).collect()
}

/// Makes cells use the first vertex at each position, and returns the [`twins`].
pub(super) fn weld(file: &mut Builder) -> Vec<[u32; 2]> {
    let twins = twins(file);
    let mut kept = Vec::from_iter(0..file.positions.len() as u32);
    twins.iter().for_each(|&[vertex, first]| kept[vertex as usize] = first);
    file.nodes.iter_mut().for_each(|node| *node = kept[*node as usize]);
    twins
}

/// How many vertices welding would remove, if the file looks cut apart: a cell has two corners
/// with a twin, or a line has one. Surfaces that only touch in a point do not.
pub(crate) fn seams(file: &Builder) -> Option<usize> {
    let twins = twins(file);
    let mut has_twin = vec![false; file.positions.len()];
    twins.as_flattened().iter().for_each(|&vertex| has_twin[vertex as usize] = true);
    let is_cut = file.cells.iter().any(|cell| {
        let corners = file.nodes[cell.corners()].iter().filter(|&&at| has_twin[at as usize]);
        cell.shape.dimension() > 0 && corners.count() >= cell.shape.dimension().min(2)
    });
    is_cut.then_some(twins.len())
}
