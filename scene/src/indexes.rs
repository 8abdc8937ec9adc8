//! Keeping each body's indexes, and bringing those that a query needs up to date.

use alloc::vec::Vec;

use pliant_core::internal::{for_each, fuzz_scaled};
use pliant_core::{Block, BroadPhase, Executor, Primitives, Serial};

use crate::id::Bodies;
use crate::state::{Reach, State};
use crate::topology::Set;
use crate::{BodyId, Cause, Strategy};

/// A set with more primitives than this is built on all threads; smaller ones get one each.
const LARGE: usize = fuzz_scaled(1 << 14);
/// Small sets with fewer primitives than this in all are built sooner than a thread wakes.
const PARALLEL_FROM: usize = fuzz_scaled(1 << 12);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Age {
    #[default]
    Unbuilt,
    /// Built from the same elements at other positions.
    Stale,
    Queued,
    Fresh,
}

#[derive(Default)]
struct Cache {
    memory: Vec<Block>,
    age: Age,
    margin: Option<f64>,
}

/// Per set, one index each of bare, grown and swept boxes, so that no query spoils another's.
#[derive(Default)]
pub(crate) struct Indexes {
    caches: [[Cache; 4]; Set::ALL.len()],
    /// The variant that points and rays search.
    target: usize,
}

/// The variant of bare boxes by the default strategy, while another strategy finds the pairs.
const SPARE: usize = 3;

fn variant(reach: Reach) -> usize {
    if reach.swept { 2 } else { usize::from(reach.margin.is_some()) }
}

impl Indexes {
    pub(crate) fn moved(&mut self) {
        let fresh =
            self.caches.as_flattened_mut().iter_mut().filter(|cache| cache.age == Age::Fresh);
        fresh.for_each(|cache| cache.age = Age::Stale);
    }

    /// Makes every index be built from scratch, in the memory that it has.
    pub(crate) fn forget(&mut self) {
        self.caches.as_flattened_mut().iter_mut().for_each(|cache| cache.age = Age::Unbuilt);
    }

    /// The index of a [simplified](State::simplify) set and reach.
    pub(crate) fn get(&self, set: Set, reach: Reach) -> &[Block] {
        &self.caches[set as usize][variant(reach)].memory
    }

    pub(crate) fn target(&self, set: Set) -> &[Block] {
        &self.caches[set as usize][self.target].memory
    }

    fn cache(&mut self, set: Set, variant: usize) -> &mut Cache {
        &mut self.caches[set as usize][variant]
    }
}

/// An index that is out of its body while it is built.
struct Order {
    body: BodyId,
    set: Set,
    reach: Reach,
    variant: usize,
    count: usize,
    memory: Vec<Block>,
    reuse: bool,
    outcome: Result<(), Cause>,
}

/// The indexes that a query still needs.
#[derive(Default)]
pub(crate) struct Builder(Vec<Order>);

impl Builder {
    pub(crate) fn require(&mut self, bodies: &mut Bodies, body: BodyId, set: Set, reach: Reach) {
        let (set, reach) = bodies[body].simplify(set, reach);
        self.order(bodies, body, (set, reach), variant(reach));
    }

    /// Requires the index of [`State::target`], which the default strategy must then build.
    pub(crate) fn require_target(
        &mut self,
        bodies: &mut Bodies,
        body: BodyId,
        set: Set,
        strategy: &Strategy,
    ) {
        let variant = if *strategy == Strategy::Sorted { variant(Reach::default()) } else { SPARE };
        bodies[body].indexes.target = variant;
        self.order(bodies, body, (set, Reach::default()), variant);
    }

    fn order(&mut self, bodies: &mut Bodies, body: BodyId, boxes: (Set, Reach), variant: usize) {
        let (state, (set, reach)) = (&mut bodies[body], boxes);
        let count = state.count(set);
        let cache = state.indexes.cache(set, variant);
        if cache.age != Age::Queued && (cache.age != Age::Fresh || cache.margin != reach.margin) {
            let reuse = core::mem::replace(&mut cache.age, Age::Queued) != Age::Unbuilt;
            let memory = core::mem::take(&mut cache.memory);
            self.0.push(Order { body, set, reach, variant, count, memory, reuse, outcome: Ok(()) });
        }
    }

    /// Builds all that was required, and gives it back to the bodies.
    pub(crate) fn build(
        &mut self,
        bodies: &mut Bodies,
        strategy: &dyn BroadPhase,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        let (shared, mut small) = (&*bodies, 0);
        for order in &mut self.0 {
            if order.count > LARGE {
                order.outcome = order.build(&shared[order.body], strategy, executor);
            } else {
                small += order.count;
            }
        }
        let executor = if small < PARALLEL_FROM { &Serial } else { executor };
        for_each(executor, self.0.iter_mut().filter(|order| order.count <= LARGE), |order| {
            order.outcome = order.build(&shared[order.body], strategy, &Serial);
        });

        let mut outcome = Ok(());
        for order in self.0.drain(..) {
            let age = if order.outcome.is_ok() { Age::Fresh } else { Age::Unbuilt };
            let cache = Cache { memory: order.memory, age, margin: order.reach.margin };
            *bodies[order.body].indexes.cache(order.set, order.variant) = cache;
            outcome = outcome.and(order.outcome);
        }
        outcome
    }
}

impl Order {
    fn build(
        &mut self,
        state: &State,
        strategy: &dyn BroadPhase,
        executor: &dyn Executor,
    ) -> Result<(), Cause> {
        let primitives = state.primitives(self.set, self.reach)?;
        build_growing(strategy, &primitives, &mut self.memory, self.reuse, executor)
    }
}

/// Builds an index, or with `reuse` updates it, in `memory` that grows as needed.
pub(crate) fn build_growing(
    strategy: &dyn BroadPhase,
    primitives: &Primitives<'_>,
    memory: &mut Vec<Block>,
    reuse: bool,
    executor: &dyn Executor,
) -> Result<(), Cause> {
    let mut needed = strategy.index_size(primitives);
    loop {
        if memory.len() < needed {
            memory.reserve_exact(needed - memory.len());
            memory.resize(needed, Block::ZERO);
        }
        let build = if reuse { BroadPhase::update } else { BroadPhase::build };
        match build(strategy, primitives, memory, executor) {
            Err(Cause::ScratchFull { needed: more }) if more > memory.len() => needed = more,
            outcome => return outcome,
        }
    }
}
