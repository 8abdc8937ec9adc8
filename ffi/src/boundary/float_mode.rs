//! The processor's floating-point mode.
//!
//! The error bounds need rounding to nearest, and subnormal numbers. A host that is linked with
//! `-ffast-math` flushes those to zero, and another may have turned traps on.

use std::cell::Cell;

use registers::{DEFAULT, Mode};

thread_local! {
    /// The mode in which this thread last entered the library.
    static HOST: Cell<Mode> = const { Cell::new(DEFAULT) };
}

/// Runs `work` in the default mode, and then puts back the host's, exception flags included.
pub fn as_default<T>(work: impl FnOnce() -> T) -> T {
    let _host = Restore::after_setting(DEFAULT);
    apart(work)
}

/// Within [`as_default`], runs the host's `callback` in the host's mode. Threads that it starts
/// inherit that, and a pool may run other work of the host's while it waits.
pub fn as_host(callback: impl FnOnce()) {
    let _ours = Restore::after_setting(HOST.get());
    apart(callback);
}

/// The compiler does not know that arithmetic depends on the mode, and could move it past a change.
#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

struct Restore {
    mode: Mode,
    host: Mode,
}

impl Restore {
    fn after_setting(new: Mode) -> Self {
        let mode = registers::get();
        registers::set(new);
        Self { mode, host: HOST.replace(mode) }
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        HOST.set(self.host);
        registers::set(self.mode);
    }
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod registers {
    use std::arch::asm;

    /// MXCSR.
    pub(super) type Mode = u32;
    /// All exceptions masked, and rounding to nearest.
    pub(super) const DEFAULT: Mode = 0x1f80;

    pub(super) fn get() -> Mode {
        let mut mode = 0;
        // SAFETY: It writes the four bytes of `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode
    }

    pub(super) fn set(mode: Mode) {
        // SAFETY: It is the mode that Rust assumes, or else the host's, in which we do no arithmetic.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod registers {
    use std::arch::asm;

    /// FPCR and FPSR.
    pub(super) type Mode = (u64, u64);
    pub(super) const DEFAULT: Mode = (0, 0);

    pub(super) fn get() -> Mode {
        let (control, status);
        // SAFETY: It only reads the two registers.
        unsafe { asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) status) };
        (control, status)
    }

    pub(super) fn set((control, status): Mode) {
        // SAFETY: It is the mode that Rust assumes, or else the host's, in which we do no arithmetic.
        unsafe { asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status) };
    }
}

/// Elsewhere the host has to keep the default mode.
#[cfg(not(any(
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
    target_arch = "aarch64"
)))]
mod registers {
    pub(super) type Mode = u8;
    pub(super) const DEFAULT: Mode = 0;

    pub(super) fn get() -> Mode {
        DEFAULT
    }

    pub(super) fn set(_: Mode) {}
}
