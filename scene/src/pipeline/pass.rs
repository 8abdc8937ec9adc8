//! One kind of pair: the searches that it takes, and making the store and the indexes ready for them.

use pliant_core::internal::{Cancellable, try_each};

use super::context::Context;
use super::filter;
use super::plan::Plan;
use super::unit::{FilterBits, Unit};
use crate::broad::{Excerpt, Indexes, Need, Source};
use crate::store::{Refresh, Store};
use crate::types::memory::Buffer;
use crate::types::numbering::Numbering;
use crate::types::primitive::{BodyKind, PrimitiveKind};
use crate::{CandidateKind, Cause, Error, Executor, Strategy};

/// Which primitives a pass pairs up.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// If both are the same, each pair is searched only one way round.
    pub kinds: [PrimitiveKind; 2],
    /// Whether bodies of these kinds are searched against each other at all.
    meets: fn(BodyKind, BodyKind) -> bool,
    /// Whether the query orders each pair itself, so that either body may come first.
    either_way: bool,
    /// Whether it tests the triangles that share a vertex, unless that one's fan is simple.
    pub with_neighbours: bool,
}

impl Pass {
    pub(crate) const INTERSECTIONS: Self = Self {
        kinds: [PrimitiveKind::TrianglesOrSegments; 2],
        meets: |a, b| a != BodyKind::Strand || b != BodyKind::Strand,
        either_way: true,
        with_neighbours: true,
    };

    /// The vertices of surfaces, and tets.
    pub(crate) const INSIDE: Self = Self {
        kinds: [PrimitiveKind::SurfaceVertices, PrimitiveKind::Tets],
        meets: |_, _| true,
        either_way: false,
        with_neighbours: false,
    };

    pub(crate) fn of(kind: CandidateKind) -> Self {
        let meets: fn(BodyKind, BodyKind) -> bool = match kind {
            CandidateKind::VertexEdge => |a, b| (a, b) == (BodyKind::Particles, BodyKind::Strand),
            CandidateKind::VertexVertex => {
                |a, b| (a, b) == (BodyKind::Particles, BodyKind::Particles)
            }
            _ => |_, _| true,
        };
        Self { kinds: kind.primitives(), meets, either_way: false, with_neighbours: false }
    }

    /// Whether a task within `unit` reads which fans are simple.
    pub(super) fn reads_fans(&self, unit: &Unit) -> bool {
        self.with_neighbours && unit.summary.any.self_collision
    }

    pub(super) fn is_alike(&self) -> bool {
        self.kinds[0] == self.kinds[1]
    }
}

/// One search: of the first kind of primitive in one unit, against the second in another or the same.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub units: [u32; 2],
    pub sizes: [u32; 2],
    pub filtered: bool,
    /// Whether either unit may have the lower of a pair of one kind.
    pub interleaved: bool,
}

impl Task {
    /// What tasks are ordered by: the second unit, whose index is read the most, and then the first.
    #[inline]
    pub(super) fn key(&self) -> u64 {
        Self::key_of(self.units)
    }

    #[inline]
    pub(super) fn key_of([first, second]: [u32; 2]) -> u64 {
        u64::from(second) << 32 | u64::from(first)
    }
}

/// The searches of the latest pass.
#[derive(Default)]
pub(super) struct Tasks {
    pub all: Buffer<Task>,
    /// Per unit and side: how many primitives it has, once a task has asked.
    sizes: Buffer<[Option<u32>; 2]>,
    /// The units and sides that have an excerpt, ascending, and then those excerpts.
    excerpted: Buffer<(u32, usize)>,
    excerpts: Buffer<Excerpt>,
}

/// The index of one side of a task.
#[inline]
pub(super) fn need(plan: &Plan, context: &Context, unit: &Unit, kind: PrimitiveKind) -> Need {
    Need {
        source: unit.source,
        kind,
        inflation: plan.inflation,
        sorted: context.strategy == Strategy::Sorted,
    }
}

