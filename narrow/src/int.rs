//! Signed integers of a fixed greatest width, on the stack.

use core::cmp::Ordering;
use core::ops::{Add, Mul, Neg, Sub};

/// An integer of up to `N` 64-bit limbs. Time follows the limbs in use.
///
/// Callers choose `N` from the widths of their inputs, so that nothing overflows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Int<const N: usize> {
    /// The magnitude, least limb first. Limbs from `length` on are zero; the one before is not.
    limbs: [u64; N],
    length: usize,
    negative: bool,
}

/// A finite `x` as an odd integer times a power of two, or `None` for zero.
pub(crate) fn decompose(x: f64) -> Option<(u64, i32)> {
    let (fraction, field) = (x.to_bits() & ((1 << 52) - 1), (x.to_bits() >> 52 & 0x7ff) as i32);
    let integer = if field == 0 { fraction } else { fraction | 1 << 52 };
    let zeros = integer.trailing_zeros();
    (integer != 0).then(|| (integer >> zeros, field.max(1) - 1075 + zeros as i32))
}

/// `x` times 2 to the `exponent`, for any exponent that leaves the result in range.
pub(crate) fn scale(x: f64, exponent: i32) -> f64 {
    let power = |e: i32| f64::from_bits(((e.clamp(-1022, 1023) + 1023) as u64) << 52);
    x * power(exponent / 2) * power(exponent - exponent / 2)
}

impl<const N: usize> Int<N> {
    pub(crate) const ZERO: Self = Self { limbs: [0; N], length: 0, negative: false };

    /// `x` in units of 2 to the `unit`, of which it must be a whole number.
    pub(crate) fn from_f64(x: f64, unit: i32) -> Self {
        let mut out = Self::ZERO;
        if let Some((odd, exponent)) = decompose(x) {
            let shift = (exponent - unit) as usize;
            let wide = u128::from(odd) << (shift % 64);
            out.limbs[shift / 64] = wide as u64;
            out.limbs[shift / 64 + 1] = (wide >> 64) as u64;
            out.finish(shift / 64 + 2, x < 0.0);
        }
        out
    }

    /// The value times 2 to the `unit`, with a relative error under 2⁻⁵².
    pub(crate) fn to_f64(self, unit: i32) -> f64 {
        let low = self.length.saturating_sub(2);
        let top = u128::from(self.limbs[low + 1]) << 64 | u128::from(self.limbs[low]);
        let magnitude = scale(top as f64, unit + 64 * low as i32);
        if self.negative { -magnitude } else { magnitude }
    }

    pub(crate) fn sign(&self) -> i8 {
        if self.negative { -1 } else { i8::from(self.length > 0) }
    }

    pub(crate) fn times(&self, factor: u8) -> Self {
        self * &Self::from_f64(factor.into(), 0)
    }

    fn finish(&mut self, length: usize, negative: bool) {
        self.length =
            self.limbs[..length].iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1);
        self.negative = negative && self.length > 0;
    }

    fn compare_magnitude(&self, other: &Self) -> Ordering {
        let (a, b) = (&self.limbs[..self.length], &other.limbs[..other.length]);
        a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
    }

    /// `self` plus the magnitude of `other` with the given sign.
    #[inline(never)]
    fn add_signed(&self, other: &Self, negative: bool) -> Self {
        let own_is_larger = self.compare_magnitude(other).is_ge();
        let (mut out, small) = if own_is_larger { (*self, other) } else { (*other, self) };
        let (length, subtract) = (out.length + 1, self.negative != negative);
        let mut carry = false;
        for (limb, &term) in out.limbs[..length].iter_mut().zip(&small.limbs) {
            (*limb, carry) = if subtract {
                limb.borrowing_sub(term, carry)
            } else {
                limb.carrying_add(term, carry)
            };
        }
        out.finish(length, if own_is_larger { self.negative } else { negative });
        out
    }
}

impl<const N: usize> Add for Int<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.add_signed(&other, other.negative)
    }
}

impl<const N: usize> Sub for Int<N> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add_signed(&other, !other.negative)
    }
}

impl<const N: usize> Neg for Int<N> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { negative: self.sign() > 0, ..self }
    }
}

impl<const N: usize> Mul for &Int<N> {
    type Output = Int<N>;
    #[inline(never)]
    fn mul(self, other: Self) -> Int<N> {
        let mut out = Int::ZERO;
        for (i, &a) in self.limbs[..self.length].iter().enumerate() {
            let mut carry = 0;
            for (limb, &b) in out.limbs[i..].iter_mut().zip(&other.limbs[..other.length]) {
                (*limb, carry) = a.carrying_mul_add(b, *limb, carry);
            }
            out.limbs[i + other.length] = carry;
        }
        out.finish(self.length + other.length, self.negative != other.negative);
        out
    }
}
