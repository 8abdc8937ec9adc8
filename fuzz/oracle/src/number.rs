//! The way from floats to exact numbers and back.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, SquareRoot, UnsignedAbs};
use dashu_ratio::RBig;

use crate::Point;
use crate::algebra::Vector;

/// The value that a coordinate or length stands for.
pub(crate) fn read(x: f64) -> f64 {
    assert!(x.is_finite(), "the oracle takes finite numbers, not {x}");
    if x.abs() < 1e-90 { 0.0 } else { x }
}

/// The exact value of a float, however small.
pub(crate) fn rational(x: f64) -> RBig {
    RBig::try_from(x).unwrap_or_else(|_| panic!("the oracle takes finite numbers, not {x}"))
}

/// The float nearest to `x`, ties to even.
pub(crate) fn round(x: &RBig) -> f64 {
    x.to_f64().value()
}

/// The float nearest to the square root of `x`, which must not be negative.
pub(crate) fn round_sqrt(x: &RBig) -> f64 {
    // The integer root has more than 64 bits, so an inexact one rounds as that root plus a half.
    let bits = 64 + x.denominator().bit_len();
    let scaled = x.numerator().unsigned_abs() << (2 * bits);
    let root = (&scaled / x.denominator()).sqrt();
    let inexact = root.sqr() * x.denominator() != scaled;
    round(&ratio(IBig::from(root) * 2 + u8::from(inexact), IBig::ONE << (bits + 1)))
}

/// The quotient of two integers.
pub(crate) fn ratio(numerator: IBig, denominator: IBig) -> RBig {
    RBig::from_parts_signed(numerator, denominator)
}

/// A unit of length, 2^-`bits`, in which some given numbers are all whole.
///
/// One common denominator spares the arithmetic a greatest common divisor at every step.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    bits: usize,
}

impl Unit {
    pub(crate) fn dividing<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        Self { bits: values.into_iter().map(|&x| fraction(x).1).max().unwrap_or(0) }
    }

    pub(crate) fn of_points(a: &[Point], b: &[Point]) -> Self {
        Self::dividing(a.iter().chain(b).flatten())
    }

    /// How many units make `x`, which must be among the numbers that the unit was chosen for.
    pub(crate) fn count(self, x: f64) -> IBig {
        let (numerator, bits) = fraction(x);
        numerator << (self.bits - bits)
    }

    pub(crate) fn vectors(self, points: &[Point]) -> Vec<Vector<IBig>> {
        points.iter().map(|point| point.map(|x| self.count(x))).collect()
    }

    /// Converts a squared length in these units to the caller's.
    pub(crate) fn unscale_squared(self, squared: RBig) -> RBig {
        squared / RBig::from(IBig::ONE << (2 * self.bits))
    }
}

/// A coordinate or length as a numerator and the exponent of its denominator, a power of two.
fn fraction(x: f64) -> (IBig, usize) {
    let (numerator, denominator) = rational(read(x)).into_parts();
    (numerator, denominator.bit_len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_and_square_roots_round_as_in_hardware() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (x, y) = (rng.f64() - 0.5, (rng.f64() + 0.1) * 2f64.powi(rng.i32(-900..900)));
            let x = x * 2f64.powi(rng.i32(-200..100));
            assert_eq!(round(&(rational(x) / rational(y))), x / y, "{x:e} / {y:e}");
            assert_eq!(round_sqrt(&rational(y)), y.sqrt(), "{y:e}");
        }
    }
}
