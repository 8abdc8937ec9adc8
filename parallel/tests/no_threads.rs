//! The executor where the system refuses threads. Rayon tries to start its global pool once in a
//! process, so each case runs in a child.
#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every call is to C's functions"
)]

use std::ffi::{c_char, c_void};
use std::panic::{catch_unwind, set_hook};
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::{env, io, mem, ptr};

use pliant_core::Executor;
use pliant_parallel::Rayon;

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    safe fn alarm(seconds: u32) -> u32;
    safe fn _exit(status: i32) -> !;
}

const EAGAIN: i32 = 11;
const ENOSYS: i32 = 38;
const RTLD_NEXT: *mut c_void = ptr::without_provenance_mut(usize::MAX);

/// How many more threads start, and the error for those after them.
static ALLOWED: AtomicUsize = AtomicUsize::new(usize::MAX);
static REFUSAL: AtomicI32 = AtomicI32::new(0);

/// Stands in for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(id: usize, options: usize, main: usize, user: usize) -> i32 {
    type Create = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;
    if ALLOWED.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_err() {
        return REFUSAL.load(SeqCst);
    }
    let real: Create = unsafe { mem::transmute(dlsym(RTLD_NEXT, c"pthread_create".as_ptr())) };
    unsafe { real(id, options, main, user) }
}

fn passes_in_child(allowed: usize, refusal: i32, case: fn()) -> bool {
    let child = unsafe { fork() };
    if child == 0 {
        // The signal ends a child that hangs.
        alarm(60);
        unsafe { env::set_var("RAYON_NUM_THREADS", "4") };
        ALLOWED.store(allowed, SeqCst);
        REFUSAL.store(refusal, SeqCst);
        _exit(catch_unwind(case).is_err().into());
    }
    let mut status = -1;
    assert!(child > 0 && unsafe { waitpid(child, &mut status, 0) } == child);
    status == 0
}

fn runs_on<const THREADS: usize>() {
    let calls = AtomicUsize::new(0);
    Rayon::new().run(3, &|| _ = calls.fetch_add(1, SeqCst));
    assert_eq!((calls.into_inner(), Rayon::new().threads()), (3, THREADS));
}

/// As under `panic = "abort"`, where catching a panic is no way out.
fn runs_alone_and_never_panics() {
    set_hook(Box::new(|_| _exit(1)));
    runs_on::<1>();
}

fn leaves_rayon_its_own_fallback() {
    runs_alone_and_never_panics();
    assert_eq!(rayon::join(|| 1, || 2), (1, 2));
}

fn runs_alone_after_the_host_has_failed() {
    rayon::ThreadPoolBuilder::new().build_global().unwrap_err();
    runs_on::<1>();
}

fn uses_the_pool_that_the_host_has_started() {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    runs_on::<2>();
}

fn reports_its_own_pool() {
    assert_eq!(Rayon::with_threads(4).unwrap_err().kind(), io::ErrorKind::WouldBlock);
    assert_eq!(Rayon::with_threads(1).unwrap().threads(), 1);
}

#[test]
fn work_is_done_where_threads_cannot_start() {
    let passed = [
        passes_in_child(usize::MAX, 0, runs_on::<4>),
        passes_in_child(0, EAGAIN, runs_alone_and_never_panics),
        passes_in_child(3, EAGAIN, runs_alone_and_never_panics),
        passes_in_child(0, ENOSYS, leaves_rayon_its_own_fallback),
        passes_in_child(0, EAGAIN, runs_alone_after_the_host_has_failed),
        passes_in_child(2, EAGAIN, uses_the_pool_that_the_host_has_started),
        passes_in_child(2, EAGAIN, reports_its_own_pool),
    ];
    assert_eq!(passed, [true; 7]);
}
