//! How an index lies in its memory: header, buckets, records, chunks, entries, directory.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use pliant_core::internal::{Carver, Cell, Grid, blocks_for};
use pliant_core::{Aabb, Error, HashFunction, Indexed, MAX_PRIMITIVES, Primitives};

use crate::directory::{self, CellEntry, Directory};

/// The levels that a primitive can have. Sides of boxes lie between 2⁻³⁵¹ and 2¹⁰³.
pub const LEVELS: Range<i32> = -384..128;
/// This many consecutive primitives have a box in common, by which they are passed over together.
pub(crate) const CHUNK: usize = 64;

/// A strategy's choices for one set.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub(crate) buckets: usize,
    pub(crate) hash: HashFunction,
    usual_cells: usize,
    pub(crate) directory: bool,
}

impl Shape {
    /// A table of the `given` size, or else of the first prime from `least` on, for primitives
    /// that seldom lie in more than `usual_cells` on average.
    pub fn new(given: Option<usize>, least: usize, hash: HashFunction, usual_cells: usize) -> Self {
        let prime = |n: &u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let next_prime = || (least.clamp(2, MAX_PRIMITIVES) as u32..u32::MAX).find(prime);
        let buckets = given.or_else(|| next_prime().map(|prime| prime as usize));
        Self {
            buckets: buckets.unwrap_or(1).clamp(1, MAX_PRIMITIVES),
            hash,
            usual_cells,
            directory: false,
        }
    }

    /// The same with a directory, in which cells are [assigned to buckets](crate::Table::house).
    pub fn with_directory(self) -> Self {
        Self { directory: true, ..self }
    }

    /// The blocks that an index of `primitives` usually takes.
    pub fn usual_blocks(&self, primitives: &Primitives<'_>) -> usize {
        let count = primitives.elements().count();
        let points = primitives.elements().arity() == 1 && primitives.is_plain();
        let entries = if points { count } else { count.saturating_mul(self.usual_cells) };
        self.blocks(count, entries, entries.min(count.saturating_mul(3).saturating_add(8)))
    }

    pub(crate) fn blocks(&self, count: usize, entries: usize, cell_entries: usize) -> usize {
        let parts = [
            blocks_for::<Header>(1),
            blocks_for::<Bucket>(self.buckets + 1),
            blocks_for::<Record>(count),
            blocks_for::<Aabb>(count.div_ceil(CHUNK)),
            // The entries, and while building each one's bucket.
            2 * blocks_for::<u32>(entries),
            if self.directory { directory::blocks(entries, cell_entries) } else { 0 },
        ];
        parts.into_iter().fold(0, usize::saturating_add)
    }
}

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    /// See [`identity`].
    pub identity: [u64; 3],
    pub bounds: Aabb,
    pub cell_size: f64,
    /// The mean side of the boxes that are in cells.
    pub mean_side: f64,
    /// A bit for each of [`LEVELS`] that is in use.
    pub levels: [u64; 8],
    pub buckets: u32,
    pub used_buckets: u32,
    /// The room for entries; a few stay empty where two cells of a primitive share a bucket.
    pub entries: u32,
    pub cell_entries: u32,
    pub chains: u32,
    pub djb2: u32,
    /// The stamp of the buckets that are in use.
    pub stamp: u32,
    pub unused: u32,
}

/// What an index must agree in with the strategy and the primitives that it is used with.
pub(crate) fn identity(tag: u64, primitives: &Primitives<'_>) -> [u64; 3] {
    let elements = primitives.elements();
    [tag, 8 * elements.count() as u64 + elements.arity() as u64, elements.vertices() as u64]
}

/// A list of primitives. It is empty, whatever it holds, unless it bears the current stamp.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bucket {
    pub stamp: u32,
    /// Where its entries start; while they are counted, the last primitive that came.
    pub start: u32,
    /// The number of its primitives.
    pub load: u32,
}

/// What a search reads of a primitive: one cache line.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    pub(crate) bounds: Aabb,
    /// Its first cell, and then its level.
    pub(crate) place: [i32; 4],
}

