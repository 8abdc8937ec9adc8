//! The real roots of integer polynomials up to degree three, and exact signs at them.
//!
//! No root is ever approximated. It is named by the stretch on which its polynomial is monotonic,
//! and compared with numbers of the form (p ± √d) / q by signs alone.

use crate::int::{Int, decompose};
use crate::orient::Sign;

/// The coefficients, constant first, without leading zeros: none at all for zero.
pub(super) fn trimmed<const N: usize>(polynomial: &[Int<N>]) -> &[Int<N>] {
    &polynomial[..polynomial.iter().rposition(|c| c.sign() != 0).map_or(0, |top| top + 1)]
}

/// The number (`whole` + `side` √`radicand`) / `denominator`, whose denominator is positive.
struct Surd<const N: usize> {
    whole: Int<N>,
    side: Sign,
    radicand: Int<N>,
    denominator: Int<N>,
}

impl<const N: usize> Surd<N> {
    /// `x`, which is from 0 to 1.
    fn of(x: f64) -> Self {
        let unit = decompose(x).map_or(0, |(_, exponent)| exponent);
        let (whole, denominator) = (Int::from_f64(x, unit), Int::from_f64(1.0, unit));
        Self { whole, side: 0, radicand: Int::ZERO, denominator }
    }

    /// The greater real root of a trimmed polynomial of degree 1 or 2. The other has the other side.
    fn root_of(polynomial: &[Int<N>]) -> Option<Self> {
        let (whole, radicand, denominator) = match polynomial {
            [c, b] => (-*c, Int::ZERO, *b),
            [c, b, a] => (-*b, b * b - (a * c).times(4), a.times(2)),
            _ => return None,
        };
        let (whole, denominator) =
            if denominator.sign() < 0 { (-whole, -denominator) } else { (whole, denominator) };
        (radicand.sign() >= 0).then(|| Self { whole, side: radicand.sign(), radicand, denominator })
    }

    #[inline(never)]
    fn sign_of(&self, polynomial: &[Int<N>]) -> Sign {
        let Some((lead, rest)) = polynomial.split_last() else { return 0 };
        // Horner's rule. The value times a power of the denominator is a + b side √radicand.
        let (mut a, mut b, mut power) = (*lead, Int::ZERO, self.denominator);
        for (degree, coefficient) in rest.iter().enumerate().rev() {
            let mut next = &a * &self.whole + coefficient * &power;
            if self.side != 0 {
                next = next + &b * &self.radicand;
                b = &b * &self.whole + a;
            }
            a = next;
            if degree > 0 {
                power = &power * &self.denominator;
            }
        }
        match (a.sign(), b.sign() * self.side) {
            (a, b) if a * b >= 0 => (a + b).signum(),
            (sign, _) => sign * (&a * &a - &(&b * &b) * &self.radicand).sign(),
        }
    }
}

/// A polynomial of degree 1 to 3, cut into the stretches on which it is monotonic. These are
/// numbered from the right, and a turning point belongs to a quadratic's stretch 0 or a cubic's 1.
pub(super) struct Curve<'a, const N: usize> {
    polynomial: &'a [Int<N>],
    derivative: [Int<N>; 3],
    lead: Sign,
    stretches: u8,
    /// Whether each stretch holds a root.
    crossed: [bool; 3],
}

/// A real root of a [`Curve`].
#[derive(Clone, Copy)]
pub(super) struct Root<'a, const N: usize> {
    curve: &'a Curve<'a, N>,
    stretch: u8,
}

impl<'a, const N: usize> Curve<'a, N> {
    /// `polynomial` is trimmed. A constant one has no root.
    #[inline(never)]
    pub(super) fn new(polynomial: &'a [Int<N>]) -> Self {
        let mut derivative = [Int::ZERO; 3];
        for (degree, coefficient) in polynomial.iter().enumerate().skip(1) {
            derivative[degree - 1] = coefficient.times(degree as u8);
        }
        let lead = polynomial.last().map_or(0, Int::sign);
        let (stretches, crossed) = match (polynomial.len(), Surd::root_of(trimmed(&derivative))) {
            (3, Some(turn)) => {
                let least = lead * turn.sign_of(polynomial);
                (2, [least <= 0, least < 0, false])
            }
            (4, Some(mut turn)) if turn.side != 0 => {
                let trough = lead * turn.sign_of(polynomial);
                turn.side = -1;
                let peak = lead * turn.sign_of(polynomial);
                (3, [trough < 0, trough <= 0 && peak >= 0, peak > 0])
            }
            (length, _) => (1, [length > 1, false, false]),
        };
        Self { polynomial, derivative, lead, stretches, crossed }
    }

    /// The roots above 0 and up to 1, ascending, each once.
    pub(super) fn roots_in_step(&self) -> impl Iterator<Item = Root<'_, N>> {
        let crossed =
            (0..self.stretches).rev().filter(|&stretch| self.crossed[usize::from(stretch)]);
        let roots = crossed.map(|stretch| Root { curve: self, stretch });
        roots.filter(|root| root.compare_float(0.0) > 0 && root.compare_float(1.0) <= 0)
    }

    fn stretch_of(&self, x: &Surd<N>) -> u8 {
        if self.stretches == 1 {
            return 0;
        }
        let slope = self.lead * x.sign_of(trimmed(&self.derivative));
        match self.stretches {
            2 => u8::from(slope < 0),
            _ if slope <= 0 => 1,
            _ => {
                let bend = x.sign_of(&[self.derivative[1], self.derivative[2].times(2)]);
                2 * u8::from(self.lead * bend < 0)
            }
        }
    }
}

impl<const N: usize> Root<'_, N> {
    /// The sign of the root less `x`.
    fn compare(&self, x: &Surd<N>) -> Sign {
        let stretch = self.curve.stretch_of(x);
        if stretch != self.stretch {
            return if self.stretch < stretch { 1 } else { -1 };
        }
        let rising = if stretch == 1 { -self.curve.lead } else { self.curve.lead };
        -rising * x.sign_of(self.curve.polynomial)
    }

    #[inline(never)]
    fn compare_float(&self, x: f64) -> Sign {
        self.compare(&Surd::of(x))
    }

    /// The sign here of a polynomial of degree 2 at most: that of its lead and its linear factors.
    #[inline(never)]
    pub(super) fn sign_of(&self, polynomial: &[Int<N>]) -> Sign {
        let polynomial = trimmed(polynomial);
        let mut sign = polynomial.last().map_or(0, Int::sign);
        if let Some(mut root) = Surd::root_of(polynomial) {
            let beyond = self.compare(&root);
            sign *= beyond;
            // What lies beyond the greater root lies beyond the lesser one too.
            if polynomial.len() == 3 && beyond < 0 {
                root.side = -root.side;
                sign *= self.compare(&root);
            }
        }
        sign
    }

    /// The root, which is from `least` to 1, rounded down to 31 significant bits.
    pub(super) fn floor(&self, least: f64) -> f64 {
        // Positive floats are in the order of their bits.
        const DROPPED: u32 = 22;
        let (mut low, mut high) = (least.to_bits() >> DROPPED, (1.0_f64.to_bits() >> DROPPED) + 1);
        while high - low > 1 {
            let middle = low.midpoint(high);
            let reached = self.compare_float(f64::from_bits(middle << DROPPED)) >= 0;
            (low, high) = if reached { (middle, high) } else { (low, middle) };
        }
        f64::from_bits(low << DROPPED)
    }
}
