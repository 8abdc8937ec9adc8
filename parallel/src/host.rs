//! What both pools need to know of the system.

use std::time::Duration;

/// How long a thread that waits stays awake, offering its core. Waking it takes about as long.
pub(crate) const PATIENCE: Duration = Duration::from_micros(200);

/// Tells a forked child from its parent, whose threads it does not have.
pub(crate) fn process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}
