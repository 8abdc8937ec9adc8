//! Polynomials in time with integer coefficients.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use dashu_int::ops::{Abs, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::algebra::Ring;

/// Coefficients from the constant upwards. The last is never zero, so zero has none.
#[derive(Clone, Default)]
pub(super) struct Polynomial(Vec<IBig>);

impl Polynomial {
    pub(super) fn new(mut coefficients: Vec<IBig>) -> Self {
        while coefficients.last().is_some_and(IBig::is_zero) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    pub(super) fn is_constant(&self) -> bool {
        self.0.len() <= 1
    }

    pub(super) fn derivative(&self) -> Self {
        Self::new(self.0.iter().enumerate().skip(1).map(|(power, c)| c * power).collect())
    }

    /// How the value at `t` compares with zero.
    pub(super) fn sign_at(&self, t: &RBig) -> Ordering {
        // Horner's rule, multiplied through by a power of the denominator.
        let (mut value, mut scale) = (IBig::ZERO, UBig::ONE);
        for coefficient in self.0.iter().rev() {
            value = value * t.numerator() + coefficient * &scale;
            scale *= t.denominator();
        }
        value.cmp(&IBig::ZERO)
    }

    /// Quotient and remainder of a positive multiple of `self`, or `None` if `divisor` is zero.
    pub(super) fn divide(&self, divisor: &Self) -> Option<(Self, Self)> {
        let leading = divisor.0.last()?;
        let scale = Self::from(leading.clone().abs());
        let (mut quotient, mut remainder) = (Self::default(), self.clone());
        while let Some(power) = remainder.0.len().checked_sub(divisor.0.len()) {
            let mut term = Self(vec![IBig::ZERO; power]);
            term.0.push(remainder.0.last()? * leading.signum());
            quotient = quotient * &scale + &term;
            remainder = remainder * &scale - &(term * divisor);
        }
        Some((quotient, remainder))
    }

    /// The least positive multiple that still has integer coefficients.
    pub(super) fn reduced(self) -> Self {
        let nonzero = self.0.iter().filter(|c| !c.is_zero());
        let divisor = nonzero.fold(UBig::ZERO, |divisor, c| divisor.gcd(c));
        Self(self.0.into_iter().map(|c| c / &divisor).collect())
    }

    fn combine(mut self, other: &Self, apply: fn(&mut IBig, &IBig)) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), IBig::ZERO);
        self.0.iter_mut().zip(&other.0).for_each(|(a, b)| apply(a, b));
        Self::new(self.0)
    }
}

impl Ring for Polynomial {}

impl From<IBig> for Polynomial {
    fn from(constant: IBig) -> Self {
        Self::new(vec![constant])
    }
}

impl Add<&Self> for Polynomial {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        self.combine(other, |a, b| *a += b)
    }
}

impl Sub<&Self> for Polynomial {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.combine(other, |a, b| *a -= b)
    }
}

impl Mul<&Self> for Polynomial {
    type Output = Self;

    fn mul(self, other: &Self) -> Self {
        let mut product = vec![IBig::ZERO; self.0.len() + other.0.len()];
        for (i, a) in self.0.iter().enumerate() {
            for (j, b) in other.0.iter().enumerate() {
                product[i + j] += a * b;
            }
        }
        Self::new(product)
    }
}
