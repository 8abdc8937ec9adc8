//! The strategies, with parameters that may be badly chosen.

use fastrand::Rng;
use pliant::SimdLevel;
use pliant::hash::{Group, HashFunction, Hierarchical, Uniform};

use super::space::Space;

/// The parameters that the papers' strategies all have.
macro_rules! with_table {
    ($strategy:expr, $rng:expr) => {{
        let strategy = $strategy.with_hash($rng.pick(&[HashFunction::Xor, HashFunction::Djb2]));
        match $rng.bool() {
            true => strategy.with_table_size($rng.pick(&[0, 1, 2, 3, 16, 33, 101, 1024])),
            false => strategy,
        }
    }};
}

pub fn simd(rng: &mut Rng) -> SimdLevel {
    rng.pick(&Vec::from_iter(SimdLevel::available()))
}

pub fn uniform(rng: &mut Rng, space: &Space) -> Uniform {
    let uniform = with_table!(Uniform::new(), rng).with_cell_filters(!rng.one_in(8));
    if rng.one_in(3) { uniform } else { uniform.with_cell_size(space.cell_size(rng)).unwrap() }
}

pub fn hierarchical(rng: &mut Rng, _: &Space) -> Hierarchical {
    with_table!(Hierarchical::new(), rng)
}

pub fn group(rng: &mut Rng, space: &Space) -> Group {
    let group = with_table!(Group::new(), rng).with_group_size(rng.pick(&[3, 0, 1, 2, 7, 64, 65]));
    if rng.one_in(3) { group } else { group.with_cell_size(space.cell_size(rng)).unwrap() }
}
