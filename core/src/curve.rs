//! Sorting points so that consecutive ones lie close together.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i32x8, prelude::*};

use crate::executor::{Cancellable, for_each, fuzz_scaled, try_each, until_cancelled};
use crate::lock::Lock;
use crate::sort::radix_sort;
use crate::{Aabb, Error, Executor, SimdLevel, dispatch, hilbert};

/// A cell with more points than this gets a grid of its own.
const CROWDED: usize = 12;
/// Entries per task.
const CHUNK: usize = fuzz_scaled(4096);
/// The number of centres that a grid's extent is taken from.
const SAMPLES: usize = 64;
/// Each grid is several times finer than the one it lies in, so only centres spaced like powers of
/// ten get this deep. The limit bounds the stack; it can cost speed, never a pair.
const MAX_DEPTH: u32 = 24;

/// A point and its place on the curve.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Its cell in the finest grid that it was sorted by.
    pub key: u32,
    /// Which point it is.
    pub id: u32,
}

/// A Hilbert curve through some points.
#[derive(Debug)]
pub struct Curve<F> {
    /// The instructions to hash with.
    pub simd: SimdLevel,
    /// Gives the point with an id.
    pub centre: F,
}

impl<F: Fn(u32) -> [f64; 3] + Sync> Curve<F> {
    /// Puts `entries` in order. `spare` is as long. A sort that is cancelled leaves anything in both.
    pub fn sort(
        &self,
        entries: &mut [Entry],
        spare: &mut [Entry],
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        self.refine(entries, spare, 0, executor)
    }

    /// Sorts by the cells of a grid fitted to `entries`, then each crowded cell in turn.
    fn refine(
        &self,
        entries: &mut [Entry],
        spare: &mut [Entry],
        depth: u32,
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        if entries.len() <= 8 || depth == MAX_DEPTH {
            return Ok(());
        }
        // A surface of n points is about √n cells wide.
        let bits = (entries.len().ilog2() / 2 + 1).min(hilbert::MAX_BITS);
        let Some(grid) = self.grid(entries, bits, executor) else { return Ok(()) };
        until_cancelled(executor, entries.chunks_mut(CHUNK), |chunk| {
            dispatch!(self.simd, simd => self.hash(simd, &grid, chunk));
        })?;
        radix_sort(entries, spare, 3 * bits, |entry| entry.key, executor)?;

        // Cut at cell borders. A cell too long for one task keeps all threads; the rest share them.
        let (mut entries, mut spare) = (entries, spare);
        while !entries.is_empty() {
            let (start, end) = long_cell(entries).unwrap_or((entries.len(), entries.len()));
            let (Some(short), Some(long)) = (
                entries.split_off_mut(..start).zip(spare.split_off_mut(..start)),
                entries.split_off_mut(..end - start).zip(spare.split_off_mut(..end - start)),
            ) else {
                break;
            };
            self.refine_cells(short, depth + 1, executor)?;
            self.refine(long.0, long.1, depth + 1, executor)?;
        }
        Ok(())
    }

    fn refine_cells(
        &self,
        (mut entries, mut spare): (&mut [Entry], &mut [Entry]),
        depth: u32,
        executor: &dyn Executor,
    ) -> Result<(), Error> {
        let tasks = (0..entries.len().div_ceil(CHUNK)).map_while(|_| {
            let last = entries.get(CHUNK.min(entries.len()).checked_sub(1)?)?.key;
            let end = entries.partition_point(|entry| entry.key <= last);
            entries.split_off_mut(..end).zip(spare.split_off_mut(..end))
        });
        let serial = Cancellable::serial(executor);
        try_each(executor, tasks, |(entries, spare)| {
            let mut at = 0;
            while let Some(beyond) = entries.get(at + CROWDED) {
                let key = beyond.key;
                if entries[at].key == key {
                    let length = entries[at..].iter().take_while(|entry| entry.key == key).count();
                    self.refine(
                        &mut entries[at..][..length],
                        &mut spare[..length],
                        depth,
                        &serial,
                    )?;
                    at += length;
                } else {
                    at += 1;
                }
            }
            Ok(())
        })
    }

    /// A grid of cubes over the centres, or `None` if they all coincide.
    fn grid(&self, entries: &[Entry], bits: u32, executor: &dyn Executor) -> Option<Grid> {
        let bound = |entries: &[Entry], step: usize| {
            let centres = entries.iter().step_by(step).map(|entry| (self.centre)(entry.id));
            centres.map(Aabb::point).fold(Aabb::EMPTY, Aabb::union)
        };
        // A sample is cheap, and mostly overlooks a few strays that would squeeze all the rest into
        // one cell. What it misses falls in the outermost cells, which are refined like any other.
        let step = entries.len().div_ceil(SAMPLES.max(entries.len() / SAMPLES));
        Grid::over(bound(entries, step), bits).or_else(|| {
            let all = Lock::new(Aabb::EMPTY);
            for_each(executor, entries.chunks(CHUNK), |chunk| {
                let own = bound(chunk, 1);
                let mut all = all.lock();
                *all = all.union(own);
            });
            Grid::over(all.into_inner(), bits)
        })
    }

    #[inline(always)]
    fn hash<S: Simd>(&self, simd: S, grid: &Grid, entries: &mut [Entry]) {
        let last = f32::from((1_u16 << grid.bits) - 1);
        for entries in entries.chunks_mut(64) {
            let mut places = [[0.0_f32; 64]; 3];
            for (i, entry) in entries.iter().enumerate() {
                let centre = (self.centre)(entry.id);
                for k in 0..3 {
                    places[k][i] = ((centre[k] - grid.origin[k]) * grid.scale) as f32;
                }
            }
            for (i, entries) in entries.chunks_mut(8).enumerate() {
                let mut cell = [fearless_simd::u32x8::splat(simd, 0); 3];
                for k in 0..3 {
                    let place = fearless_simd::f32x8::from_slice(simd, &places[k][8 * i..][..8]);
                    cell[k] = place.max(0.0).min(last).to_int::<i32x8<S>>().bitcast();
                }
                let keys = hilbert::keys(simd, cell, grid.bits).to_array();
                entries.iter_mut().zip(keys).for_each(|(entry, key)| entry.key = key);
            }
        }
    }
}

struct Grid {
    origin: [f64; 3],
    scale: f64,
    bits: u32,
}

impl Grid {
    fn over(bounds: Aabb, bits: u32) -> Option<Self> {
        let width = (0..3).map(|k| bounds.max[k] - bounds.min[k]).fold(0.0, f64::max);
        (width > 0.0).then(|| Self {
            origin: bounds.min,
            scale: f64::from(1 << bits) / width,
            bits,
        })
    }
}

/// The first cell that covers a whole chunk of the sorted `entries`.
fn long_cell(entries: &[Entry]) -> Option<(usize, usize)> {
    let key =
        entries.chunks_exact(CHUNK).find(|chunk| chunk[0].key == chunk[CHUNK - 1].key)?[0].key;
    Some((entries.partition_point(|e| e.key < key), entries.partition_point(|e| e.key <= key)))
}
