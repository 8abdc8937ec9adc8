//! Whether rayon's global pool can be used.

use std::error::Error;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{io, panic, thread};

use crate::host::process;

/// Whether the calling thread has a rayon pool: the one that it is in, or else the global one, which
/// this starts.
pub(crate) fn has_pool() -> bool {
    static STARTED: OnceLock<bool> = OnceLock::new();
    let is_ours = owner() == process();
    // A thread of a pool that a forked child has started itself can use that pool.
    rayon::current_thread_index().is_some() || is_ours && *STARTED.get_or_init(start)
}

/// The process that the pool is of. It is this one if the pool is only now about to start.
fn owner() -> u32 {
    static OWNER: AtomicU32 = AtomicU32::new(0);
    if OWNER.load(Relaxed) == 0 {
        OWNER.store(process(), Relaxed);
    }
    OWNER.load(Relaxed)
}

/// Left to start the pool by itself, rayon panics if the system refuses a thread.
fn start() -> bool {
    // Where there are no threads at all, rayon makes do with the calling one. A failed `build_global`
    // would take that away from the host too.
    let trial = thread::Builder::new().spawn(|| ()).map(thread::JoinHandle::join);
    let has_threads = !trial.is_err_and(|error| error.kind() == io::ErrorKind::Unsupported);
    // An error with no source says that the host was first.
    let build = || rayon::ThreadPoolBuilder::new().build_global();
    if has_threads && build().is_err_and(|error| error.source().is_some()) {
        return false;
    }
    // Only a panic tells that the host has tried and failed.
    panic::catch_unwind(rayon::current_num_threads).is_ok()
}
