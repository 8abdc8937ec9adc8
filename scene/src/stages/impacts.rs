//! Pairs of surface primitives that meet during a step.

use pliant_core::internal::{fuzz_scaled, until_cancelled};
use pliant_narrow::batch::{MovingPair, closest_at};
use pliant_narrow::{Closest, Separation};
use pliant_query::{ImpactOptions as QueryOptions, PairImpact};

use super::surfaces::{corners, vertices};
use crate::pipeline::{BATCH, Pass, Pipeline, Request, first_room};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{
    BodyId, CandidateKind, Counters, Error, Impact, ImpactOptions, ImpactStatus, PairKind, Results,
    SimdLevel,
};

/// Records per task.
const TASK: usize = fuzz_scaled(256);

/// Fills the records until they are written.
const UNWRITTEN: Impact = Impact {
    kind: PairKind::VertexFace,
    body_a: BodyId::NONE,
    element_a: 0,
    body_b: BodyId::NONE,
    element_b: 0,
    vertices: [0; 4],
    time: 0.0,
    status: ImpactStatus::Hit,
    normal: [0.0; 3],
    weights: [0.0; 4],
};

#[derive(Default)]
pub(crate) struct ImpactStage {
    /// The sorted hits of each kind.
    hits: [Buffer<PairImpact>; PairKind::ALL.len()],
    /// Per slot: what the running pass has to beat, and the least hit so far.
    slots: Buffer<PairImpact>,
    earliest: Buffer<Option<(PairKind, PairImpact)>>,
    records: Pool<Buffer<Impact>>,
    times: Pool<Buffer<f64>>,
}

impl ImpactStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
    ) -> Result<(Results<Impact>, Counters), Error> {
        let (request, sweep) = prepare(options)?;
        let find = if options.earliest || options.per_world { Self::earliest } else { Self::all };
        find(self, pipeline, options, &request, sweep)
    }

    /// Per vertex of the scene, the time of the earliest impact that it is a corner of.
    pub(crate) fn times(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
    ) -> Result<(Results<f64>, Counters), Error> {
        let (request, sweep) = prepare(options.earliest_per_world(false))?;
        let (counts, counters) = self.collect(pipeline, options, &request, sweep)?;
        let (numbering, store) = (pipeline.store.numbering()?, &pipeline.store);
        let offsets = numbering.of(PrimitiveKind::Vertices);
        let times = self.times.fill(|times| {
            times.clear();
            times.resize(offsets.total(), f64::INFINITY, &store.budget)?;
            for ((&kind, hits), count) in PairKind::ALL.iter().zip(&self.hits).zip(counts) {
                let mut split = numbering.splitter(CandidateKind::from(kind).primitives());
                for hit in &hits[..count] {
                    let pair = split((hit.first, hit.second));
                    for (at, vertex) in vertices(store, kind, pair).into_iter().enumerate() {
                        let body = pair[usize::from(at >= kind.arities()[0])].0;
                        let time = &mut times[(offsets.start(body.index()) + vertex) as usize];
                        *time = time.min(hit.impact.time);
                    }
                }
            }
            Ok::<(), Error>(())
        })?;
        Ok((Results(times), counters))
    }

    /// Fills the hits, and returns how many of each kind there are.
    fn collect(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
        request: &Request<'_>,
        sweep: QueryOptions,
    ) -> Result<([usize; PairKind::ALL.len()], Counters), Error> {
        let (budget, mut counts) = (pipeline.store.budget.clone(), [0; PairKind::ALL.len()]);
        let cap = pipeline.context.caps.results;
        let counters =
            options.common.for_each_kind(pipeline, request, |pipeline, kind, kept| {
                pipeline.run(&Pass::of(kind.into()), kept, |query, jobs, scratch| {
                    self.hits[kind as usize].lend(
                        first_room(jobs, 1).min(cap.saturating_add(1)),
                        PairImpact::default(),
                        &budget,
                        |output| {
                            let (hits, counters) = query.impacts(jobs, sweep, scratch, output)?;
                            counts[kind as usize] = hits.len();
                            Ok(counters)
                        },
                    )
                })
            })?;
        Ok((counts, counters))
    }

    fn all(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
        request: &Request<'_>,
        sweep: QueryOptions,
    ) -> Result<(Results<Impact>, Counters), Error> {
        let (counts, counters) = self.collect(pipeline, options, request, sweep)?;
        let (numbering, Pipeline { store, context, .. }) =
            (pipeline.store.numbering()?, &*pipeline);
        // Records are large, so their list is sized once, when all kinds are counted.
        let records = self.records.fill(|records| {
            let count = counts.iter().sum();
            context.check_results(count)?;
            records.renew(count, UNWRITTEN, &store.budget)?;
            let mut rest = &mut records[..];
            for ((&kind, hits), count) in PairKind::ALL.iter().zip(&self.hits).zip(counts) {
                let out;
                (out, rest) = rest.split_at_mut(count);
                until_cancelled(
                    &context.cancellable(),
                    out.chunks_mut(TASK).zip(hits.chunks(TASK)),
                    |(out, hits)| {
                        for (out, hits) in out.chunks_mut(BATCH).zip(hits.chunks(BATCH)) {
                            make(context.simd, store, &numbering, kind, hits, out);
                        }
                    },
                )?;
            }
            Ok::<(), Error>(())
        })?;
        Ok((Results(records), counters))
    }

    fn earliest(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
        request: &Request<'_>,
        sweep: QueryOptions,
    ) -> Result<(Results<Impact>, Counters), Error> {
        let Self { slots, earliest, records, .. } = self;
        earliest.clear();
        let counters =
            options.common.for_each_kind(pipeline, request, |pipeline, kind, kept| {
                earliest.lengthen(pipeline.slots(), &pipeline.store.budget)?;
                // A later kind loses a tie.
                let until = earliest
                    .iter()
                    .map(|best| best.map_or(1.0, |(_, hit)| hit.impact.time.next_down()));
                if until.clone().all(|until| until < 0.0) {
                    return Ok(Counters::default());
                }
                slots.assign(until.map(PairImpact::vacant), &pipeline.store.budget)?;
                let counters =
                    pipeline.run(&Pass::of(kind.into()), kept, |query, jobs, scratch| {
                        query.earliest_impacts(jobs, sweep, scratch, slots)
                    })?;
                let found = earliest.iter_mut().zip(&**slots).filter(|(_, slot)| !slot.is_vacant());
                found.for_each(|(best, &hit)| *best = Some((kind, hit)));
                Ok(counters)
            })?;
        let (numbering, Pipeline { store, context, .. }) =
            (pipeline.store.numbering()?, &*pipeline);
        let records = records.fill(|records| {
            let found = earliest.iter().flatten();
            context.check_results(found.clone().count())?;
            records.assign(
                found.map(|&(kind, hit)| {
                    let mut record = [UNWRITTEN];
                    make(context.simd, store, &numbering, kind, &[hit], &mut record);
                    record[0]
                }),
                &store.budget,
            )
        })?;
        Ok((Results(records), counters))
    }
}

