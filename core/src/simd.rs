//! The choice of vector instructions.

use fearless_simd::Level;

/// A set of vector instructions that this processor has. No result depends on it.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel(Level);

impl SimdLevel {
    /// The best level: detected with the `std` feature, or else the one compiled for.
    pub fn best() -> Self {
        Self(Level::try_detect().unwrap_or(Level::baseline()))
    }

    /// Every level that this processor can run, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Self::best().0;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
            best.is_fallback().then_some(best),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self)
    }

    #[doc(hidden)]
    pub fn from_raw(level: Level) -> Self {
        Self(level)
    }

    #[doc(hidden)]
    #[inline]
    pub fn raw(self) -> Level {
        self.0
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}
