//! Taking a group of lines down a tree together, level by level.
//!
//! A line alone mispredicts a branch at almost every node. A list of all lines' nodes is worked through
//! without one, and its cache misses overlap. The price is that no line ends at its first hit.
//! `docs/exactness.md` derives the padding.

use fearless_simd::{f32x8, prelude::*};
use glam::DVec3;
use pliant_core::internal::{Node, Tree, fuzz_scaled};

use crate::batch::lanes::{LANES, Vector};
use crate::batch::wide::{WIDTH, append, iota};

/// The most lines of a group.
pub const GROUP: usize = 64;
/// The longest list. Lines that meet more boxes than this are quicker one by one, nearest box first.
const ROOM: usize = 32 * GROUP / if cfg!(fuzzing) { 16 } else { 1 };
/// 2⁻²⁰: boxes grow by this share of the greatest coordinate.
const PADDING: f64 = 8.0 * f32::EPSILON as f64;
/// 2⁻³⁰: no line moves slower along one axis than this share of its fastest.
const SLOWEST: f64 = 1.0 / (1 << 30) as f64;
/// The greatest coordinates with which nothing overflows or underflows in `f32`.
pub(super) const IN_RANGE: core::ops::Range<f64> = 1e-15..1e15;
/// Fewer lines than this are quicker one by one.
pub(super) const FEWEST: usize = fuzz_scaled(2);

/// A line, ready to be tested against boxes. Time runs as its fastest coordinate does.
#[derive(Clone, Copy, Default)]
pub(super) struct Slabs {
    paces: [f32; 3],
    /// Added to a bound times the pace, they give minus the time of entering, and the time of leaving.
    offsets: [[f32; 2]; 3],
    until: f32,
    is_falling: [bool; 3],
}

impl Slabs {
    /// `origin + t * direction` up to `reach`, in a tree of this `magnitude`; `None` beyond the range of `f32`.
    #[inline(always)]
    pub(super) fn new(origin: DVec3, direction: DVec3, reach: f64, magnitude: f32) -> Option<Self> {
        let greatest = origin.abs().max_element().max(magnitude.into());
        let (pad, speed) = (greatest * PADDING, direction.abs().max_element().max(1e-200));
        let until = (reach * speed).min(4.0 * greatest) + pad;
        let mut slabs = Self { until: until as f32, ..Self::default() };
        for k in 0..3 {
            let (pace, is_falling) =
                ((speed / direction[k].abs().max(speed * SLOWEST)) as f32, direction[k] < 0.0);
            let ahead = if is_falling { -origin[k] } else { origin[k] };
            slabs.offsets[k] = [(pad + ahead) * f64::from(pace), (pad - ahead) * f64::from(pace)]
                .map(|x| x as f32);
            (slabs.paces[k], slabs.is_falling[k]) = (pace, is_falling);
        }
        IN_RANGE.contains(&greatest).then_some(slabs)
    }

    /// Negative for the boxes that it misses.
    #[inline(always)]
    fn overlap<S: Simd>(&self, simd: S, node: &Node) -> f32x8<S> {
        let (mut early, mut late) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, self.until));
        for k in 0..3 {
            let (near, far) =
                (3 * usize::from(self.is_falling[k]), 3 * usize::from(!self.is_falling[k]));
            let pace = f32x8::splat(simd, self.paces[k]);
            early = early.min(
                f32x8::load_array_ref(simd, &node[k + near]).mul_add(pace, self.offsets[k][0]),
            );
            late = late
                .min(f32x8::load_array_ref(simd, &node[k + far]).mul_add(pace, self.offsets[k][1]));
        }
        early + late
    }
}

/// The line of an entry, and its place in the tree.
#[inline(always)]
pub(super) fn split(entry: u32) -> (usize, usize) {
    (entry as usize % GROUP, entry as usize / GROUP)
}

/// Whether an entry has the bits for each of its places.
#[inline]
pub(super) fn can_number(tree: &Tree<'_>) -> bool {
    tree.starts[1] as usize <= u32::MAX as usize / (WIDTH * GROUP)
}

/// The lists of a group's lines and nodes. An entry is a line's number, plus [`GROUP`] times a node's.
pub(super) struct Stream {
    pub slabs: [Slabs; GROUP],
    lists: [[u32; ROOM + WIDTH]; 2],
}

