//! The neighbours of each vertex in their order around it, which tell whether its fan is simple.

use pliant_core::dispatch;
use pliant_core::internal::fuzz_scaled;
use pliant_depth::Adjacency;
use pliant_narrow::batch::Fans;

use crate::types::memory::{Budget, Buffer};
use crate::{Cause, SimdLevel};

/// Vertices per stretch.
pub(crate) const STRETCH: usize = fuzz_scaled(4096);
const NONE: u32 = u32::MAX;

/// The vertices whose triangles make one ring or one strip around them, four at a time.
#[derive(Default)]
pub(crate) struct Rims {
    /// Per four: the length of their rims and whether those are closed; the vertices; and the rims.
    rows: Buffer<[u32; 4]>,
    /// Where the rows of each stretch of vertices start, and where the last ones end.
    starts: Buffer<usize>,
}

/// A vertex's rim among those of its stretch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rim {
    length: u32,
    is_closed: bool,
    centre: u32,
    start: usize,
}

impl Rims {
    pub(crate) fn is_made(&self) -> bool {
        !self.starts.is_empty()
    }

    pub(super) fn new(
        triangles: &[[u32; 3]],
        incidence: Adjacency<'_>,
        vertices: usize,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let mut all = Self { rows: Buffer::default(), starts: Buffer::filled(1, 0, budget)? };
        let mut partners = Buffer::filled(vertices, [NONE; 2], budget)?;
        let (mut rims, mut entries) = (Buffer::<Rim>::default(), Buffer::default());
        for first in (0..vertices).step_by(STRETCH) {
            budget.check_cancelled()?;
            rims.clear();
            entries.clear();
            for centre in first as u32..vertices.min(first + STRETCH) as u32 {
                let sides = incidence.of(centre).iter().map(|&id| match triangles[id as usize] {
                    [a, b, c] | [c, a, b] | [b, c, a] if a == centre => [b, c],
                    _ => [centre; 2],
                });
                let start = entries.len();
                entries.resize(start + sides.len() + 1, NONE, budget)?;
                if sides.len() > 1 && chain(sides.clone(), &mut partners, &mut entries[start..]) {
                    let is_closed = entries.last() == Some(&entries[start]);
                    let length = sides.len() as u32 + 1;
                    rims.push(Rim { length, is_closed, centre, start }, budget)?;
                }
                sides.flatten().for_each(|end| partners[end as usize] = [NONE; 2]);
            }
            rims.sort_unstable();
            let alike = rims.chunk_by(|a, b| (a.length, a.is_closed) == (b.length, b.is_closed));
            for four in alike.flat_map(|alike| alike.chunks(4)) {
                let four = [0, 1, 2, 3].map(|lane| four[lane % four.len()]);
                let Rim { length, is_closed, .. } = four[0];
                let head = [[length, is_closed.into(), 0, 0], four.map(|rim| rim.centre)];
                let rows = (0..length as usize).map(|at| four.map(|rim| entries[rim.start + at]));
                all.rows.extend(head.into_iter().chain(rows), budget)?;
            }
            all.starts.push(all.rows.len(), budget)?;
        }
        Ok(Self { rows: Buffer::copy_of(&all.rows, budget)?, ..all })
    }

    /// Notes for each vertex of one `stretch` whether its fan is simple at these `points`.
    pub(crate) fn check(
        &self,
        simd: SimdLevel,
        points: &[[f64; 3]],
        stretch: usize,
        out: &mut [bool],
    ) {
        let mut rows = &self.rows[self.starts[stretch]..self.starts[stretch + 1]];
        out.fill(false);
        dispatch!(simd, simd => {
            while let [[length, is_closed, ..], centres, rest @ ..] = rows {
                let rim;
                (rim, rows) = rest.split_at(*length as usize);
                let simple = Fans { centres, rim, is_closed: *is_closed == 1 }.are_simple(simd, points);
                for (lane, &centre) in centres.iter().enumerate() {
                    out[centre as usize % STRETCH] = simple >> lane & 1 == 1;
                }
            }
        });
    }
}

/// Writes the ends of `sides` to `out` in order, if they make one loop or one path. It leaves each
/// end's neighbours in `partners`.
fn chain(
    sides: impl Iterator<Item = [u32; 2]> + Clone,
    partners: &mut [[u32; 2]],
    out: &mut [u32],
) -> bool {
    for (own, other) in sides.clone().flat_map(|[a, b]| [(a, b), (b, a)]) {
        match &mut partners[own as usize] {
            [free @ NONE, _] | [_, free @ NONE] => *free = other,
            _ => return false,
        }
    }
    let mut ends = sides.flatten();
    let loose = ends.clone().find(|&end| partners[end as usize][1] == NONE);
    let Some(first) = loose.or_else(|| ends.next()) else { return false };
    let (mut before, mut at) = (NONE, first);
    for (step, slot) in (0..out.len()).rev().zip(out) {
        if at == NONE || (at == first && before != NONE && step > 0) {
            return false;
        }
        let [a, b] = partners[at as usize];
        (*slot, before, at) = (at, at, if a == before { b } else { a });
    }
    true
}
