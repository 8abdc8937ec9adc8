//! A pass's tasks, as the query crate sees them.

use pliant_core::dispatch;
use pliant_core::internal::retain;
use pliant_query::{Job, Jobs, Located, Side};

use super::context::Context;
use super::filter::Filter;
use super::pass::{Pass, Task, Tasks, need};
use super::plan::Plan;
use super::replay::Routes;
use crate::Cause;
use crate::broad::{Indexes, Source};
use crate::store::Store;
use crate::types::numbering::Numbering;
use crate::types::primitive::PrimitiveKind;

pub(super) struct PassJobs<'a> {
    pub store: &'a Store,
    pub indexes: &'a Indexes,
    pub context: &'a Context,
    pub plan: &'a Plan,
    pub numbering: &'a Numbering,
    pub pass: &'a Pass,
    pub tasks: &'a Tasks,
    pub routes: &'a Routes,
    /// The worlds that have a slot each for their earliest impact, after the one for all others.
    pub worlds: &'a [u32],
}

impl PassJobs<'_> {
    #[inline(always)]
    fn side(&self, task: &Task, side: usize) -> Result<Side<'_>, Cause> {
        let Self { store, indexes, plan, .. } = *self;
        let (unit, kind) = (&plan.units[task.units[side] as usize], self.pass.kinds[side]);
        let indexed = || indexes.indexed(store, need(plan, self.context, unit, kind), plan.rounded);
        Ok(match unit.source {
            Source::Body(index) => Side::new(indexed()?)
                .numbered_from(self.numbering.of(kind).start(index as usize))
                .of_body(index),
            Source::Shared(class) => {
                let [owners, numbers] =
                    indexes.classes.all[class as usize].set.owners_and_numbers(store, kind);
                Side::new(indexed()?).numbered_by(numbers).of_bodies(owners)
            }
            Source::Local(index) => {
                let excerpt = self.tasks.excerpt(self.pass, task.units[side], side);
                let indexed = excerpt.indexed(store, index, plan.inflation, plan.rounded)?;
                Side::new(indexed).numbered_by(&excerpt.numbers).of_body(index)
            }
        })
    }
}

impl Jobs for PassJobs<'_> {
    fn count(&self) -> usize {
        self.tasks.all.len()
    }

    fn job(&self, job: usize) -> Job<'_> {
        let task = &self.tasks.all[job];
        let [a, b] = task.units.map(|unit| &self.plan.units[unit as usize]);
        let side = |side: usize| self.side(task, side).expect("the pass has been prepared");
        let join = if task.units[0] == task.units[1] { Job::within } else { Job::between };
        let slot = a.world.or(b.world).and_then(|world| self.worlds.binary_search(&world).ok());
        let fans = match a.source {
            _ if task.units[0] != task.units[1] || !self.pass.reads_fans(a) => &[],
            Source::Shared(class) => {
                self.store.simple_fans(self.indexes.classes.all[class as usize].set.range.clone())
            }
            Source::Body(index) | Source::Local(index) => {
                self.store.simple_fans(self.store[index].range())
            }
        };
        join(side(0), side(1))
            .with_simple_fans(fans)
            .filtered(task.filtered)
            .interleaved(task.interleaved)
            .self_collision(a.summary.any.self_collision)
            .in_slot(slot.map_or(0, |at| at + 1))
    }

    fn sizes(&self, job: usize) -> [usize; 2] {
        self.tasks.all[job].sizes.map(|size| size as usize)
    }

    fn locate(&self, numbers: &[(u32, u32)], out: &mut [Located]) -> usize {
        self.routes.locate(self.pass, &self.tasks.all, numbers, out)
    }

    fn locate_together(&self, firsts: &mut [u32], seconds: &mut [u32]) -> Option<(usize, bool)> {
        self.routes.locate_together(self.pass, &self.tasks.all, [firsts, seconds])
    }

    fn prune(&self, job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        let Some(body) = job.one_body().filter(|_| self.plan.skip.ring > 0) else {
            return firsts.len();
        };
        let body = &self.store[body];
        let (rings, topology) =
            (&self.store.meshes[body.mesh].neighbourhood, self.store.topology(body));
        let edges = topology.elements(PrimitiveKind::Edges).arrays::<2>();
        let faces = topology.elements(PrimitiveKind::Triangles).arrays::<3>();
        match self.pass.kinds {
            [_, PrimitiveKind::Triangles] => dispatch!(self.context.simd, _ => {
                prune(firsts, seconds, #[inline(always)] |a, b| rings.in_ring([&[a], &faces[b as usize]]))
            }),
            [PrimitiveKind::Edges, _] => dispatch!(self.context.simd, _ => {
                prune(firsts, seconds, #[inline(always)] |a, b| rings.in_ring([&edges[a as usize], &edges[b as usize]]))
            }),
            _ => firsts.len(),
        }
    }

    fn retain(&self, job: &Job<'_>, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        let filter = Filter {
            store: self.store,
            plan: self.plan,
            numbering: self.numbering,
            kinds: self.pass.kinds,
        };
        let [first, second] = job.sides();
        retain(firsts, seconds, |a, b| {
            filter.allows([first.body(a), second.body(b)], || [first.number(a), second.number(b)])
        })
    }
}

/// Drops the pairs that are `skipped`, for as long as those are at least half, and returns how many are left.
#[inline(always)]
fn prune(firsts: &mut [u32], seconds: &mut [u32], skipped: impl Fn(u32, u32) -> bool) -> usize {
    let (length, mut seen, mut kept) = (firsts.len(), 0, 0);
    while seen < length && 2 * kept <= seen + 32 {
        let (a, b) = (firsts[seen], seconds[seen]);
        (firsts[kept], seconds[kept]) = (a, b);
        (seen, kept) = (seen + 1, kept + usize::from(!skipped(a, b)));
    }
    firsts.copy_within(seen.., kept);
    seconds.copy_within(seen..length, kept);
    kept + length - seen
}
