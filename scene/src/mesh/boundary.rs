//! Finding the boundary of a mesh of tets. Faces are compared only with those that have the same least corner.

use crate::Cause;
use crate::types::memory::{Budget, Buffer};

/// The corners of the face opposite each corner, wound outward if the tet has a positive volume.
const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

/// The faces of one tet alone, by tet and then by opposite corner, each wound away from its tet. A tet
/// that repeats an earlier one's corners is passed over.
pub(super) fn boundary(
    tets: &[[u32; 4]],
    points: &[[f64; 3]],
    budget: &Budget,
) -> Result<Buffer<[u32; 3]>, Cause> {
    let mut lone = Buffer::filled(4 * tets.len(), false, budget)?;
    let (ends, members) = by_least_corners(tets, points.len(), budget)?;
    let (mut faces, mut table, mut start) = (Buffer::default(), Buffer::default(), 0);
    for (&end, vertex) in ends.iter().zip(0_u32..) {
        if vertex % 1024 == 0 {
            budget.check_cancelled()?;
        }
        let members = &members[core::mem::replace(&mut start, end) as usize..end as usize];
        faces.stretch(4 * members.len(), Face::default(), budget)?;
        let count = faces_from(vertex, tets, members, &mut faces);
        let size = (4 * count).next_power_of_two();
        table.stretch(size, 0, budget)?;
        mark_lone(&faces[..count], &mut table[..size], &mut lone);
    }
    let wound = (0..lone.len()).filter(|&number| lone[number]).map(|number| {
        let tet = tets[number / 4];
        let [a, b, c] = FACES[number % 4].map(|corner| tet[corner]);
        if pliant_narrow::tet_volume(tet.map(|vertex| points[vertex as usize])) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    });
    Buffer::collect(wound, budget)
}

/// A face whose least corner is known.
#[derive(Clone, Copy, Default)]
struct Face {
    /// The other two, ascending.
    rest: [u32; 2],
    /// The tet's corner that it is opposite, and that one's number among all tets' corners.
    opposite: u32,
    number: u32,
}

/// Per vertex, the tets that have a face whose least corner it is: where its list ends, and the lists.
fn by_least_corners(
    tets: &[[u32; 4]],
    vertices: usize,
    budget: &Budget,
) -> Result<(Buffer<u32>, Buffer<u32>), Cause> {
    let least_two = |&[a, b, c, d]: &[u32; 4]| {
        let (ab, cd) = (a.min(b), c.min(d));
        [ab.min(cd), ab.max(cd).min(a.max(b).min(c.max(d)))].map(|vertex| vertex as usize)
    };
    let (mut ends, mut total) = (Buffer::filled(vertices, 0, budget)?, 0);
    for [first, second] in tets.iter().map(least_two) {
        ends[first] += 1;
        ends[second] += u32::from(first != second);
    }
    ends.iter_mut().for_each(|slot| total += core::mem::replace(slot, total));
    let mut members = Buffer::filled(total as usize, 0, budget)?;
    for (both @ [first, second], tet) in tets.iter().map(least_two).zip(0..) {
        for &vertex in &both[..1 + usize::from(first != second)] {
            members[ends[vertex] as usize] = tet;
            ends[vertex] += 1;
        }
    }
    Ok((ends, members))
}

/// Writes the faces of the `members` of `tets` whose least corner is `vertex`, and returns their number.
fn faces_from(vertex: u32, tets: &[[u32; 4]], members: &[u32], out: &mut [Face]) -> usize {
    let mut count = 0;
    for &tet in members {
        let corners = tets[tet as usize];
        for (at, face) in FACES.into_iter().enumerate() {
            let [a, b, c] = face.map(|corner| corners[corner]);
            let rest = [a.min(b).max(a.max(b).min(c)), a.max(b).max(c)];
            out[count] = Face { rest, opposite: corners[at], number: 4 * tet + at as u32 };
            count += usize::from(a.min(b).min(c) == vertex);
        }
    }
    count
}

/// Marks those of `faces` that only copies of their tet share, with a hash `table` of any content.
fn mark_lone(faces: &[Face], table: &mut [u32], lone: &mut [bool]) {
    table.fill(u32::MAX);
    let mask = table.len() - 1;
    for (face, at) in faces.iter().zip(0..) {
        let key = u64::from(face.rest[0]) << 32 | u64::from(face.rest[1]);
        let mut slot =
            ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        // Whether a face is the first cannot be predicted, so both cases take one way.
        let first = loop {
            let first = &faces[table[slot].min(at) as usize];
            if first.rest == face.rest {
                break first;
            }
            slot = (slot + 1) & mask;
        };
        table[slot] = table[slot].min(at);
        let (is_first, is_copy) = (
            first.number == face.number,
            (first.number / 4 != face.number / 4) & (first.opposite == face.opposite),
        );
        lone[first.number as usize] = is_first | lone[first.number as usize] & is_copy;
    }
}
