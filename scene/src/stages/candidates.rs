//! Pairs of overlapping boxes, for solvers with a narrow phase of their own.

use pliant_core::Block;
use pliant_core::internal::check_radius;
use pliant_query::Query;

use crate::pipeline::{Pass, Pipeline, Request};
use crate::types::memory::Buffer;
use crate::types::primitive::Inflation;
use crate::types::results::Pool;
use crate::{CandidateKind, CandidateOptions, Candidates, Error};

#[derive(Default)]
pub(crate) struct CandidateStage(Pool<Buffer<Block>>);

impl CandidateStage {
    /// Pairs up the bodies, for any number of calls of [`find`](Self::find).
    pub(crate) fn plan(
        pipeline: &mut Pipeline,
        options: CandidateOptions<'_>,
    ) -> Result<(), Error> {
        let inflation = Inflation {
            swept: options.swept,
            margin: Some(check_radius(options.margin, None)?),
            by_ends: false,
        };
        Ok(pipeline.plan(&Request { inflation, ..Request::new(options.scope) })?)
    }

    pub(crate) fn find(
        &mut self,
        pipeline: &mut Pipeline,
        kind: CandidateKind,
        options: CandidateOptions<'_>,
    ) -> Result<Candidates, Error> {
        let pairs = self.0.fill(|output| {
            pipeline.collect(&Pass::of(kind), None, output, |query, jobs, scratch, output| {
                let find =
                    if options.dops { Query::candidates_culled_by_dops } else { Query::candidates };
                find(query, jobs, scratch, output).map(drop)
            })
        })?;
        let can_be_kept = !matches!(kind, CandidateKind::VertexTet | CandidateKind::FaceFace);
        let coverage = can_be_kept.then(|| pipeline.coverage(options.scope)).transpose()?;
        let numbering = pipeline.store.numbering()?;
        Ok(Candidates { kind, pairs, numbering, coverage, culled_by_dops: options.dops })
    }
}
