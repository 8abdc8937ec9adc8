//! Calls that run short of memory, by the allocator or by the scene's cap.

use std::cell::RefCell;
use std::ops::Range;

use pliant_ffi::*;

use crate::allocator::refusing;
use crate::host::{message, ok};

#[derive(Default)]
struct Shortage {
    /// The allocations to refuse in each of the next calls, last call first.
    refusals: Vec<Range<usize>>,
    /// The scene, its options, and what it held when it got them.
    configured: Option<(pliant_scene, pliant_scene_options, usize)>,
    /// How many calls the allocator and the cap have stopped.
    failures: [usize; 2],
}

thread_local! {
    static SHORTAGE: RefCell<Shortage> = RefCell::default();
}

pub fn memory(scene: pliant_scene) -> usize {
    let mut bytes = 0;
    ok(unsafe { pliant_scene_memory(scene, &mut bytes) });
    bytes
}

/// Has this thread's next calls of [`attempt`] and [`retried`] meet these refusals, one each.
pub fn plan(refusals: Vec<Range<usize>>) {
    SHORTAGE.with_borrow_mut(|own| own.refusals = refusals);
}

/// Configures a scene, whose memory cap is then doubled whenever it stops a call.
pub fn configure(scene: pliant_scene, options: pliant_scene_options) {
    ok(unsafe { pliant_scene_configure(scene, &options) });
    SHORTAGE.with_borrow_mut(|own| own.configured = Some((scene, options, memory(scene))));
}

/// Requires that `scene` has not grown beyond its cap.
pub fn check_cap(scene: pliant_scene) {
    let configured = SHORTAGE.with_borrow(|own| own.configured).filter(|own| own.0 == scene);
    if let Some((_, pliant_scene_options { memory_cap: cap @ 1.., .. }, before)) = configured {
        assert!(memory(scene) <= before.max(cap as usize), "over the cap of {cap} bytes");
    }
}

/// How many of this thread's calls the allocator and a cap have stopped.
pub fn failures() -> [usize; 2] {
    SHORTAGE.with_borrow(|own| own.failures)
}

/// Makes a call, and requires that it runs out of memory only for a reason.
fn once(call: impl FnOnce() -> pliant_status) -> pliant_status {
    let refused = SHORTAGE.with_borrow_mut(|own| own.refusals.pop()).unwrap_or_default();
    let (status, allocations) = refusing(refused.clone(), call);
    if status != PLIANT_ERROR_OUT_OF_MEMORY {
        return status;
    }
    let is_capped = message().contains("cap of");
    SHORTAGE.with_borrow_mut(|own| own.failures[usize::from(is_capped)] += 1);
    if is_capped {
        let (scene, options, _) = SHORTAGE.with_borrow(|own| own.configured).expect("it has a cap");
        assert!(message().contains(&format!("cap of {} bytes", options.memory_cap)));
        check_cap(scene);
        configure(scene, pliant_scene_options { memory_cap: 2 * options.memory_cap, ..options });
    } else {
        assert!(!refused.is_empty() && refused.start < allocations, "{}", message());
    }
    status
}

/// Whether a call succeeds. It may fail only by running out of memory.
#[track_caller]
pub fn attempt(call: impl FnOnce() -> pliant_status) -> bool {
    let status = once(call);
    if status != PLIANT_ERROR_OUT_OF_MEMORY {
        ok(status);
    }
    status == PLIANT_OK
}

/// Makes a call again for as long as it runs out of memory.
pub fn retried(mut call: impl FnMut() -> pliant_status) -> pliant_status {
    loop {
        let status = once(&mut call);
        if status != PLIANT_ERROR_OUT_OF_MEMORY {
            return status;
        }
    }
}
