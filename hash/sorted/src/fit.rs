//! Computing every box of an index whose order is settled.

use fearless_simd::prelude::*;
use pliant_core::internal::{Lock, for_each, fuzz_scaled};
use pliant_core::{Aabb, Executor, Primitives, SimdLevel, dispatch};

use crate::lanes::{Packed, Real, load, pack, transpose};
use crate::layout::{Group, Shape, planes, union};

/// Groups per task.
const CHUNK: usize = fuzz_scaled(512);

pub(crate) struct Fit<'a> {
    pub simd: SimdLevel,
    pub primitives: &'a Primitives<'a>,
    pub shape: &'a Shape,
    pub executor: &'a dyn Executor,
}

/// How well an index suits the boxes as they are now.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Quality {
    /// Too many primitives are too small for `f32`, which would make them all overlap.
    pub blurred: bool,
    /// The groups have changed size so much since the sort that another one would pay.
    pub drifted: bool,
}

#[derive(Default)]
struct Tally {
    blurred: usize,
    drift: f64,
}

impl Fit<'_> {
    /// Fills `groups`. With `record` it stores their sizes in `sizes`; without, it compares them.
    pub(crate) fn run<T: Real>(
        &self,
        corners: &[[i32; 8]],
        vertices: &mut [Packed<T>],
        groups: &mut [Group<T>],
        sizes: &mut [f64],
        record: bool,
    ) -> Quality {
        for_each(self.executor, vertices.chunks_mut(8 * CHUNK).enumerate(), |(chunk, out)| {
            dispatch!(self.simd, _ => self.box_vertices(chunk * 8 * CHUNK, out));
        });
        let mut quality = Quality::default();
        for level in 0..self.shape.levels {
            let range = self.shape.level(level);
            let (below, above) = groups.split_at_mut(range.start);
            let below = &below[self.shape.starts[level.saturating_sub(1)] as usize..];
            let tasks =
                above[..range.len()].chunks_mut(CHUNK).zip(sizes[range.clone()].chunks_mut(CHUNK));
            let total = Lock::new(Tally::default());
            for_each(self.executor, tasks.enumerate(), |(chunk, (out, sizes))| {
                let first = chunk * CHUNK;
                let own = dispatch!(self.simd, simd => {
                    match (level, self.shape.arity) {
                        (0, _) if self.primitives.common_radius().is_none() => {
                            self.box_one_by_one(simd, corners, first, out);
                        }
                        (0, 1) => self.box_primitives::<_, T, 1>(simd, corners, vertices, first, out),
                        (0, 2) => self.box_primitives::<_, T, 2>(simd, corners, vertices, first, out),
                        (0, 3) => self.box_primitives::<_, T, 3>(simd, corners, vertices, first, out),
                        (0, _) => self.box_primitives::<_, T, 4>(simd, corners, vertices, first, out),
                        _ => box_groups(simd, &below[8 * first..], out),
                    }
                    let mut tally = measure(out, sizes, record);
                    if level == 0 {
                        tally.blurred = self.count_blurred(&corners[first * self.shape.arity..], out);
                    }
                    tally
                });
                let mut total = total.lock();
                total.blurred += own.blurred;
                total.drift += own.drift;
            });
            let total = total.into_inner();
            // A blurred group may overlap all of another index, which is linear work for only a few.
            quality.blurred |= total.blurred > 2;
            quality.drifted |= total.drift > 2.0 * range.len() as f64;
        }
        quality
    }

    /// The groups that `f32` squeezes into a few steps: along all axes, or along one on which they
    /// are a stack and not quite flat. One sheet that is almost flat comes to no harm.
    #[inline(always)]
    fn count_blurred<T: Real>(&self, corners: &[[i32; 8]], groups: &[Group<T>]) -> usize {
        let mut count = 0;
        for (group, corners) in groups.iter().zip(corners.chunks(self.shape.arity)) {
            let bounds = union(group);
            // Under 128 steps, or near where `f32` underflows.
            let narrow = |k: usize| {
                bounds[k] + bounds[k + 3]
                    < T::round((bounds[k] - bounds[k + 3]).into().abs()) * T::round(1.0 / 131_072.0)
                        + T::round(1e-34)
            };
            let uneven = |k: usize| {
                let points = self.primitives.start();
                let mut all = corners.as_flattened().iter().filter_map(|&v| points.get(v as usize));
                all.next().is_some_and(|first| all.any(|point| point[k] != first[k]))
            };
            let squeezed = (0..3).any(|k| narrow(k) && uneven(k)) && may_be_stack(group, corners);
            count += usize::from(squeezed || (0..3).all(narrow));
        }
        count
    }

    #[inline(always)]
    fn box_vertices<T: Real>(&self, first: usize, out: &mut [Packed<T>]) {
        if self.primitives.is_plain() {
            for (out, &point) in out.iter_mut().zip(&self.primitives.start()[first..]) {
                *out = pack(Aabb::point(point));
            }
        } else if let Some(radius) = self.primitives.common_radius() {
            let ends = self.primitives.start()[first..].iter().zip(&self.primitives.end()[first..]);
            for (out, (&start, &end)) in out.iter_mut().zip(ends) {
                *out = pack(Aabb::point(start).union(Aabb::point(end)).grown(radius));
            }
        }
    }

    /// An element is as thick as its thickest corner, so its box is not that of its corners' boxes.
    #[inline(always)]
    fn box_one_by_one<S: Simd, T: Real>(
        &self,
        simd: S,
        corners: &[[i32; 8]],
        first: usize,
        out: &mut [Group<T>],
    ) {
        for (out, corners) in out.iter_mut().zip(corners.chunks(self.shape.arity).skip(first)) {
            let mut boxes = [load(simd, &[T::EMPTY; 8]); 8];
            for (lane, bounds) in
                boxes.iter_mut().enumerate().filter(|(lane, _)| corners[0][*lane] >= 0)
            {
                let mut own = [0; 4];
                own.iter_mut().zip(corners).for_each(|(own, corner)| *own = corner[lane] as u32);
                *bounds = load(simd, &pack::<T>(self.primitives.bounds_of(&own[..corners.len()])));
            }
            *out = group::<S, T>(boxes);
        }
    }

    #[inline(always)]
    fn box_primitives<S: Simd, T: Real, const N: usize>(
        &self,
        simd: S,
        corners: &[[i32; 8]],
        vertices: &[Packed<T>],
        first: usize,
        out: &mut [Group<T>],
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
            *out = group::<S, T>(boxes);
        }
    }
}

