//! A thread pool that allocates nothing once it has started.
//!
//! Rayon boxes each job, and so would end the process where a query has to report that memory ran out.
#![allow(unsafe_code, reason = "its threads borrow the caller's work")]

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::{io, mem, ptr};

use pliant_core::Executor;

use crate::host::{process, stay_awake_while};
use crate::work::Work;

/// What a thread of the pool is doing, with the address of the [`Work`].
#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Idle,
    Offered(usize),
    Running(usize),
    Stopped,
}

#[derive(Debug)]
struct Mailbox {
    state: Mutex<State>,
    changed: Condvar,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state if it is `from`, and tells whether it was.
    fn change(&self, from: State, to: State) -> bool {
        let changed =
            Some(self.lock()).filter(|state| **state == from).map(|mut state| *state = to);
        changed.inspect(|()| self.changed.notify_all()).is_some()
    }

    fn wait_while(&self, waiting: State) -> MutexGuard<'_, State> {
        stay_awake_while(|| *self.lock() == waiting);
        self.changed
            .wait_while(self.lock(), |state| *state == waiting)
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// The life of its thread.
    fn serve(&self) {
        loop {
            let mut state = self.wait_while(State::Idle);
            let State::Offered(address) = *state else { return };
            *state = State::Running(address);
            drop(state);
            // SAFETY: `Pool::run` keeps the work for as long as a mailbox has its address.
            unsafe { &*ptr::with_exposed_provenance::<Work<'_>>(address) }.call();
            self.change(State::Running(address), State::Idle);
        }
    }
}

/// Runs workers on the calling thread, and on those of its own that no other scene is using.
#[derive(Debug)]
pub(crate) struct Pool {
    helpers: Vec<(Arc<Mailbox>, JoinHandle<()>)>,
    /// The process that has the threads. A forked child has none, and may find their locks held.
    process: u32,
}

impl Pool {
    /// Starts one thread fewer than `threads`.
    pub(crate) fn start(threads: usize) -> io::Result<Self> {
        let mut pool = Self { helpers: Vec::new(), process: process() };
        for number in 1..threads {
            let mailbox = Arc::new(Mailbox { state: State::Idle.into(), changed: Condvar::new() });
            let (builder, own) =
                (thread::Builder::new().name(format!("pliant-{number}")), mailbox.clone());
            pool.helpers.push((mailbox, builder.spawn(move || own.serve())?));
        }
        Ok(pool)
    }
}

impl Executor for Pool {
    fn threads(&self) -> usize {
        self.helpers.len() + 1
    }

    fn run(&self, count: usize, worker: &(dyn Fn() + Sync)) {
        let work = Work::new(count, worker);
        let address = (&raw const work).expose_provenance();
        let helpers = if self.process == process() { &self.helpers[..] } else { &[] };
        let offers = helpers
            .iter()
            .enumerate()
            .filter(|(_, own)| own.0.change(State::Idle, State::Offered(address)));
        let reached = offers.take(count.saturating_sub(1)).fold(0, |_, (at, _)| at + 1);
        while work.call() {}
        for (mailbox, _) in &helpers[..reached] {
            // A thread that has not woken yet is not waited for.
            if !mailbox.change(State::Offered(address), State::Idle) {
                drop(mailbox.wait_while(State::Running(address)));
            }
        }
        work.finish();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let helpers = mem::take(&mut self.helpers);
        if self.process != process() {
            return mem::forget(helpers);
        }
        helpers.iter().for_each(|own| _ = own.0.change(State::Idle, State::Stopped));
        helpers.into_iter().for_each(|own| _ = own.1.join());
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Instant;

    use super::*;
    use crate::host::PATIENCE;

    #[test]
    fn its_threads_work_at_once_even_after_a_panic() {
        let pool = Pool::start(4).unwrap();
        for panics in [true, false] {
            let (arrived, start) = (AtomicUsize::new(0), Instant::now());
            let meet = || {
                arrived.fetch_add(1, SeqCst);
                while arrived.load(SeqCst) < 4 && start.elapsed().as_secs() < 30 {
                    thread::yield_now();
                }
                assert!(!panics && arrived.load(SeqCst) == 4);
            };
            assert_eq!(catch_unwind(AssertUnwindSafe(|| pool.run(4, &meet))).is_err(), panics);
            // The threads go to sleep.
            thread::sleep(50 * PATIENCE);
        }
    }

    #[test]
    fn callers_that_share_it_return_once_all_their_calls_have() {
        let pool = Pool::start(3).unwrap();
        let caller = || {
            for count in (0..6).cycle().take(3000) {
                let done = AtomicUsize::new(0);
                pool.run(count, &|| {
                    thread::yield_now();
                    done.fetch_add(1, SeqCst);
                });
                assert_eq!(done.load(SeqCst), count);
            }
        };
        thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(caller))));
    }
}
