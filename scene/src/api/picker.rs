//! Picking: a batch of rays or points at a time, from any number of threads.

use core::fmt;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use pliant_core::internal::{Cancellable, Lock, check_count, flush, fuzz_scaled, try_each};
use pliant_core::{MAX_PRIMITIVES, with_default_float_mode};

use super::scene::Scene;
use crate::stages::picking::{Pickable, TASK};
use crate::types::picks::check_reach;
use crate::{Cause, Coordinates, Error, Executor, PickOptions, Ray, SurfacePoint, TetPoint};

/// From so many points on, a batch is searched along a curve.
const ORDER_FROM: usize = fuzz_scaled(512);

/// Fills a slice with the answers to the points of a task.
type Answer<'a, T> = dyn Fn(&[[f64; 3]], &mut [Option<T>]) -> Result<(), Cause> + Sync + 'a;

/// A scene made ready for picking, at the start of its step. Any number of threads may share it.
///
/// Each method takes a batch, and writes an answer per point or ray to a slice of the same length.
/// A large batch is shared among the scene's threads, unless another is using them. Of equally good
/// answers, that of the lowest body and then the lowest element is given. Thickness is ignored.
/// [Cancelling](Scene::canceller) ends one batch with an error, and leaves some of its answers unwritten.
pub struct Picker<'a> {
    scene: Pickable<'a>,
    surfaces: bool,
    tets: bool,
    executor: Cancellable<'a>,
    /// Whether a batch is on the executor, whose calls must not nest.
    busy: AtomicBool,
}

impl Scene {
    /// Makes all bodies ready for picking. Only those that have moved since are indexed again.
    ///
    /// ```
    /// use pliant::{Body, Ray, Scene};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let solid = scene.add(Body::solid(&corners, &[[0, 1, 2, 3]]))?;
    /// let mut hits = [None];
    /// scene.picker()?.rays(&[Ray::new([0.25, 0.25, -2.0], [0.0, 0.0, 1.0])], &mut hits)?;
    /// assert_eq!(hits[0].map(|hit| (hit.body, hit.distance)), Some((solid, 2.0)));
    /// # Ok::<(), pliant::Error>(())
    /// ```
    ///
    /// # Errors
    /// Running out of memory, or being [cancelled](Self::canceller).
    pub fn picker(&mut self) -> Result<Picker<'_>, Error> {
        self.picker_with(PickOptions::new())
    }

    /// [`picker`](Self::picker) with options.
    ///
    /// # Errors
    /// A stale id in the scope.
    pub fn picker_with(&mut self, options: PickOptions<'_>) -> Result<Picker<'_>, Error> {
        self.query(options.scope, |Self { pipeline, stages, .. }| {
            Ok(stages.picking.prepare(pipeline, options)?)
        })?;
        let (scene, executor) =
            (self.stages.picking.open(&self.pipeline)?, self.pipeline.context.cancellable());
        let PickOptions { surfaces, tets, .. } = options;
        Ok(Picker { scene, surfaces, tets, executor, busy: AtomicBool::new(false) })
    }
}

