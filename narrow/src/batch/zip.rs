//! Interleaving two vectors within each of their 128-bit halves.
//!
//! AVX2 does that in one instruction, but the compiler does not find it from portable code.

use fearless_simd::{f32x8, f64x4, prelude::*};

macro_rules! zip {
    ($name:ident, $vector:ident, $register:ident, $low:ident, $high:ident) => {
        /// The lower elements of each half of `a` and `b` in turn, and the upper ones.
        #[inline(always)]
        pub(crate) fn $name<S: Simd>(a: $vector<S>, b: $vector<S>) -> ($vector<S>, $vector<S>) {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = a.simd.level().as_avx2() {
                use core::arch::x86_64::{$high, $low, $register};
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn unpack(avx2: Avx2, a: $register, b: $register) -> [$register; 2] {
                        [$low(a, b), $high(a, b)]
                    }
                );
                let there = |own: $vector<S>| $vector::load_array(avx2, own.to_array()).into();
                let back = |register: $register| {
                    $vector::load_array(a.simd, $vector::simd_from(avx2, register).to_array())
                };
                let [low, high] = unpack(avx2, there(a), there(b));
                return (back(low), back(high));
            }
            let ((a, c), (b, d)) = (a.split(), b.split());
            let (first, second) = (a.interleave(b), c.interleave(d));
            (first.0.combine(second.0), first.1.combine(second.1))
        }
    };
}

zip!(zip_f32, f32x8, __m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps);
zip!(zip_f64, f64x4, __m256d, _mm256_unpacklo_pd, _mm256_unpackhi_pd);
