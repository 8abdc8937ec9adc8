//! Deriving a mesh's edges and the vertices that it uses.

use pliant_core::Serial;
use pliant_core::internal::radix_sort;

use crate::Cause;
use crate::types::memory::{Budget, Buffer};

/// Collects `items` in no more memory than they take.
fn collect_exactly<T: Copy>(
    items: impl Iterator<Item = T> + Clone,
    budget: &Budget,
) -> Result<Buffer<T>, Cause> {
    let mut all = Buffer::default();
    all.reserve(items.clone().count(), budget)?;
    all.extend(items, budget).map(|()| all)
}

pub(super) fn used_vertices(
    indices: &[u32],
    vertices: usize,
    budget: &Budget,
) -> Result<Buffer<u32>, Cause> {
    let mut used = Buffer::filled(vertices, false, budget)?;
    indices.iter().for_each(|&index| used[index as usize] = true);
    collect_exactly((0..vertices as u32).filter(|&vertex| used[vertex as usize]), budget)
}

/// The distinct edges, lower index first, ascending.
pub(super) fn edges(
    triangles: &[[u32; 3]],
    vertices: usize,
    budget: &Budget,
) -> Result<Buffer<[u32; 2]>, Cause> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges = Buffer::collect(sides.map(|(a, b)| [a.min(b), a.max(b)]), budget)?;
    let mut spare = Buffer::filled(edges.len(), [0; 2], budget)?;
    radix_sort(
        &mut edges,
        &mut spare,
        usize::BITS - vertices.leading_zeros(),
        |edge| edge[0],
        &Serial,
    )?;
    edges
        .chunk_by_mut(|a, b| a[0] == b[0])
        .for_each(|row| row.sort_unstable_by_key(|edge| edge[1]));
    edges.dedup();
    collect_exactly(edges.iter().copied().filter(|[a, b]| a != b), budget)
}
