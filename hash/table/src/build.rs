//! Building an index in a time that does not depend on the size of its table.

use core::mem::replace;
use core::ops::ControlFlow::{Break, Continue};

use bytemuck::Zeroable;
use pliant_core::internal::{
    Cancellable, CarverMut, Cell, Cells, check_cancelled, until_cancelled,
};
use pliant_core::{Aabb, Block, Error, Executor, HashFunction, Primitives};

use crate::directory::{CellEntry, Directory, chains};
use crate::layout::{Bucket, CHUNK, Header, id, identity};
use crate::{LEVELS, Record, Shape};

/// Stamps start again after this one. That costs a clearing of the table every 32,767 updates.
const LAST_STAMP: u32 = u16::MAX as u32;
/// A large set's primitives lie in at most this many cells on average, or the largest overflow.
const MEAN_CELLS: u64 = 64;
/// Marks the first of a primitive's entries.
const FIRST: u32 = 1 << 31;
/// Chunks per task.
const TASK: usize = 64;

/// An index whose boxes are known, and whose table is still to be filled.
#[derive(Debug)]
pub struct Draft<'a> {
    pub(crate) primitives: Primitives<'a>,
    pub(crate) records: &'a mut [Record],
    shape: Shape,
    /// It is stored last, so that an index that an error leaves half built does not open.
    header: Header,
    stored: &'a mut Header,
    buckets: &'a mut [Bucket],
    rest: &'a mut [Block],
    cancel: Cancellable<'a>,
}

/// A table whose buckets' loads are being counted.
#[derive(Debug)]
pub struct Table<'a> {
    shape: Shape,
    buckets: &'a mut [Bucket],
    stamp: u32,
    directory: Directory<&'a mut [u32], &'a mut [CellEntry]>,
    assigned: u32,
}

impl Table<'_> {
    /// The number of buckets.
    #[inline]
    pub fn size(&self) -> u32 {
        self.shape.buckets as u32
    }

    /// The bucket that a cell hashes to.
    #[inline]
    pub fn home(&self, cell: Cell, level: i32) -> u32 {
        self.shape.hash.hash(cell, level) % self.size()
    }

    /// The number of primitives in a bucket so far.
    #[inline]
    pub fn load(&self, bucket: u32) -> u32 {
        let bucket = self.buckets.get(bucket as usize).filter(|own| own.stamp == self.stamp);
        bucket.map_or(0, |bucket| bucket.load)
    }

    /// The bucket that `cell` was given to.
    #[inline]
    pub fn bucket_of(&self, cell: Cell) -> Option<u32> {
        self.directory.bucket_of(cell)
    }

    /// Gives `cell` to a bucket, if the directory has room.
    #[inline]
    pub fn house(&mut self, cell: Cell, bucket: u32) -> Option<u32> {
        self.directory.insert(self.assigned, cell, bucket)?;
        self.assigned += 1;
        Some(bucket)
    }

    /// A bucket, emptied if it was last used by an earlier build.
    #[inline]
    fn touch(&mut self, bucket: u32) -> &mut Bucket {
        let bucket = &mut self.buckets[bucket as usize];
        if bucket.stamp != self.stamp {
            *bucket = Bucket { stamp: self.stamp, start: u32::MAX, load: 0 };
        }
        bucket
    }
}

impl<'a> Draft<'a> {
    /// Starts an index for the strategy with this `tag`. With `reuse`, a table that `memory` holds
    /// gets a new stamp and no clearing.
    pub fn new(
        tag: u64,
        shape: Shape,
        primitives: &Primitives<'a>,
        memory: &'a mut [Block],
        reuse: bool,
        executor: &'a dyn Executor,
    ) -> Result<Self, Error> {
        let count = primitives.elements().count();
        let full = Error::ScratchFull { needed: shape.usual_blocks(primitives) };
        let mut memory = CarverMut(memory);
        let stored = memory.take(1).and_then(<[Header]>::first_mut).ok_or(full)?;
        let before = replace(stored, Header::zeroed());
        let buckets: &mut [Bucket] = memory.take(shape.buckets + 1).ok_or(full)?;
        let records: &mut [Record] = memory.take(count).ok_or(full)?;
        let chunks: &mut [Aabb] = memory.take(count.div_ceil(CHUNK)).ok_or(full)?;

        let mut header = Header {
            identity: identity(tag, primitives),
            buckets: shape.buckets as u32,
            djb2: u32::from(shape.hash == HashFunction::Djb2),
            bounds: fit(primitives, records, chunks, executor)?,
            ..Header::zeroed()
        };
        // A build takes two stamps: one for buckets that are counted, one for those that are filled.
        let known = (before.identity, before.buckets) == (header.identity, header.buckets);
        header.stamp = if reuse && known && before.stamp <= LAST_STAMP - 2 {
            before.stamp + 2
        } else {
            buckets.fill(Bucket::zeroed());
            2
        };
        Ok(Self {
            primitives: *primitives,
            records,
            shape,
            header,
            stored,
            buckets,
            rest: memory.0,
            cancel: Cancellable::serial(executor),
        })
    }

