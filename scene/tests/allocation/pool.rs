//! A thread pool that allocates nothing once it has started.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use pliant::Executor;

type Worker<'a> = &'a (dyn Fn() + Sync);

#[derive(Default)]
struct State {
    worker: Option<Worker<'static>>,
    unstarted: usize,
    unfinished: usize,
    panicked: bool,
}

/// Its threads live until the process ends.
pub struct Pool {
    threads: usize,
    shared: Arc<(Mutex<State>, Condvar)>,
}

impl Pool {
    /// Each thread calls `prepare` first.
    pub fn new(threads: usize, prepare: fn()) -> Self {
        let shared = Arc::<(Mutex<State>, Condvar)>::default();
        for shared in vec![Arc::clone(&shared); threads] {
            thread::spawn(move || {
                prepare();
                let (state, changed) = &*shared;
                loop {
                    let worker = {
                        let idle = |state: &mut State| state.unstarted == 0;
                        let mut state = changed.wait_while(state.lock().unwrap(), idle).unwrap();
                        state.unstarted -= 1;
                        state.worker.unwrap()
                    };
                    let panicked = catch_unwind(AssertUnwindSafe(worker)).is_err();
                    let mut state = state.lock().unwrap();
                    state.panicked |= panicked;
                    state.unfinished -= 1;
                    changed.notify_all();
                }
            });
        }
        Self { threads, shared }
    }
}

impl Executor for Pool {
    fn threads(&self) -> usize {
        self.threads
    }

    fn run(&self, count: usize, worker: Worker<'_>) {
        let (state, changed) = &*self.shared;
        let mut state = state.lock().unwrap();
        assert!(state.worker.is_none(), "calls are never nested");
        // SAFETY: The reference is taken back below, after every call of it has returned.
        let worker = unsafe { std::mem::transmute::<Worker<'_>, Worker<'static>>(worker) };
        *state =
            State { worker: Some(worker), unstarted: count, unfinished: count, panicked: false };
        changed.notify_all();
        let mut state = changed.wait_while(state, |state| state.unfinished > 0).unwrap();
        state.worker = None;
        assert!(!state.panicked, "a worker panicked");
    }
}
