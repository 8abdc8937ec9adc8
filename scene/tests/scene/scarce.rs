//! An allocator that fails on request. A test that includes this module runs on it.
#![allow(unsafe_code, reason = "an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::Range;

use pliant::{
    CandidateKind, CandidateOptions, Cause, ContactOptions, DepthMethod, Error, ImpactOptions,
    ProximityOptions, Scene, VolumeOptions,
};

thread_local! {
    /// How many allocations this thread has made, and the first and last of those that fail.
    static PLAN: Cell<[usize; 3]> = const { Cell::new([0; 3]) };
}

/// Runs `work`, in which this thread's allocations with these `numbers` fail. Returns how many it tried.
pub fn failing(numbers: Range<usize>, work: &mut dyn FnMut()) -> usize {
    PLAN.set([0, numbers.start, numbers.end]);
    work();
    PLAN.replace([0; 3])[0]
}

/// How many queries [`ask`] knows.
pub const QUERIES: usize = 9;

/// Runs a query without allocating anything else, and returns how many results it has.
pub fn ask(scene: &mut Scene, query: usize, distance: f64) -> Result<usize, Cause> {
    let (near, hits) = (ProximityOptions::new().skip_ring(1), ImpactOptions::new());
    let mut ask = || -> Result<usize, Error> {
        Ok(match query {
            0 => scene.contacts_with(ContactOptions::new().depth(DepthMethod::Consistent))?.len(),
            1 => scene.intersections()?.len(),
            2 => scene.candidates(CandidateKind::FaceFace)?.len(),
            3 => scene.proximities_with(distance, near.skip_unfolded(0.5))?.len(),
            4 => scene.impacts()?.len(),
            5 => scene.impacts_with(hits.earliest_per_world(true))?.len(),
            6 => {
                let kept = scene.surface_candidates(CandidateOptions::new().margin(distance))?;
                scene.proximities_with(distance, near.kept(&kept))?.len()
            }
            7 => scene
                .volumes_with(VolumeOptions::new().skip_open(true).resolution(4).spans(true))?
                .len(),
            _ => {
                let mut nearest = [None];
                scene.picker()?.nearest(&[[0.0; 3]], f64::INFINITY, &mut nearest)?;
                nearest[0].map_or(0, |point| 1 + point.element as usize)
            }
        })
    };
    ask().map_err(|error| error.cause())
}

struct Scarce;

#[global_allocator]
static ALLOCATOR: Scarce = Scarce;

// SAFETY: Every call that does not fail goes on to the system's allocator. The trait's own `realloc`
// and `alloc_zeroed` call `alloc`.
unsafe impl GlobalAlloc for Scarce {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let [made, first, end] = PLAN.get();
        PLAN.set([made + 1, first, end]);
        if (first..end).contains(&made) && !std::thread::panicking() {
            return std::ptr::null_mut();
        }
        // SAFETY: The caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `System` allocated `pointer` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}
