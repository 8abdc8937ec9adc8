//! Finding the leaves of an index that come near another, where either may be placed by transforms.
//!
//! A node's boxes are taken to the world as it is visited, by the formula that is applied to the
//! vertices. That formula is monotonic, so the boxes need no allowance for its rounding.

use fearless_simd::{f64x8, i32x8, prelude::*};
use pliant_core::internal::for_each;
use pliant_core::{
    Error, Executor, Indexed, MIN_COORDINATE, SimdLevel, Transform, dispatch, kernel,
};

use crate::lanes::{Real, negative};
use crate::layout::{self, Index, Node};

/// The level whose nodes are a task each.
const TASK_LEVEL: usize = 3;

/// An index, and where its primitives are in the world.
#[derive(Debug, Clone, Copy)]
pub struct Placed<'a> {
    /// The primitives, in their own frame.
    pub set: Indexed<'a>,
    /// One transform, or those of a step's ends; none if the frame is the world's.
    pub transforms: &'a [Transform],
    /// How far the primitives reach in the world, at most, beyond the boxes that are indexed.
    pub radius: f64,
    /// The instructions to use.
    pub simd: SimdLevel,
}

/// Eight boxes in the world, as the planes of a node.
type Boxes<S> = [f64x8<S>; 6];

impl<'a> Placed<'a> {
    /// The number of marks for [`mark_near`](Self::mark_near): a bit for each leaf.
    pub fn marks(&self) -> usize {
        layout::nodes(self.set.primitives.elements().count(), 1)
    }

    /// Marks at least the leaves that hold a primitive whose box overlaps one of `other`'s.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    pub fn mark_near(
        &self,
        other: &Placed<'_>,
        marks: &mut [u8],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        let (own, other) = (&Tree::open(self)?, &Tree::open(other)?);
        if other.index.shape.count > 0 {
            let top = own.top().min(TASK_LEVEL);
            for_each(executor, marks.chunks_mut(64).enumerate(), |(node, marks)| {
                dispatch!(self.simd, simd => own.mark(simd, top, node, other, marks));
            });
        }
        Ok(())
    }

    /// The ids and corners of the primitives in the marked leaves, in the order of the index. `N` is
    /// their arity.
    ///
    /// # Errors
    /// [`Error::NotIndexed`].
    #[inline]
    pub fn for_each_marked<const N: usize>(
        &self,
        marks: &[u8],
        mut visit: impl FnMut(u32, [u32; N]),
    ) -> Result<(), Error> {
        let (index, _) = Index::open(&self.set)?;
        for (node, &(mut marks)) in marks.iter().enumerate() {
            while marks != 0 {
                let leaf = 8 * node + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                let corners = &index.corners.as_chunks::<N>().0[leaf];
                for (lane, &id) in index.ids[leaf].iter().enumerate().filter(|(_, id)| **id >= 0) {
                    visit(id as u32, core::array::from_fn(|k| corners[k][lane] as u32));
                }
            }
        }
        Ok(())
    }
}

/// A [`Placed`] index, opened.
pub(crate) struct Tree<'a> {
    pub index: Index<'a, f32>,
    fine: Option<&'a [Node<f64>]>,
    transforms: &'a [Transform],
    radius: f64,
}

impl<'a> Tree<'a> {
    pub(crate) fn open(placed: &Placed<'a>) -> Result<Self, Error> {
        let (index, fine) = Index::open(&placed.set)?;
        // A transformed coordinate that is tiny reads as zero.
        let radius = placed.radius * (1.0 + f64::ALLOWANCE) + 2.0 * MIN_COORDINATE;
        Ok(Self { index, fine, transforms: placed.transforms, radius })
    }

    fn top(&self) -> usize {
        self.index.shape.levels - 1
    }

    /// The node `at` this place among all, in the world. It has no union.
    #[inline(always)]
    pub(crate) fn node<S: Simd>(&self, simd: S, at: usize) -> Node<f64> {
        let ((boxes, used), mut node) = (self.boxes_at(simd, at), [[f64::EMPTY; 8]; 7]);
        for (out, plane) in node.iter_mut().zip(boxes) {
            let count = used.count_ones() as usize;
            out[..count].copy_from_slice(&plane.to_array()[..count]);
        }
        node
    }

