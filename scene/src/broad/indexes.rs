//! Keeping all indexes, and refitting those that a query needs.

use pliant_core::internal::{Cancellable, check_cancelled, for_each, fuzz_scaled};
use pliant_core::{Block, BroadPhase, Executor, Indexed, Primitives};

use super::cache::{Cache, Key, Version};
use super::classes::Classes;
use crate::Cause;
use crate::store::Store;
use crate::types::memory::Buffer;
use crate::types::primitive::{BodyKind, Inflation, PrimitiveKind};

/// An index of more primitives than this is built on all threads; smaller ones get one each.
const LARGE: usize = fuzz_scaled(1 << 14);
/// Small ones with fewer primitives than this in all are built sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(1 << 12);

/// What an index is of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// The body with this index, in the world.
    Body(u32),
    /// The same in its own frame. Its instances have the same index.
    Local(u32),
    /// The set of the class with this number.
    Shared(u32),
}

/// An index that a query needs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Need {
    pub source: Source,
    pub kind: PrimitiveKind,
    pub inflation: Inflation,
    /// Whether it is of the default strategy.
    pub sorted: bool,
}

impl Need {
    /// The index that points and rays search.
    pub(crate) fn to_locate(source: Source, kind: PrimitiveKind) -> Self {
        Self { source, kind, inflation: Inflation::default(), sorted: true }
    }
}

/// An index that is out of its cache while it is refitted.
struct Refit {
    need: Need,
    count: usize,
    memory: Buffer<Block>,
    reuse: bool,
    outcome: Result<(), Cause>,
}

#[derive(Default)]
pub(crate) struct Indexes {
    pub classes: Classes,
    /// The store's clock of layout when the classes were sorted.
    sorted_at: Option<u64>,
    /// Per body, with its serial number; and per key of local vertices, with the time they were made.
    bodies: Buffer<(usize, Cache)>,
    locals: Buffer<(u64, Cache)>,
    refits: Buffer<Refit>,
    /// Counts the calls of [`refit`](Self::refit).
    round: u64,
}

impl Indexes {
    /// Catches up with the bodies that have come, gone or changed their settings. Each query starts so.
    pub(crate) fn follow(&mut self, store: &mut Store) -> Result<(), Cause> {
        store.put_in_order()?;
        if self.sorted_at == Some(store.clock.layout) {
            return Ok(());
        }
        self.sorted_at = None;
        self.classes.sort(store)?;
        self.bodies.lengthen(store.indices(), &store.budget)?;
        for (index, (serial, cache)) in self.bodies.iter_mut().enumerate() {
            let body = store.at(index);
            if body.is_none_or(|body| body.serial != *serial || !body.is_in_columns()) {
                (*serial, *cache) = (body.map_or(0, |body| body.serial), Cache::default());
            }
        }
        self.locals.lengthen(store.locals.keys(), &store.budget)?;
        for ((made_at, cache), key) in self.locals.iter_mut().zip(0..) {
            let now = store.locals.get(key).map_or(0, |local| local.made_at);
            if core::mem::replace(made_at, now) != now {
                *cache = Cache::default();
            }
        }
        self.sorted_at = Some(store.clock.layout);
        Ok(())
    }

