//! The uniform, hierarchical and group strategies alone, against a test of every pair.

/// Runs a generic function on each strategy, with its defaults and with awkward parameters.
macro_rules! on_all {
    ($test:ident) => {{
        use pliant_core::HashFunction::Djb2;
        let uniform = pliant_hash_uniform::Uniform::new();
        let hierarchical = pliant_hash_hierarchical::Hierarchical::new();
        let group = pliant_hash_group::Group::new();
        $test(uniform);
        $test(uniform.with_cell_size(0.5).unwrap().with_hash(Djb2));
        $test(uniform.with_cell_size(3.0).unwrap().with_table_size(1));
        $test(hierarchical);
        $test(hierarchical.with_table_size(1));
        $test(group);
        $test(group.with_cell_size(1.0).unwrap().with_table_size(62).with_group_size(5));
    }};
}

mod filters;
mod memory;
mod occupancy;
mod pairs;
#[allow(dead_code, reason = "some of it is for the sorted strategy only")]
#[path = "../../../sorted/tests/search/sets.rs"]
mod sets;
