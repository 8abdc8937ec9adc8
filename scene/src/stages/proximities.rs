//! Pairs of surface primitives within a distance.

use pliant_core::Block;
use pliant_narrow::Closest;

use super::reduction::reduce_all;
use super::surfaces::{corners, vertices};
use crate::pipeline::{BATCH, Pass, Pipeline, Request, fill_records};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::{PairList, PrimitiveId};
use crate::types::results::Pool;
use crate::types::surfaces::SurfaceOptions;
use crate::{BodyId, Counters, Error, PairKind, Proximity, ProximityOptions, Results, SimdLevel};

/// Fills the records until they are written.
const UNWRITTEN: Proximity = Proximity {
    kind: PairKind::VertexFace,
    body_a: BodyId::NONE,
    element_a: 0,
    body_b: BodyId::NONE,
    element_b: 0,
    vertices: [0; 4],
    distance: 0.0,
    normal: [0.0; 3],
    weights: [0.0; 4],
};

#[derive(Default)]
pub(crate) struct ProximityStage(Pool<Buffer<Proximity>>);

impl ProximityStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        pairs: &mut Buffer<Block>,
        distance: f64,
        options: ProximityOptions<'_>,
    ) -> Result<(Results<Proximity>, Counters), Error> {
        let (request, mut counters) =
            (options.common.request(distance, false)?, Counters::default());
        let records = self.0.fill(|records| {
            counters = list_proximities(pipeline, pairs, &options.common, &request, records)?;
            if options.reduce {
                reduce_all(pipeline, records, &[])?;
            }
            Ok::<(), Error>(())
        })?;
        Ok((Results(records), counters))
    }
}

/// Makes `records` those of all pairs within the reach of `request`.
pub(super) fn list_proximities(
    pipeline: &mut Pipeline,
    pairs: &mut Buffer<Block>,
    options: &SurfaceOptions<'_>,
    request: &Request<'_>,
    records: &mut Buffer<Proximity>,
) -> Result<Counters, Error> {
    let mut count = 0;
    let counters = options.for_each_kind(pipeline, request, |pipeline, kind, kept| {
        let pass = Pass::of(kind.into());
        let counters = pipeline.collect(&pass, kept, pairs, |query, jobs, scratch, output| {
            query.proximities(jobs, scratch, output).map(|(_, counters)| counters)
        })?;
        let numbering = pipeline.store.numbering()?;
        let (list, Pipeline { store, context, .. }) =
            (PairList::open(pairs, &numbering, pass.kinds), &*pipeline);
        let (start, simd) = (count, context.simd);
        count += list.len();
        context.check_results(count)?;
        records.stretch(count, UNWRITTEN, &store.budget)?;
        // With a constant kind, a pair's corners are fetched without a branch.
        fill_records(list, &mut records[start..count], &context.cancellable(), |pairs, out| {
            match kind {
                PairKind::VertexFace => make(simd, store, PairKind::VertexFace, pairs, out),
                PairKind::EdgeEdge => make(simd, store, PairKind::EdgeEdge, pairs, out),
                _ => make(simd, store, kind, pairs, out),
            }
        })?;
        Ok(counters)
    })?;
    records.truncate(count);
    Ok(counters)
}

/// The records of a batch of pairs.
#[inline(always)]
fn make(
    simd: SimdLevel,
    store: &Store,
    kind: PairKind,
    pairs: &[[PrimitiveId; 2]],
    out: &mut [Proximity],
) {
    let (mut points, mut found) = ([[[0.0; 3]; 4]; BATCH], [Closest::default(); BATCH]);
    for ((out, points), &pair) in out.iter_mut().zip(&mut points).zip(pairs) {
        [(out.body_a, out.element_a), (out.body_b, out.element_b)] = pair;
        (out.kind, out.vertices) = (kind, vertices(store, kind, pair));
        *points = corners(store, kind, pair, out.vertices, 0);
    }
    let points = points.each_ref().map(<[_; 4]>::each_ref);
    pliant_narrow::batch::closest(simd, kind, &points[..pairs.len()], &mut found);
    for (out, found) in out.iter_mut().zip(&found) {
        (out.distance, out.normal, out.weights) = (found.distance, found.normal, found.weights);
    }
}