impl Tasks {
    /// Lists the tasks, and brings what they read of the store up to date.
    pub(super) fn list(
        &mut self,
        store: &mut Store,
        indexes: &mut Indexes,
        plan: &mut Plan,
        context: &Context,
        pass: &Pass,
    ) -> Result<(), Error> {
        let (numbering, budget) = (store.numbering()?, &store.budget);
        self.all.clear();
        self.sizes.clear();
        for (pair, [a, b]) in plan.unit_pairs() {
            let both_ways = pair[0] != pair[1] && !pass.is_alike();
            for (mut units, sides) in [(pair, [a, b]), ([pair[1], pair[0]], [b, a])]
                .into_iter()
                .take(1 + usize::from(both_ways))
            {
                if !(pass.meets)(sides[0].kind, sides[1].kind)
                    || (0..2).any(|side| !pass.kinds[side].occurs_in(sides[side].kind))
                {
                    continue;
                }
                self.sizes.lengthen(plan.units.len(), budget)?;
                let mut sizes = [0; 2];
                for (side, size) in sizes.iter_mut().enumerate() {
                    *size = match &mut self.sizes[units[side] as usize][side] {
                        Some(known) => *known,
                        unknown => *unknown.insert(count(
                            store,
                            indexes,
                            &numbering,
                            sides[side],
                            pass.kinds[side],
                        )?),
                    };
                }
                // A search is shared among threads by its first set.
                if pass.either_way && sizes[0] < sizes[1] {
                    units.reverse();
                    sizes.reverse();
                }
                let in_order = pair[0] == pair[1] || a.summary.indices[1] < b.summary.indices[0];
                let interleaved = pass.is_alike() && !pass.either_way && !in_order;
                let filtered = filter::is_needed(store, plan, sides, pair[0] == pair[1]);
                self.all.extend(
                    (!sizes.contains(&0)).then_some(Task { units, sizes, filtered, interleaved }),
                    budget,
                )?;
            }
        }
        self.all.sort_unstable_by_key(Task::key);
        for task in &*self.all {
            for unit in task.units {
                refresh(store, indexes, plan, unit, &*context.executor)?;
            }
            let unit = &plan.units[task.units[0] as usize];
            if task.units[0] == task.units[1] && pass.reads_fans(unit) {
                let (simd, executor) = (context.simd, &context.cancellable());
                match unit.source {
                    Source::Shared(class) => {
                        store.refresh_fans(
                            indexes.classes.all[class as usize].set.members(),
                            simd,
                            executor,
                        )?;
                    }
                    _ => store.refresh_fans(unit.body().into_iter(), simd, executor)?,
                }
            }
        }
        Ok(())
    }

