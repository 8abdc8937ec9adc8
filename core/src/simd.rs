//! The choice of vector instructions.
//!
//! Kernels are compiled twice at most: for AVX2, and for what every processor of the target has.
//! Each further level would add as much again to the build time and the binary.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::{Avx2, Level};

/// Whether this is a microcontroller, where flash is scarce and eight lanes take eight times the code.
/// Kernels are then compiled in their general form alone, without the shortcuts that large meshes repay.
pub const IS_COMPACT: bool =
    cfg!(any(feature = "scalar", all(target_os = "none", target_pointer_width = "32")));

/// A set of vector instructions that this processor has. No result depends on it.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    avx2: Option<Avx2>,
}

impl SimdLevel {
    /// What every processor of the target has: SSE2, NEON, WebAssembly's SIMD if enabled, or none.
    pub const BASELINE: Self = Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        avx2: None,
    };

    /// AVX2 if it is compiled for or, with the `std` feature, detected; or else the baseline.
    #[inline]
    pub fn best() -> Self {
        Self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            avx2: Level::try_detect().unwrap_or(Level::baseline()).as_avx2(),
        }
    }

    /// The best level and the baseline, which may be the same.
    #[doc(hidden)]
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::best(), Self::BASELINE].into_iter()
    }

    #[doc(hidden)]
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline]
    pub fn avx2(self) -> Option<Avx2> {
        self.avx2
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

/// The token of the baseline's instructions.
#[inline(always)]
pub fn baseline() -> impl fearless_simd::Simd {
    macro_rules! choose {
        ($($name:ident if $condition:meta),*) => {
            $(
                #[cfg(all(not(feature = "scalar"), $condition))]
                return fearless_simd::Level::baseline().$name().expect("it is compiled for");
            )*
            #[cfg(any(feature = "scalar", not(any($($condition),*))))]
            return fearless_simd::Fallback::new();
        };
    }
    choose!(
        as_sse2 if all(target_feature = "sse2", target_feature = "fxsr"),
        as_neon if all(target_arch = "aarch64", target_feature = "neon"),
        as_wasm_simd128 if all(target_arch = "wasm32", target_feature = "simd128")
    );
}

/// Evaluates `$body` with `$simd` as the token of a [`SimdLevel`], compiled for its instructions.
/// That covers what is inlined into it, so kernels are `#[inline(always)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {
        'dispatch: {
            let _level: $crate::SimdLevel = $level;
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some(token) = _level.avx2() {
                let $simd = token;
                break 'dispatch $crate::kernel!(token, $body);
            }
            let token = $crate::internal::baseline();
            let $simd = token;
            break 'dispatch $crate::kernel!(token, $body);
        }
    };
}

/// Evaluates `$body` in a function of its own, compiled for the instructions of the token `$simd`.
/// Cutting a large kernel into several keeps the build quick.
#[doc(hidden)]
#[macro_export]
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        $crate::piece!(fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        ))
    };
}

/// Evaluates `$body` in line where there are vector instructions, and in a function of its own where
/// there are none. In one piece, a scalar kernel is so long that it takes minutes to build.
#[doc(hidden)]
#[macro_export]
macro_rules! piece {
    ($body:expr) => {
        $crate::internal::piece(
            #[inline(always)]
            || $body,
        )
    };
}

macro_rules! define_piece {
    ($scalar:meta) => {
        /// See [`piece!`](crate::piece).
        #[cfg_attr($scalar, inline(never))]
        #[cfg_attr(not($scalar), inline(always))]
        pub fn piece<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
    };
}
define_piece!(any(
    feature = "scalar",
    not(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"))
));
