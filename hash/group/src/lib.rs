//! Spatial hashing with balanced buckets. `no_std`, no allocation.
//!
//! After Jung and Choi, "Balanced Spatial Subdivision Method for Continuous Collision Detection".
//! The table is small, so cells share buckets. A cell hashes to a group of buckets, goes to the one
//! with the fewest primitives when it is first met, and stays there until the next build. That
//! keeps crowded cells of a squeezed mesh from piling up in one bucket.
//!
//! ```
//! use core::ops::ControlFlow;
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial};
//! use pliant_hash_group::Group;
//!
//! // Six points in cells of their own, but for the last two, which are equal.
//! let positions = Positions::new([0.0, 1.0, 2.0, 3.0, 4.0, 4.0].map(|x| [x, 0.0, 0.0]))?;
//! let points = Elements::new(&[0, 1, 2, 3, 4, 5][..], 1, 6)?;
//! let primitives = Primitives::new(positions.view(), points)?;
//!
//! let group = Group::new().with_cell_size(1.0)?.with_table_size(3);
//! let mut index = [Block::ZERO; 16];
//! group.build(&primitives, &mut index, &Serial)?;
//! let set = Indexed { primitives, index: &index };
//! assert_eq!(group.occupancy(&set)?.greatest_load(), 3);
//!
//! let (search, mut pairs) = (Search::new(set, set, Pairing::Within), 0);
//! for part in 0..group.parts(6, 6) {
//!     group.search(&search, part, &mut [Block::ZERO; 2], &mut |batch| {
//!         pairs += batch.firsts.len();
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!(pairs, 1);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

use core::ops::ControlFlow;

use pliant_core::internal::{Cell, Grid};
use pliant_core::{Block, Error, HashFunction};
pub use pliant_hash_table::Occupancy;
use pliant_hash_table::{Draft, Finder, Scheme, Shape, Table, check_cell_size, longest_side};

/// The strategy and its parameters.
///
/// By default a cell is as long as the mean longest side of a set's boxes, the table has a bucket
/// for every five primitives, and three buckets make a group. Huge primitives count toward no mean,
/// and go on an overflow list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Group {
    cell_size: Option<f64>,
    table_size: Option<usize>,
    hash: HashFunction,
    group_size: u32,
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}

impl Group {
    /// The defaults.
    pub const fn new() -> Self {
        Self { cell_size: None, table_size: None, hash: HashFunction::Xor, group_size: 3 }
    }

    /// Uses cells with edges of `size`.
    ///
    /// # Errors
    /// [`Error::BadCellSize`].
    pub fn with_cell_size(self, size: f64) -> Result<Self, Error> {
        Ok(Self { cell_size: Some(check_cell_size(size)?), ..self })
    }

    /// Makes groups of this many buckets, from 1 to 64. Larger ones even the loads out more, and
    /// take longer to choose from; 1 is plain hashing.
    #[must_use]
    pub fn with_group_size(self, buckets: usize) -> Self {
        Self { group_size: buckets.clamp(1, 64) as u32, ..self }
    }

    /// The bucket that has `cell`, or else the least loaded of its group, which gets it.
    #[inline]
    fn assign(&self, table: &mut Table<'_>, cell: Cell) -> Option<u32> {
        table.bucket_of(cell).or_else(|| {
            let home = table.home(cell, 0);
            let first = home - home % self.group_size;
            // The table's last group may be short.
            let group = first..table.size().min(first + self.group_size);
            table.house(cell, group.min_by_key(|&own| (table.load(own), own != home))?)
        })
    }
}

pliant_hash_table::strategy!(Group);

#[doc(hidden)]
impl Scheme for Group {
    const TAG: u64 = u64::from_le_bytes(*b"JungChoi");

    fn shape(&self, count: usize, _arity: usize) -> Shape {
        Shape::new(self.table_size, count / 5, self.hash, 8).with_directory()
    }

    fn fill(&self, draft: Draft<'_>) -> Result<(), Error> {
        let size = self.cell_size.unwrap_or_else(|| draft.mean_size(|_, own| longest_side(own)));
        let grid = Grid::new(size);
        draft.fill(
            size,
            |bounds| (grid.cells(bounds), 0),
            |table, cell, _| self.assign(table, cell),
        )
    }

    fn find(&self, finder: &mut Finder<'_>, _scratch: &mut [Block]) -> ControlFlow<()> {
        let side = finder.cheaper_side();
        let other = finder.indexes()[1 - side];
        let grid = other.grid();
        let slots = |cell| other.bucket_of(cell).map_or(&[][..], |bucket| other.slots(bucket));
        finder.probe_from(side, |probe| probe.test_grid(&grid.cells(&probe.bounds), slots))
    }
}
