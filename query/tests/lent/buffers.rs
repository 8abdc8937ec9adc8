//! The sizes that queries ask for, and what they do with less.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use pliant_core::{Block, Error, Executor, Serial};
use pliant_hash_sorted::Sorted;
use pliant_parallel::Rayon;
use pliant_query::{Job, Pairs, Query};

use crate::meshes::{Kind, Set, Solids};

/// Runs a query in exactly the scratch that it asks for, and so many `blocks` of output.
fn run(kind: Kind, query: &Query, jobs: &[Job], blocks: usize) -> Result<Vec<(u32, u32)>, Error> {
    let [mut scratch, mut output] =
        [query.scratch_size(&jobs), blocks].map(|n| vec![Block::ZERO; n]);
    kind.find(query, jobs, &mut scratch, &mut output).map(|pairs| pairs.iter().collect())
}

#[test]
fn full_buffers_give_the_size_to_retry_with() {
    let (sorted, threads) = (Sorted::default(), Rayon::with_threads(3).unwrap());
    let cases: [(_, _, &dyn Executor); 3] =
        [(0, 1, &Serial), (20, 4, &Serial), (300, 30, &threads)];
    for (count, width, executor) in cases {
        let solids = Solids::random(&mut Rng::with_seed(0), count, width);
        let query = Query::new(&sorted, executor);
        for kind in Kind::ALL {
            let (jobs, expected) = (solids.jobs(kind), solids.expected(kind));
            assert_eq!(expected.is_empty(), count == 0);
            let needed = query.scratch_size(&jobs.as_slice());
            for short in [0, needed / 2, needed - 1] {
                let outcome = kind.find(&query, &jobs, &mut vec![Block::ZERO; short], &mut []);
                assert_eq!(outcome.err(), Some(Error::ScratchFull { needed }), "{kind:?}");
            }

            let full = run(kind, &query, &jobs, 0);
            let Err(Error::OutputFull { needed }) = full else { panic!("{kind:?}: {full:?}") };
            for short in (0..needed).rev().step_by(needed / 40 + 1) {
                assert_eq!(run(kind, &query, &jobs, short), full, "{kind:?}");
            }
            assert_eq!(run(kind, &query, &jobs, needed), Ok(expected), "{kind:?}");
        }
    }
}

#[test]
fn the_estimated_output_suffices() {
    let sorted = Sorted::default();
    let query = Query::new(&sorted, &Serial);
    for (seed, kind) in (0..12).zip([Kind::Intersections, Kind::Candidates].into_iter().cycle()) {
        let solids = Solids::random(&mut Rng::with_seed(seed), 1 + 3 * seed as u32, 6);
        let (jobs, expected) = (solids.jobs(kind), solids.expected(kind));
        let blocks = Pairs::output_size(expected.len());
        assert_eq!(run(kind, &query, &jobs, blocks), Ok(expected), "seed {seed}");
    }
}

#[test]
fn a_point_that_many_tets_hold_comes_once_with_the_lowest() {
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let points = Set::new(&[[0.25; 3]; 100], (0..100).collect(), 1);
    let sorted = Sorted::default();
    let query = Query::new(&sorted, &Serial);
    for copies in [1, 24, 5000] {
        let tets = Set::new(&corners, [0, 1, 2, 3].repeat(copies), 4);
        let jobs = [Job::between(points.side(), tets.side())];
        let found = run(Kind::Contacts, &query, &jobs, Pairs::output_size(100 * copies));
        assert_eq!(found, Ok((0..100).map(|point| (point, 0)).collect()), "{copies} tets");
    }
}

#[test]
fn output_can_be_opened_again_and_read_from_any_place_on() {
    let above = (0..400).map(|i| [f64::from(i / 20 + 1) / 64.0, f64::from(i % 20 + 1) / 64.0, 0.0]);
    let points = Set::new(&above.collect::<Vec<_>>(), (0..400).collect(), 1);
    let triangle = Set::new(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![0, 1, 2], 3);
    let (sorted, jobs) = (Sorted::default(), [Job::between(points.side(), triangle.side())]);
    let query = Query::new(&sorted, &Serial);
    let full = Error::OutputFull { needed: Pairs::output_size(400) };
    assert_eq!(run(Kind::Candidates, &query, &jobs, Pairs::output_size(256)), Err(full));

    let [mut scratch, mut output] = [[Block::ZERO; 1000]; 2];
    assert_eq!(query.candidates(&jobs, &mut scratch, &mut output).map(|p| p.len()), Ok(400));
    for start in [0, 1, 399, 400, usize::MAX] {
        let rest = (0..400).skip(start).map(|point| (point, 0));
        assert!(Pairs::open(&output).iter_from(start).eq(rest), "from {start}");
    }
    assert!(Pairs::open(&[]).is_empty());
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
    let found = run(Kind::Candidates, &query, &jobs, Pairs::output_size(expected.len()));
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
