//! Refitting: computing every box of an index whose order is settled.

use fearless_simd::prelude::*;
use pliant_core::internal::{IS_COMPACT, Lock, fuzz_scaled, until_cancelled};
use pliant_core::{Aabb, Error, Executor, Primitives, SimdLevel, dispatch};

use crate::lanes::{Packed, Real, load, pack, transpose};
use crate::layout::{FLAT, Node, Shape, planes, union};
use crate::padding::SPARE;

/// Nodes per task.
const CHUNK: usize = fuzz_scaled(512);

pub(crate) struct Fit<'a> {
    pub simd: SimdLevel,
    /// Without a radius that all have in common.
    pub primitives: &'a Primitives<'a>,
    pub shape: &'a Shape,
    pub executor: &'a dyn Executor,
}

/// How well an index suits the boxes as they are now.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Quality {
    /// Too many primitives are too small for `f32`, which would make them all overlap.
    pub needs_f64: bool,
    /// The nodes have changed size so much since the sort that another one would pay.
    pub drifted: bool,
}

#[derive(Default)]
struct Tally {
    unresolved: usize,
    drift: f64,
}

impl Fit<'_> {
    /// Fills `nodes`. With `record` it stores their sizes in `sizes`; without, it compares them.
    pub(crate) fn run<T: Real>(
        &self,
        corners: &[[i32; 8]],
        vertices: &mut [Packed<T>],
        nodes: &mut [Node<T>],
        sizes: &mut [f64],
        record: bool,
    ) -> Result<Quality, Error> {
        let Some([start, end]) = self.primitives.ends().filter(|_| self.shape.ends > 1) else {
            return self.levels(corners, vertices, nodes, sizes, record);
        };
        let count = self.shape.nodes();
        let [early, late] = [(&start, 0), (&end, count)].map(|(primitives, at)| {
            let (nodes, sizes) = (&mut nodes[at..][..count], &mut sizes[at..][..count]);
            Fit { primitives, ..*self }.levels(corners, vertices, nodes, sizes, record)
        });
        let (early, late) = (early?, late?);
        Ok(Quality {
            needs_f64: early.needs_f64 || late.needs_f64,
            drifted: early.drifted || late.drifted,
        })
    }

    /// [`run`](Self::run) for one set of nodes.
    fn levels<T: Real>(
        &self,
        corners: &[[i32; 8]],
        vertices: &mut [Packed<T>],
        nodes: &mut [Node<T>],
        sizes: &mut [f64],
        record: bool,
    ) -> Result<Quality, Error> {
        // An element is as thick as its thickest corner, so its box is not that of its corners' boxes.
        let is_boxed = !IS_COMPACT && self.primitives.common_radius().is_some();
        let vertices = if is_boxed { vertices } else { &mut [] };
        if is_boxed {
            until_cancelled(
                self.executor,
                vertices.chunks_mut(8 * CHUNK).enumerate(),
                |(chunk, out)| {
                    dispatch!(self.simd, _ => self.box_vertices(chunk * 8 * CHUNK, out));
                },
            )?;
        }
        let mut quality = Quality::default();
        for level in 0..self.shape.levels {
            let range = self.shape.level(level);
            let (below, above) = nodes.split_at_mut(range.start);
            let below = &below[self.shape.starts[level.saturating_sub(1)] as usize..];
            let tasks =
                above[..range.len()].chunks_mut(CHUNK).zip(sizes[range.clone()].chunks_mut(CHUNK));
            let total = Lock::new(Tally::default());
            until_cancelled(self.executor, tasks.enumerate(), |(chunk, (out, sizes))| {
                let first = chunk * CHUNK;
                let own = dispatch!(self.simd, simd => {
                    match (level, self.shape.arity) {
                        (0, _) if IS_COMPACT || vertices.is_empty() => {
                            self.box_one_by_one(simd, corners, first, out);
                        }
                        (0, 1) => self.box_primitives::<_, T, 1>(simd, corners, vertices, first, out),
                        (0, 2) => self.box_primitives::<_, T, 2>(simd, corners, vertices, first, out),
                        (0, 3) => self.box_primitives::<_, T, 3>(simd, corners, vertices, first, out),
                        (0, _) => self.box_primitives::<_, T, 4>(simd, corners, vertices, first, out),
                        _ => box_nodes(simd, &below[8 * first..], out),
                    }
                    let mut tally = measure(out, sizes, record);
                    // There is nothing finer than `f64` to go on to.
                    if level == 0 && size_of::<T>() == 4 {
                        tally.unresolved = self.count_unresolved(&corners[first * self.shape.arity..], out);
                    }
                    if !IS_COMPACT && self.shape.arity == 4 && self.primitives.is_plain() {
                        self.mark_flat(corners, below, first, out);
                    }
                    tally
                });
                let mut total = total.lock();
                total.unresolved += own.unresolved;
                total.drift += own.drift;
            })?;
            let total = total.into_inner();
            // An unresolved node may overlap all of another index, which is linear work for only a few.
            quality.needs_f64 |= total.unresolved > 2;
            quality.drifted |= total.drift > 2.0 * range.len() as f64;
        }
        Ok(quality)
    }

    /// The nodes that `f32` squeezes into a few steps: along all axes, or along one on which they
    /// are a stack and not quite flat. One sheet that is almost flat comes to no harm, and `f64` is of no
    /// help with a single point.
    #[inline(always)]
    fn count_unresolved<T: Real>(&self, corners: &[[i32; 8]], nodes: &[Node<T>]) -> usize {
        let mut count = 0;
        for (node, corners) in nodes.iter().zip(corners.chunks(self.shape.arity)) {
            let bounds = union(node);
            // Under 128 steps, or near where `f32` underflows.
            let narrow = |k: usize| {
                bounds[k] + bounds[k + 3]
                    < T::round((bounds[k] - bounds[k + 3]).into().abs()) * T::round(1.0 / 131_072.0)
                        + T::round(1e-34)
            };
            let squeezed = (0..3).any(|k| narrow(k) && self.is_uneven(corners, k));
            count += usize::from(squeezed && ((0..3).all(narrow) || may_be_stack(node, corners)));
        }
        count
    }

    /// Whether the vertices of a leaf differ in the coordinate `k`.
    fn is_uneven(&self, corners: &[[i32; 8]], k: usize) -> bool {
        let points = self.primitives.start();
        let mut all = corners.as_flattened().iter().filter_map(|&v| points.get(v as usize));
        all.next().is_some_and(|first| all.any(|point| point[k] != first[k]))
    }

    /// Marks the nodes from `first` on that have only flat tets. Leaves have nothing `below` them.
    /// One that is a single point is left to the cap on overlaps, which tells of a collapse.
    #[inline(always)]
    fn mark_flat<T: Real>(
        &self,
        corners: &[[i32; 8]],
        below: &[Node<T>],
        first: usize,
        nodes: &mut [Node<T>],
    ) {
        for (node, at) in nodes.iter_mut().zip(first..) {
            let is_thin = |k: usize| union(node)[k] + union(node)[k + 3] == T::ZERO;
            let is_flat = if below.is_empty() {
                (0..3).any(|k| is_thin(k) && !self.is_uneven(&corners[4 * at..][..4], k))
                    && !(0..3).all(is_thin)
            } else {
                below[8 * at..].iter().take(8).all(|own| union(own)[FLAT] > T::ZERO)
            };
            node[6][FLAT] = T::round(f64::from(u8::from(is_flat)));
        }
    }

    #[inline(always)]
    fn box_vertices<T: Real>(&self, first: usize, out: &mut [Packed<T>]) {
        if self.primitives.is_plain() {
            for (out, &point) in out.iter_mut().zip(&self.primitives.start()[first..]) {
                *out = pack(Aabb::point(point));
            }
        } else {
            let ends = self.primitives.start()[first..].iter().zip(&self.primitives.end()[first..]);
            for (out, (&start, &end)) in out.iter_mut().zip(ends) {
                *out = pack(Aabb::point(start).union(Aabb::point(end)));
            }
        }
    }

    #[inline(always)]
    fn box_one_by_one<S: Simd, T: Real>(
        &self,
        simd: S,
        corners: &[[i32; 8]],
        first: usize,
        out: &mut [Node<T>],
    ) {
        for (out, corners) in out.iter_mut().zip(corners.chunks(self.shape.arity).skip(first)) {
            let mut boxes = [load(simd, &[T::EMPTY; 8]); 8];
            for (lane, bounds) in
                boxes.iter_mut().enumerate().filter(|(lane, _)| corners[0][*lane] >= 0)
            {
                let mut own = [0; 4];
                own.iter_mut().zip(corners).for_each(|(own, corner)| *own = corner[lane] as u32);
                let own = &own[..corners.len()];
                let mut exact = self.primitives.bounds_of(own);
                if self.primitives.is_by_ends() {
                    exact = exact.grown(SPARE * self.primitives.radius(own));
                }
                *bounds = load(simd, &pack::<T>(exact));
            }
            *out = node::<S, T>(boxes);
        }
    }

    #[inline(always)]
    fn box_primitives<S: Simd, T: Real, const N: usize>(
        &self,
        simd: S,
        corners: &[[i32; 8]],
        vertices: &[Packed<T>],
        first: usize,
        out: &mut [Node<T>],
    ) {
        let empty = [T::EMPTY; 8];
        for (out, corners) in out.iter_mut().zip(&corners.as_chunks::<N>().0[first..]) {
            let mut boxes = [load(simd, &empty); 8];
            for (lane, all) in boxes.iter_mut().enumerate() {
                for corner in corners {
                    // An unused lane names no vertex, and so stays empty.
                    let vertex = vertices.get(corner[lane] as u32 as usize).unwrap_or(&empty);
                    *all = all.max(load(simd, vertex));
                }
            }
            *out = node::<S, T>(boxes);
        }
    }
}

