//! Applying thicknesses and margins during a search, so that an index need not hold them.
//!
//! The first index's nodes are grown, as they are visited, by what both sides left out.
//! `docs/exactness.md` derives the allowances for rounding.

use core::mem::MaybeUninit;

use fearless_simd::prelude::*;
use pliant_core::{Search, piece};

use crate::lanes::{Real, load};
use crate::layout::{Node, union};

/// The share of its reach beyond which a search by ends leaves a pair out. A pair within 0.1% may be a hit.
pub(crate) const SPARE: f64 = 0.002;

#[derive(Clone, Copy)]
pub(crate) struct Padding<T> {
    /// Added to each bound. It is zero only if the indexes hold the true boxes.
    pub amount: T,
    /// By how much that may be more than any one pair needs.
    excess: f64,
}

impl<T: Real> Padding<T> {
    pub(crate) fn of(search: &Search<'_>) -> Self {
        let [a, b] = [&search.first, &search.second].map(|set| set.primitives.split_radius().1);
        let (least, most) = (a[0] + b[0], a[1] + b[1]);
        let spare = if search.first.primitives.is_by_ends() { 1.0 + SPARE } else { 1.0 };
        let amount =
            if most > 0.0 { most * spare * (1.0 + T::ALLOWANCE) + T::LEAST_NORMAL } else { 0.0 };
        Self { amount: T::round(amount), excess: amount - least }
    }

    /// `node` with its boxes grown, in `copy` unless there is nothing to add.
    #[inline(always)]
    pub(crate) fn apply<'a, S: Simd>(
        &self,
        simd: S,
        node: &'a Node<T>,
        copy: &'a mut MaybeUninit<Node<T>>,
    ) -> &'a Node<T> {
        if self.amount == T::ZERO {
            return node;
        }
        let mut grown = *node;
        for plane in &mut grown {
            *plane = piece!((outward::<S, T>(load(simd, plane)) + self.amount).to_array());
        }
        copy.write(grown)
    }

    /// [`apply`](Self::apply) to the node of each end of the step.
    #[inline(always)]
    pub(crate) fn apply_all<'a, S: Simd, const E: usize>(
        &self,
        simd: S,
        mut nodes: [&'a Node<T>; E],
        copies: &'a mut [MaybeUninit<Node<T>>; E],
    ) -> [&'a Node<T>; E] {
        for (node, copy) in nodes.iter_mut().zip(copies) {
            *node = self.apply(simd, node, copy);
        }
        nodes
    }

    /// A box of this grown `node` may overlap another by so much, although the true boxes miss.
    #[inline(always)]
    pub(crate) fn tolerance(&self, node: &Node<T>) -> Option<f64> {
        (self.amount != T::ZERO).then(|| {
            let magnitudes = union(node)[..6].iter().map(|&bound| bound.into().abs());
            let magnitude = magnitudes.fold(0.0, f64::max) + self.amount.into();
            4.0 * T::ALLOWANCE * magnitude + 2.0 * self.excess + T::LEAST_NORMAL
        })
    }
}

/// Raises bounds by the allowance, and leaves those of empty boxes as they are.
#[inline(always)]
fn outward<S: Simd, T: Real>(bounds: T::Lanes<S>) -> T::Lanes<S> {
    (bounds * T::round(1.0 + T::ALLOWANCE)).max(bounds * T::round(1.0 - T::ALLOWANCE))
}