impl Picker<'_> {
    /// Finds where each ray first meets a shell or a solid's boundary, from either side.
    ///
    /// Whether it meets a triangle is exact, so none slips between neighbours. A ray that lies in a
    /// triangle's plane passes it by, as it does strands and particles.
    ///
    /// # Errors
    /// A slice of another length; a ray with a bad coordinate or reach, named by its number as a
    /// vertex; [`Cause::NotPickable`] if the options left out surfaces.
    pub fn rays(&self, rays: &[Ray], out: &mut [Option<SurfacePoint>]) -> Result<(), Error> {
        let check = || rays.iter().enumerate().try_for_each(|(number, ray)| ray.check(number));
        self.batch(check, self.surfaces, [rays.len(), out.len()], |executor| {
            try_each(executor, rays.chunks(TASK).zip(out.chunks_mut(TASK)), |(rays, out)| {
                self.scene.rays(rays, out)
            })
        })
    }

    /// Finds the point of any body's surface that is nearest to each of `points`, if one is within
    /// `reach`, which may be infinite.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate or reach, or [`Cause::NotPickable`] if the options
    /// left out surfaces.
    pub fn nearest(
        &self,
        points: &[[f64; 3]],
        reach: f64,
        out: &mut [Option<SurfacePoint>],
    ) -> Result<(), Error> {
        let check = || check_points(points).and_then(|()| check_reach(reach));
        self.batch(check, self.surfaces, [points.len(), out.len()], |executor| {
            self.answer(points, out, executor, &|points, out| {
                self.scene.nearest(points, reach, out)
            })
        })
    }

    /// Finds the tet that holds each of `points`, exactly. Touching counts.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate, or [`Cause::NotPickable`] if the options left out
    /// tets.
    pub fn tets(&self, points: &[[f64; 3]], out: &mut [Option<TetPoint>]) -> Result<(), Error> {
        self.batch(
            || check_points(points),
            self.tets,
            [points.len(), out.len()],
            |executor| {
                self.answer(points, out, executor, &|points, out| self.scene.tets(points, out))
            },
        )
    }

    /// Fills `out` with the `answer` to each of `points`. Neighbours share much of their work.
    fn answer<T: Copy + Send>(
        &self,
        points: &[[f64; 3]],
        out: &mut [Option<T>],
        executor: &dyn Executor,
        answer: &Answer<'_, T>,
    ) -> Result<(), Cause> {
        if !(ORDER_FROM..=MAX_PRIMITIVES).contains(&points.len()) {
            return try_each(
                executor,
                points.chunks(TASK).zip(out.chunks_mut(TASK)),
                |(points, out)| {
                    let own = &mut [[0.0; 3]; TASK][..points.len()];
                    own.iter_mut().zip(points).for_each(|(own, point)| *own = point.map(flush));
                    answer(own, out)
                },
            );
        }
        let out = Lock::new(out);
        self.scene.in_order(points, executor, &|order| {
            try_each(executor, order.chunks(TASK), |some| {
                let (own, found) =
                    (&mut [[0.0; 3]; TASK][..some.len()], &mut [None; TASK][..some.len()]);
                own.iter_mut()
                    .zip(some)
                    .for_each(|(own, entry)| *own = points[entry.id as usize].map(flush));
                answer(own, found)?;
                let mut out = out.lock();
                some.iter().zip(found).for_each(|(entry, found)| out[entry.id as usize] = *found);
                Ok(())
            })
        })
    }

    /// Has `run` answer `count` questions in a slice of some `length`, if they pass their `check`.
    fn batch(
        &self,
        check: impl FnOnce() -> Result<(), Cause>,
        indexed: bool,
        [count, length]: [usize; 2],
        run: impl FnOnce(&dyn Executor) -> Result<(), Cause>,
    ) -> Result<(), Error> {
        with_default_float_mode(check)?;
        if !indexed {
            return Err(Cause::NotPickable.into());
        }
        check_count(count, length)?;
        let shared = count > TASK && !self.busy.swap(true, Acquire);
        let (Cancellable(_, flag), serial) = (self.executor, Cancellable::serial(&self.executor));
        let executor = if shared { &self.executor } else { &serial };
        let outcome = with_default_float_mode(|| run(executor));
        if shared {
            self.busy.store(false, Release);
        }
        if let (Err(Cause::Cancelled), Some(flag)) = (outcome, flag) {
            flag.store(false, Relaxed);
        }
        Ok(outcome?)
    }
}

fn check_points(points: &[[f64; 3]]) -> Result<(), Cause> {
    Coordinates::from(points).check(points.len()).map(drop)
}

impl fmt::Debug for Picker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picker")
            .field("bodies", &[self.scene.large, self.scene.small].concat())
            .finish_non_exhaustive()
    }
}
