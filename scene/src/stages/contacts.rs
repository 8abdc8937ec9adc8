//! Vertices inside solids.

use pliant_core::Block;

use super::depths::DepthScratch;
use crate::pipeline::{BATCH, Pass, Pipeline, Request, fill_records};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::{PairList, PrimitiveId};
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{BodyId, CandidateKind, Contact, ContactOptions, Error, Results};

/// Fills the records until they are written.
const UNWRITTEN: Contact = Contact {
    body: BodyId::NONE,
    vertex: 0,
    other_body: BodyId::NONE,
    tet: 0,
    weights: [0.0; 4],
    penetration: None,
};

#[derive(Default)]
pub(crate) struct ContactStage {
    records: Pool<Buffer<Contact>>,
    depths: DepthScratch,
}

impl ContactStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        pairs: &mut Buffer<Block>,
        options: ContactOptions<'_>,
    ) -> Result<Results<Contact>, Error> {
        let pass = Pass::of(CandidateKind::VertexTet);
        pipeline.plan(&Request::new(options.scope))?;
        pipeline.collect(&pass, None, pairs, |query, jobs, scratch, output| {
            query.contacts(jobs, scratch, output).map(drop)
        })?;
        let numbering = pipeline.store.numbering()?;
        let list = PairList::open(pairs, &numbering, pass.kinds);
        let records = self.records.fill(|records| {
            let store = &pipeline.store;
            records.renew(list.len(), UNWRITTEN, &store.budget)?;
            fill_records(list, records, &pipeline.context.cancellable(), |pairs, out| {
                make(store, pairs, out)
            })?;
            options.depth.map_or(Ok(()), |method| self.depths.measure(pipeline, method, records))
        });
        Ok(Results(records?))
    }
}

#[inline]
fn make(store: &Store, pairs: &[[PrimitiveId; 2]], out: &mut [Contact]) {
    let mut tets = [&[0; 4]; BATCH];
    for (corners, &[(body, vertex), (other_body, tet)]) in tets.iter_mut().zip(pairs) {
        let solid = &store[other_body];
        *corners = &store.topology(solid).elements(PrimitiveKind::Tets).arrays()[tet as usize];
        store.points(&store[body], 0).prefetch(&[vertex]);
        store.points(solid, 0).prefetch(*corners);
    }
    for ((out, pair), &[a, b, c, d]) in out.iter_mut().zip(pairs).zip(tets) {
        let [(body, vertex), (other_body, tet)] = *pair;
        let (point, solid) =
            (store.points(&store[body], 0).get(vertex), store.points(&store[other_body], 0));
        let weights = pliant_narrow::point_in_tet(
            point,
            [solid.get(a), solid.get(b), solid.get(c), solid.get(d)],
        );
        let weights = weights.expect("the search found it in this tet");
        *out = Contact { body, vertex, other_body, tet, weights, penetration: None };
    }
}
