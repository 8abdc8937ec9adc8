//! Arithmetic that is the same, bit for bit, on one number and on each lane of a vector of them.

use core::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::DVec3;

/// `f64`, or several. Every operation rounds once: there is no fused multiply-add.
pub(crate) trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A yes or no per lane.
    type Flags: Copy
        + BitAnd<Output = Self::Flags>
        + BitOr<Output = Self::Flags>
        + Not<Output = Self::Flags>;

    /// `value` in as many lanes as `self` has.
    fn constant(self, value: f64) -> Self;
    fn root(self) -> Self;
    fn magnitude(self) -> Self;
    /// The greatest power of two that is at most this, which is positive and normal.
    fn leading_bit(self) -> Self;
    fn below(self, other: Self) -> Self::Flags;
    fn choose(flags: Self::Flags, yes: Self, no: Self) -> Self;
    fn any(flags: Self::Flags) -> bool;

    #[inline(always)]
    fn above(self, value: f64) -> Self::Flags {
        self.constant(value).below(self)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::choose(other.below(self), other, self)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::choose(self.below(other), other, self)
    }
}

/// The bits of an `f64` that hold its exponent.
pub(crate) const EXPONENT: u64 = 0x7ff << 52;

impl Number for f64 {
    type Flags = bool;

    #[inline(always)]
    fn constant(self, value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn root(self) -> f64 {
        libm::sqrt(self)
    }

    #[inline(always)]
    fn magnitude(self) -> f64 {
        self.abs()
    }

    #[inline(always)]
    fn leading_bit(self) -> f64 {
        f64::from_bits(self.to_bits() & EXPONENT)
    }

    #[inline(always)]
    fn below(self, other: f64) -> bool {
        self < other
    }

    #[inline(always)]
    fn choose(flags: bool, yes: f64, no: f64) -> f64 {
        if flags { yes } else { no }
    }

    #[inline(always)]
    fn any(flags: bool) -> bool {
        flags
    }
}

/// A vector in space.
#[derive(Clone, Copy)]
pub(crate) struct Triple<N>(pub [N; 3]);

impl<N: Number> Triple<N> {
    #[inline(always)]
    pub(crate) fn dot(self, Self([x, y, z]): Self) -> N {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    #[inline(always)]
    pub(crate) fn cross(self, Self([x, y, z]): Self) -> Self {
        let [a, b, c] = self.0;
        Self([b * z - y * c, c * x - z * a, a * y - x * b])
    }

    #[inline(always)]
    pub(crate) fn plus(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }

    #[inline(always)]
    pub(crate) fn less(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }

    #[inline(always)]
    pub(crate) fn times(self, factor: N) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    /// This `share` of the way to `other`.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, share: N) -> Self {
        self.plus(other.less(self).times(share))
    }

    #[inline(always)]
    pub(crate) fn over(self, divisor: N) -> Self {
        Self([self.0[0] / divisor, self.0[1] / divisor, self.0[2] / divisor])
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self([-self.0[0], -self.0[1], -self.0[2]])
    }

    /// The largest magnitude of a coordinate.
    #[inline(always)]
    pub(crate) fn size(self) -> N {
        self.0[0].magnitude().greater(self.0[1].magnitude()).greater(self.0[2].magnitude())
    }

    #[inline(always)]
    pub(crate) fn choose(flags: N::Flags, Self([a, b, c]): Self, Self([x, y, z]): Self) -> Self {
        Self([N::choose(flags, a, x), N::choose(flags, b, y), N::choose(flags, c, z)])
    }
}

impl From<DVec3> for Triple<f64> {
    #[inline(always)]
    fn from(vector: DVec3) -> Self {
        Self(vector.into())
    }
}
