//! The executor on threaded WebAssembly, which has no clock, and whose threads only the host can
//! start. `host.mjs` runs it.
#![cfg(all(target_family = "wasm", target_os = "unknown"))]
#![allow(unsafe_code, reason = "it calls its host, and the host calls it")]

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{hint, io};

use pliant_core::Executor;
use pliant_parallel::Rayon;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Calls `run_thread(thread)` on a new thread.
    fn start_thread(thread: *mut c_void);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn run_thread(thread: *mut c_void) {
    // SAFETY: The host passes the box that `start_thread` got, once.
    unsafe { Box::from_raw(thread.cast::<ThreadBuilder>()) }.run();
}

#[test]
fn workers_run_at_once_on_the_threads_of_the_host() {
    assert_eq!(Rayon::with_threads(2).unwrap_err().kind(), io::ErrorKind::Unsupported);
    let pool = ThreadPoolBuilder::new().num_threads(2).spawn_handler(|thread| {
        // SAFETY: `run_thread` takes the box back.
        unsafe { start_thread(Box::into_raw(Box::new(thread)).cast()) };
        Ok(())
    });
    pool.build_global().unwrap();
    assert_eq!(Rayon::new().threads(), 2);

    let (arrived, left) = (AtomicUsize::new(0), AtomicUsize::new(0));
    Rayon::new().run(3, &|| {
        arrived.fetch_add(1, SeqCst);
        while arrived.load(SeqCst) < 3 {
            hint::spin_loop();
        }
        // The calling thread has to wait for the others.
        if rayon::current_thread_index().is_some() {
            (0..1_000_000).for_each(|turn| _ = hint::black_box(turn));
        }
        left.fetch_add(1, SeqCst);
    });
    assert_eq!(left.into_inner(), 3);
}