    /// The primitives of `need`, whose columns have been refreshed.
    #[inline]
    pub(crate) fn primitives<'a>(
        &'a self,
        store: &'a Store,
        need: Need,
        rounded: bool,
    ) -> Result<Primitives<'a>, Cause> {
        let Need { source, kind, inflation, .. } = need;
        match source {
            Source::Body(index) => store.primitives(&store[index], kind, inflation, rounded),
            Source::Local(index) => store.local_primitives(&store[index], kind, inflation.swept),
            Source::Shared(class) => {
                let class = &self.classes.all[class as usize];
                class.set.primitives(store, kind.canonical(class.key.kind), inflation, rounded)
            }
        }
    }

    /// Those primitives with their index, if it has been refitted; or else with none.
    #[inline]
    pub(crate) fn indexed<'a>(
        &'a self,
        store: &'a Store,
        need: Need,
        rounded: bool,
    ) -> Result<Indexed<'a>, Cause> {
        let (key, version) = self.identify(store, need);
        let index =
            self.cache(store, need.source).get(key).filter(|own| own.version == Some(version));
        let index = index.map_or(&[][..], |own| &own.memory);
        Ok(Indexed { primitives: self.primitives(store, need, rounded)?, index })
    }

    /// Which index serves `need`, and what that must have been fitted to.
    #[inline]
    fn identify(&self, store: &Store, need: Need) -> (Key, Version) {
        let Need { source, kind, inflation, sorted } = need;
        let by_ends = inflation.by_ends && sorted && !matches!(source, Source::Local(_));
        let identify = |body: BodyKind,
                        stepping: bool,
                        [moved_at, changed_at]: [u64; 2],
                        thickness: Option<f64>| {
            let thick = inflation.margin.is_some_and(|margin| match thickness {
                Some(uniform) => !sorted && margin + uniform > 0.0,
                None => true,
            });
            let margin = inflation.margin.filter(|_| thick && !sorted).unwrap_or(0.0);
            let key = Key {
                kind: kind.canonical(body),
                swept: inflation.swept && stepping,
                by_ends: by_ends && (stepping || thick),
                thick,
                sorted,
            };
            (key, Version { time: if thick { changed_at } else { moved_at }, margin })
        };
        match source {
            Source::Body(index) => {
                let body = &store[index];
                let thickness = (!body.has_radii).then_some(body.settings.thickness);
                identify(body.kind, body.stepping, [body.moved_at, body.changed_at], thickness)
            }
            Source::Local(index) => {
                let local = &store.locals[store[index].local()];
                identify(store[index].kind, local.stepping, [local.moved_at; 2], Some(0.0))
            }
            Source::Shared(class) => {
                let class = &self.classes.all[class as usize];
                let (set, times) = (&class.set, [class.set.moved_at, class.set.changed_at]);
                identify(
                    class.key.kind,
                    set.stepping,
                    times,
                    set.is_uniform.then_some(set.thickness),
                )
            }
        }
    }

    #[inline]
    fn cache(&self, store: &Store, source: Source) -> &Cache {
        match source {
            Source::Body(index) => &self.bodies[index as usize].1,
            Source::Local(index) => &self.locals[store[index].local() as usize].1,
            Source::Shared(class) => &self.classes.all[class as usize].set.cache,
        }
    }

    fn cache_mut(&mut self, store: &Store, source: Source) -> &mut Cache {
        match source {
            Source::Body(index) => &mut self.bodies[index as usize].1,
            Source::Local(index) => &mut self.locals[store[index].local() as usize].1,
            Source::Shared(class) => &mut self.classes.all[class as usize].set.cache,
        }
    }

    /// Brings the indexes of `needs` up to date, by the strategy that they all are of.
    pub(crate) fn refit(
        &mut self,
        store: &Store,
        needs: impl Iterator<Item = Need>,
        strategy: &dyn BroadPhase,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        // An error or a panic drops these, and leaves their indexes to be built from scratch.
        let mut refits = core::mem::take(&mut self.refits);
        self.round += 1;
        let round = self.round;
        for need in needs {
            let (key, version) = self.identify(store, need);
            let index = self.cache_mut(store, need.source).entry(key, &store.budget)?;
            if index.version != Some(version)
                && core::mem::replace(&mut index.taken_in, round) != round
            {
                let (reuse, memory) =
                    (index.version.take().is_some(), core::mem::take(&mut index.memory));
                let count = self.primitives(store, need, false)?.elements().count();
                refits
                    .push(Refit { need, count, memory, reuse, outcome: Ok(()) }, &store.budget)?;
            }
        }
        let run = |refit: &mut Refit, executor: &dyn Executor| {
            let build = if refit.reuse { BroadPhase::update } else { BroadPhase::build };
            refit.outcome = self.primitives(store, refit.need, false).and_then(|primitives| {
                check_cancelled(executor)?;
                let size = strategy.index_size(&primitives);
                refit.memory.lend(size, Block::ZERO, &store.budget, |memory| {
                    build(strategy, &primitives, memory, executor)
                })
            });
        };
        refits
            .iter_mut()
            .filter(|refit| refit.count > LARGE)
            .for_each(|refit| run(refit, executor));
        let small: usize =
            refits.iter().map(|refit| refit.count).filter(|&count| count <= LARGE).sum();
        let serial = Cancellable::serial(executor);
        let executor = if small < PARALLEL_FROM { &serial } else { executor };
        for_each(executor, refits.iter_mut().filter(|refit| refit.count <= LARGE), |refit| {
            run(refit, &serial)
        });

        while let Some(Refit { need, memory, outcome, .. }) = refits.pop() {
            outcome?;
            let (key, version) = self.identify(store, need);
            let index = self.cache_mut(store, need.source).entry(key, &store.budget)?;
            (index.memory, index.version) = (memory, Some(version));
        }
        self.refits = refits;
        Ok(())
    }
}
