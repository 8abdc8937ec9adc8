//! Cubic cells, and the hash functions that send them to buckets.

use core::array::from_fn;
use core::ops::ControlFlow::{self, Continue};

use crate::Aabb;

/// A cell's number on each axis, modulo 2³². Cells that far apart merely share a bucket.
pub type Cell = [i32; 3];

/// An endless grid of cubic cells, with a corner at the origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    inverse: f64,
}

impl Grid {
    /// The grid whose cells have edges of `cell_size`, which is positive.
    #[inline]
    pub fn new(cell_size: f64) -> Self {
        Self { inverse: cell_size.recip() }
    }

    /// The grid whose cells have edges of 2 to the power of `level`, from -1022 to 1022.
    #[inline]
    pub fn of_level(level: i32) -> Self {
        Self { inverse: f64::from_bits(((1023 - level.clamp(-1022, 1022)) as u64) << 52) }
    }

    /// A coordinate or a length in units of cells.
    #[inline]
    pub fn scale(self, x: f64) -> f64 {
        x * self.inverse
    }

    /// The cells that `bounds` lies in.
    ///
    /// No step from a coordinate to its cell reverses an order, so boxes that overlap share a cell.
    #[inline]
    pub fn cells(self, bounds: &Aabb) -> Cells {
        let (mut first, mut spans) = ([0; 3], [0; 3]);
        for k in 0..3 {
            let (low, high) = (floor(self.scale(bounds.min[k])), floor(self.scale(bounds.max[k])));
            first[k] = low as i32;
            spans[k] = high.abs_diff(low).min(u64::from(u32::MAX - 1)) as u32 + 1;
        }
        Cells { first, spans }
    }
}

/// The greatest integer that is not above `x`, or else the nearest that `i64` has.
#[inline]
pub fn floor(x: f64) -> i64 {
    // A bare cast rounds toward zero, which would double the width of cell 0.
    let whole = x as i64;
    whole.saturating_sub(i64::from(x < whole as f64))
}

/// A box of cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cells {
    /// The cell at the least corner.
    pub first: Cell,
    /// The number of cells along each axis; `u32::MAX` stands for more as well.
    pub spans: [u32; 3],
}

impl Cells {
    /// The number of cells; `u64::MAX` stands for more as well.
    #[inline]
    pub fn count(&self) -> u64 {
        let [x, y, z] = self.spans.map(u64::from);
        (x * y).saturating_mul(z)
    }

    /// Whether `cell` is one of them.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (0..3).all(|k| (cell[k].wrapping_sub(self.first[k]) as u32) < self.spans[k])
    }

    /// Calls `visit` on each cell, until that breaks.
    #[inline]
    pub fn visit(&self, mut visit: impl FnMut(Cell) -> ControlFlow<()>) -> ControlFlow<()> {
        for x in 0..self.spans[0] {
            for y in 0..self.spans[1] {
                for z in 0..self.spans[2] {
                    visit(from_fn(|k| self.first[k].wrapping_add_unsigned([x, y, z][k])))?;
                }
            }
        }
        Continue(())
    }
}

/// How a cell becomes a number, in arithmetic modulo 2³².
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum HashFunction {
    /// `73856093 x ^ 19349663 y ^ 83492791 z ^ 67867979 level`, of Teschner et al. (2003) and,
    /// for the level, Eitz and Gu (2007).
    #[default]
    Xor,
    /// From 5381, times 33 plus each of x, y, z and the level. Nearby cells never get the same
    /// number, but those 33 apart can.
    Djb2,
}

impl HashFunction {
    /// The number of a cell of the grid of `level`, which is 0 where there is only one grid.
    ///
    /// It is unsigned, so its remainder by a table's size is a bucket for negative cells too.
    #[doc(hidden)]
    #[inline]
    pub fn hash(self, [x, y, z]: Cell, level: i32) -> u32 {
        let words = [x, y, z, level].map(i32::cast_unsigned);
        match self {
            Self::Xor => {
                const FACTORS: [u32; 4] = [73_856_093, 19_349_663, 83_492_791, 67_867_979];
                (0..4).fold(0, |hash, k| hash ^ words[k].wrapping_mul(FACTORS[k]))
            }
            Self::Djb2 => {
                words.iter().fold(5381, |hash: u32, &word| hash.wrapping_mul(33).wrapping_add(word))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_counted_from_the_floor() {
        let cells = Grid::new(0.5).cells(&Aabb { min: [-0.1, -0.5, 0.0], max: [0.1, -0.5, 1.0] });
        assert_eq!(cells, Cells { first: [-1, -1, 0], spans: [2, 1, 3] });
        let all = Grid::of_level(-300).cells(&Aabb { min: [-1e30; 3], max: [1e30; 3] });
        assert_eq!((all.spans, all.count()), ([u32::MAX; 3], u64::MAX));
    }

    #[test]
    fn hashes_are_those_of_the_papers() {
        let xor = 73_856_093 ^ (2 * 19_349_663) ^ (-83_492_791_i32) as u32 ^ (3 * 67_867_979);
        assert_eq!(HashFunction::Xor.hash([1, 2, -1], 3), xor);
        let djb2 = (((5381_u64 * 33 + 1) * 33 + 2) * 33 - 1) * 33 + 3;
        assert_eq!(HashFunction::Djb2.hash([1, 2, -1], 3), djb2 as u32);
    }
}
