//! Counting sort on 32-bit keys.

use core::mem::swap;

use crate::executor::{fuzz_scaled, until_cancelled};
use crate::simd::IS_COMPACT;
use crate::{Error, Executor};

/// The width of the top digit. The others may have a bit more, whose counters take 2 KiB of stack.
const DIGIT_BITS: u32 = 8;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// From this length on, splitting by the top digit first pays, by using threads and the cache.
const SPLIT_FROM: usize = fuzz_scaled(1 << 15);
const MAX_CHUNKS: usize = 16;

/// Sorts `items` by the low `bits` bits of `key`, whose other bits must be zero.
///
/// `spare` is as long as `items`. Equal keys come in an order that the executor has no part in.
/// A sort that is cancelled leaves anything in both.
pub fn radix_sort<T: Copy + Send + Sync>(
    items: &mut [T],
    spare: &mut [T],
    bits: u32,
    key: impl Fn(&T) -> u32 + Sync,
    executor: &dyn Executor,
) -> Result<(), Error> {
    if !IS_COMPACT && items.len() >= SPLIT_FROM && bits > DIGIT_BITS {
        sort_from_top(items, spare, bits, &key, executor)
    } else {
        sort_from_bottom(items, spare, bits, &key);
        Ok(())
    }
}

/// Copies `from` to `to` in the order of `digit`. `ends`, all zero and as many as a power of two,
/// then tells where each bucket ends.
#[inline(always)]
fn scatter<T: Copy>(from: &[T], to: &mut [T], ends: &mut [u32], digit: impl Fn(&T) -> usize) {
    let Some(mask) = ends.len().checked_sub(1) else { return };
    from.iter().for_each(|item| ends[digit(item) & mask] += 1);
    let mut total = 0;
    for slot in &mut *ends {
        total += core::mem::replace(slot, total);
    }
    for item in from {
        let slot = &mut ends[digit(item) & mask];
        to[*slot as usize] = *item;
        *slot += 1;
    }
}

fn sort_from_bottom<T: Copy>(
    items: &mut [T],
    spare: &mut [T],
    bits: u32,
    key: &impl Fn(&T) -> u32,
) {
    if items.is_empty() || bits == 0 {
        return;
    }
    if !IS_COMPACT && items.len() <= 32 {
        return items.sort_unstable_by_key(key);
    }
    // A pass costs about as much per counter as a quarter of an item.
    let passes = bits.div_ceil((items.len().ilog2() + 2).min(DIGIT_BITS + 1));
    let width = bits.div_ceil(passes);
    let (mut from, mut to, mut ends) = (items, spare, [0; 2 * BUCKETS]);
    for pass in 0..passes {
        let ends = &mut ends[..1 << width];
        ends.fill(0);
        scatter(from, to, ends, |item| (key(item) >> (pass * width)) as usize);
        swap(&mut from, &mut to);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
}

/// Each chunk orders itself by the top digit; each bucket then collects its pieces and sorts them.
/// No two tasks write the same slice.
#[inline(never)]
fn sort_from_top<T: Copy + Send + Sync>(
    items: &mut [T],
    spare: &mut [T],
    bits: u32,
    key: &(impl Fn(&T) -> u32 + Sync),
    executor: &dyn Executor,
) -> Result<(), Error> {
    let shift = bits - DIGIT_BITS;
    let chunk = items.len().div_ceil(MAX_CHUNKS);
    let mut ends = [[0_u32; BUCKETS]; MAX_CHUNKS];
    let chunks = items.chunks(chunk).zip(spare.chunks_mut(chunk)).zip(&mut ends);
    until_cancelled(executor, chunks, |((from, to), ends)| {
        scatter(from, to, ends, |item| (key(item) >> shift) as usize);
    })?;

    let piece = |ends: &[u32; BUCKETS], bucket: usize| {
        bucket.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[bucket] as usize
    };
    let length = |bucket: usize| ends.iter().map(|ends| piece(ends, bucket).len()).sum::<usize>();
    let mut rest = &mut *items;
    let buckets = (0..BUCKETS).map_while(|b| Some((b, rest.split_off_mut(..length(b))?)));
    until_cancelled(executor, buckets, |(bucket, mut out)| {
        for (from, ends) in spare.chunks(chunk).zip(&ends) {
            let from = &from[piece(ends, bucket)];
            if let Some(to) = out.split_off_mut(..from.len()) {
                to.copy_from_slice(from);
            }
        }
    })?;

    let (mut items, mut spare) = (items, spare);
    let buckets = (0..BUCKETS)
        .map(length)
        .map_while(|length| items.split_off_mut(..length).zip(spare.split_off_mut(..length)));
    until_cancelled(executor, buckets, |(items, spare)| sort_from_bottom(items, spare, shift, key))
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec::Vec;

    #[test]
    fn sorts_every_length_and_key_width() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in [0, 1, 48, 49, 1000, 32_768, 70_001] {
            for bits in [0, 1, 8, 9, 17, 30, 32] {
                let mut items: Vec<(u32, u32)> =
                    (0..length).map(|i| (rng.u64(..1 << bits) as u32, i)).collect();
                let mut expected = items.clone();
                super::radix_sort(&mut items, &mut expected.clone(), bits, |i| i.0, &crate::Serial)
                    .unwrap();
                assert!(items.is_sorted_by_key(|i| i.0), "{length} items, {bits} bits");
                items.sort_unstable();
                expected.sort_unstable();
                assert_eq!(items, expected);
            }
        }
    }
}
