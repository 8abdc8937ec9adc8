//! Listing the few triangles that may be the nearest to a point, in `f32`.
//!
//! The leaf that was nearest to the point before bounds the distance. With that, the tree is searched
//! level by level, which takes no branch per node.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use pliant_core::internal::{Tree, fuzz_scaled};

use super::discs::DiscCache;
use super::probe::Probe;
use crate::batch::wide::{WIDTH, append, iota};

/// The longest list of nodes.
const ROOM: usize = if cfg!(fuzzing) { 8 } else { 256 };
/// A list this long suggests that the bound is poor.
const CROWDED: usize = fuzz_scaled(32);
/// The longest shortlist.
pub(super) const LONGEST: usize = 64;

pub(super) struct Shortlister<'a, S: Simd> {
    simd: S,
    tree: &'a Tree<'a>,
    points: &'a [[f64; 3]],
    discs: DiscCache<S>,
    /// The leaf with the nearest centre so far.
    hint: Option<u32>,
    lists: [[u32; ROOM + WIDTH]; 2],
    /// Per leaf of the last list: the least that its triangles' squared distances can be.
    least: [f32x8<S>; ROOM],
}

impl<'a, S: Simd> Shortlister<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, tree: &'a Tree<'a>, points: &'a [[f64; 3]]) -> Self {
        let (discs, least) = (DiscCache::new(simd), [f32x8::splat(simd, 0.0); _]);
        Self { simd, tree, points, discs, hint: None, lists: [[0; _]; _], least }
    }

    /// Writes the places of at least the triangles within some bound of `point` to `out`, which has room for
    /// eight more than the [`LONGEST`]. Returns their number and that bound, or `None` if they are too many or it is too far.
    /// A bound of `reach` or more has been given up for `reach`.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        point: [f64; 3],
        reach: f64,
        out: &mut [u32],
    ) -> Option<(usize, f32)> {
        let (simd, probe) = (self.simd, &mut Probe::new(self.simd, point, reach)?);
        let first = self.hint.unwrap_or_else(
            #[inline(always)]
            || self.dive(probe, self.tree.levels - 1, 0),
        );
        self.measure(probe, first);
        let leaves = self.descend(probe);
        for at in 0..leaves.unwrap_or(0) {
            self.least[at] = self.measure(probe, self.lists[0][at]);
        }
        let nearest = probe.squares.simd_eq(probe.squares.reduce_min()).to_bitmask();
        self.hint = Some(probe.leaves[nearest.trailing_zeros() as usize % WIDTH])
            .filter(|&leaf| leaf != u32::MAX);

        let (limit, mut length) = (probe.limit(), 0);
        for (&leaf, least) in self.lists[0][..leaves?].iter().zip(&self.least) {
            let is_used = i32x8::load_array_ref(simd, &self.tree.ids[leaf as usize]).simd_ge(0);
            length = append(
                out,
                length,
                iota(simd) + leaf * WIDTH as u32,
                is_used & !least.simd_gt(limit),
            );
            if length > LONGEST {
                return None;
            }
        }
        Some((length, probe.bound()))
    }

    /// Lets a leaf's centres tighten the bound, and returns its triangles' least squared distances.
    #[inline(always)]
    fn measure(&mut self, probe: &mut Probe<S>, leaf: u32) -> f32x8<S> {
        let [least, centres] =
            self.discs.get(self.simd, self.tree, self.points, leaf).squares(probe.point);
        let nearer = centres.simd_lt(probe.squares);
        probe.squares = nearer.select(centres, probe.squares);
        probe.leaves = nearer.select(u32x8::splat(self.simd, leaf), probe.leaves);
        least
    }

    /// Leaves the leaves within the bound in the first list, and returns their number.
    #[inline(always)]
    fn descend(&mut self, probe: &mut Probe<S>) -> Option<usize> {
        let (simd, mut limit, mut length) = (self.simd, probe.limit(), 1);
        self.lists[(self.tree.levels - 1) % 2][0] = 0;
        for level in (1..self.tree.levels).rev() {
            let mut found = self.expand(probe, level, length, limit);
            if found > CROWDED {
                let mut best = u32x8::splat(simd, u32::MAX);
                for (&node, at) in self.lists[level % 2][..length].iter().zip(0_u32..) {
                    let lanes = iota(simd) + at * WIDTH as u32;
                    best = best.min(probe.promise(&self.tree.level(level)[node as usize]) | lanes);
                }
                let best = best.reduce_min() as usize & 0x7ff;
                let leaf = self.dive(
                    probe,
                    level - 1,
                    self.child(level - 1, self.lists[level % 2][best / WIDTH], best % WIDTH),
                );
                self.measure(probe, leaf);
                if core::mem::replace(&mut limit, probe.limit()) > limit {
                    found = self.expand(probe, level, length, limit);
                }
            }
            length = Some(found).filter(|&found| found <= ROOM)?;
        }
        Some(length)
    }

    /// Lists the nodes within `limit` under the `length` listed ones of `level`, and returns their number.
    /// That is over [`ROOM`] if they do not fit.
    #[inline(always)]
    fn expand(&mut self, probe: &Probe<S>, level: usize, length: usize, limit: f32) -> usize {
        let ([even, odd], nodes, mut found) = (&mut self.lists, self.tree.level(level), 0);
        let (from, to) = if level.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        for &node in &from[..length] {
            if found > ROOM {
                break;
            }
            let near = probe.squares(&nodes[node as usize])[0].simd_le(limit);
            found = append(to, found, iota(self.simd) + node * WIDTH as u32, near);
        }
        found
    }

    /// The leaf that the most promising box of each level leads to, from a `node` of `level`.
    #[inline(always)]
    fn dive(&self, probe: &Probe<S>, level: usize, mut node: u32) -> u32 {
        for level in (1..=level).rev() {
            let best = (probe.promise(&self.tree.level(level)[node as usize]) | iota(self.simd))
                .reduce_min();
            node = self.child(level - 1, node, best as usize % WIDTH);
        }
        node
    }

    /// The node of `level` that a lane of its `parent` stands for, or for an unused lane the last.
    #[inline(always)]
    fn child(&self, level: usize, parent: u32, lane: usize) -> u32 {
        (parent as usize * WIDTH + lane).min(self.tree.level(level).len() - 1) as u32
    }
}
