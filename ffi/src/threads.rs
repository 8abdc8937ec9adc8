//! The host's thread pool, and Pliant's own.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use pliant::{Executor, Rayon};

use crate::PLIANT_ERROR_SYSTEM;
use crate::boundary::float_mode;
use crate::status::{Outcome, fail};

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

struct Work<'a> {
    worker: &'a (dyn Fn() + Sync),
    /// The calls that have yet to start.
    left: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Work<'_> {
    /// Makes one of the calls, unless all are made.
    fn call(&self) -> bool {
        let due = self.left.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_ok();
        if due && let Err(panic) = catch_unwind(AssertUnwindSafe(self.worker)) {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
        due
    }
}

unsafe extern "C" fn call(work: *mut c_void) {
    // SAFETY: The host passes what `Host::run` gave it, which waits for this call.
    unsafe { &*work.cast::<Work<'_>>() }.call();
}

impl Executor for Host {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let work = Work { worker, left: count.into(), panic: None.into() };
        let pointer = (&raw const work).cast_mut().cast();
        // SAFETY: The host has promised what `pliant_run` states.
        float_mode::as_host(|| unsafe { (self.run)(self.user, count, call, pointer) });
        // A pool that drops work, as when its queue is full, loses no result.
        while work.call() {}
        if let Some(panic) = work.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

/// A pool that several scenes may hold.
pub(crate) struct Pool(pub Arc<dyn Executor + Send>);

impl Pool {
    /// A new pool, or for zero `threads` the shared one. That is not rayon's global pool, which would
    /// panic in the middle of a query if it could not start.
    pub(crate) fn own(threads: usize) -> Outcome<Self> {
        static SHARED: Mutex<Option<Arc<Rayon>>> = Mutex::new(None);
        let start = |threads| {
            Rayon::with_threads(threads).map(Arc::new).map_err(|error| {
                fail(PLIANT_ERROR_SYSTEM, format_args!("cannot start {threads} threads: {error}"))
            })
        };
        if threads > 0 {
            return Ok(Self(start(threads)?));
        }
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = &*shared {
            return Ok(Self(pool.clone()));
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self(shared.insert(start(cores)?).clone()))
    }
}

impl Executor for Pool {
    fn threads(&self) -> usize {
        self.0.threads()
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        self.0.run(count, worker);
    }
}

#[cfg(test)]
mod tests {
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
