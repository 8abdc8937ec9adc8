//! The sizes that queries ask for, and what they do with less.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use pliant_core::{Block, Error, Executor, Serial};
use pliant_hash_sorted::Sorted;
use pliant_parallel::Rayon;
use pliant_query::{Found, Job, Query, Row};

use crate::meshes::{Kind, Set, Solids};

/// The pairs, sorted into exactly the room that they are said to take.
fn pairs(found: &Found<'_>) -> Vec<(u32, u32)> {
    let (mut rows, mut partners) = (vec![Row::default(); found.rows()], vec![0; found.pairs()]);
    found.sort_into(&mut rows, &mut partners).unwrap().iter().collect()
}

fn run(kind: Kind, query: &Query, jobs: &[Job], blocks: usize) -> Result<Vec<(u32, u32)>, Error> {
    kind.find(query, jobs, &mut vec![Block::ZERO; blocks]).map(|found| pairs(&found))
}

#[test]
fn full_scratch_gives_the_size_that_gets_each_stage_through() {
    let (sorted, threads) = (Sorted::default(), Rayon::with_threads(3).unwrap());
    let cases: [(_, _, &dyn Executor); 3] =
        [(0, 1, &Serial), (20, 4, &Serial), (300, 30, &threads)];
    for (count, width, executor) in cases {
        let solids = Solids::random(&mut Rng::with_seed(0), count, width);
        let query = Query::new(&sorted, executor);
        for kind in Kind::ALL {
            let (jobs, expected) = (solids.jobs(kind), solids.expected(kind));
            assert_eq!(expected.is_empty(), count == 0);
            let (mut blocks, mut retries) = (0, 0);
            while let Err(Error::ScratchFull { needed }) = run(kind, &query, &jobs, blocks) {
                retries += 1;
                assert!(needed > blocks && retries <= 2, "{kind:?}: {needed} after {blocks}");
                blocks = needed;
            }
            assert_eq!(run(kind, &query, &jobs, blocks), Ok(expected), "{kind:?}");

            // Wherever the results run out of room, one retry is enough.
            let least = query.scratch_size(&jobs.as_slice(), 0);
            for short in (least..blocks).rev().step_by(blocks / 40 + 1) {
                let full = Err(Error::ScratchFull { needed: blocks });
                assert_eq!(run(kind, &query, &jobs, short), full, "{kind:?}");
            }
        }
    }
}

#[test]
fn the_estimated_scratch_suffices() {
    let sorted = Sorted::default();
    let query = Query::new(&sorted, &Serial);
    for (seed, kind) in (0..12).zip(Kind::ALL.into_iter().cycle()) {
        let solids = Solids::random(&mut Rng::with_seed(seed), 1 + 3 * seed as u32, 6);
        let (jobs, expected) = (solids.jobs(kind), solids.expected(kind));
        let blocks = query.scratch_size(&jobs.as_slice(), expected.len());
        assert_eq!(run(kind, &query, &jobs, blocks), Ok(expected), "seed {seed}");
    }
}

#[test]
fn the_estimated_scratch_suffices_for_points_that_many_tets_hold() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let points = Set::new(&[[0.25; 3]; 500], (0..500).collect(), 1);
    let sorted = Sorted::default();
    let query = Query::new(&sorted, &Serial);
    for copies in [1, 24, 3000] {
        let tets = Set::new(&corners, [0, 1, 2, 3].repeat(copies), 4);
        let jobs = [Job::between(points.side(), tets.side())];
        let found = run(Kind::Contacts, &query, &jobs, query.scratch_size(&jobs, 500));
        let lowest = found.map(|pairs| pairs.into_iter().eq((0..500).map(|point| (point, 0))));
        assert_eq!(lowest, Ok(true), "{copies} tets");
    }
}

#[test]
fn full_output_gives_the_length_to_retry_with() {
    let above = (0..400).map(|i| [f64::from(i / 20 + 1) / 64.0, f64::from(i % 20 + 1) / 64.0, 0.0]);
    let points = Set::new(&above.collect::<Vec<_>>(), (0..400).collect(), 1);
    let triangle = Set::new(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![0, 1, 2], 3);
    let (sorted, mut scratch) = (Sorted::default(), vec![Block::ZERO; 1000]);
    let query = Query::new(&sorted, &Serial);
    let found = query.candidates(&[Job::between(points.side(), triangle.side())], &mut scratch);
    let found = found.unwrap();

    let (mut rows, mut partners) = ([Row::default(); 400], [9; 400]);
    for (row_count, partner_count) in [(256, 256), (399, 400), (400, 399), (0, 0)] {
        let outcome = found.sort_into(&mut rows[..row_count], &mut partners[..partner_count]);
        assert_eq!(outcome, Err(Error::OutputFull { needed: 400 }));
    }
    let pairs = found.sort_into(&mut rows, &mut partners).unwrap();
    for start in [0, 1, 399, 400, usize::MAX] {
        assert!(pairs.iter_from(start).eq((0..400).skip(start).map(|point| (point, 0))));
    }
}

#[test]
fn rows_of_every_length_come_out_sorted() {
    // Point `i` lies in the boxes of `i + 1` segments, which are numbered at random.
    let mut ends: Vec<u32> = (0..1100).collect();
    Rng::with_seed(0).shuffle(&mut ends);
    let line: Vec<_> = (0..=1100).map(|i| [f64::from(i), 0.0, 0.0]).collect();
    let points = Set::new(&line, (0..1100).collect(), 1);
    let segments = Set::new(&line, ends.iter().flat_map(|&end| [end, 1100]).collect(), 2);
    let jobs =
        [Job::between(points.side().numbered_from(7), segments.side().numbered_from(1 << 31))];
    let expected: Vec<_> = (0..1100)
        .flat_map(|point| (0..1100).map(move |segment| (point, segment)))
        .filter(|&(point, segment)| ends[segment as usize] <= point)
        .map(|(point, segment)| (point + 7, segment + (1 << 31)))
        .collect();
    let sorted = Sorted::default();
    let query = Query::new(&sorted, &Serial);
    let found = run(Kind::Candidates, &query, &jobs, query.scratch_size(&jobs, expected.len()));
    assert!(found == Ok(expected));
}

#[test]
fn jobs_of_the_wrong_primitives_and_a_raised_flag_are_errors() {
    let solids = Solids::random(&mut Rng::with_seed(0), 10, 2);
    let (sorted, raised) = (Sorted::default(), AtomicBool::new(true));
    let query = Query::new(&sorted, &Serial);
    let (of_tets, of_triangles) = (solids.jobs(Kind::Contacts), solids.jobs(Kind::Intersections));
    let wrong = |found| Err(Error::WrongArity { found });
    assert_eq!(run(Kind::Contacts, &query, &of_triangles, 1000), wrong(3));
    assert_eq!(run(Kind::Intersections, &query, &of_tets, 1000), wrong(1));
    for kind in Kind::ALL {
        let outcome = run(kind, &query.cancelled_by(&raised), &solids.jobs(kind), 1000);
        assert_eq!(outcome, Err(Error::Cancelled));
    }
}
