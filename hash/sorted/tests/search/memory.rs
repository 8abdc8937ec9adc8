//! Lent memory that is too short or not an index, and stopping a search.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use pliant_core::{BroadPhase, Error, Indexed, Pairing, Search, Serial};
use pliant_hash_sorted::Sorted;

use crate::sets::{Set, check, dirt};

/// Searches the first part of `set` against itself, and counts the batches.
fn batches(set: Indexed<'_>, blocks: usize, answer: ControlFlow<()>) -> Result<usize, Error> {
    let (search, mut count) = (Search::new(set, set, Pairing::Within), 0);
    Sorted::default().search(&search, 0, &mut vec![dirt(); blocks], &mut |_| {
        count += 1;
        answer
    })?;
    Ok(count)
}

#[test]
fn a_short_index_gives_the_size_that_gets_each_stage_through() {
    let (rng, sorted) = (&mut Rng::with_seed(0), Sorted::default());
    for (count, offset) in [(0, 0.0), (1, 0.0), (300, 0.0), (300, 1e12)] {
        let set = Set::walk(rng, count, 3).map(|p| p.map(|x| x + offset));
        let (primitives, enough) = (set.primitives(), set.clone().indexed_by(sorted).index.len());
        let elements = primitives.elements();
        let capacity = Sorted::index_capacity(count, 3, elements.vertices());
        // Only a set that is far away, or empty, takes all of it.
        assert!(if offset > 0.0 || count == 0 { capacity == enough } else { capacity > enough });
        for length in 0..enough {
            let (mut index, mut retries) = (vec![dirt(); length], 0);
            while let Err(error) = sorted.build(&primitives, &mut index, &Serial) {
                let Error::ScratchFull { needed } = error else { panic!("{error}") };
                let half_built = Indexed { primitives, index: &index };
                assert_eq!(batches(half_built, 1000, Continue(())), Err(Error::NotIndexed));
                retries += 1;
                assert!(needed > index.len() && retries <= 1 + usize::from(offset > 0.0));
                index.resize(needed, dirt());
            }
            assert_eq!(index.len(), enough);
            if length % 64 == 0 {
                check(sorted, &Set { index, ..set.clone() }, None, "after a retry");
            }
        }
    }
}

#[test]
fn short_scratch_gives_the_size_to_retry_with() {
    let sorted = Sorted::default();
    let set = Set::walk(&mut Rng::with_seed(1), 600, 2).indexed_by(sorted);
    let needed = const { Sorted::scratch_capacity(600, 600) };
    for blocks in 0..needed {
        let outcome = batches(set.indexed(), blocks, Continue(()));
        assert_eq!(outcome, Err(Error::ScratchFull { needed }));
    }
    assert!(batches(set.indexed(), needed, Continue(())).unwrap() > 0);
}

#[test]
fn memory_that_is_not_this_index_is_refused() {
    let (rng, sorted) = (&mut Rng::with_seed(2), Sorted::default());
    let [set, longer, wider] = [(100, 2), (101, 2), (100, 3)]
        .map(|(n, arity)| Set::walk(rng, n, arity).indexed_by(sorted));
    for index in [&[], &[dirt(); 500][..], &set.index[..5], &longer.index, &wider.index] {
        let wrong = Indexed { index, ..set.indexed() };
        assert_eq!(batches(wrong, 1000, Continue(())), Err(Error::NotIndexed));
    }
    // An update starts afresh in such memory.
    check(sorted, &Set { index: wider.index, ..set }.indexed_by(sorted), None, "updated");
}

#[test]
fn a_break_ends_the_search() {
    let set = Set::boxes([[[0.0; 3], [1.0; 3]]; 200]).indexed_by(Sorted::default());
    assert!(batches(set.indexed(), 1000, Continue(())).unwrap() > 1);
    assert_eq!(batches(set.indexed(), 1000, Break(())), Ok(1));
}
