//! Picking: a batch of rays or points at a time, from any number of threads.

use core::fmt;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use pliant_core::internal::{Cancellable, check_count, flush, try_each};
use pliant_core::with_default_float_mode;

use super::scene::Scene;
use crate::stages::picking::{Pickable, Probe};
use crate::types::picks::check_reach;
use crate::{Cause, Coordinates, Error, PickOptions, Ray, SurfacePoint, TetPoint};

/// Points or rays per task.
const TASK: usize = 128;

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
        self.batch(check, self.surfaces, rays.len(), out, &|number| {
            let Ray { origin, direction, reach } = rays[number];
            self.scene.surface_point(
                Probe { origin: read(origin), direction: Some(read(direction)) },
                reach,
            )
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
        self.batch(check, self.surfaces, points.len(), out, &|number| {
            self.scene.surface_point(Probe { origin: read(points[number]), direction: None }, reach)
        })
    }

    /// Finds the tet that holds each of `points`, exactly. Touching counts.
    ///
    /// # Errors
    /// A slice of another length, a bad coordinate, or [`Cause::NotPickable`] if the options left out
    /// tets.
    pub fn tets(&self, points: &[[f64; 3]], out: &mut [Option<TetPoint>]) -> Result<(), Error> {
        self.batch(|| check_points(points), self.tets, points.len(), out, &|number| {
            self.scene.tet_point(read(points[number]))
        })
    }

    /// Fills `out` with the `answer` to each of `count` questions, if they pass their `check`.
    fn batch<T: Send>(
        &self,
        check: impl FnOnce() -> Result<(), Cause>,
        indexed: bool,
        count: usize,
        out: &mut [T],
        answer: &(dyn Fn(usize) -> Result<T, Cause> + Sync),
    ) -> Result<(), Error> {
        with_default_float_mode(check)?;
        if !indexed {
            return Err(Cause::NotPickable.into());
        }
        check_count(count, out.len())?;
        let shared = count > 2 * TASK && !self.busy.swap(true, Acquire);
        let (Cancellable(_, flag), serial) = (self.executor, Cancellable::serial(&self.executor));
        let executor = if shared { &self.executor } else { &serial };
        let outcome = try_each(executor, out.chunks_mut(TASK).enumerate(), |(task, out)| {
            let mut slots = out.iter_mut().zip(task * TASK..);
            with_default_float_mode(|| {
                slots.try_for_each(|(out, at)| answer(at).map(|own| *out = own))
            })
        });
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

fn read(point: [f64; 3]) -> [f64; 3] {
    point.map(flush)
}

impl fmt::Debug for Picker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picker").field("bodies", &self.scene.chosen).finish_non_exhaustive()
    }
}
