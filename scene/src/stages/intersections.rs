//! Triangles that meet triangles or segments.

use pliant_core::Block;
use pliant_narrow::{locate_segment_triangle, locate_triangles};

use crate::pipeline::{Pass, Pipeline, Request, fill_records};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::{PairList, PrimitiveId};
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{BodyId, Error, Intersection, IntersectionOptions, Results};

/// Fills the records until they are written.
const UNWRITTEN: Intersection = Intersection {
    body_a: BodyId::NONE,
    element_a: 0,
    body_b: BodyId::NONE,
    element_b: 0,
    meeting: None,
};

#[derive(Default)]
pub(crate) struct IntersectionStage(Pool<Buffer<Intersection>>);

impl IntersectionStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        pairs: &mut Buffer<Block>,
        options: IntersectionOptions<'_>,
    ) -> Result<Results<Intersection>, Error> {
        let (mut pass, search) = (Pass::INTERSECTIONS, pliant_query::IntersectionOptions::new());
        pass.with_neighbours = !options.skip_neighbours;
        let search = search.skip_neighbours(options.skip_neighbours);
        pipeline.plan(&Request { rounded: true, ..Request::new(options.scope) })?;
        pipeline.collect(&pass, None, pairs, |query, jobs, scratch, output| {
            query.intersections(jobs, search, scratch, output).map(drop)
        })?;
        let numbering = pipeline.store.numbering()?;
        let (list, store) = (PairList::open(pairs, &numbering, pass.kinds), &pipeline.store);
        let records = self.0.fill(|records| {
            records.renew(list.len(), UNWRITTEN, &store.budget)?;
            fill_records(list, records, &pipeline.context.cancellable(), |pairs, out| {
                for (out, &[(body_a, element_a), (body_b, element_b)]) in out.iter_mut().zip(pairs)
                {
                    *out = Intersection { body_a, element_a, body_b, element_b, meeting: None };
                }
                for (out, &pair) in out.iter_mut().zip(pairs).filter(|_| options.locate) {
                    out.meeting = Some(meeting(store, pair));
                }
            })
        });
        Ok(Results(records?))
    }
}

/// The number of an element's corners, and their positions, with the last repeated.
pub(super) fn corners(store: &Store, (body, id): PrimitiveId) -> (usize, [[f64; 3]; 3]) {
    let (body, mut points) = (&store[body], [[0.0; 3]; 3]);
    let vertices = store.topology(body).corners(PrimitiveKind::TrianglesOrSegments, &id);
    store.points(body, 0).fetch(vertices, &mut points);
    points[2] = points[vertices.len() - 1];
    (vertices.len(), points)
}

fn meeting(store: &Store, pair: [PrimitiveId; 2]) -> [[f64; 3]; 2] {
    let ends = match pair.map(|own| corners(store, own)) {
        [(2, [p, q, _]), (_, triangle)] | [(_, triangle), (2, [p, q, _])] => {
            locate_segment_triangle([p, q], triangle)
        }
        [(_, a), (_, b)] => locate_triangles(a, b),
    };
    ends.expect("the search found that they meet")
}
