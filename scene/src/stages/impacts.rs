//! Pairs of surface primitives that meet during a step.

use pliant_core::internal::{for_each, fuzz_scaled};
use pliant_narrow::{Closest, Separation};
use pliant_query::{ImpactOptions as QueryOptions, Jobs, PairImpact};

use super::surfaces::{corners, vertices};
use crate::pipeline::{Pass, Pipeline, Request};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::results::Pool;
use crate::{
    BodyId, CandidateKind, Counters, Error, Impact, ImpactOptions, ImpactStatus, PairKind, Results,
};

/// Records per task.
const TASK: usize = fuzz_scaled(256);
/// The most hits that room is made for before any have been found.
const MAX_FIRST_ROOM: usize = 1 << 21;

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
}

impl ImpactStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
    ) -> Result<(Results<Impact>, Counters), Error> {
        let mut sweep = QueryOptions::new();
        if let Some(fraction) = options.fraction {
            Separation::ZERO.cap(fraction)?;
            sweep = sweep.cap_separation(fraction);
        }
        let request = Request {
            per_world: options.per_world,
            ..options.common.request(options.separation, true)?
        };
        let find = if options.earliest || options.per_world { Self::earliest } else { Self::all };
        find(self, pipeline, options, &request, sweep)
    }

    fn all(
        &mut self,
        pipeline: &mut Pipeline,
        options: ImpactOptions<'_>,
        request: &Request<'_>,
        sweep: QueryOptions,
    ) -> Result<(Results<Impact>, Counters), Error> {
        let (budget, mut counts) = (pipeline.store.budget.clone(), [0; PairKind::ALL.len()]);
        let counters =
            options.common.for_each_kind(pipeline, request, |pipeline, kind, kept| {
                pipeline.run(&Pass::of(kind.into()), kept, |query, jobs, scratch| {
                    self.hits[kind as usize].lend(
                        first_room(jobs),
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
        let (numbering, Pipeline { store, context, .. }) =
            (pipeline.store.numbering()?, &*pipeline);
        // Records are large, so their list is sized once, when all kinds are counted.
        let records = self.records.fill(|records| {
            let count = counts.iter().sum();
            context.check_results(count)?;
            records.renew(count, UNWRITTEN, &budget)?;
            let mut rest = &mut records[..];
            for ((&kind, hits), count) in PairKind::ALL.iter().zip(&self.hits).zip(counts) {
                let out;
                (out, rest) = rest.split_at_mut(count);
                for_each(
                    &*context.executor,
                    out.chunks_mut(TASK).zip(hits.chunks(TASK)),
                    |(out, hits)| {
                        out.iter_mut()
                            .zip(hits)
                            .for_each(|(out, hit)| *out = record(store, &numbering, kind, hit));
                    },
                );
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
                found.map(|(kind, hit)| record(store, &numbering, *kind, hit)),
                &store.budget,
            )
        })?;
        Ok((Results(records), counters))
    }
}

/// Running out of room means searching twice, so even the first step has some: a hit per primitive.
fn first_room(jobs: &dyn Jobs) -> usize {
    let sizes = (0..jobs.count()).map(|job| jobs.sizes(job)).map(|[m, n]| m.min(n));
    sizes.fold(0, usize::saturating_add).saturating_add(256).min(MAX_FIRST_ROOM)
}

#[inline]
fn record(store: &Store, numbering: &Numbering, kind: PairKind, hit: &PairImpact) -> Impact {
    let pair = numbering.splitter(CandidateKind::from(kind).primitives())((hit.first, hit.second));
    let ([(body_a, element_a), (body_b, element_b)], vertices) =
        (pair, vertices(store, kind, pair));
    let (start, end) =
        (corners(store, kind, pair, vertices, 0), corners(store, kind, pair, vertices, 1));
    let closest = pliant_narrow::closest_at(kind, start, end, hit.impact);
    let Closest { normal, weights, .. } =
        closest.expect("the positions were checked when they were set");
    let pliant_narrow::Impact { time, status, .. } = hit.impact;
    Impact { kind, body_a, element_a, body_b, element_b, vertices, time, status, normal, weights }
}
