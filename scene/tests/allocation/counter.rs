//! Counting the allocations of chosen threads, so that the test harness's own are left out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

pub struct Counter(AtomicUsize);

thread_local! {
    static WATCHER: Cell<Option<&'static Counter>> = const { Cell::new(None) };
}

impl Counter {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub fn watch_this_thread(&'static self) {
        WATCHER.set(Some(self));
    }

    pub fn count(&self) -> usize {
        self.0.load(SeqCst)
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
            counter.0.fetch_add(1, SeqCst);
        }
        // SAFETY: The caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `System` allocated `pointer` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}