/// A built index. A primitive's *slot* is its number among the elements, for points too.
#[derive(Debug, Clone, Copy)]
pub struct Index<'a> {
    pub(crate) primitives: Primitives<'a>,
    pub(crate) header: &'a Header,
    buckets: &'a [Bucket],
    pub(crate) records: &'a [Record],
    pub(crate) chunks: &'a [Aabb],
    /// Each bucket's slots, ascending.
    entries: &'a [u32],
    directory: Directory<&'a [u32], &'a [CellEntry]>,
}

impl<'a> Index<'a> {
    /// Views the index of `set`, which the strategy with this tag must have built.
    pub fn open(tag: u64, set: &Indexed<'a>) -> Result<Self, Error> {
        let (primitives, count) = (set.primitives, set.primitives.elements().count());
        let mut memory = Carver(set.index);
        let mut open = || {
            let header: &Header = memory.take(1)?.first()?;
            if header.identity != identity(tag, &primitives) || header.buckets == 0 {
                return None;
            }
            let buckets = memory.take((header.buckets as usize).checked_add(1)?)?;
            let (records, chunks) = (memory.take(count)?, memory.take(count.div_ceil(CHUNK))?);
            let entries = memory.take(header.entries as usize)?;
            memory.take::<u32>(header.entries as usize)?;
            let heads = memory.take(header.chains as usize)?;
            let directory =
                Directory { heads, cell_entries: memory.take(header.cell_entries as usize)? };
            Some(Self { primitives, header, buckets, records, chunks, entries, directory })
        };
        open().ok_or(Error::NotIndexed)
    }

    /// The grid that was named to [`Draft::fill`](crate::Draft::fill).
    #[inline]
    pub fn grid(&self) -> Grid {
        Grid::new(self.header.cell_size)
    }

    /// The bucket that a cell hashes to.
    #[inline]
    pub fn home(&self, cell: Cell, level: i32) -> u32 {
        let hash = if self.header.djb2 == 0 { HashFunction::Xor } else { HashFunction::Djb2 };
        hash.hash(cell, level) % self.header.buckets
    }

    /// The slots in a bucket.
    #[inline]
    pub fn slots(&self, bucket: u32) -> &'a [u32] {
        let slots = |own: &Bucket| self.entries.get(own.start as usize..)?.get(..own.load as usize);
        let bucket = self.buckets.get(bucket as usize).filter(|own| own.stamp == self.header.stamp);
        bucket.and_then(slots).unwrap_or_default()
    }

    /// The slots of the primitives that lie in too many cells: a bucket after the last.
    #[inline]
    pub(crate) fn overflow(&self) -> &'a [u32] {
        self.slots(self.header.buckets)
    }

    /// The bucket that `cell` was [given to](crate::Table::house).
    #[inline]
    pub fn bucket_of(&self, cell: Cell) -> Option<u32> {
        self.directory.bucket_of(cell)
    }

    /// The tests of boxes that looking in a cell usually costs. Finding its bucket counts as four.
    #[inline]
    pub(crate) fn cell_cost(&self) -> f64 {
        4.0 + f64::from(self.header.entries) / f64::from(self.header.used_buckets.max(1))
    }

    /// The lowest level in use from `least` on.
    #[inline]
    pub fn level_from(&self, least: i32) -> Option<i32> {
        let mut at = least.saturating_sub(LEVELS.start).max(0) as usize;
        loop {
            match self.header.levels.get(at / 64)? >> (at % 64) {
                0 => at = (at | 63) + 1,
                bits => return Some(LEVELS.start + at as i32 + bits.trailing_zeros() as i32),
            }
        }
    }
}

/// The id of the primitive in `slot`.
#[inline]
pub(crate) fn id(primitives: &Primitives<'_>, slot: u32) -> u32 {
    let elements = primitives.elements();
    let vertex = elements.indices().get(slot as usize).filter(|_| elements.arity() == 1);
    vertex.copied().unwrap_or(slot)
}
