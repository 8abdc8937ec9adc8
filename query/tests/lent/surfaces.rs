//! Proximities and impacts of a shell with itself and with particles.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use pliant_core::{Block, Error, Executor, Serial};
use pliant_hash_sorted::Sorted;
use pliant_oracle::{self as oracle, Body, Cells, PairKind, Point, SurfacePair};
use pliant_parallel::Rayon;
use pliant_query::{ImpactOptions, Job, PairImpact, Pairs, Query};

use crate::meshes::Set;

/// The particles are numbered from here.
const OFFSET: u32 = 1000;

struct Fixture {
    model: oracle::Scene,
    /// The shell's vertices and triangles, and the particles.
    sets: [Set; 3],
}

impl Fixture {
    /// Loose triangles and particles on small integers. The sets are swept if `moving`.
    fn new(moving: bool, margin: f64) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut points = |count| -> Vec<Point> {
            (0..count).map(|_| [(); 3].map(|()| f64::from(rng.u8(..5)))).collect()
        };
        let triangles = Cells::Triangles((0..7).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect());
        let bodies = [(21, triangles), (30, Cells::Particles)].map(|(count, cells)| Body {
            end: moving.then(|| points(count)),
            ..Body::new(points(count), cells)
        });
        let set = |body: &Body, arity| {
            Set::reaching(&body.positions, body.end.as_deref(), margin, body.used_vertices(), arity)
        };
        let sets = [set(&bodies[0], 1), set(&bodies[0], 3), set(&bodies[1], 1)];
        Self { sets, model: oracle::Scene { bodies: bodies.into(), ..Default::default() } }
    }

    fn jobs(&self) -> [Job<'_>; 2] {
        let [vertices, triangles, particles] = self.sets.each_ref().map(Set::side);
        [Job::between(particles.numbered_from(OFFSET), triangles), Job::within(vertices, triangles)]
    }
}

/// The vertex-face pairs by their numbers in results.
fn numbered<T>(found: Vec<(SurfacePair, T)>) -> Vec<((u32, u32), T)> {
    let found = found.into_iter().filter(|(pair, _)| pair.kind == PairKind::VertexFace);
    found
        .map(|(SurfacePair { pair: (a, i, _, j), .. }, value)| ((a * OFFSET + i, j), value))
        .collect()
}

