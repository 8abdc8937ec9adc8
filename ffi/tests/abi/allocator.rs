//! An allocator that counts the allocations of one thread, and refuses chosen ones.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::Range;

thread_local! {
    /// How many allocations this thread has asked for, and the numbers of those to refuse.
    static STATE: Cell<(usize, usize, usize)> = const { Cell::new((0, 0, 0)) };
}

/// Runs `work` and refuses these of its allocations, counted from 0. Also returns how many it asked for.
pub fn refusing<T>(numbers: Range<usize>, work: impl FnOnce() -> T) -> (T, usize) {
    STATE.set((0, numbers.start, numbers.end));
    let result = work();
    (result, STATE.replace((0, 0, 0)).0)
}

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: Every call returns null or goes on to the system's allocator. The trait's own `realloc` and
// `alloc_zeroed` call `alloc`.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (number, start, end) = STATE.get();
        STATE.set((number + 1, start, end));
        // A test that fails can still say why.
        if (start..end).contains(&number) && !std::thread::panicking() {
            return std::ptr::null_mut();
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}
