//! The least gap at each vertex, and how far that lets it move.

use pliant_core::MAX_COORDINATE;
use pliant_core::internal::{check_radius, for_each, fuzz_scaled};

use super::per_vertex::PerVertex;
use crate::pipeline::{Pass, Pipeline};
use crate::types::memory::Buffer;
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{BodyId, Clearance, ClearanceOptions, Error, PairKind, Results};

/// Records per task.
const TASK: usize = fuzz_scaled(4096);

const UNWRITTEN: Clearance =
    Clearance { body: BodyId::NONE, vertex: 0, clearance: 0.0, bound: 0.0 };

#[derive(Default)]
pub(crate) struct ClearanceStage {
    gaps: PerVertex,
    records: Pool<Buffer<Clearance>>,
}

impl ClearanceStage {
    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        limit: f64,
        options: ClearanceOptions<'_>,
    ) -> Result<Results<Clearance>, Error> {
        let (limit, numbering) = (check_radius(limit, None)?, pipeline.store.numbering()?);
        let Self { gaps, records } = self;
        // A pair that a search only just misses must not be one whose rounded gap is under the limit.
        let request =
            |limit: f64| options.common.request((1.002 * limit).min(MAX_COORDINATE), false);
        gaps.start(&pipeline.store, &numbering, limit)?;
        pipeline.plan(&request(limit)?)?;
        for &kind in PairKind::ALL {
            let pass = Pass::of(kind.into());
            // Most vertices have a face well within the limit, so edges need not look as far.
            if kind == PairKind::EdgeEdge {
                let most = gaps.greatest_of_edges(&pipeline.store, &numbering).max(0.0);
                if most < limit {
                    pipeline.plan(&request(most)?)?;
                }
            } else if kind == PairKind::VertexEdge {
                pipeline.plan(&request(limit)?)?;
            }
            let least = gaps.open(&pipeline.store, &numbering, pass.kinds)?;
            pipeline
                .run(&pass, None, |query, jobs, scratch| query.least_gaps(jobs, scratch, least))?;
            gaps.close(&pipeline.store, &numbering, pass.kinds);
        }

        let Pipeline { store, context, .. } = &*pipeline;
        // A coordinate is rounded by at most half an epsilon of itself, so a position by under one.
        let (epsilon, least) =
            if options.f64_only { (f64::EPSILON, 1e-89) } else { (f32::EPSILON.into(), 1e-37) };
        let records = records.fill(|records| {
            let listed =
                |body| store.topology(body).elements(PrimitiveKind::SurfaceVertices).indices();
            let count = store.bodies().map(|body| listed(body).len()).sum();
            context.check_results(count)?;
            records.renew(count, UNWRITTEN, &store.budget)?;
            let mut rest = &mut records[..];
            let parts = store
                .bodies()
                .flat_map(|body| listed(body).chunks(TASK).map(move |some| (body, some)));
            let tasks = parts
                .map_while(|(body, some)| Some((body, some, rest.split_off_mut(..some.len())?)));
            let executor = if count < 4 * TASK { &crate::Serial } else { &*context.executor };
            for_each(executor, tasks, |(body, vertices, out)| {
                let (points, gaps) = (store.points(body, 0), gaps.of(&numbering, body));
                for (out, &vertex) in out.iter_mut().zip(vertices) {
                    let (clearance, point) =
                        (gaps[vertex as usize], glam::DVec3::from(points.get(vertex)));
                    let half = clearance * (0.5 - 1.0 / f64::from(1 << 20));
                    let bound = half - epsilon * (point.abs().max_element() + half) - least;
                    *out = Clearance {
                        body: body.id,
                        vertex,
                        clearance,
                        bound: if bound > 0.0 { bound } else { 0.0 },
                    };
                }
            });
            Ok::<(), Error>(())
        });
        records.map(Results)
    }
}