    /// Refits the indexes that the tasks search, and takes the excerpts of placed bodies.
    pub(super) fn index(
        &mut self,
        store: &Store,
        indexes: &mut Indexes,
        plan: &Plan,
        context: &Context,
        (pass, numbering): (&Pass, &Numbering),
    ) -> Result<(), Cause> {
        let need = |unit: u32, side: usize| {
            need(plan, context, &plan.units[unit as usize], pass.kinds[side])
        };
        let sides = self.all.iter().flat_map(|task| [0, 1].map(|side| (task.units[side], side)));
        let (sorted, simd, executor) = (context.sorted(), context.simd, &context.cancellable());
        indexes.refit(
            store,
            sides.clone().map(|(unit, side)| need(unit, side)),
            context.strategy.or(&sorted),
            executor,
        )?;

        let local =
            sides.filter(|&(unit, _)| matches!(plan.units[unit as usize].source, Source::Local(_)));
        self.excerpted.assign(
            local.map(|(unit, side)| (unit, if pass.is_alike() { 0 } else { side })),
            &store.budget,
        )?;
        if self.excerpted.is_empty() {
            return Ok(());
        }
        self.excerpted.sort_unstable();
        self.excerpted.dedup();
        self.excerpts.lengthen(self.excerpted.len(), &store.budget)?;
        for (excerpt, &(unit, side)) in self.excerpts.iter_mut().zip(&*self.excerpted) {
            excerpt.marks.clear();
            excerpt
                .marks
                .lengthen(indexes.placed(store, need(unit, side), simd)?.marks(), &store.budget)?;
        }
        for (units, side) in self.all.iter().flat_map(|task| [(task.units, 0), (task.units, 1)]) {
            if let Some(at) = Self::find(&self.excerpted, pass, units[side], side) {
                context.check_cancelled()?;
                let [own, other] = [side, 1 - side]
                    .map(|side| indexes.placed(store, need(units[side], side), simd));
                own?.mark_near(&other?, &mut self.excerpts[at].marks, executor)?;
            }
        }
        // A few take all threads in turn; many get one each.
        let many = self.excerpted.len() >= 2 * executor.threads();
        let serial = &Cancellable::serial(executor);
        let (outer, inner) = if many { (executor, serial) } else { (serial, executor) };
        try_each(
            outer,
            self.excerpts.iter_mut().zip(&*self.excerpted),
            |(excerpt, &(unit, side))| {
                let body = plan.units[unit as usize].summary.indices[0];
                let first = numbering.of(pass.kinds[side]).start(body as usize);
                indexes.placed(store, need(unit, side), simd).and_then(|placed| {
                    excerpt.take(
                        store,
                        (body, first),
                        &placed,
                        (plan.inflation, plan.rounded),
                        (&sorted, inner),
                    )
                })
            },
        )?;
        for task in &mut *self.all {
            for side in 0..2 {
                if let Some(at) = Self::find(&self.excerpted, pass, task.units[side], side) {
                    task.sizes[side] = self.excerpts[at].numbers.len() as u32;
                }
            }
        }
        self.all.retain(|task| !task.sizes.contains(&0));
        Ok(())
    }

    fn find(excerpted: &[(u32, usize)], pass: &Pass, unit: u32, side: usize) -> Option<usize> {
        excerpted.binary_search(&(unit, if pass.is_alike() { 0 } else { side })).ok()
    }

    /// The excerpt of a placed unit on one side of a task.
    pub(super) fn excerpt(&self, pass: &Pass, unit: u32, side: usize) -> &Excerpt {
        &self.excerpts[Self::find(&self.excerpted, pass, unit, side).expect("it has been taken")]
    }
}

/// How many primitives of one kind a unit has. Those of a shared one are gathered.
fn count(
    store: &Store,
    indexes: &mut Indexes,
    numbering: &Numbering,
    unit: &Unit,
    kind: PrimitiveKind,
) -> Result<u32, Cause> {
    match unit.source {
        Source::Body(index) | Source::Local(index) => {
            Ok(store.topology(&store[index]).elements(kind).count() as u32)
        }
        Source::Shared(class) => {
            indexes.classes.all[class as usize].set.gather(store, numbering, unit.kind, kind)
        }
    }
}

/// Fills in a unit's columns, and the lists of neighbours that the query skips.
fn refresh(
    store: &mut Store,
    indexes: &mut Indexes,
    plan: &mut Plan,
    unit: u32,
    executor: &dyn Executor,
) -> Result<(), Error> {
    let (inflation, rounded, skip) = (plan.inflation, plan.rounded, plan.skip);
    let unit = &mut plan.units[unit as usize];
    if core::mem::replace(&mut unit.is_refreshed, true) {
        return Ok(());
    }
    let prepare = |store: &mut Store, index: u32| {
        let is_searched = skip.any() && FilterBits::of(&store[index], &plan.roles).meets_itself();
        if is_searched { store.prepare_to_skip(index, skip) } else { Ok(()) }
    };
    match unit.source {
        Source::Local(_) => Ok(()),
        Source::Body(index) => {
            let end = inflation.swept && store[index].stepping;
            store.refresh(
                [index].into_iter(),
                Refresh { end, rounded, ..Refresh::default() },
                executor,
            )?;
            prepare(store, index)
        }
        Source::Shared(class) => {
            let set = &mut indexes.classes.all[class as usize].set;
            set.refresh(store, inflation, rounded, executor)?;
            let count = if skip.any() && !unit.is_static { usize::MAX } else { 0 };
            set.members().take(count).try_for_each(|index| prepare(store, index))
        }
    }
}
