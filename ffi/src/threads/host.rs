//! The host's thread pool.

use std::ffi::c_void;

use pliant::Executor;
use pliant_parallel::Work;

use crate::boundary::float_mode;

/// One worker of a stage of a query. It takes tasks until none are left, and waits for no other.
pub type pliant_worker = unsafe extern "C" fn(work: *mut c_void);

/// The host's thread pool: calls `worker(work)` `count` times, on any threads, in any order and as many
/// at once as it likes, and returns when all those calls have. It must not throw or `longjmp`.
///
/// It is called on the thread of the query, in the host's floating-point mode, never from within a
/// worker, and with a `count` from 2 to the scene's `threads`.
pub type pliant_run = Option<
    unsafe extern "C" fn(user: *mut c_void, count: usize, worker: pliant_worker, work: *mut c_void),
>;

pub(crate) struct Host {
    pub run: unsafe extern "C" fn(*mut c_void, usize, pliant_worker, *mut c_void),
    pub user: *mut c_void,
    pub threads: usize,
}

// SAFETY: `user` is only handed back to `run`, on threads from which the host calls a query.
unsafe impl Send for Host {}
// SAFETY: The same.
unsafe impl Sync for Host {}

unsafe extern "C" fn call(work: *mut c_void) {
    // SAFETY: The host passes what `Host::run` gave it, which waits for this call.
    unsafe { &*work.cast::<Work<'_>>() }.call();
}

impl Executor for Host {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let work = Work::new(count, worker);
        let pointer = (&raw const work).cast_mut().cast();
        // SAFETY: The host has promised what `pliant_run` states.
        float_mode::as_host(|| unsafe { (self.run)(self.user, count, call, pointer) });
        // A pool that drops work, as when its queue is full, loses no result.
        while work.call() {}
        work.finish();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn a_worker_panics_past_the_host_and_not_through_it() {
        unsafe extern "C" fn once(
            _: *mut c_void,
            _: usize,
            worker: pliant_worker,
            work: *mut c_void,
        ) {
            // SAFETY: They belong together.
            unsafe { worker(work) }
        }
        let (host, calls) =
            (Host { run: once, user: std::ptr::null_mut(), threads: 3 }, AtomicUsize::new(0));
        let status = crate::boundary::enter(|| {
            host.run(3, &|| assert_ne!(calls.fetch_add(1, SeqCst), 0));
            Ok(())
        });
        assert_eq!((status, calls.into_inner()), (crate::PLIANT_ERROR_INTERNAL, 3));
    }
}
