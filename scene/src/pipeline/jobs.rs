//! A pass's tasks, as the query crate sees them.

use pliant_core::internal::retain;
use pliant_query::{Job, Jobs, Located, Side};

use super::context::Context;
use super::filter::Filter;
use super::pass::{Pass, Task, Tasks, need};
use super::plan::Plan;
use crate::Cause;
use crate::broad::{Indexes, Source};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;

/// Where a body's primitives are among a pass's units, so that a kept pair's job can be found.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    /// For its pairs with other bodies, and for those with itself: the unit, and the id there of its
    /// first primitive of each side's kind.
    units: [Option<(u32, [u32; 2])>; 2],
}

/// Fills `homes`, which has one per body.
pub(super) fn prepare_replay(
    homes: &mut Buffer<Home>,
    (store, indexes, plan): (&Store, &Indexes, &Plan),
    pass: &Pass,
) -> Result<(), Cause> {
    homes.clear();
    homes.lengthen(store.indices(), &store.budget)?;
    // A body that is in two units is paired with itself in the later one.
    let mut settle = |body: u32, home: (u32, [u32; 2])| {
        let [with_others, with_itself] = &mut homes[body as usize].units;
        (*with_others, *with_itself) = (with_others.or(Some(home)), Some(home));
    };
    for (unit, at) in plan.units.iter().zip(0..).filter(|(unit, _)| unit.is_refreshed) {
        match unit.source {
            Source::Body(body) | Source::Local(body) => settle(body, (at, [0; 2])),
            Source::Shared(class) => {
                let [firsts, seconds] = pass
                    .kinds
                    .map(|kind| indexes.classes.all[class as usize].set.first_ids(store, kind));
                firsts
                    .zip(seconds)
                    .for_each(|((body, first), (_, second))| settle(body, (at, [first, second])));
            }
        }
    }
    Ok(())
}

pub(super) struct PassJobs<'a> {
    pub store: &'a Store,
    pub indexes: &'a Indexes,
    pub context: &'a Context,
    pub plan: &'a Plan,
    pub numbering: &'a Numbering,
    pub pass: &'a Pass,
    pub tasks: &'a Tasks,
    pub homes: &'a [Home],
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
        join(side(0), side(1))
            .filtered(task.filtered)
            .interleaved(task.interleaved)
            .self_collision(a.summary.any.self_collision)
            .in_slot(slot.map_or(0, |at| at + 1))
    }

    fn sizes(&self, job: usize) -> [usize; 2] {
        self.tasks.all[job].sizes.map(|size| size as usize)
    }

    fn locate(&self, numbers: &[(u32, u32)], out: &mut [Located]) -> usize {
        let [mut firsts, mut seconds] =
            self.pass.kinds.map(|kind| self.numbering.of(kind).splitter());
        let find = |units: [u32; 2]| {
            self.tasks.all.binary_search_by_key(&Task::key_of(units), Task::key).ok()
        };
        // Of two bodies: their job, the ids there of their first primitives, and whether its sides are turned.
        let route = |[a, b]: [usize; 2]| {
            let home = |body: usize| self.homes[body].units[usize::from(a == b)];
            let ((own, [first, _]), (other, [_, second])) = (home(a)?, home(b)?);
            let turned =
                || find([other, own]).filter(|_| self.pass.is_alike()).map(|job| (job, true));
            let (job, turned) = find([own, other]).map(|job| (job, false)).or_else(turned)?;
            Some((job as u32, [first, second], turned))
        };
        let (mut bodies, mut found, mut count) = ([usize::MAX; 2], None, 0);
        for &(first, second) in numbers {
            let ((a, i), (b, j)) = (firsts(first), seconds(second));
            if bodies != [a, b] {
                (bodies, found) = ([a, b], route([a, b]));
            }
            if let Some((job, [own, other], turned)) = found {
                out[count] = Located {
                    job,
                    ids: if turned { [other + j, own + i] } else { [own + i, other + j] },
                };
                count += 1;
            }
        }
        count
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