fn prepare(options: ImpactOptions<'_>) -> Result<(Request<'_>, QueryOptions), Error> {
    let mut sweep = QueryOptions::new();
    if let Some(fraction) = options.fraction {
        Separation::ZERO.cap(fraction)?;
        sweep = sweep.cap_separation(fraction);
    }
    let request = options.common.request(options.separation, true)?;
    Ok((Request { per_world: options.per_world, ..request }, sweep))
}

/// The records of a batch of hits.
fn make(
    simd: SimdLevel,
    store: &Store,
    numbering: &Numbering,
    kind: PairKind,
    hits: &[PairImpact],
    out: &mut [Impact],
) {
    let (mut pairs, mut found) = ([MovingPair::default(); BATCH], [Closest::default(); BATCH]);
    let mut split = numbering.splitter(CandidateKind::from(kind).primitives());
    for ((out, moving), hit) in out.iter_mut().zip(&mut pairs).zip(hits) {
        let pair = split((hit.first, hit.second));
        [(out.body_a, out.element_a), (out.body_b, out.element_b)] = pair;
        (out.kind, out.vertices) = (kind, vertices(store, kind, pair));
        (out.time, out.status) = (hit.impact.time, hit.impact.status);
        moving.points = [
            corners(store, kind, pair, out.vertices, 0),
            corners(store, kind, pair, out.vertices, 1),
        ];
        moving.time = out.time;
    }
    closest_at(simd, kind, &pairs[..hits.len()], &mut found);
    for (out, found) in out.iter_mut().zip(&found) {
        (out.normal, out.weights) = (found.normal, found.weights);
    }
}