/// Whether the group is of points, or most of its boxes overlap though they share no vertex.
#[inline(always)]
fn may_be_stack<T: Real>(group: &Group<T>, corners: &[[i32; 8]]) -> bool {
    let mut strangers = 0;
    for own in 0..8 {
        let mut meets = [true; 8];
        for (k, plane) in planes(group).iter().enumerate() {
            let bound = group[(k + 3) % 6][own];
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
fn box_groups<S: Simd, T: Real>(simd: S, below: &[Group<T>], out: &mut [Group<T>]) {
    for (out, below) in out.iter_mut().zip(below.chunks(8)) {
        let mut boxes = [load(simd, &[T::EMPTY; 8]); 8];
        for (slot, group) in boxes.iter_mut().zip(below) {
            *slot = load(simd, union(group));
        }
        *out = group::<S, T>(boxes);
    }
}

#[inline(always)]
fn group<S: Simd, T: Real>(b: [T::Lanes<S>; 8]) -> Group<T> {
    let all = b[0].max(b[1]).max(b[2].max(b[3])).max(b[4].max(b[5]).max(b[6].max(b[7])));
    let [p0, p1, p2, p3, p4, p5] = transpose::<S, T>(b);
    [p0, p1, p2, p3, p4, p5, all.to_array()]
}

#[inline(always)]
fn measure<T: Real>(groups: &[Group<T>], sizes: &mut [f64], record: bool) -> Tally {
    let mut tally = Tally::default();
    for (group, sorted) in groups.iter().zip(sizes) {
        let bound = |k: usize| -> f64 { union(group)[k].into() };
        let size = bound(0) + bound(3) + (bound(1) + bound(4)) + (bound(2) + bound(5));
        if record {
            *sorted = size;
        } else {
            // Squared, as a group meets others in proportion to its area at least. Shrinking counts
            // too, or a mesh that shrank could then be shuffled unnoticed.
            let (small, large) = if size < *sorted { (size, *sorted) } else { (*sorted, size) };
            let ratio = (large + 1e-120) / (small + 1e-120);
            tally.drift += ratio * ratio;
        }
    }
    tally
}