    /// A node's boxes in the world, and a bit for each lane that is in use.
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, level: usize, node: usize) -> (Boxes<S>, u8) {
        self.boxes_at(simd, self.index.shape.starts[level] as usize + node)
    }

    #[inline(always)]
    fn unplaced<S: Simd>(&self, simd: S, at: usize) -> Boxes<S> {
        match self.fine {
            Some(nodes) => unrounded(simd, &nodes[at]),
            None => unrounded(simd, &self.index.nodes[at]),
        }
    }

    #[inline(always)]
    fn boxes_at<S: Simd>(&self, simd: S, at: usize) -> (Boxes<S>, u8) {
        let mut local = self.unplaced(simd, at);
        if self.index.shape.ends > 1 {
            let late = self.unplaced(simd, self.index.shape.nodes() + at);
            for (plane, late) in local.iter_mut().zip(late) {
                *plane = plane.max(late);
            }
        }
        let mut world = local;
        for (end, transform) in self.transforms.iter().enumerate() {
            for (axis, row) in transform.rows().iter().enumerate() {
                for (plane, sign) in [(axis, -1.0), (axis + 3, 1.0)] {
                    let mut terms = [local[0]; 3];
                    for k in 0..3 {
                        terms[k] =
                            local[if row[k] * sign < 0.0 { k } else { k + 3 }] * row[k].abs();
                    }
                    let bound = terms[0] + terms[1] + terms[2] + row[3] * sign;
                    world[plane] = if end == 0 { bound } else { bound.max(world[plane]) };
                }
            }
        }
        for plane in &mut world {
            *plane += self.radius;
        }
        (world, !negative(i32x8::load_array_ref(simd, &self.index.ids[at])) as u8)
    }

    /// Marks the leaves under a node that are near `other`. `marks` are those of the node's task.
    fn mark<S: Simd>(
        &self,
        simd: S,
        level: usize,
        node: usize,
        other: &Tree<'_>,
        marks: &mut [u8],
    ) {
        kernel!(simd, {
            let (boxes, mut wanted) = self.boxes(simd, level, node);
            if level == 1 {
                wanted &= !marks[node % 64];
            }
            let mut near = other.touched(simd, other.top(), 0, &Probe::new(boxes, wanted), wanted);
            match level {
                0 => marks[0] |= u8::from(near != 0),
                1 => marks[node % 64] |= near,
                _ => {
                    let all_near = near == u8::MAX;
                    while near != 0 {
                        let below = 8 * node + near.trailing_zeros() as usize;
                        self.mark(simd, level - 1, below, other, marks);
                        near &= near - 1;
                        // Deep in a region of contact, looking closer would cost more than it saves.
                        // Only the last node may have fewer leaves than eight.
                        if level == 2
                            && all_near
                            && below.is_multiple_of(8)
                            && marks[below % 64] == u8::MAX
                        {
                            marks[below % 64..][..7].fill(u8::MAX);
                            near &= 1 << 7;
                        }
                    }
                }
            }
        })
    }

    /// Which of the `wanted` boxes of `probe` overlap that of a primitive under a node.
    fn touched<S: Simd>(
        &self,
        simd: S,
        level: usize,
        node: usize,
        probe: &Probe<S>,
        wanted: u8,
    ) -> u8 {
        kernel!(simd, {
            let (boxes, used) = self.boxes(simd, level, node);
            let (mut lanes, mut found) = (overlapping(&boxes, probe.union) & used, 0);
            let mut planes = [[0.0; 8]; 6];
            for k in 0..6 {
                planes[k] = boxes[k].to_array();
            }
            while lanes != 0 && found != wanted {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let own = core::array::from_fn(|k| planes[k][lane]);
                let near = overlapping(&probe.boxes, own) & wanted & !found;
                found |= match level {
                    _ if near == 0 => 0,
                    0 => near,
                    _ => self.touched(simd, level - 1, 8 * node + lane, probe, near),
                };
            }
            found
        })
    }
}

/// Eight boxes, and a box around those that are wanted.
struct Probe<S: Simd> {
    boxes: Boxes<S>,
    union: [f64; 6],
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(boxes: Boxes<S>, wanted: u8) -> Self {
        let mut union = [f64::NEG_INFINITY; 6];
        for (most, plane) in union.iter_mut().zip(boxes) {
            for (lane, bound) in plane.to_array().into_iter().enumerate() {
                *most = if wanted >> lane & 1 == 1 && bound > *most { bound } else { *most };
            }
        }
        Self { boxes, union }
    }
}

/// Boxes that hold those that a node's were rounded from.
#[inline(always)]
fn unrounded<S: Simd, T: Real>(simd: S, node: &Node<T>) -> Boxes<S> {
    let mut boxes = [f64x8::splat(simd, 0.0); 6];
    for (out, plane) in boxes.iter_mut().zip(node) {
        let mut bounds = [0.0; 8];
        bounds.iter_mut().zip(plane).for_each(|(out, &bound)| *out = bound.into());
        let bounds = f64x8::load_array(simd, bounds);
        *out = bounds + (bounds.abs() * T::ALLOWANCE + T::LEAST_NORMAL);
    }
    boxes
}

/// A bit for each of `boxes` that overlaps `other`.
#[inline(always)]
fn overlapping<S: Simd>(boxes: &Boxes<S>, other: [f64; 6]) -> u8 {
    let mut all = boxes[0].simd_ge(-other[3]);
    for k in 1..6 {
        all &= boxes[k].simd_ge(-other[(k + 3) % 6]);
    }
    all.to_bitmask() as u8
}