    /// The primitives.
    pub fn primitives(&self) -> Primitives<'a> {
        self.primitives
    }

    /// Lists each primitive in the buckets that `assign` names for the cells that `cover` names,
    /// with their level. `assign` gives `None` if the [directory](Table::house) is full.
    ///
    /// Searches can ask for the grid of `cell_size`.
    pub fn fill(
        mut self,
        cell_size: f64,
        cover: impl Fn(&Aabb) -> (Cells, i32),
        mut assign: impl FnMut(&mut Table<'_>, Cell, i32) -> Option<u32>,
    ) -> Result<(), Error> {
        let count = self.records.len();
        let (limit, room) =
            cell_budget(self.records.iter().map(|own| cover(&own.bounds).0.count()));
        // With some to spare, as the next frame will differ a little.
        let spare = room.saturating_add(room / 4);
        let full = Error::ScratchFull { needed: self.shape.blocks(count, spare, spare) };
        let mut memory = CarverMut(self.rest);
        let entries: &mut [u32] = memory.take(room).ok_or(full)?;
        let homes: &mut [u32] = memory.take(room).ok_or(full)?;
        let chains = if self.shape.directory { chains(room) } else { 0 };
        let heads: &mut [u32] = memory.take(chains).ok_or(full)?;
        heads.fill(0);
        let cell_entries =
            memory.take(size_of_val(memory.0) / size_of::<CellEntry>()).ok_or(full)?;
        let directory = Directory { heads, cell_entries };
        let (shape, stamp) = (self.shape, self.header.stamp - 1);
        let mut table = Table { shape, buckets: self.buckets, stamp, directory, assigned: 0 };

        let (mut length, mut sides, mut placed) = (0, 0.0, 0_u32);
        for (record, slot) in self.records.iter_mut().zip(0..) {
            if slot % 1024 == 0 {
                check_cancelled(&self.cancel)?;
            }
            let ((cells, level), start) = (cover(&record.bounds), length);
            let mut enter = |table: &mut Table<'_>, home: u32| {
                // Two of its cells may share a bucket, which lists it once.
                let bucket = table.touch(home);
                let new = replace(&mut bucket.start, slot) != slot;
                bucket.load += u32::from(new);
                homes[length] = home;
                length += usize::from(new);
            };
            if cells.count() > limit {
                enter(&mut table, self.header.buckets);
            } else {
                let flow = cells.visit(|cell| {
                    let Some(home) = assign(&mut table, cell, level) else { return Break(()) };
                    enter(&mut table, home);
                    Continue(())
                });
                flow.continue_value().ok_or(full)?;
                sides += (0..3).map(|k| record.bounds.max[k] - record.bounds.min[k]).sum::<f64>();
                placed += 1;
            }
            homes[start] |= FIRST;
            record.place = [cells.first[0], cells.first[1], cells.first[2], level];
            let bit = (level - LEVELS.start) as usize;
            self.header.levels[bit / 64] |= 1 << (bit % 64);
        }
        *self.stored = Header {
            cell_size,
            mean_side: sides / (3.0 * f64::from(placed.max(1))),
            entries: room as u32,
            cell_entries: table.assigned,
            chains: chains as u32,
            used_buckets: scatter(
                &homes[..length],
                table.buckets,
                self.header.stamp,
                entries,
                &self.cancel,
            )?,
            ..self.header
        };
        Ok(())
    }
}

/// Computes the boxes of the primitives and of their chunks, and returns the box of all.
fn fit(
    primitives: &Primitives<'_>,
    records: &mut [Record],
    chunks: &mut [Aabb],
    executor: &dyn Executor,
) -> Result<Aabb, Error> {
    let tasks = records.chunks_mut(TASK * CHUNK).zip(chunks.chunks_mut(TASK)).enumerate();
    until_cancelled(executor, tasks, |(task, (records, chunks))| {
        let mut slots = (task * TASK * CHUNK) as u32..;
        for (records, chunk) in records.chunks_mut(CHUNK).zip(chunks) {
            *chunk = records.iter_mut().zip(&mut slots).fold(Aabb::EMPTY, |all, (record, slot)| {
                record.bounds = primitives.bounds(id(primitives, slot));
                all.union(record.bounds)
            });
        }
    })?;
    Ok(chunks.iter().copied().fold(Aabb::EMPTY, Aabb::union))
}

/// From each primitive's number of cells: the most that one may have without overflowing, and the
/// entries that all then take.
fn cell_budget(cells: impl ExactSizeIterator<Item = u64>) -> (u64, usize) {
    let count = cells.len() as u64;
    // An overflowing primitive costs a test per primitive, and an entry as much as sixteen tests.
    let worthwhile = (count / 16).max(256).ilog2() as usize;
    let budget = (count * MEAN_CELLS + (1 << 16)).min(u64::from(u32::MAX));
    // By the next power of two: the entries beyond the one that each primitive takes anyway.
    let mut extra = [0_u64; 32];
    for cells in cells.filter(|&cells| cells <= 1 << worthwhile) {
        extra[cells.next_power_of_two().ilog2() as usize] += cells - 1;
    }
    let (mut limit, mut entries) = (1, count);
    for (power, extra) in extra[..=worthwhile].iter().enumerate() {
        if entries + extra > budget {
            break;
        }
        (limit, entries) = (1 << power, entries + extra);
    }
    (limit, entries as usize)
}

/// Gives each counted bucket its room when it is first met, fills it, and returns their number.
fn scatter(
    homes: &[u32],
    buckets: &mut [Bucket],
    stamp: u32,
    entries: &mut [u32],
    executor: &dyn Executor,
) -> Result<u32, Error> {
    let (mut slots, mut free, mut used) = (0, 0, 0);
    for (at, &home) in homes.iter().enumerate() {
        if at % (1 << 14) == 0 {
            check_cancelled(executor)?;
        }
        slots += u32::from(home >= FIRST);
        let bucket = &mut buckets[(home & !FIRST) as usize];
        if replace(&mut bucket.stamp, stamp) != stamp {
            bucket.start = free;
            free += replace(&mut bucket.load, 0);
            used += 1;
        }
        entries[(bucket.start + bucket.load) as usize] = slots - 1;
        bucket.load += 1;
    }
    Ok(used)
}
