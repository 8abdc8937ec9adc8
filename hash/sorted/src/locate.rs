//! Traversing one index from a point or along a ray, nearest box first.
//!
//! The arithmetic is in `f64`, where no square overflows or vanishes. Bounds were rounded to the
//! nearest, by an error that is relative to them. That is at most the same share of the probe's
//! coordinate, by which the probe is padded, plus that share of the gap, which [`SLACK`] allows for.

use core::borrow::Borrow;

use fearless_simd::{f64x8, prelude::*};
use pliant_core::internal::{self, MAX_LEVELS};
use pliant_core::{Error, Indexed, Locator, SimdLevel, Visit, dispatch};

use crate::Sorted;
use crate::lanes::Real;
use crate::layout::{Index, Node};
use crate::placed::{Placed, Tree};

const SLACK: f64 = 1.0 + 1e-6;
/// Stands for one over zero. Times any padded gap it is beyond every hit, and never NaN.
const STEEP: f64 = 1e270;

impl Locator for Sorted {
    fn near(
        &self,
        set: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<false>(set, point, [0.0; 3], reach, Visitor::Each(visit))
    }

    fn near_by_leaves(
        &self,
        set: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut dyn FnMut(&[u32]) -> f64,
    ) -> Result<(), Error> {
        self.locate::<false>(set, point, [0.0; 3], reach, Visitor::Leaves(visit))
    }

    fn tree<'a>(&self, set: &Indexed<'a>) -> Option<internal::Tree<'a>> {
        let (Index { shape, nodes, ids, corners }, None) = Index::open(set).ok()? else {
            return None;
        };
        let tree =
            internal::Tree { levels: shape.levels, starts: shape.starts, nodes, ids, corners };
        (shape.count > 0 && set.primitives.is_plain()).then_some(tree)
    }

    fn simd(&self) -> SimdLevel {
        self.simd
    }

    fn along(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<true>(set, origin, direction, reach, Visitor::Each(visit))
    }
}

impl Sorted {
    fn locate<const RAY: bool>(
        &self,
        set: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: Visitor<'_, '_>,
    ) -> Result<(), Error> {
        let (index, fine) = Index::open(set)?;
        let radius = set.primitives.split_radius().1[1] * SLACK;
        if index.shape.count == 0 {
        } else if let Some(nodes) = fine {
            let probe = Probe::<RAY>::new(origin, direction, 2.0 * f64::EPSILON, radius + 1e-110);
            dispatch!(self.simd, simd => probe.traverse(simd, &index, |at| &nodes[at], reach, visit));
        } else {
            let probe = Probe::<RAY>::new(origin, direction, f32::EPSILON.into(), radius + 3e-45);
            dispatch!(self.simd, simd => probe.traverse(simd, &index, |at| &index.nodes[at], reach, visit));
        }
        Ok(())
    }
}

impl internal::Sealed for Placed<'_> {}

/// It searches its own index, where that is in the world, whichever set it is given.
impl Locator for Placed<'_> {
    fn near(
        &self,
        _: &Indexed<'_>,
        point: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<false>(point, [0.0; 3], reach, visit)
    }

    fn along(
        &self,
        _: &Indexed<'_>,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        self.locate::<true>(origin, direction, reach, visit)
    }
}

impl Placed<'_> {
    fn locate<const RAY: bool>(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        reach: f64,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let (tree, probe) =
            (Tree::open(self)?, Probe::<RAY>::new(origin, direction, 2.0 * f64::EPSILON, 1e-110));
        if tree.index.shape.count > 0 {
            dispatch!(self.simd, simd => probe.traverse(simd, &tree.index, #[inline(always)] |at| tree.node(simd, at), reach, Visitor::Each(visit)));
        }
        Ok(())
    }
}

/// What takes the primitives, and tells how far the search must still reach.
enum Visitor<'a, 'v> {
    /// One by one, nearest first.
    Each(&'a mut Visit<'v>),
    /// All of a leaf that are within reach at once.
    Leaves(&'a mut (dyn FnMut(&[u32]) -> f64 + 'v)),
}

/// A point, or with `RAY` a ray.
struct Probe<const RAY: bool> {
    /// Per plane of a node: added to a bound, it tells how far that lies beyond the padded origin.
    offsets: [f64; 6],
    /// Per axis: the planes through which a ray enters and leaves, and one over its speed.
    slabs: [(usize, usize, f64); 3],
}

