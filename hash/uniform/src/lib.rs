//! Spatial hashing on a uniform grid. `no_std`, no allocation.
//!
//! After Teschner et al., "Optimized Spatial Hashing for Collision Detection of Deformable Objects"
//! (2003), and chapter 4 of Heidelberger's thesis (2007). Primitives are listed in the buckets that
//! their cells hash to. Buckets bear a time stamp, so [`update`](pliant_core::BroadPhase::update)
//! does not clear the table, and its time does not depend on the table's size.
//!
//! ```
//! use core::ops::ControlFlow;
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial};
//! use pliant_hash_uniform::Uniform;
//!
//! let positions = Positions::new([[0.0; 3], [2.0; 3], [1.0; 3], [3.0; 3], [4.0; 3]])?;
//! let segments = Elements::from_arrays(&[[0, 1], [2, 3], [4, 4]], 5)?;
//! let primitives = Primitives::new(positions.view(), segments)?;
//!
//! let uniform = Uniform::new().with_cell_size(2.0)?.with_table_size(31);
//! let (mut index, mut scratch) = ([Block::ZERO; 32], [Block::ZERO; 4]);
//! uniform.update(&primitives, &mut index, &Serial)?; // Every frame.
//! let set = Indexed { primitives, index: &index };
//! let search = Search::new(set, set, Pairing::WithinAscending);
//! let mut pairs = Vec::new();
//! for part in 0..uniform.parts(3, 3) {
//!     uniform.search(&search, part, &mut scratch, &mut |batch| {
//!         pairs.extend(batch.firsts.iter().zip(&*batch.seconds).map(|(&a, &b)| (a, b)));
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!(pairs, [(0, 1)]);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

mod filter;
mod margin;
mod plane;
mod traversal;

use core::ops::ControlFlow;

use glam::DVec3;
use pliant_core::internal::{Grid, blocks_for};
use pliant_core::{Block, Error, HashFunction, Primitives};
pub use pliant_hash_table::Occupancy;
use pliant_hash_table::{Draft, Finder, Scheme, Shape, check_cell_size, longest_side};

use crate::filter::Filters;

/// The strategy and its parameters.
///
/// By default a cell is as long as a set's mean edge, or for swept or grown primitives as the mean
/// longest side of their boxes, and the table has twice as many buckets as there are primitives.
/// Huge primitives count toward no mean, and go on an overflow list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Uniform {
    cell_size: Option<f64>,
    table_size: Option<usize>,
    hash: HashFunction,
    cell_filters: bool,
}

impl Default for Uniform {
    fn default() -> Self {
        Self::new()
    }
}

impl Uniform {
    /// The defaults.
    pub const fn new() -> Self {
        Self { cell_size: None, table_size: None, hash: HashFunction::Xor, cell_filters: true }
    }

    /// Uses cells with edges of `size`.
    ///
    /// # Errors
    /// [`Error::BadCellSize`].
    pub fn with_cell_size(self, size: f64) -> Result<Self, Error> {
        Ok(Self { cell_size: Some(check_cell_size(size)?), ..self })
    }

    /// Whether, in a search for [primitives that meet](pliant_core::Search::only_meeting), a segment
    /// looks only in the cells that it passes through, and a triangle only in those that its plane
    /// does. They do by default.
    #[must_use]
    pub fn with_cell_filters(self, cell_filters: bool) -> Self {
        Self { cell_filters, ..self }
    }
}

pliant_hash_table::strategy!(Uniform);

#[doc(hidden)]
impl Scheme for Uniform {
    const TAG: u64 = u64::from_le_bytes(*b"Teschner");

    fn shape(&self, count: usize, arity: usize) -> Shape {
        Shape::new(self.table_size, count.saturating_mul(2), self.hash, 4 * arity.max(2))
    }

    fn fill(&self, draft: Draft<'_>) -> Result<(), Error> {
        let primitives = draft.primitives();
        let size = self.cell_size.unwrap_or_else(|| match primitives.is_plain() {
            true => draft.mean_size(|id, _| mean_edge(&primitives, id)),
            false => draft.mean_size(|_, bounds| longest_side(bounds)),
        });
        let grid = Grid::new(size);
        draft.fill(
            size,
            |bounds| (grid.cells(bounds), 0),
            |table, cell, _| Some(table.home(cell, 0)),
        )
    }

    fn own_scratch(&self, count: usize) -> usize {
        if self.cell_filters { blocks_for::<u32>(count) } else { 0 }
    }

    fn find(&self, finder: &mut Finder<'_>, scratch: &mut [Block]) -> ControlFlow<()> {
        let side = finder.cheaper_side();
        let other = finder.indexes()[1 - side];
        let grid = other.grid();
        let mut filters =
            Filters::new(finder.search(), grid, scratch).filter(|_| self.cell_filters);
        finder.probe_from(side, |probe| {
            let cells = grid.cells(&probe.bounds);
            let filtered = filters.as_mut().and_then(|filters| filters.test(probe, &cells));
            filtered.unwrap_or_else(|| probe.test_grid(&cells, |c| other.slots(other.home(c, 0))))
        })
    }
}

/// The mean length of a primitive's edges, or zero if it has none.
fn mean_edge(primitives: &Primitives<'_>, id: u32) -> f64 {
    let point = |vertex: u32| DVec3::from(primitives.start()[vertex as usize]);
    let (corners, mut sum, mut edges) = (primitives.corners(&id), 0.0, 0);
    for (at, &a) in corners.iter().enumerate() {
        sum += corners[..at].iter().map(|&b| point(a).distance(point(b))).sum::<f64>();
        edges += at;
    }
    sum / edges.max(1) as f64
}
