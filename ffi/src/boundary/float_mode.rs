//! The host's floating-point mode, which a call leaves and a callback returns to.

use std::cell::Cell;

use pliant_core::internal::FloatMode;
use pliant_core::with_default_float_mode;

thread_local! {
    /// The mode in which this thread last entered the library.
    static HOST: Cell<FloatMode> = const { Cell::new(FloatMode::DEFAULT) };
}

/// Runs `work`, which must not unwind, in the default mode, and then puts back the host's.
pub fn as_default<T>(work: impl FnOnce() -> T) -> T {
    let outer = HOST.replace(FloatMode::current());
    let result = with_default_float_mode(work);
    HOST.set(outer);
    result
}

/// Within [`as_default`], runs the host's `callback` in the host's mode. Threads that it starts
/// inherit that, and a pool may run other work of the host's while it waits.
pub fn as_host(callback: impl FnOnce()) {
    HOST.get().during(callback);
}
