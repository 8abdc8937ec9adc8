//! A lock that needs no operating system.

use spin::mutex::{SpinMutex, SpinMutexGuard};

/// Tries after which the holder has probably lost its core, and is offered this one.
const SPINS: usize = 256;

/// A lock for sections of a few nanoseconds.
#[derive(Debug, Default)]
pub struct Lock<T>(SpinMutex<T>);

impl<T> Lock<T> {
    /// A free lock.
    pub const fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    /// Waits for the lock: spinning at first, and then yielding where there is a scheduler.
    #[inline]
    pub fn lock(&self) -> SpinMutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|| self.wait())
    }

    #[cold]
    fn wait(&self) -> SpinMutexGuard<'_, T> {
        loop {
            for _ in 0..SPINS {
                if let Some(guard) = (!self.0.is_locked()).then(|| self.0.try_lock()).flatten() {
                    return guard;
                }
                core::hint::spin_loop();
            }
            #[cfg(feature = "std")]
            std::thread::yield_now();
        }
    }

    /// The value.
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }
}
