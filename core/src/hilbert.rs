//! Numbering the cells of a grid along a Hilbert curve.
//!
//! Consecutive cells of this curve are always neighbours, so any run of them is compact. The
//! method is Skilling's (Programming the Hilbert curve, 2004), without branches.

use fearless_simd::{prelude::*, u32x8};

/// The most bits per axis that fit a key.
pub(crate) const MAX_BITS: u32 = 10;

/// The numbers of eight cells, whose coordinates have `bits` bits each.
#[inline(always)]
pub(crate) fn keys<S: Simd>(simd: S, mut cell: [u32x8<S>; 3], bits: u32) -> u32x8<S> {
    let zero = u32x8::splat(simd, 0);
    // From the top bit down, turn the lower bits into the frame of the octant that they lie in.
    for bit in (1..bits).rev() {
        let (this, lower) = (u32x8::splat(simd, 1 << bit), u32x8::splat(simd, (1 << bit) - 1));
        for axis in 0..3 {
            let swapped = (cell[axis] & this).simd_eq(zero).select(lower, zero);
            let difference = (cell[0] ^ cell[axis]) & swapped;
            cell[0] ^= difference ^ lower ^ swapped;
            cell[axis] ^= difference;
        }
    }
    // Interleaved, the bits are the Gray code of the cell's number.
    let mut key = spread(cell[0]) << 2 | spread(cell[1]) << 1 | spread(cell[2]);
    for shift in [1, 2, 4, 8, 16] {
        key ^= key >> shift;
    }
    key
}

/// Moves bit `i` to bit `3 i`.
#[inline(always)]
fn spread<S: Simd>(mut x: u32x8<S>) -> u32x8<S> {
    for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        x = (x | x << shift) & mask;
    }
    x
}

#[cfg(test)]
mod tests {
    use fearless_simd::{prelude::*, u32x8};

    use crate::{SimdLevel, dispatch};

    #[test]
    fn the_curve_visits_every_cell_by_steps_to_a_neighbour() {
        let mut path = [None; 4096];
        for i in 0..4096_u32 {
            let cell = [i % 16, i / 16 % 16, i / 256];
            let key = dispatch!(SimdLevel::best(), simd => {
                super::keys(simd, cell.map(|x| u32x8::splat(simd, x)), 4)[0]
            });
            path[key as usize] = Some(cell);
        }
        for step in path.windows(2) {
            let (from, to) = (step[0].unwrap(), step[1].unwrap());
            assert_eq!((0..3).map(|k| from[k].abs_diff(to[k])).sum::<u32>(), 1);
        }
    }
}
