//! Strategies with parameters that a user may have chosen badly.

use pliant::Strategy;
use pliant::hash::{Group, HashFunction, Hierarchical, Uniform};

/// The papers' strategies with cells of `size`, in their usual tables and in one bucket.
pub fn with_cell_size(size: f64) -> [Strategy; 7] {
    let uniform = Uniform::new().with_cell_size(size).unwrap();
    let group = Group::new().with_cell_size(size).unwrap();
    [
        Strategy::Uniform(uniform),
        Strategy::Uniform(uniform.with_table_size(101).with_hash(HashFunction::Djb2)),
        Strategy::Uniform(uniform.with_table_size(1)),
        Strategy::Hierarchical(Hierarchical::new()),
        Strategy::Hierarchical(Hierarchical::new().with_table_size(1)),
        Strategy::Group(group.with_table_size(101)),
        Strategy::Group(group.with_table_size(1)),
    ]
}
