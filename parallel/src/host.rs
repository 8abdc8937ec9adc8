//! What both pools need to know of the system.

use std::thread;
use std::time::{Duration, Instant};

/// How long a thread that waits stays awake, offering its core. Waking it takes about as long.
pub(crate) const PATIENCE: Duration = Duration::from_micros(200);

/// Returns once `is_waiting` is false, or [`PATIENCE`] has run out.
pub(crate) fn stay_awake_while(mut is_waiting: impl FnMut() -> bool) {
    // Bare WebAssembly has no clock, and reading it panics.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return;
    }
    let mut start = None;
    while is_waiting() && start.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
        thread::yield_now();
    }
}

/// Tells a forked child from its parent, whose threads it does not have.
pub(crate) fn process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}
