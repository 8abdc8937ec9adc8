//! Spatial hashing on a hierarchy of grids, with no cell size to choose. `no_std`, no allocation.
//!
//! After Eitz and Gu, "Hierarchical Spatial Hashing for Real-time Collision Detection" (2007). Each
//! primitive goes into the grid whose cells, a power of two long, just fit its box, so it lies in at
//! most eight. All grids share one table. A point is looked up on every level that is in use, and a
//! box on its own level and those above.
//!
//! ```
//! use core::ops::ControlFlow;
//! use pliant_core::{Block, BroadPhase, Elements, Indexed, Pairing, Positions, Primitives, Search, Serial};
//! use pliant_hash_hierarchical::Hierarchical;
//!
//! // A tet a million wide, a tiny one, and a vertex in the boxes of both.
//! let positions = [[0.0; 3], [1e6; 3], [1.0; 3], [1.002; 3], [1.001; 3]];
//! let positions = Positions::new(positions)?;
//! let tets = Elements::from_arrays(&[[0, 1, 1, 1], [2, 3, 3, 3]], 5)?;
//! let tets = Primitives::new(positions.view(), tets)?;
//! let points = Primitives::new(positions.view(), Elements::from_arrays(&[[4]], 5)?)?;
//!
//! let hierarchical = Hierarchical::new();
//! let (mut point_index, mut tet_index) = ([Block::ZERO; 16], [Block::ZERO; 16]);
//! hierarchical.build(&points, &mut point_index, &Serial)?;
//! hierarchical.build(&tets, &mut tet_index, &Serial)?;
//! let search = Search::new(
//!     Indexed { primitives: points, index: &point_index },
//!     Indexed { primitives: tets, index: &tet_index },
//!     Pairing::Across,
//! );
//! let mut found = Vec::new();
//! for part in 0..hierarchical.parts(1, 2) {
//!     hierarchical.search(&search, part, &mut [Block::ZERO; 2], &mut |batch| {
//!         found.extend_from_slice(batch.seconds);
//!         ControlFlow::Continue(())
//!     })?;
//! }
//! assert_eq!(found, [1, 0]);
//! # Ok::<(), pliant_core::Error>(())
//! ```
#![no_std]

use core::ops::ControlFlow::{self, Continue};

use pliant_core::internal::{Cells, Grid};
use pliant_core::{Aabb, Block, Error, HashFunction, Pairing};
pub use pliant_hash_table::Occupancy;
use pliant_hash_table::{Draft, Finder, LEVELS, Probe, Scheme, Shape, longest_side};

/// The level of boxes of no size, which is below all others. Only such boxes look there.
const POINTS: i32 = LEVELS.start;

/// The strategy. It needs no parameters: the table has as many buckets as there are primitives.
///
/// [`index_size`](pliant_core::BroadPhase::index_size) is always enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Hierarchical {
    table_size: Option<usize>,
    hash: HashFunction,
}

impl Hierarchical {
    /// The defaults.
    pub const fn new() -> Self {
        Self { table_size: None, hash: HashFunction::Xor }
    }
}

pliant_hash_table::strategy!(Hierarchical);

#[doc(hidden)]
impl Scheme for Hierarchical {
    const TAG: u64 = u64::from_le_bytes(*b"Eitz, Gu");

    fn shape(&self, count: usize, _arity: usize) -> Shape {
        Shape::new(self.table_size, count, self.hash, 8)
    }

    fn fill(&self, draft: Draft<'_>) -> Result<(), Error> {
        let size = draft.size_for_points();
        let points = Grid::new(size);
        draft.fill(size, |own| cover(own, points), |table, cell, at| Some(table.home(cell, at)))
    }

    fn find(&self, finder: &mut Finder<'_>, _scratch: &mut [Block]) -> ControlFlow<()> {
        // A pair is found by the primitive of the lower level, or at equal levels by the first.
        let sides = if finder.search().pairing == Pairing::Across { 2 } else { 1 };
        for (side, above) in [0, 1].into_iter().enumerate().take(sides) {
            let [own, other] = [side, 1 - side].map(|side| finder.indexes()[side]);
            if own.level_from(POINTS).and_then(|lowest| other.level_from(lowest + above)).is_some()
            {
                let points = other.grid();
                finder.probe_from(side, |probe| climb(probe, probe.level + above, points))?;
            }
        }
        Continue(())
    }
}

/// ⌈log₂ size⌉, exactly: adding a full mantissa carries into the exponent unless it was zero.
fn level_of(size: f64) -> i32 {
    ((size.to_bits() + ((1 << 52) - 1)) >> 52) as i32 - 1023
}

/// The at most eight cells of a box, and their level.
fn cover(bounds: &Aabb, points: Grid) -> (Cells, i32) {
    let size = longest_side(bounds);
    if size == 0.0 {
        return (points.cells(bounds), POINTS);
    }
    let level = level_of(size).clamp(POINTS + 1, LEVELS.end - 2);
    let cells = Grid::of_level(level).cells(bounds);
    // The size may have been rounded down to a power of two.
    if cells.spans.iter().all(|&span| span <= 2) {
        (cells, level)
    } else {
        (Grid::of_level(level + 1).cells(bounds), level + 1)
    }
}

/// Looks `probe` up on all levels from `least` on.
fn climb(probe: &mut Probe<'_, '_>, mut least: i32, points: Grid) -> ControlFlow<()> {
    let other = probe.other;
    while let Some(level) = other.level_from(least) {
        if level > probe.level {
            probe.least = 0;
        }
        let grid = if level == POINTS { points } else { Grid::of_level(level) };
        let cells = grid.cells(&probe.bounds);
        probe.test_cells(&cells, level, |cell| other.slots(other.home(cell, level)))?;
        least = level + 1;
    }
    Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_exact_at_powers_of_two() {
        for (size, level) in [(1.0, 0), (0.125, -3), (1024.0, 10), (2_f64.powi(-351), -351)] {
            let around = [f64::next_down(size), size, f64::next_up(size)];
            assert_eq!(around.map(level_of), [level, level, level + 1]);
        }
    }

    #[test]
    fn a_size_that_is_rounded_down_still_gives_eight_cells() {
        let (cells, level) = cover(&Aabb { min: [-1e-30; 3], max: [1.0; 3] }, Grid::new(1.0));
        assert_eq!((cells.count(), level), (8, 1));
    }
}
