//! The scene, and how its calls are run.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pliant_core::{Block, with_default_float_mode};

use crate::pipeline::Pipeline;
use crate::stages::batch::Order;
use crate::stages::candidates::CandidateStage;
use crate::stages::clearances::ClearanceStage;
use crate::stages::constraints::ConstraintStage;
use crate::stages::contacts::ContactStage;
use crate::stages::curves::CurveStage;
use crate::stages::impacts::ImpactStage;
use crate::stages::intersections::IntersectionStage;
use crate::stages::penetrations::PenetrationStage;
use crate::stages::picking::PickStage;
use crate::stages::points::PointStage;
use crate::stages::proximities::ProximityStage;
use crate::stages::volumes::{Device, VolumeStage};
use crate::types::memory::Buffer;
use crate::{Caps, Cause, Counters, Error, Executor, Scope, SimdLevel, Strategy};

/// Bodies that collide. There is nothing to tune.
///
/// A call that fails leaves the scene as it was, and any call that returns a `Result` can fail with
/// [`Cause::OutOfMemory`]. A frame that needs no more room than an earlier one allocates nothing.
#[derive(Default)]
pub struct Scene {
    pub(super) pipeline: Pipeline,
    pub(super) stages: Stages,
    pub(super) device: Device,
    pub(super) counters: Counters,
}

/// The memory of each query.
#[derive(Default)]
pub(super) struct Stages {
    /// The sorted pairs that records are made from.
    pub pairs: Buffer<Block>,
    pub contacts: ContactStage,
    pub intersections: IntersectionStage,
    pub proximities: ProximityStage,
    pub impacts: ImpactStage,
    pub penetrations: PenetrationStage,
    pub clearances: ClearanceStage,
    pub constraints: ConstraintStage,
    pub candidates: CandidateStage,
    pub curves: CurveStage,
    pub order: Order,
    pub picking: PickStage,
    pub points: PointStage,
    pub volumes: VolumeStage,
}

impl Scene {
    /// Makes a call in the default floating-point mode. If it runs out of memory, all that earlier
    /// queries left is freed, and it is tried once more.
    pub(super) fn call<T>(
        &mut self,
        mut call: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut attempt = || {
            let outcome = call(self);
            let is_short = matches!(&outcome, Err(error) if matches!(error.cause(), Cause::OutOfMemory { .. }));
            if is_short {
                self.trim();
            }
            (outcome, is_short)
        };
        with_default_float_mode(|| match attempt() {
            (_, true) => attempt().0,
            (outcome, false) => outcome,
        })
    }

    fn trim(&mut self) {
        self.stages = Stages::default();
        self.pipeline.trim();
    }

    /// As [`call`](Self::call), for a query in `scope`. A cancellation ends just this one.
    pub(super) fn query<T>(
        &mut self,
        scope: Scope<'_>,
        mut query: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.pipeline.store.check(scope.bodies().unwrap_or_default())?;
        self.pipeline.store.budget.watch(Some(Arc::clone(&self.pipeline.context.cancel)));
        let outcome = self.call(|scene| {
            *scene.pipeline.context.overlaps.lock() = 0;
            scene.pipeline.context.check_cancelled()?;
            query(scene)
        });
        self.pipeline.store.budget.watch(None);
        if outcome.as_ref().is_err_and(|error| error.cause() == Cause::Cancelled) {
            self.pipeline.context.cancel.store(false, Relaxed);
        }
        outcome
    }

    /// An empty scene. With the `parallel` feature, its queries run on rayon's global pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs queries on `executor`: [`Serial`](crate::Serial), `Rayon`, or the host's own pool.
    /// It also copies the positions of large bodies.
    pub fn set_executor(&mut self, executor: impl Executor + Send + 'static) {
        self.pipeline.context.executor = Box::new(executor);
    }

    /// Uses these vector instructions instead of the best that were detected.
    pub fn set_simd(&mut self, simd: SimdLevel) {
        self.pipeline.context.simd = simd;
    }

    /// Runs queries on `strategy`. After a change, every body is indexed anew, static ones too.
    ///
    /// ```
    /// use pliant::{Scene, Strategy, hash::Uniform};
    ///
    /// let mut scene = Scene::new();
    /// scene.set_strategy(Strategy::Uniform(Uniform::new().with_cell_size(0.01)?));
    /// # Ok::<(), pliant::Cause>(())
    /// ```
    pub fn set_strategy(&mut self, strategy: Strategy) {
        let Pipeline { context, indexes, .. } = &mut self.pipeline;
        if core::mem::replace(&mut context.strategy, strategy) != strategy {
            *indexes = Default::default();
        }
    }

    /// Sets the limits at which a query stops with an error: by default 2²⁶ results, and 2³² pairs of
    /// overlapping boxes.
    pub fn set_caps(&mut self, caps: Caps) {
        self.pipeline.context.caps = caps;
    }

    /// Limits [`memory`](Self::memory) to so many bytes, or with `None` lifts the limit. A call that
    /// needs more, even once all indexes have been freed, fails with [`Cause::OutOfMemory`].
    /// The bodies that it already has stay, even if they take more.
    pub fn set_memory_cap(&mut self, bytes: impl Into<Option<usize>>) {
        let cap = bytes.into().unwrap_or(usize::MAX);
        self.pipeline.store.budget.set_cap(cap);
        if self.memory() > cap {
            self.trim();
        }
    }

    /// The bytes that it holds: its bodies, its indexes, its room for queries, and its results that are
    /// still held. Threads, a GPU and a few kilobytes are not counted.
    pub fn memory(&self) -> usize {
        self.pipeline.store.budget.used()
    }

    /// A handle with which another thread can cancel this scene's queries.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::clone(&self.pipeline.context.cancel))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("bodies", &self.pipeline.store.bodies().count())
            .finish_non_exhaustive()
    }
}

/// Cancels a scene's queries from any thread.
#[derive(Debug, Clone)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Ends one query with [`Cause::Cancelled`]: the one that is running, or else the next.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}
