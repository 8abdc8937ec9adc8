//! Counting the allocations of chosen threads, so that the test harness's own are left out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::SeqCst};

pub struct Counter {
    count: AtomicUsize,
    /// It falls below zero if memory from before the watch is freed.
    bytes: AtomicIsize,
    peak: AtomicIsize,
}

thread_local! {
    static WATCHER: Cell<Option<&'static Counter>> = const { Cell::new(None) };
}

impl Counter {
    pub const fn new() -> Self {
        Self { count: AtomicUsize::new(0), bytes: AtomicIsize::new(0), peak: AtomicIsize::new(0) }
    }

    pub fn watch_this_thread(&'static self) {
        WATCHER.set(Some(self));
    }

    pub fn count(&self) -> usize {
        self.count.load(SeqCst)
    }

    /// The most memory that was allocated at one time.
    pub fn peak_bytes(&self) -> usize {
        self.peak.load(SeqCst) as usize
    }
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: Every call goes on to the system's allocator. The trait's own `realloc` and
// `alloc_zeroed` call `alloc`, so they are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(counter) = WATCHER.get() {
            let size = layout.size() as isize;
            counter.count.fetch_add(1, SeqCst);
            counter.peak.fetch_max(counter.bytes.fetch_add(size, SeqCst) + size, SeqCst);
        }
        // SAFETY: The caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if let Some(counter) = WATCHER.get() {
            counter.bytes.fetch_sub(layout.size() as isize, SeqCst);
        }
        // SAFETY: `System` allocated `pointer` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}
