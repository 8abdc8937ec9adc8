//! Real roots of polynomials, held exactly.
//!
//! Everything rests on the Sturm-Tarski theorem: between two points that are not roots of p, the
//! signed remainder sequence of p and p'q loses as many sign changes as the signs of q at the
//! distinct roots of p add up to. With q = 1 that counts the roots.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::polynomial::Polynomial;

/// The only root of a square-free polynomial in (`low`, `high`]. `low` is not a root.
pub(super) struct Root {
    polynomial: Polynomial,
    low: RBig,
    high: RBig,
}

impl Root {
    /// The distinct roots in (0, 1], ascending. The zero polynomial is given none.
    pub(super) fn all_in_step(polynomial: Polynomial) -> Vec<Self> {
        let sturm = Remainders::square_free(polynomial);
        let polynomial = &sturm.0[0];
        let mut roots = Vec::new();
        let mut intervals = vec![(RBig::ZERO, RBig::ONE)];
        while let Some((low, high)) = intervals.pop() {
            // Without multiple roots the count holds for (low, high] even if an end is a root.
            match sturm.changes_lost(&low, &high) {
                0 => {}
                1 if polynomial.sign_at(&low).is_ne() => {
                    roots.push(Self { polynomial: polynomial.clone(), low, high });
                }
                _ => {
                    let middle = (&low + &high) / RBig::from(2u8);
                    intervals.extend([(middle.clone(), high), (low, middle)]);
                }
            }
        }
        roots
    }

    /// How the value of `other` at this root compares with zero.
    pub(super) fn sign_of(&self, other: &Polynomial) -> Ordering {
        if self.polynomial.sign_at(&self.high).is_eq() {
            return other.sign_at(&self.high);
        }
        let sequence =
            Remainders::new(self.polynomial.clone(), self.polynomial.derivative() * other);
        sequence.changes_lost(&self.low, &self.high).cmp(&0)
    }

    /// How this root compares with `t`.
    pub(super) fn compare(&self, t: &RBig) -> Ordering {
        if *t <= self.low {
            return Ordering::Greater;
        }
        if *t > self.high {
            return Ordering::Less;
        }
        match self.polynomial.sign_at(t) {
            Ordering::Equal => Ordering::Equal,
            sign if sign == self.polynomial.sign_at(&self.low) => Ordering::Greater,
            _ => Ordering::Less,
        }
    }
}

/// A signed remainder sequence, up to positive factors. It ends in a greatest common divisor.
struct Remainders(Vec<Polynomial>);

impl Remainders {
    fn new(first: Polynomial, mut next: Polynomial) -> Self {
        let mut sequence = vec![first];
        while let Some((_, remainder)) = sequence[sequence.len() - 1].divide(&next) {
            sequence.push(next);
            next = (Polynomial::default() - &remainder).reduced();
        }
        Self(sequence)
    }

    /// The Sturm sequence of a polynomial with the same roots as the given one, all simple.
    fn square_free(polynomial: Polynomial) -> Self {
        let derivative = polynomial.derivative();
        let sequence = Self::new(polynomial, derivative);
        let repeated = sequence.0.last().filter(|divisor| !divisor.is_constant());
        match repeated.and_then(|divisor| sequence.0[0].divide(divisor)) {
            Some((quotient, _)) => Self::square_free(quotient.reduced()),
            None => sequence,
        }
    }

    fn changes_lost(&self, low: &RBig, high: &RBig) -> isize {
        let changes = |t| {
            let signs: Vec<_> = self.0.iter().map(|p| p.sign_at(t)).filter(|s| s.is_ne()).collect();
            signs.windows(2).filter(|pair| pair[0] != pair[1]).count() as isize
        };
        changes(low) - changes(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn roots_and_signs_match_the_factors_a_polynomial_was_built_from() {
        let factor = |twelfths: i32| Polynomial::new(vec![(-twelfths).into(), 12.into()]);
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut twelfths: Vec<i32> = (0..rng.usize(0..7)).map(|_| rng.i32(-1..14)).collect();
            let scale = Polynomial::new(vec![if rng.bool() { 3 } else { -5 }.into()]);
            let roots = Root::all_in_step(twelfths.iter().fold(scale, |p, &k| p * &factor(k)));

            twelfths.retain(|k| (1..=12).contains(k));
            twelfths.sort_unstable();
            twelfths.dedup();
            assert_eq!(roots.len(), twelfths.len(), "seed {seed}");
            for (root, k) in roots.iter().zip(twelfths) {
                for other in -1..14 {
                    assert_eq!(root.sign_of(&factor(other)), k.cmp(&other), "seed {seed}");
                    let t = ratio(other.into(), 12.into());
                    assert_eq!(root.compare(&t), k.cmp(&other), "seed {seed}");
                }
            }
        }
    }
}