fn impacts(
    query: Query<'_>,
    jobs: &[Job<'_>],
    sweep: ImpactOptions,
    room: usize,
) -> Result<Vec<PairImpact>, Error> {
    let (mut scratch, mut hits) =
        (vec![Block::ZERO; query.scratch_size(&jobs)], vec![PairImpact::default(); room]);
    query.impacts(&jobs, sweep, &mut scratch, &mut hits).map(|(hits, _)| hits.to_vec())
}

fn proximities(
    query: Query<'_>,
    jobs: &[Job<'_>],
    blocks: usize,
) -> Result<Vec<(u32, u32)>, Error> {
    let [mut scratch, mut output] =
        [query.scratch_size(&jobs), blocks].map(|n| vec![Block::ZERO; n]);
    query.proximities(&jobs, &mut scratch, &mut output).map(|(pairs, _)| pairs.iter().collect())
}

/// Output that holds the candidates of `jobs`.
fn keep(query: Query<'_>, jobs: &[Job<'_>]) -> Vec<Block> {
    let [mut scratch, mut output] = [query.scratch_size(&jobs), 1000].map(|n| vec![Block::ZERO; n]);
    query.candidates(&jobs, &mut scratch, &mut output).unwrap();
    output
}

#[test]
fn impacts_match_the_oracle_in_exactly_the_room_that_they_ask_for() {
    let (fixture, sorted, threads) =
        (Fixture::new(true, 0.0), Sorted::default(), Rayon::with_threads(3).unwrap());
    let (jobs, all) = (fixture.jobs(), ImpactOptions::default());
    let expected = numbered(oracle::impacts(&fixture.model, 0.0));
    let (needed, kept) = (expected.len(), keep(Query::new(&sorted, &Serial), &jobs));
    assert!(needed > 20, "{needed}");
    let queries =
        [&Serial as &dyn Executor, &threads].map(|executor| Query::new(&sorted, executor));
    for query in queries.into_iter().flat_map(|query| [query, query.kept(Pairs::open(&kept))]) {
        for short in [0, needed / 2, needed - 1] {
            assert_eq!(impacts(query, &jobs, all, short), Err(Error::OutputFull { needed }));
        }
        let found = impacts(query, &jobs, all, needed).unwrap();
        assert_eq!(found.len(), needed);
        for (hit, (pair, time)) in found.iter().zip(&expected) {
            assert_eq!((hit.first, hit.second), *pair);
            assert!((time.floor * (1.0 - 1e-6)..=time.floor).contains(&hit.impact.time), "{hit:?}");
        }

        let moving = found.iter().filter(|hit| hit.impact.time > 0.0);
        let first = *moving.min_by(|a, b| a.impact.time.total_cmp(&b.impact.time)).unwrap();
        let until = |time| all.cap_separation(0.5).earliest_until(time);
        assert_eq!(impacts(query, &jobs, until(1.0), 0), Err(Error::OutputFull { needed: 1 }));
        assert_eq!(impacts(query, &jobs, until(first.impact.time), 1), Ok(vec![first]));
        assert_eq!(impacts(query, &jobs, until(first.impact.time.next_down()), 0), Ok(vec![]));
    }
}

#[test]
fn proximities_match_the_oracle_in_exactly_the_room_that_they_ask_for() {
    let (fixture, sorted) = (Fixture::new(false, 0.35), Sorted::default());
    let expected = numbered(oracle::proximities(&fixture.model, 0.7));
    let expected = Vec::from_iter(expected.into_iter().map(|(pair, _)| pair));
    assert!(expected.len() > 20);
    let (jobs, query) = (fixture.jobs(), Query::new(&sorted, &Serial));
    let kept = keep(query, &jobs);
    for query in [query, query.kept(Pairs::open(&kept))] {
        let Err(Error::OutputFull { needed }) = proximities(query, &jobs, 0) else { panic!() };
        assert_eq!(proximities(query, &jobs, needed).as_ref(), Ok(&expected));
        // Kept pairs that belong to no job are dropped.
        let own = Vec::from_iter(expected.iter().copied().filter(|pair| pair.0 < OFFSET));
        assert_eq!(proximities(query, &jobs[1..], needed), Ok(own));
    }
}

#[test]
fn short_scratch_wrong_jobs_a_bad_fraction_and_a_raised_flag_are_errors() {
    let (fixture, sorted, raised) =
        (Fixture::new(true, 0.0), Sorted::default(), AtomicBool::new(true));
    let (jobs, query, all) =
        (fixture.jobs(), Query::new(&sorted, &Serial), ImpactOptions::default());
    let short = Some(Error::ScratchFull { needed: query.scratch_size(&jobs) });
    assert_eq!(query.impacts(&jobs, all, &mut [], &mut []).err(), short);
    assert_eq!(query.proximities(&jobs, &mut [], &mut []).err(), short);
    assert_eq!(impacts(query, &jobs, all.cap_separation(1.0), 1000), Err(Error::BadFraction));
    assert_eq!(impacts(query, &[], all.cap_separation(1.0), 1000), Err(Error::BadFraction));
    let faces = [Job::within(fixture.sets[1].side(), fixture.sets[1].side())];
    for (query, jobs, error) in [
        (query, &faces[..], Error::WrongArity { found: 3 }),
        (query.cancelled_by(&raised), &jobs, Error::Cancelled),
    ] {
        assert_eq!(impacts(query, jobs, all, 1000), Err(error));
        assert_eq!(proximities(query, jobs, 1000), Err(error));
    }
}
