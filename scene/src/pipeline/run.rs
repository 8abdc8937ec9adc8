//! Taking a query through the pipeline, in memory that is kept for the next.

use pliant_core::Block;
use pliant_query::{Jobs, Pairs, Query};
use triomphe::Arc;

use super::context::Context;
use super::filter::Filter;
use super::jobs::PassJobs;
use super::kept;
use super::pass::{Pass, Tasks};
use super::plan::{Plan, Request};
use super::replay::Routes;
use crate::broad::{Indexes, Source};
use crate::store::Store;
use crate::types::coverage::Coverage;
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::primitive::PrimitiveKind;
use crate::types::results::Pool;
use crate::{Cause, Error, Scope};

/// Running out of room means searching twice. So the first search has room for a pair per so many `primitives`.
pub(crate) fn first_room(jobs: &dyn Jobs, primitives: usize) -> usize {
    let sizes = (0..jobs.count()).map(|job| jobs.sizes(job)).map(|[m, n]| m.min(n));
    (sizes.fold(0, usize::saturating_add) / primitives + 256).min(1 << 21)
}

/// The bodies, how they are searched, and all that is kept from one search to the next.
#[derive(Default)]
pub(crate) struct Pipeline {
    pub store: Store,
    pub context: Context,
    pub indexes: Indexes,
    work: Work,
}

#[derive(Default)]
struct Work {
    plan: Plan,
    tasks: Tasks,
    routes: Routes,
    worlds: Buffer<u32>,
    scratch: Buffer<Block>,
    coverages: Pool<Coverage>,
}

impl Pipeline {
    /// Pairs up the bodies, for the passes that follow.
    pub(crate) fn plan(&mut self, request: &Request<'_>) -> Result<(), Cause> {
        let worlds = &mut self.work.worlds;
        worlds.clear();
        if request.per_world {
            worlds.extend(
                self.store.bodies().filter_map(|body| body.settings.world),
                &self.store.budget,
            )?;
            worlds.sort_unstable();
            worlds.dedup();
        }
        self.work.plan.make(&mut self.store, &mut self.indexes, &self.context, request)
    }

    /// The planned pairs of [single bodies](Request::body_by_body), by their indices.
    pub(crate) fn body_pair(&self, at: usize) -> Option<[u32; 2]> {
        let plan = &self.work.plan;
        plan.pairs.get(at).map(|pair| pair.map(|unit| plan.units[unit as usize].summary.indices[0]))
    }

    /// Whether the plan lets a vertex of the first of two bodies collide with a triangle of the second.
    pub(crate) fn allows_vertex_face(
        &self,
        numbering: &Numbering,
        bodies: [u32; 2],
        ids: [u32; 2],
    ) -> bool {
        let kinds = [PrimitiveKind::SurfaceVertices, PrimitiveKind::Triangles];
        let filter = Filter { store: &self.store, plan: &self.work.plan, numbering, kinds };
        filter.allows(bodies, || {
            [0, 1].map(|side| numbering.of(kinds[side]).start(bodies[side] as usize) + ids[side])
        })
    }

    /// How many slots the plan has for earliest impacts: one, and then any [per world](Request::per_world).
    pub(crate) fn slots(&self) -> usize {
        1 + self.work.worlds.len()
    }

    /// Whether kept pairs can stand in for the plan's searches. They cannot for an excerpt, which only a
    /// search takes, nor where a body is in two units.
    pub(crate) fn can_replay(&self) -> bool {
        let plan = &self.work.plan;
        let is_excerpt = |source: Source| matches!(source, Source::Local(_));
        !plan.has_twice && !plan.units.iter().any(|unit| unit.is_paired && is_excerpt(unit.source))
    }

    /// What the plan, which is of `scope`, covers. The four kinds of candidates share one record.
    pub(crate) fn coverage(&mut self, scope: Scope<'_>) -> Result<Arc<Coverage>, Cause> {
        let Work { plan, coverages, .. } = &mut self.work;
        let is_same = |own: &Coverage| {
            (own.time, own.inflation) == (self.store.clock.now, plan.inflation)
                && own.scope().is_same(scope)
        };
        match coverages.find(is_same) {
            Some(known) => Ok(known),
            None => coverages.fill(|coverage| {
                // An error must not leave it looking like the one that it was.
                coverage.inflation = Default::default();
                kept::record(coverage, (&self.store, &self.indexes, plan), scope)
            }),
        }
    }

    /// Runs one pass of the plan: calls `find` with a query, its jobs and its scratch. The query tests
    /// the `kept` pairs if there are any, and searches otherwise.
    pub(crate) fn run<T>(
        &mut self,
        pass: &Pass,
        kept: Option<Pairs<'_>>,
        find: impl FnOnce(&Query<'_>, &dyn Jobs, &mut [Block]) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let Self { store, context, indexes, work } = self;
        let Work { plan, tasks, routes, worlds, scratch, .. } = work;
        tasks.list(store, indexes, plan, context, pass)?;
        let (numbering, sorted) = (&*store.numbering()?, context.sorted());
        let mut query = Query::new(context.strategy.or(&sorted), &*context.executor)
            .with_simd(context.simd)
            .with_caps(context.caps)
            .cancelled_by(&context.cancel)
            .counting_on(&context.overlaps);
        match kept.filter(|_| !tasks.all.is_empty()) {
            Some(kept) => {
                routes.prepare((store, indexes, plan), numbering, pass)?;
                query = query.kept(kept);
            }
            None => tasks.index(store, indexes, plan, context, (pass, numbering))?,
        }
        let jobs =
            PassJobs { store, indexes, context, plan, numbering, pass, tasks, routes, worlds };
        scratch.renew(scratch.len().max(query.scratch_size(&jobs)), Block::ZERO, &store.budget)?;
        Ok(find(&query, &jobs, scratch)?)
    }

    /// [`run`](Self::run), for a query that leaves sorted pairs in `output`.
    pub(crate) fn collect<T>(
        &mut self,
        pass: &Pass,
        kept: Option<Pairs<'_>>,
        output: &mut Buffer<Block>,
        find: impl Fn(&Query<'_>, &dyn Jobs, &mut [Block], &mut [Block]) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let budget = self.store.budget.clone();
        self.run(pass, kept, |query, jobs, scratch| {
            let room = if output.is_empty() {
                Pairs::output_size(first_room(jobs, 4).max(1024))
            } else {
                0
            };
            output.lend(room, Block::ZERO, &budget, |output| find(query, jobs, scratch, output))
        })
    }

    /// Frees the indexes, and all else that a later query can work out again.
    pub(crate) fn trim(&mut self) {
        (self.indexes, self.work) = Default::default();
        self.store.trim();
    }
}
