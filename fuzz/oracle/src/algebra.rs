//! Vectors and small linear systems, without division.

use std::array;
use std::ops::{Add, Mul, Sub};

use dashu_int::IBig;

/// Exact numbers that add, subtract and multiply. The default is zero.
pub(crate) trait Ring:
    Clone
    + Default
    + From<IBig>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
{
}

impl Ring for IBig {}

pub(crate) type Vector<R> = [R; 3];

pub(crate) fn difference<R: Ring>(a: &Vector<R>, b: &Vector<R>) -> Vector<R> {
    array::from_fn(|i| a[i].clone() - &b[i])
}

pub(crate) fn dot<R: Ring>(a: &[R], b: &[R]) -> R {
    a.iter().zip(b).fold(R::default(), |sum, (a, b)| sum + &(a.clone() * b))
}

pub(crate) fn cross<R: Ring>(a: &Vector<R>, b: &Vector<R>) -> Vector<R> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i].clone() * &b[j] - &(a[j].clone() * &b[i]))
}

/// Solves a square system of at most three unknowns by Cramer's rule.
///
/// Returns the numerators and their common denominator, which is zero for a singular system.
pub(crate) fn solve<R: Ring>(columns: &[&[R]], right: &[R]) -> (Vec<R>, R) {
    let numerator = |i: usize| {
        let mut replaced = columns.to_vec();
        replaced[i] = right;
        determinant(&replaced)
    };
    ((0..columns.len()).map(numerator).collect(), determinant(columns))
}

/// The determinant of the first `columns.len()` rows, expanded along the last of them.
fn determinant<R: Ring>(columns: &[&[R]]) -> R {
    let Some(row) = columns.len().checked_sub(1) else {
        return R::from(IBig::ONE);
    };
    (0..columns.len()).fold(R::default(), |sum, i| {
        let mut minor = columns.to_vec();
        let entry = &minor.remove(i)[row];
        let term = determinant(&minor) * entry;
        if (row + i) % 2 == 0 { sum + &term } else { sum - &term }
    })
}

/// The weights of all corners of a simplex, given those of all but the first, and their `total`.
pub(crate) fn with_first_weight<R: Ring>(others: &[R], total: &R) -> Vec<R> {
    let first = others.iter().fold(total.clone(), |rest, weight| rest - weight);
    [&[first], others].concat()
}