/// Whether the node is of points, or most of its boxes overlap though they share no vertex.
#[inline(always)]
fn may_be_stack<T: Real>(node: &Node<T>, corners: &[[i32; 8]]) -> bool {
    let mut strangers = 0;
    for own in 0..8 {
        let mut meets = [true; 8];
        for (k, plane) in planes(node).iter().enumerate() {
            let bound = node[(k + 3) % 6][own];
            meets.iter_mut().zip(plane).for_each(|(meets, &x)| *meets &= x + bound >= T::ZERO);
        }
        for (ours, theirs) in corners.iter().flat_map(|a| corners.iter().map(move |b| (a[own], b)))
        {
            meets.iter_mut().zip(theirs).for_each(|(meets, &vertex)| *meets &= vertex != ours);
        }
        strangers += meets.into_iter().filter(|&meets| meets).count();
    }
    corners.len() == 1 || strangers >= 24
}

#[inline(always)]
fn box_nodes<S: Simd, T: Real>(simd: S, below: &[Node<T>], out: &mut [Node<T>]) {
    for (out, below) in out.iter_mut().zip(below.chunks(8)) {
        let mut boxes = [load(simd, &[T::EMPTY; 8]); 8];
        for (slot, node) in boxes.iter_mut().zip(below) {
            *slot = load(simd, union(node));
        }
        *out = node::<S, T>(boxes);
    }
}

#[inline(always)]
fn node<S: Simd, T: Real>(b: [T::Lanes<S>; 8]) -> Node<T> {
    let all = b[0].max(b[1]).max(b[2].max(b[3])).max(b[4].max(b[5]).max(b[6].max(b[7])));
    let [p0, p1, p2, p3, p4, p5] = transpose::<S, T>(b);
    [p0, p1, p2, p3, p4, p5, all.to_array()]
}

#[inline(always)]
fn measure<T: Real>(nodes: &[Node<T>], sizes: &mut [f64], record: bool) -> Tally {
    let mut tally = Tally::default();
    for (node, sorted) in nodes.iter().zip(sizes) {
        let bound = |k: usize| -> f64 { union(node)[k].into() };
        let size = bound(0) + bound(3) + (bound(1) + bound(4)) + (bound(2) + bound(5));
        if record {
            *sorted = size;
        } else {
            // Squared, as a node meets others in proportion to its area at least. Shrinking counts
            // too, or a mesh that shrank could then be shuffled unnoticed.
            let (small, large) = if size < *sorted { (size, *sorted) } else { (*sorted, size) };
            let ratio = (large + 1e-120) / (small + 1e-120);
            tally.drift += ratio * ratio;
        }
    }
    tally
}
