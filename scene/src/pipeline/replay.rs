//! Finding the task of each kept pair, and its ids there.

use pliant_query::Located;

use super::pass::{Pass, Task};
use super::plan::Plan;
use crate::Cause;
use crate::broad::{Indexes, Source};
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::numbering::{Numbering, Offsets};

/// A unit, and an id in it.
type Home = Option<(u32, u32)>;

/// The numbers of one kind, cut into runs that are consecutive ids of one unit, or are in none.
#[derive(Default)]
struct Runs {
    offsets: Offsets,
    /// Each one's first primitive, and its length.
    runs: Buffer<(Home, u32)>,
}

#[derive(Default)]
pub(super) struct Routes {
    /// Per body: its first primitive.
    homes: Buffer<Home>,
    sides: [Runs; 2],
}

impl Routes {
    /// For a plan in which no body is in two units.
    pub(super) fn prepare(
        &mut self,
        (store, indexes, plan): (&Store, &Indexes, &Plan),
        numbering: &Numbering,
        pass: &Pass,
    ) -> Result<(), Cause> {
        let (Self { homes, sides }, budget) = (self, &store.budget);
        for (Runs { offsets, runs }, kind) in sides.iter_mut().zip(pass.kinds) {
            homes.clear();
            homes.lengthen(store.indices(), budget)?;
            for (unit, at) in plan.units.iter().zip(0..).filter(|(unit, _)| unit.is_refreshed) {
                match unit.source {
                    Source::Body(body) | Source::Local(body) => {
                        homes[body as usize] = Some((at, 0))
                    }
                    Source::Shared(class) => {
                        let firsts = indexes.classes.all[class as usize].set.first_ids(store, kind);
                        firsts.for_each(|(body, first)| homes[body as usize] = Some((at, first)));
                    }
                }
            }
            runs.clear();
            for (body, &home) in homes.iter().enumerate() {
                let count = numbering.of(kind).start(body + 1) - numbering.of(kind).start(body);
                match runs.last_mut() {
                    Some((first, length))
                        if count == 0 || first.map(|(unit, id)| (unit, id + *length)) == home =>
                    {
                        *length += count
                    }
                    _ => runs.push((home, count), budget)?,
                }
            }
            offsets.assign(runs.iter().map(|run| run.1), budget)?;
        }
        Ok(())
    }

    /// Of two runs: their task, the ids there of their first primitives, and whether its sides are turned.
    fn route(
        &self,
        pass: &Pass,
        tasks: &[Task],
        [a, b]: [usize; 2],
    ) -> Option<(u32, [u32; 2], bool)> {
        let find =
            |units: [u32; 2]| tasks.binary_search_by_key(&Task::key_of(units), Task::key).ok();
        let ((own, first), (other, second)) = (self.sides[0].runs[a].0?, self.sides[1].runs[b].0?);
        let turned = || find([other, own]).filter(|_| pass.is_alike()).map(|task| (task, true));
        let (task, turned) = find([own, other]).map(|task| (task, false)).or_else(turned)?;
        Some((task as u32, [first, second], turned))
    }

    /// As [`Jobs::locate_together`](pliant_query::Jobs::locate_together).
    pub(super) fn locate_together(
        &self,
        pass: &Pass,
        tasks: &[Task],
        numbers: [&mut [u32]; 2],
    ) -> Option<(usize, bool)> {
        let run = |side: usize| {
            let (all, offsets) = (numbers[side].iter().copied(), &self.sides[side].offsets);
            let (run, _) = offsets.splitter()(all.clone().fold(u32::MAX, u32::min));
            (all.fold(0, u32::max) < offsets.start(run + 1)).then_some(run)
        };
        let runs = [run(0)?, run(1)?];
        let (task, first_ids, is_turned) = self.route(pass, tasks, runs)?;
        for (side, numbers) in numbers.into_iter().enumerate() {
            let shift = first_ids[side].wrapping_sub(self.sides[side].offsets.start(runs[side]));
            numbers.iter_mut().for_each(|number| *number = number.wrapping_add(shift));
        }
        Some((task as usize, is_turned))
    }

    /// As [`Jobs::locate`](pliant_query::Jobs::locate).
    pub(super) fn locate(
        &self,
        pass: &Pass,
        tasks: &[Task],
        numbers: &[(u32, u32)],
        out: &mut [Located],
    ) -> usize {
        let [mut firsts, mut seconds] = self.sides.each_ref().map(|side| side.offsets.splitter());
        let (mut runs, mut found, mut count) = ([usize::MAX; 2], None, 0);
        for &(first, second) in numbers {
            let ((a, i), (b, j)) = (firsts(first), seconds(second));
            if runs != [a, b] {
                (runs, found) = ([a, b], self.route(pass, tasks, [a, b]));
            }
            if let Some((job, [own, other], turned)) = found {
                let ids = if turned { [other + j, own + i] } else { [own + i, other + j] };
                out[count] = Located { job, ids };
                count += 1;
            }
        }
        count
    }
}
