//! Lent memory, and cutting it into typed slices.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// The unit of memory lent for an index or as scratch: one aligned cache line.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block([u8; 64]);

impl Block {
    /// A block to fill new memory with, as in `[Block::ZERO; 100]`.
    pub const ZERO: Self = Self([0; 64]);
}

/// The blocks that hold `count` values of `T`.
pub const fn blocks_for<T>(count: usize) -> usize {
    count.saturating_mul(size_of::<T>()).div_ceil(size_of::<Block>())
}

/// The lesser of two sizes, at compile time too.
pub const fn lesser(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// The greater of two sizes, at compile time too.
pub const fn greater(a: usize, b: usize) -> usize {
    if a < b { b } else { a }
}

/// Cuts typed slices off the front of lent memory, each starting on a block.
#[derive(Debug)]
pub struct Carver<'a>(pub &'a [Block]);

impl<'a> Carver<'a> {
    /// The next `count` values, if there is room.
    #[inline]
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a [T]> {
        let bytes: &[u8] = cast_slice(self.0.split_off(..blocks_for::<T>(count))?);
        Some(cast_slice(&bytes[..count * size_of::<T>()]))
    }
}

/// [`Carver`] for writing.
#[derive(Debug)]
pub struct CarverMut<'a>(pub &'a mut [Block]);

impl<'a> CarverMut<'a> {
    /// The next `count` values, if there is room.
    #[inline]
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a mut [T]> {
        let bytes: &mut [u8] = cast_slice_mut(self.0.split_off_mut(..blocks_for::<T>(count))?);
        Some(cast_slice_mut(&mut bytes[..count * size_of::<T>()]))
    }
}

/// Starts to bring `value` into the cache, where the processor has a way to ask for that.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(size_of::<Block>()) {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let line = core::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 processor has SSE, and a prefetch accesses nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
    }
    let _ = value;
}