impl Stream {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { slabs: [Slabs::default(); _], lists: [[0; _]; _] }
    }

    /// Lists the primitives whose boxes the first `count` lines may meet, line by line. Returns the list
    /// and its length, or `None` if that would be too long.
    #[inline(always)]
    pub(super) fn descend<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree<'_>,
        count: usize,
    ) -> Option<(&mut [u32], usize)> {
        if !can_number(tree) {
            return None;
        }
        let ([from, to], mut length) = (self.lists.each_mut(), count);
        let (mut from, mut to, lanes) = (from, to, iota(simd) * GROUP as u32);
        from.iter_mut().zip(0..count as u32).for_each(|(entry, line)| *entry = line);
        for level in (0..tree.levels).rev() {
            let nodes = tree.level(level);
            for &entry in &from[..core::mem::take(&mut length)] {
                if length > ROOM {
                    return None;
                }
                let (line, node) = split(entry);
                let hits = self.slabs[line].overlap(simd, &nodes[node]).simd_ge(0.0);
                length = append(to, length, lanes + (WIDTH * GROUP * node + line) as u32, hits);
            }
            core::mem::swap(&mut from, &mut to);
        }
        (length <= ROOM).then_some((from, length))
    }
}

/// The first `length` entries by fours, after the last has been repeated to fill them.
#[inline(always)]
pub(super) fn fours(list: &mut [u32], length: usize) -> &[[u32; LANES]] {
    let last = list[length.saturating_sub(1)];
    list[length..][..LANES].fill(last);
    list[..length.next_multiple_of(LANES)].as_chunks().0
}

/// Keeps at least those of the first `length` entries that `misses` gives no bit for, and returns their number.
#[inline(always)]
pub(super) fn retain(
    list: &mut [u32],
    length: usize,
    misses: impl Fn([u32; LANES]) -> u64,
) -> usize {
    let mut kept = 0;
    for at in 0..fours(list, length).len() {
        let four = list.as_chunks::<LANES>().0[at];
        let open = !misses(four) & ((1 << (length - LANES * at).min(LANES)) - 1);
        for (lane, entry) in four.into_iter().enumerate() {
            list[kept] = entry;
            kept += (open >> lane & 1) as usize;
        }
    }
    kept
}

/// The corners of four entries' primitives.
#[inline(always)]
pub(super) fn corners<S: Simd, const N: usize>(
    simd: S,
    tree: &Tree<'_>,
    points: &[[f64; 3]],
    [a, b, c, d]: [u32; LANES],
) -> [Vector<S>; N] {
    Vector::corners(
        simd,
        [
            tree.points(points, split(a).1),
            tree.points(points, split(b).1),
            tree.points(points, split(c).1),
            tree.points(points, split(d).1),
        ],
    )
}

/// What four entries' lines have in `all`.
#[inline(always)]
pub(super) fn own<S: Simd>(
    simd: S,
    all: &[[f64; 3]; GROUP],
    [a, b, c, d]: [u32; LANES],
) -> Vector<S> {
    Vector::gather(simd, [&all[split(a).0], &all[split(b).0], &all[split(c).0], &all[split(d).0]])
}

#[cfg(test)]
mod tests {
    use pliant_core::internal::baseline;

    use super::*;

    /// The box is the very point at which the line ends.
    #[test]
    fn no_rounding_takes_a_line_past_a_box() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let mut point = || {
                DVec3::from([(); 3].map(|()| {
                    f64::from(rng.i32(..)) * [1.0, 1.0, 1e-3_f32.into(), 0.0][rng.usize(..4)]
                }))
            };
            let (origin, offset) = (point(), point());
            let end = origin + offset / f64::from(1 << rng.u32(..28));
            let bounds = end.as_vec3();
            let node: Node =
                core::array::from_fn(|k| [if k < 3 { -bounds[k] } else { bounds[k % 3] }; 8]);
            if let Some(slabs) = Slabs::new(origin, end - origin, 1.0, bounds.abs().max_element()) {
                assert!(slabs.overlap(baseline(), &node)[0] >= 0.0, "{origin}, {end}");
            }
        }
    }
}
