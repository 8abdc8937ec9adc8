//! Testing one group of primitives against many, 64 pairs at a time and without a branch.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i32x8, prelude::*};
use pliant_core::{Aabb, Pairing, Search, kernel};

use crate::lanes::{Probe, Real, negative};
use crate::layout::{Index, planes};

/// The pairs between the own group and another: bit `8 i + j` is own lane `i` with its lane `j`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    pub pairs: u64,
    /// Pairs whose rounded boxes only touch, so that the true ones may not.
    ties: u64,
    pub group: u64,
}

/// The pairs whose own lane comes before the other's.
const ABOVE_DIAGONAL: u64 = 0x0080_c0e0_f0f8_fcfe;

/// One group of level 0 of the first index.
pub(crate) struct Leaf<'a, S, T> {
    pub simd: S,
    pub search: &'a Search<'a>,
    pub first: &'a Index<'a, T>,
    pub second: &'a Index<'a, T>,
    pub group: usize,
}

impl<S: Simd, T: Real> Leaf<'_, S, T> {
    /// Writes a tile for each of `others` that has overlapping boxes. Returns those tiles, with the
    /// pairs that the search wants, and the number of overlaps.
    #[inline(always)]
    pub(crate) fn tiles<'t>(&self, others: &[i32], tiles: &'t mut [Tile]) -> (&'t [Tile], usize) {
        let tight = !self.search.loose || self.search.pairing == Pairing::WithinAscending;
        let (count, overlaps) = if tight {
            kernel!(self.simd, self.overlaps::<true>(others, tiles))
        } else {
            kernel!(self.simd, self.overlaps::<false>(others, tiles))
        };
        let tiles = &mut tiles[..count];
        if self.search.skip_neighbours && count > 0 {
            kernel!(
                self.simd,
                match (self.first.shape.arity, self.second.shape.arity) {
                    (1, 3) => self.drop_neighbours::<1, 3>(tiles),
                    (1, 4) => self.drop_neighbours::<1, 4>(tiles),
                    (2, 2) => self.drop_neighbours::<2, 2>(tiles),
                    (3, 3) => self.drop_neighbours::<3, 3>(tiles),
                    _ => self.drop_neighbours::<4, 4>(tiles),
                }
            );
        }
        if tight && tiles.iter().any(|tile| tile.pairs & tile.ties != 0) {
            self.settle_ties(tiles);
        }
        (tiles, overlaps)
    }

    #[inline(always)]
    fn overlaps<const TIGHT: bool>(&self, others: &[i32], tiles: &mut [Tile]) -> (usize, usize) {
        let (simd, pairing) = (self.simd, self.search.pairing);
        let own = planes(&self.first.groups[self.group]);
        let least = if pairing == Pairing::WithinAscending {
            self.first.ids[self.group].map(|id| id + 1)
        } else {
            [0; 8]
        };
        let diagonal = if pairing == Pairing::Within { self.group } else { usize::MAX };
        let (mut count, mut overlaps) = (0, 0);
        for other in others.iter().map(|&other| other as usize) {
            let boxes = *planes(&self.second.groups[other]);
            let (mut misses, mut ties) = (0, 0);
            for (lane, least) in least.into_iter().enumerate() {
                let probe = Probe::of_lane(simd, own, lane);
                if TIGHT {
                    let slack = probe.slack(simd, &boxes);
                    let ids = i32x8::load_array_ref(simd, &self.second.ids[other]);
                    misses |= negative(slack | (ids - least)) << (8 * lane);
                    ties |= slack.simd_eq(0).to_bitmask() << (8 * lane);
                } else {
                    misses |= negative(probe.misses(simd, &boxes)) << (8 * lane);
                }
            }
            let pairs = !misses & if other == diagonal { ABOVE_DIAGONAL } else { u64::MAX };
            tiles[count] = Tile { pairs, ties, group: other as u64 };
            count += usize::from(pairs != 0);
            overlaps += pairs.count_ones() as usize;
        }
        (count, overlaps)
    }

    /// Drops the pairs where one of the own primitive's first `M` corners is one of the other's
    /// first `N`. Where there are fewer corners, the last one repeats.
    #[inline(always)]
    fn drop_neighbours<const M: usize, const N: usize>(&self, tiles: &mut [Tile]) {
        let (simd, first, second) = (self.simd, self.first, self.second);
        let (m, n) = if M == 4 { (first.shape.arity, second.shape.arity) } else { (M, N) };
        let (own, span) = (&first.corners[self.group * m..][..m], first.spans[self.group]);
        for tile in tiles {
            let group = tile.group as usize;
            let [least, greatest] = second.spans[group];
            if least > span[1] || greatest < span[0] {
                continue;
            }
            let others = &second.corners[group * n..][..n];
            let mut shared = 0;
            for lane in 0..8 {
                let mut any = i32x8::splat(simd, 0);
                for i in 0..M {
                    for j in 0..N {
                        let other = i32x8::load_array_ref(simd, &others[j.min(n - 1)]);
                        any |= other.simd_eq(own[i.min(m - 1)][lane]).to_vector();
                    }
                }
                shared |= negative(any) << (8 * lane);
            }
            tile.pairs &= !shared;
        }
    }

    /// Tests the tied pairs in `f64`.
    #[inline(never)]
    fn settle_ties(&self, tiles: &mut [Tile]) {
        let Search { first, second, .. } = self.search;
        let mut own: [Option<Aabb>; 8] = [None; 8];
        for tile in tiles {
            let mut ties = tile.pairs & tile.ties;
            while ties != 0 {
                let lane = ties.trailing_zeros() as usize % 8;
                let other =
                    second.primitives.bounds(self.second.ids[tile.group as usize][lane] as u32);
                let mut column = ties & 0x0101_0101_0101_0101 << lane;
                ties ^= column;
                while column != 0 {
                    let bit = column.trailing_zeros() as usize;
                    let id = self.first.ids[self.group][bit / 8] as u32;
                    let own = own[bit / 8].get_or_insert_with(|| first.primitives.bounds(id));
                    tile.pairs ^= u64::from(!own.overlaps(&other)) << bit;
                    column &= column - 1;
                }
            }
        }
    }
}