impl<const RAY: bool> Probe<RAY> {
    #[inline(always)]
    fn new(origin: [f64; 3], direction: [f64; 3], share: f64, least: f64) -> Self {
        let (mut offsets, mut slabs) = ([0.0; 6], [(0, 0, 0.0); 3]);
        for k in 0..3 {
            let pad = origin[k].abs() * share + least;
            (offsets[k], offsets[k + 3]) = (pad + origin[k], pad - origin[k]);
            if RAY {
                let (enter, leave) = if direction[k] < 0.0 { (k + 3, k) } else { (k, k + 3) };
                slabs[k] = (enter, leave, (1.0 / direction[k].abs()).min(STEEP));
            }
        }
        Self { offsets, slabs }
    }

    /// The greatest key within `reach`. It is finite, which keeps out the unused lanes.
    #[inline(always)]
    fn limit(reach: f64) -> f64 {
        let reach = reach * SLACK;
        (if RAY { reach } else { reach * reach }).min(f64::MAX)
    }

    #[inline(always)]
    fn beyond<S: Simd, T: Real>(&self, simd: S, node: &Node<T>, plane: usize) -> f64x8<S> {
        let mut bounds = [0.0; 8];
        bounds.iter_mut().zip(&node[plane % 6]).for_each(|(out, &bound)| *out = bound.into());
        f64x8::load_array(simd, bounds) + self.offsets[plane % 6]
    }

    /// Per box: where the ray enters it, or its squared distance. Also a bit for each within `limit`.
    #[inline(always)]
    fn keys<S: Simd, T: Real>(&self, simd: S, node: &Node<T>, limit: f64) -> ([f64; 8], u64) {
        let (mut keys, mut limits) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, limit));
        for (k, &(enter, leave, pace)) in self.slabs.iter().enumerate() {
            if RAY {
                keys = keys.max(self.beyond(simd, node, enter) * -pace);
                limits = limits.min(self.beyond(simd, node, leave) * (pace * SLACK));
            } else {
                let gap = self.beyond(simd, node, k).min(self.beyond(simd, node, k + 3)).min(0.0);
                keys += gap * gap;
            }
        }
        (keys.to_array(), keys.simd_le(limits).to_bitmask())
    }

    #[inline(always)]
    fn traverse<S: Simd, T: Real, N: Borrow<Node<T>>>(
        &self,
        simd: S,
        index: &Index<'_, f32>,
        nodes: impl Fn(usize) -> N,
        reach: f64,
        mut visit: Visitor<'_, '_>,
    ) {
        let top = index.shape.levels - 1;
        let (mut level, mut node, mut limit) = (top, 0, Self::limit(reach));
        // Per level: the keys of the node that it is in, and its lanes that are left.
        let mut path = [([0.0; 8], 0); MAX_LEVELS];
        loop {
            let boxes = nodes(index.shape.starts[level] as usize + node);
            path[level] = self.keys(simd, boxes.borrow(), limit);
            if let (0, Visitor::Leaves(visit)) = (level, &mut visit)
                && let mut left @ 1.. = core::mem::take(&mut path[0].1)
            {
                let (mut ids, count) = ([0; 8], left.count_ones() as usize);
                for id in &mut ids {
                    *id = index.ids[node][left.trailing_zeros() as usize % 8] as u32;
                    left &= left.wrapping_sub(1);
                }
                limit = Self::limit(visit(&ids[..count]));
            }
            loop {
                let (keys, left) = &mut path[level];
                match take_least(keys, left, limit) {
                    Some(lane) if level > 0 => {
                        (level, node) = (level - 1, 8 * node + lane);
                        break;
                    }
                    Some(lane) => {
                        if let Visitor::Each(visit) = &mut visit {
                            limit = Self::limit(visit(index.ids[node][lane] as u32));
                        }
                    }
                    None if level == top => return,
                    None => (level, node) = (level + 1, node / 8),
                }
            }
        }
    }
}

/// Takes the lane with the least key out of `left`, unless that key is over `limit`.
#[inline(always)]
fn take_least(keys: &[f64; 8], left: &mut u64, limit: f64) -> Option<usize> {
    if *left == 0 {
        return None;
    }
    // Keys are ordered like their bits. With the lane in the lowest three, there is no branch to miss.
    let (mut least, mut rest) = (u64::MAX, *left);
    while rest != 0 {
        let lane = u64::from(rest.trailing_zeros() % 8);
        least = least.min(keys[lane as usize].abs().to_bits() & !7 | lane);
        rest &= rest - 1;
    }
    *left &= !(1 << (least % 8));
    (least & !7 <= limit.abs().to_bits()).then_some(least as usize % 8)
}
