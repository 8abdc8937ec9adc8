//! Lent memory that is short, foreign or used again, and stopping a search.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use pliant_core::{Error, Indexed, Pairing, Search, Serial};
use pliant_hash_hierarchical::Hierarchical;
use pliant_hash_sorted::Sorted;
use pliant_hash_uniform::Uniform;

use crate::sets::{Set, Strategy, check, dirt};

/// The number of batches in the first part of a search of `set`, with neighbours skipped.
fn count_batches(
    strategy: impl Strategy,
    set: Indexed<'_>,
    blocks: usize,
    answer: ControlFlow<()>,
) -> Result<usize, Error> {
    let (mut search, mut count) = (Search::new(set, set, Pairing::Within), 0);
    search.skip_neighbours = true;
    let mut receive = |_: pliant_core::Batch<'_>| {
        count += 1;
        answer
    };
    strategy.search(&search, 0, &mut vec![dirt(); blocks], &mut receive).map(|()| count)
}

#[test]
fn any_short_memory_is_enough_after_two_retries() {
    fn test(strategy: impl Strategy) {
        let set = Set::walk(&mut Rng::with_seed(0), 40, 3).indexed_by(strategy);
        let primitives = set.primitives();
        for length in 0..set.index.len() {
            let (mut index, mut retries) = (vec![dirt(); length], 0);
            while let Err(error) = strategy.update(&primitives, &mut index, &Serial) {
                let Error::ScratchFull { needed } = error else { panic!("{error}") };
                let half_built = Indexed { primitives, index: &index };
                assert_eq!(
                    count_batches(strategy, half_built, 99, Break(())),
                    Err(Error::NotIndexed)
                );
                retries += 1;
                assert!(needed > index.len() && retries <= 2, "{strategy:?}");
                index.resize(needed, dirt());
            }
            check(strategy, &Set { index, ..set.clone() }, None, "after a retry");
        }
        let needed = strategy.scratch_size(40, 40);
        for blocks in 0..needed {
            let outcome = count_batches(strategy, set.indexed(), blocks, Continue(()));
            assert_eq!(outcome, Err(Error::ScratchFull { needed }));
        }
    }
    on_all!(test);
}

#[test]
fn another_index_is_refused_and_an_update_replaces_it() {
    fn test(strategy: impl Strategy) {
        let rng = &mut Rng::with_seed(1);
        let set = Set::walk(rng, 100, 2).indexed_by(strategy);
        let others = [
            Set::walk(rng, 101, 2).indexed_by(strategy).index,
            Set::walk(rng, 100, 3).indexed_by(strategy).index,
            set.clone().indexed_by(Sorted::default()).index,
            set.index[..50].to_vec(),
        ];
        for index in others {
            let wrong = Set { index, ..set.clone() };
            assert_eq!(
                count_batches(strategy, wrong.indexed(), 99, Break(())),
                Err(Error::NotIndexed)
            );
            check(strategy, &wrong.indexed_by(strategy), None, "updated");
        }
    }
    on_all!(test);
    let set = Set::walk(&mut Rng::with_seed(1), 9, 2).indexed_by(Uniform::new());
    assert_eq!(Hierarchical::new().occupancy(&set.indexed()).err(), Some(Error::NotIndexed));
}

#[test]
fn batches_keep_coming_without_pairs_until_one_breaks() {
    fn test(strategy: impl Strategy) {
        let fan = Set::new(vec![[0.0; 3], [1.0; 3]], [0, 1].repeat(500), 2).indexed_by(strategy);
        assert!(count_batches(strategy, fan.indexed(), 999, Continue(())).unwrap() > 100);
        assert_eq!(count_batches(strategy, fan.indexed(), 999, Break(())), Ok(1));
    }
    on_all!(test);
    let one_bucket = Uniform::new().with_table_size(1);
    let apart = Set::boxes((0..2000).map(|i| [[f64::from(i); 3]; 2])).indexed_by(one_bucket);
    assert!(count_batches(one_bucket, apart.indexed(), 999, Continue(())).unwrap() > 20);
}

/// A bucket that is filled once and then left alone would seem current again with its stamp.
#[test]
fn no_bucket_returns_when_the_stamps_wrap_around() {
    let uniform = Uniform::new().with_cell_size(1.0).unwrap().with_table_size(7);
    let mut set = Set::new(vec![[1.5; 3]], vec![0], 1).indexed_by(uniform);
    let loads =
        |set: &Set| -> Vec<_> { uniform.occupancy(&set.indexed()).unwrap().loads().collect() };
    assert_eq!(loads(&set)[0], 0);
    set = set.map(|_| [0.5; 3]);
    for frame in 0..140_000 {
        set = set.indexed_by(uniform);
        assert_eq!(loads(&set), [1, 0, 0, 0, 0, 0, 0], "frame {frame}");
    }
}

/// Long tests without a pair show as empty batches, one for every 65,536 tests.
#[test]
fn a_large_probe_never_costs_more_than_testing_every_primitive() {
    let crowded = Uniform::new().with_cell_size(1.0).unwrap().with_table_size(3);
    let small = (0..1900).map(|i| [[f64::from(i), 20.0, 0.0]; 2]);
    let large = [[[0.0; 3], [9.0; 3]]; 10].into_iter();
    let sets = [Set::boxes(small.clone()), Set::boxes(large.chain(small))];
    let [without, with] = sets.map(|set| {
        count_batches(crowded, set.indexed_by(crowded).indexed(), 999, Continue(())).unwrap()
    });
    assert!(with <= without + 2, "{with} batches against {without}");
}

#[test]
fn updates_follow_motion() {
    fn test(strategy: impl Strategy) {
        let rng = &mut Rng::with_seed(2);
        let mut set = Set::walk(rng, 100, 3);
        for frame in 0..12 {
            set = set.map(|p| p.map(|x| x * 0.9 + rng.f64())).indexed_by(strategy);
            check(strategy, &set, None, &format!("frame {frame}"));
        }
    }
    on_all!(test);
}
