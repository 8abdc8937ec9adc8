//! A stand-in for `fastrand` whose numbers a fuzzer chooses.
//!
//! A target imports this crate under that name, and includes the generators and checks of the seeded
//! tests. Each of their random choices is then a byte or so of the input, so a small mutation makes a
//! small change to a case, and every input is a valid one.

use std::ops::{Bound, RangeBounds};

/// The part of `fastrand::Rng` that the tests use.
#[derive(Debug, Clone)]
pub struct Rng {
    input: std::vec::IntoIter<u8>,
    /// Takes over where the input ends, so that a short input is a whole case too.
    rest: seeded::Rng,
}

macro_rules! integers {
    ($($int:ident),*) => {$(
        /// A number in `range`, from as few bytes as can tell its numbers apart.
        pub fn $int(&mut self, range: impl RangeBounds<$int>) -> $int {
            let bound = |bound: Bound<&$int>, inward: i128, open: $int| match bound {
                Bound::Included(&end) => end as i128,
                Bound::Excluded(&end) => end as i128 + inward,
                Bound::Unbounded => open as i128,
            };
            let low = bound(range.start_bound(), 1, $int::MIN);
            let last = u64::try_from(bound(range.end_bound(), -1, $int::MAX) - low);
            (low + i128::from(self.reach(last.expect("the range is not empty")))) as $int
        }
    )*};
}

impl Rng {
    /// Reads `input`, whose first four bytes seed what follows its end.
    pub fn new(input: &[u8]) -> Self {
        let (seed, input) = input.split_at(input.len().min(4));
        let seed = seed.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        Self { input: Vec::from(input).into_iter(), ..Self::with_seed(seed) }
    }

    /// Has no input.
    pub fn with_seed(seed: u64) -> Self {
        Self { input: Vec::new().into_iter(), rest: seeded::Rng::with_seed(seed) }
    }

    fn reach(&mut self, last: u64) -> u64 {
        // It is drawn in any case, so that a longer input leaves the later choices as they were.
        let mut bytes = self.rest.u64(..).to_le_bytes();
        let needed = (u64::BITS - last.leading_zeros()).div_ceil(8) as usize;
        bytes[needed..].fill(0);
        bytes[..needed].iter_mut().zip(&mut self.input).for_each(|(byte, own)| *byte = own);
        let number = u64::from_le_bytes(bytes);
        last.checked_add(1).map_or(number, |count| number % count)
    }

    integers!(u8, i8, u16, i16, u32, i32, u64, i64, usize);

    /// True or false.
    pub fn bool(&mut self) -> bool {
        self.reach(1) == 1
    }

    /// A number from 0 up to 1, but not 1.
    pub fn f64(&mut self) -> f64 {
        self.reach((1 << 53) - 1) as f64 / (1_u64 << 53) as f64
    }

    /// Puts `items` in any order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|at| items.swap(at, self.usize(..=at)));
    }

    /// One of `items`.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.usize(..items.len())]
    }

    /// True for one byte in `n`. That is not zero, which mutations favour.
    pub fn one_in(&mut self, n: u8) -> bool {
        self.u8(..n) == n / 2
    }
}
