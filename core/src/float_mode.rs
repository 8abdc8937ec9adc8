//! The processor's floating-point mode.
//!
//! The error bounds need rounding to nearest, and subnormal numbers. A host that is linked with
//! `-ffast-math` flushes those to zero, and another may have turned traps on.
#![allow(unsafe_code, reason = "the mode is in a register")]

/// Runs `work` in the default floating-point mode (rounding to nearest, no flush-to-zero and no traps),
/// and then puts back the caller's.
///
/// A `Scene` does this by itself. A program that changes the mode and uses the other crates directly
/// wraps its calls in this. It has an effect on x86 and AArch64.
pub fn with_default_float_mode<T>(work: impl FnOnce() -> T) -> T {
    FloatMode(registers::default_for(registers::get())).during(work)
}

/// A thread's mode, with its exception flags.
#[derive(Debug, Clone, Copy)]
pub struct FloatMode(registers::Mode);

impl FloatMode {
    /// The mode that a program starts in.
    pub const DEFAULT: Self = Self(registers::DEFAULT);

    /// This thread's.
    pub fn current() -> Self {
        Self(registers::get())
    }

    /// Runs `work` in this mode. Unless that is the default, `work` must do no arithmetic in Rust.
    pub fn during<T>(self, work: impl FnOnce() -> T) -> T {
        /// The compiler does not know that arithmetic depends on the mode, and could move it past a change.
        #[inline(never)]
        fn apart<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        let _restore = Restore(Self::current());
        self.enter();
        apart(work)
    }

    /// Writing the register stalls the processor, and is seldom needed.
    #[inline]
    fn enter(self) {
        if registers::get() != self.0 {
            registers::set(self.0);
        }
    }
}

struct Restore(FloatMode);

impl Drop for Restore {
    fn drop(&mut self) {
        self.0.enter();
    }
}

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"))]
mod registers {
    use core::arch::asm;

    /// MXCSR.
    pub(super) type Mode = u32;
    /// All exceptions masked, and rounding to nearest.
    pub(super) const DEFAULT: Mode = 0x1f80;

    /// The default, with the exception flags of `mode`.
    #[inline]
    pub(super) fn default_for(mode: Mode) -> Mode {
        DEFAULT | mode & 0x3f
    }

    #[inline]
    pub(super) fn get() -> Mode {
        let mut mode = 0;
        // SAFETY: It writes the four bytes of `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode
    }

    #[inline]
    pub(super) fn set(mode: Mode) {
        // SAFETY: It is the mode that Rust assumes, or else the host's, in which we do no arithmetic.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod registers {
    use core::arch::asm;

    /// FPCR and FPSR.
    pub(super) type Mode = (u64, u64);
    pub(super) const DEFAULT: Mode = (0, 0);

    #[inline]
    pub(super) fn default_for((_, status): Mode) -> Mode {
        (0, status)
    }

    #[inline]
    pub(super) fn get() -> Mode {
        let (control, status);
        // SAFETY: It only reads the two registers.
        unsafe { asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) status) };
        (control, status)
    }

    #[inline]
    pub(super) fn set((control, status): Mode) {
        // SAFETY: It is the mode that Rust assumes, or else the host's, in which we do no arithmetic.
        unsafe { asm!("msr fpcr, {}", "msr fpsr, {}", in(reg) control, in(reg) status) };
    }
}

/// Elsewhere the host has to keep the default mode.
#[cfg(not(any(
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon")
)))]
mod registers {
    pub(super) type Mode = u8;
    pub(super) const DEFAULT: Mode = 0;

    pub(super) fn default_for(_: Mode) -> Mode {
        DEFAULT
    }

    pub(super) fn get() -> Mode {
        DEFAULT
    }

    pub(super) fn set(_: Mode) {}
}
