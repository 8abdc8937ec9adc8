//! Deriving a mesh's boundary, its edges and the vertices that it uses.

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

/// Sorts tuples that start with a vertex index. Only those that share it are ever compared.
fn sort<const N: usize>(
    tuples: &mut [[u32; N]],
    vertices: usize,
    budget: &Budget,
) -> Result<(), Cause> {
    let bits = usize::BITS - vertices.leading_zeros();
    let mut spare = Buffer::filled(tuples.len(), [0; N], budget)?;
    radix_sort(tuples, &mut spare, bits, |tuple| tuple[0], &Serial)?;
    tuples.chunk_by_mut(|a, b| a[0] == b[0]).for_each(<[_]>::sort_unstable);
    Ok(())
}

/// The distinct edges, lower index first, ascending.
pub(super) fn edges(
    triangles: &[[u32; 3]],
    vertices: usize,
    budget: &Budget,
) -> Result<Buffer<[u32; 2]>, Cause> {
    let sides = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges = Buffer::collect(sides.map(|(a, b)| [a.min(b), a.max(b)]), budget)?;
    sort(&mut edges, vertices, budget)?;
    edges.dedup();
    collect_exactly(edges.iter().copied().filter(|[a, b]| a != b), budget)
}

/// The corners of the face opposite each corner, wound outward if the tet has a positive volume.
const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// The faces of one tet alone, by tet and then by opposite corner, each wound away from its tet. A tet
/// that repeats an earlier one's corners is passed over.
pub(super) fn boundary(
    tets: &[[u32; 4]],
    points: &[[f64; 3]],
    budget: &Budget,
) -> Result<Buffer<[u32; 3]>, Cause> {
    // A face's number is that of its opposite corner among all corners.
    let face =
        |number: u32| FACES[number as usize % 4].map(|corner| tets[number as usize / 4][corner]);
    let keyed = (0..4 * tets.len()).map(|number| {
        let [a, b, c] = face(number as u32);
        [a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c), number as u32]
    });
    let mut faces = Buffer::collect(keyed, budget)?;
    sort(&mut faces, points.len(), budget)?;
    let is_copy = |a: u32, b: u32| {
        a / 4 != b / 4 && tets.as_flattened()[a as usize] == tets.as_flattened()[b as usize]
    };
    let single = faces
        .chunk_by(|a, b| a[..3] == b[..3])
        .filter(|same| same[1..].iter().all(|other| is_copy(same[0][3], other[3])));
    let mut numbers = Buffer::collect(single.map(|same| same[0][3]), budget)?;
    numbers.sort_unstable();
    let wound = numbers.iter().map(|&number| {
        let [a, b, c] = face(number);
        let corners = tets[number as usize / 4].map(|vertex| points[vertex as usize]);
        if pliant_narrow::tet_volume(corners) < 0.0 { [a, c, b] } else { [a, b, c] }
    });
    Buffer::collect(wound, budget)
}
